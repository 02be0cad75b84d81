"""Times one-minute bakes on production-sized scenes, each beside merely stepping through its timeline."""

import argparse
import json
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from speed import CAMERAI, RIVALS, measure

NAMES = ("dense_set", "forest", "crowd")


def write(name: str, path: Path) -> None:
    import large_scenes

    large_scenes.write(name, path)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scene", action="append", choices=NAMES)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="where to leave the scenes and their bakes")
    arguments = parser.parse_args()
    print(
        "| Scene | Stepping, s | Bake, s | Ratio | MB | Fully in view, % | Collisions |", "| --- " * 7 + "|", sep="\n"
    )
    with TemporaryDirectory() as scratch:
        for name in arguments.scene or NAMES:
            scene, baked, report = (
                Path(arguments.keep or scratch, name + end) for end in (".blend", "_baked.blend", ".json")
            )
            with ProcessPoolExecutor(1) as builder:  # or its memory would count towards each child's peak
                builder.submit(write, name, scene).result()
            stepping, _ = measure([sys.executable, RIVALS, "step", scene, baked])
            seconds, memory = measure(
                [CAMERAI, "bake", scene, "--target", "Target", "--output", baked, "--report", report]
            )
            audit = json.loads(report.read_text(encoding="utf-8"))
            cost = f"{stepping:.1f} | {seconds:.1f} | {seconds / stepping:.2f} | {memory:.0f}"
            print(f"| {name} | {cost} | {audit['fully_in_view']:.1f} | {audit['collisions']} |", flush=True)
