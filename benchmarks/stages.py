"""What each stage of a bake adds, at two lenses. Figures are means over the scenes; collisions are summed."""

import argparse
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from camerai.camerai_addon.audit.footage import Footage
from camerai.camerai_addon.audit.judge import judge
from camerai.camerai_addon.audit.report import Report
from camerai.camerai_addon.blender.camera.optics import Optics
from camerai.camerai_addon.blender.output.blend_file import open_blend
from camerai.camerai_addon.blender.survey import survey
from camerai.camerai_addon.geometry.pose import aim_along, around, axes_of
from camerai.camerai_addon.geometry.track import Track
from camerai.camerai_addon.goals.chase.agent import PolicyScale
from camerai.camerai_addon.goals.chase.flight import propose
from camerai.camerai_addon.goals.chase.goal import chase_brief
from camerai.camerai_addon.goals.chase.lerp import LAG, trail
from camerai.camerai_addon.goals.chase.policy import Policy
from camerai.camerai_addon.plan.search.search import Surroundings, refine
from camerai.camerai_addon.shot.shot import Shot
from camerai.camerai_addon.support.progress import finish
from scenes import TARGET, write_scenes

FIGURES = ("fully_in_view", "not_in_view", "acceleration", "jerk", "turn_acceleration")


def stages(path: Path, lens: float) -> Iterator[tuple[str, Report]]:
    """For a scene whose target never teleports."""
    open_blend(path)
    excerpt, rays, bulk, *_ = finish(survey(Shot(target=TARGET), lambda _: Optics(lens)))
    (stretch,) = excerpt.stretches()
    scaling = PolicyScale.of(excerpt.lens.typical())
    policy = finish(propose(rays, Policy(), stretch, scaling))
    boom = around(excerpt.target.heading + np.pi, scaling.radius, scaling.height)
    parented = Track(excerpt.target.centres + boom, aim_along(-boom))
    how = (
        chase_brief(scaling, ["behind"], 1),
        Shot(),
        Surroundings(bulk, rays),
        np.full((len(excerpt.times), 6), np.nan),
    )
    tracks = {
        "Policy": policy,
        "Smoothed": trail(rays, policy, excerpt.times, LAG),
        "Refined": finish(refine(stretch, policy, *how))[0],
        "Refined without the policy": finish(refine(stretch, parented, *how))[0],
    }
    clipping = np.tile([0.1, 1000], (len(excerpt.times), 1))
    for name, track in tracks.items():
        footage = Footage(name, track.eyes, axes_of(track.aims), excerpt.lens, excerpt.lens.millimetres, clipping)
        yield name, finish(judge(excerpt, footage, rays, bulk)).report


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
