"""What editable keys cost, and how a partial bake compares with a whole one. Times leave out the process's start."""

import argparse
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import bpy
import numpy as np
from camerai import api
from camerai.camerai_addon.blender.data.curves import fcurves_of
from camerai.camerai_addon.blender.output.blend_file import open_blend
from scenes import FPS, TARGET, write_scenes

SPANS = [(start, start + 5 * FPS) for start in range(100, 1300, 200)]
ROUNDS = 5  # each bake keeps its best time


def timed(**settings: object) -> tuple[float, api.Report]:
    began = time.perf_counter()
    report = api.bake(api.Shot(target=TARGET, **settings))
    return time.perf_counter() - began, report


def row(path: Path) -> str:
    open_blend(path)
    editable = timed(editable=True)[1]
    keys = len(fcurves_of(bpy.context.scene.camera)[0].keyframe_points)
    dense = timed()[1]
    rounds = [[timed()[0], *(timed(rebake=span, seed=1)[0] for span in SPANS)] for _ in range(ROUNDS)]
    whole, *parts = np.min(rounds, axis=0)
    part = np.median(parts)
    after = api.audit(api.Shot(target=TARGET))
    shown = [f"{report.fully_in_view:.2f}, {report.collisions}" for report in (dense, editable, after)]
    times = f"{whole:.2f} | {part:.2f} | {part / whole:.2f}"
    return f"| {path.stem} | {shown[0]} | {keys} | {shown[1]} | {times} | {shown[2]} |"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", nargs="*", type=Path, help="one-minute .blend files with an object called Target")
    columns = ["Scene", "In view %, collisions", "Editable keys", "With those", "Whole, s", "5 s of it, s", "Ratio"]
    print("", *columns, "After six such |", sep=" | ")
    with TemporaryDirectory() as scratch:
        for scene in parser.parse_args().scenes or write_scenes(Path(scratch), 60):
            print(row(scene), flush=True)
