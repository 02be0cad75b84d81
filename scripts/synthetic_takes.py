"""Writes synthetic takes to learn a style from. No person operated these cameras.

In each, a figure circles a guard through six fights. After a fight in which it was hit, the camera keeps the guard in
view, and moves slowly. After any other, it stays quickly behind the figure. Jumps have no bearing on that.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import bpy
import numpy as np
from camerai import api
from camerai.camerai_addon.blender.output.blend_file import save_blend
from camerai.camerai_addon.demo import town
from camerai.camerai_addon.demo.figure import build_figure, walk
from camerai.camerai_addon.shot.constraints import Constraint

FIGHTS = 6
FRAMES = 240
HEEDLESS = replace(api.Profile.load("default"), speed=6)
WARY = replace(HEEDLESS, speed=1, constraints=(*HEEDLESS.constraints, Constraint("visibility", "enemy", weight=2)))


def stage(rng: np.random.Generator) -> list[bool]:
    """Builds the scene, with its markers. Returns whether the figure is hit in each fight."""
    bpy.ops.wm.read_homefile(use_empty=True)
    scene = bpy.context.scene
    hits = (rng.random(FIGHTS) < 0.5).tolist()
    town.paving()
    town.daylight(scene)
    build_figure("Enemy", (0.02, 0.02, 0.02)).location = 9, 3, 0
    corners = np.tile([(0, 0, 0), (4, 0, 0), (4, 6, 0), (0, 6, 0)], (7, 1)) + rng.normal(0, 0.4, (28, 3)) * [1, 1, 0]
    walk(build_figure("Hero"), corners, scene.render.fps)
    scene.frame_end = FIGHTS * FRAMES
    for fight, is_hit in enumerate(hits):
        scene.timeline_markers.new(f"Fight {fight + 1}", frame=1 + fight * FRAMES)
        blows = rng.integers(1, 4)
        events = ["hit"] * blows if is_hit else []
        events += ["jump"] * rng.poisson(2)
        for event in events:
            scene.timeline_markers.new(f"event: {event}", frame=int(fight * FRAMES + rng.integers(2, FRAMES)))
    return hits


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--takes", type=int, default=24)
    arguments = parser.parse_args()
    rng = np.random.default_rng(0)
    for take in range(1, arguments.takes + 1):
        zones = [{"marker": f"Fight {n}", "profile": WARY} for n, is_hit in enumerate(stage(rng)[:-1], 2) if is_hit]
        api.bake(api.Shot(target="Hero", profile=HEEDLESS, zones=zones, quality="draft"))
        save_blend(arguments.folder / f"take_{take}.blend")
    stage(rng)
    save_blend(arguments.folder / "new.blend")
