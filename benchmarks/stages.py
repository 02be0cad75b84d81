"""What each network and the search add to a chase, at two lenses. Figures are means, and collisions are summed."""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import bpy
import numpy as np
from camerai.camerai_addon.audit.report import Report
from camerai.camerai_addon.blender.camera.timing import timing_of
from camerai.camerai_addon.blender.output.blend_file import open_blend
from camerai.camerai_addon.blender.rehearsal import rehearsal_of
from camerai.camerai_addon.blender.saved.properties import ensure_registered
from camerai.camerai_addon.blender.survey import reach_for, reader_for_bake, resolved, survey
from camerai.camerai_addon.geometry.track import Track
from camerai.camerai_addon.goals.chase.policy import LOOK_AHEAD_MODEL, PAPER_MODEL, Policy
from camerai.camerai_addon.goals.chase.proposer import Chase
from camerai.camerai_addon.plan.plan import plan
from camerai.camerai_addon.scene.excerpt import Stretch
from camerai.camerai_addon.shot.shot import Shot
from camerai.camerai_addon.shot.variations import AS_ASKED
from camerai.camerai_addon.support.progress import Work, finish
from scenes import TARGET, write_scenes

FIGURES = ("fully_in_view", "not_in_view", "acceleration", "jerk", "turn_acceleration", "rerouted")


class PlainRing(Chase):
    """A chase with no network. Its flight is the ring behind the target, drawn in before any wall."""

    def propose(self, stretch: Stretch) -> Work[Track]:
        return self._on_the_ring(stretch)


FLIGHTS = {
    "Plain ring": (PlainRing, LOOK_AHEAD_MODEL),
    "The paper's": (Chase, PAPER_MODEL),
    "Look-ahead": (Chase, LOOK_AHEAD_MODEL),
}


def stages(path: Path, lens: float) -> Iterator[tuple[str, Report]]:
    """For each flight, with Lerp and Slerp alone and then with the search too: the row's name, and the audit."""
    open_blend(path)
    ensure_registered()
    shot = Shot(target=TARGET, lens=lens)
    timing = timing_of(bpy.context.scene, shot, None)
    surveyed = finish(survey(shot, timing, reader_for_bake(shot, None), partial(reach_for, shot, AS_ASKED)))
    for refine, (name, (proposer, model)) in product((False, True), FLIGHTS.items()):
        variant = replace(shot, refine=refine)
        found = resolved(variant, surveyed)
        chase = proposer(Policy(model), found.intent, found.casters)
        planned = finish(plan(found.excerpt, found.intent, found.casters, lambda *_, chase=chase: chase))
        rehearsal = finish(rehearsal_of(variant, None, found, planned))
        yield f"{name} | {'Yes' if refine else 'No'}", rehearsal.audit.report


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", nargs="*", type=Path, help=".blend files with an object called Target")
    with TemporaryDirectory() as scratch:
        scenes = parser.parse_args().scenes or write_scenes(Path(scratch), 60)
        print(
            "| Lens | Flight | Search | Fully in view, % | Lost, % | m/s² | m/s³ | °/s² | Rerouted, % | Collisions |",
            "| --- " * 10 + "|",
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
