"""Times whole bakes beside Blender's own Bake Action and a spring arm, turn and turn about, and audits each result."""

import argparse
import json
import os
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

CAMERAI = Path(sys.executable).with_name("camerai")
RIVALS = Path(__file__).with_name("rivals.py")


def contenders(scene: Path, output: Path) -> dict[str, list]:
    bake = [CAMERAI, "bake", scene, "--target", "Target", "--output", output]
    return {
        "Bake Action": [sys.executable, RIVALS, "bake_action", scene, output],
        "Spring arm": [sys.executable, RIVALS, "spring_arm", scene, output],
        "`--no-refine`": [*bake, "--no-refine"],
        "Draft": [*bake, "--quality", "draft"],
        "Final": bake,
        "`--profile default`": [*bake, "--profile", "default"],
    }


def measure(command: list) -> tuple[float, float]:
    """Seconds, and peak memory in MB."""
    began = time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    if status:
        sys.exit(f"{command} failed")
    return time.perf_counter() - began, usage.ru_maxrss / 1024


def compare(scene: Path, folder: Path, rounds: int) -> None:
    output = folder / "baked.blend"
    report = folder / "report.json"
    commands = contenders(scene, output)
    runs = [{name: measure(command) for name, command in commands.items()} for _ in range(rounds)]
    best = {name: min(run[name] for run in runs) for name in commands}
    for name, command in commands.items():
        measure(command)
        measure([CAMERAI, "audit", output, "--target", "Target", "--report", report])
        seconds, memory = best[name]
        audit = json.loads(report.read_text(encoding="utf-8"))
        cost = f"{seconds:.2f} | {seconds / best['Bake Action'][0]:.2f} | {memory:.0f}"
        quality = f"{audit['fully_in_view']:.1f} | {audit['collisions']} | {audit['acceleration']:.1f}"
        print(f"| {scene.stem} | {name} | {cost} | {quality} |", flush=True)


def own_scenes(folder: Path, seconds: float) -> list[Path]:
    from scenes import write_scenes

    return write_scenes(folder, seconds)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", nargs="*", type=Path, help=".blend files with an object called Target")
    parser.add_argument("--seconds", type=float, default=60, help="the length of the scenes made where none is given")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    print(
        "| Scene | Camera | Seconds | Ratio | MB | Fully in view % | Collisions | m/s² |", "| --- " * 8 + "|", sep="\n"
    )
    with TemporaryDirectory() as scratch:
        with ProcessPoolExecutor(1) as builder:  # or its memory would count towards each child's peak
            scenes = arguments.scenes or builder.submit(own_scenes, Path(scratch), arguments.seconds).result()
        for path in scenes:
            compare(path.absolute(), Path(scratch), arguments.rounds)
