"""Times eight synchronised cameras beside one, as whole processes in turn, and measures how well they spread."""

import argparse
import json
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from camerai.camerai_addon.shot.angles import widest_gap
from speed import CAMERAI, measure, own_scenes

COUNT = 8
ROUNDS = 3


def gap_in(transforms: Path) -> float:
    frames = json.loads(transforms.read_text(encoding="utf-8"))["frames"]
    eyes = np.array([frame["transform_matrix"] for frame in frames])[:, :3, 3]
    centres = np.array([frame["subjects"][0]["box_3d"] for frame in frames]).mean(axis=1)
    return widest_gap((eyes - centres).reshape(COUNT, -1, 3))


def row(scene: Path, folder: Path, flags: list[str]) -> str:
    report = folder / "report.json"
    transforms = folder / "transforms.json"
    one = [CAMERAI, "bake", scene, "--target", "Target", *flags, "--output", folder / "out.blend", "--report", report]
    eight = [*one, "--cameras", str(COUNT)]
    exports = ["--transforms", transforms, "--colmap", folder / "sparse"]
    commands = [one, eight, [*one, *exports], [*eight, *exports]]
    seconds = np.min([[measure(command)[0] for command in commands] for _ in range(ROUNDS)], axis=0)
    times = [f"{few:.2f} | {many:.2f} | {many / few:.1f}" for few, many in seconds.reshape(2, 2)]
    audits = json.loads(report.read_text(encoding="utf-8"))
    in_view = min(audit["fully_in_view"] for audit in audits)
    collisions = sum(audit["collisions"] for audit in audits)
    return f"| {scene.stem} | {' | '.join(times)} | {in_view:.1f} | {collisions} | {gap_in(transforms):.0f} |"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other flags go to the bakes.")
    parser.add_argument("scenes", nargs="*", type=Path, help=".blend files with an object called Target")
    arguments, bake_flags = parser.parse_known_args()
    print(
        "| Scene | One, s | Eight, s | Ratio | With exports, s | Eight, s | Ratio | In view % | Collisions | Gap, ° |"
    )
    with TemporaryDirectory() as scratch:
        with ProcessPoolExecutor(1) as builder:
            scenes = arguments.scenes or builder.submit(own_scenes, Path(scratch), 60).result()
        for path in scenes:
            print(row(path.absolute(), Path(scratch), bake_flags), flush=True)
