"""What each stage of a bake adds, at two lenses. Figures are means over the scenes; collisions are summed."""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import bpy
import numpy as np
from camerai.camerai_addon.audit.report import Report
from camerai.camerai_addon.blender.camera.partial import timing_of
from camerai.camerai_addon.blender.output.blend_file import open_blend
from camerai.camerai_addon.blender.rehearsal import rehearsal_of
from camerai.camerai_addon.blender.resolving import reach_for, reader_for_bake, resolved
from camerai.camerai_addon.blender.saved.properties import ensure_registered
from camerai.camerai_addon.blender.survey import survey
from camerai.camerai_addon.geometry.pose import aim_along, around
from camerai.camerai_addon.geometry.track import Track
from camerai.camerai_addon.goals.chase.policy import Policy
from camerai.camerai_addon.goals.chase.proposer import Chase
from camerai.camerai_addon.goals.chase.ring import policy_scale
from camerai.camerai_addon.plan.plan import plan
from camerai.camerai_addon.scene.stretch import Stretch
from camerai.camerai_addon.shot.look import AS_ASKED
from camerai.camerai_addon.shot.shot import Shot
from camerai.camerai_addon.support.progress import Work, finish
from scenes import TARGET, write_scenes

FIGURES = ("fully_in_view", "not_in_view", "acceleration", "jerk", "turn_acceleration")


class WithoutPolicy(Chase):
    """A chase that proposes the track of a camera parented to the target."""

    def propose(self, stretch: Stretch) -> Work[Track]:
        scaling = policy_scale(self.intent)
        boom = around(stretch.target.heading + np.pi, scaling.radius, scaling.height)
        yield 1.0
        return Track(stretch.target.centres + boom, aim_along(-boom))


def stages(path: Path, lens: float) -> Iterator[tuple[str, Report]]:
    """Each stage's name, and the audit of a camera that stops there."""
    open_blend(path)
    ensure_registered()
    shot = Shot(target=TARGET, lens=lens)
    timing = timing_of(bpy.context.scene, shot, None)
    surveyed = finish(survey(shot, timing, reader_for_bake(shot, None), partial(reach_for, shot, AS_ASKED)))
    variants = {
        "Policy": (replace(shot, refine=False, smoothing=0), Chase),
        "Smoothed": (replace(shot, refine=False), Chase),
        "Refined": (shot, Chase),
        "Refined without the policy": (shot, WithoutPolicy),
    }
    for name, (variant, proposer) in variants.items():
        found = resolved(variant, surveyed)
        chase = proposer(Policy(), found.intent, found.casters)
        planned = finish(plan(found.excerpt, found.intent, found.casters, lambda *_, chase=chase: chase))
        yield name, finish(rehearsal_of(variant, None, found, planned, is_keyed=True)).audit.report


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", nargs="*", type=Path, help=".blend files with an object called Target")
    with TemporaryDirectory() as scratch:
        scenes = parser.parse_args().scenes or write_scenes(Path(scratch), 60)
        print(
            "| Lens | Stage | Fully in view % | Lost % | m/s² | m/s³ | °/s² | Collisions |",
            "| --- " * 8 + "|",
            sep="\n",
        )
        for millimetres in (24, 50):
            rows = [dict(stages(scene, millimetres)) for scene in scenes]
            for stage in rows[0]:
                means = (f"{np.mean([getattr(row[stage], figure) for row in rows]):.1f}" for figure in FIGURES)
                print(
                    f"| {millimetres} mm | {stage}",
                    *means,
                    f"{sum(row[stage].collisions for row in rows)} |",
                    sep=" | ",
                )
