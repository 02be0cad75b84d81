"""Times the director beside Bake Action, at another pace, on ten times the frames, and on eight actors."""

import argparse
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from speed import CAMERAI, RIVALS, measure

NAMES = ("Ada", "Bo", "Cleo", "Dev", "Eli", "Fay", "Gus", "Hal")
FPS = 24
ROOM = (4.0, 3.5, 2.8)  # half its width and depth, and its height


def write_conversation(path: Path, actors: int, seconds: int) -> Path:
    import bpy
    import numpy as np
    from camerai.camerai_addon.blender.output.blend_file import save_blend
    from camerai.camerai_addon.demo.conversation import build_conversation
    from camerai.camerai_addon.geometry.obstacles import Mesh
    from scenes import add_mesh

    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.context.scene.frame_end = seconds * FPS
    add_mesh("Room", Mesh.box(np.multiply(ROOM, (-1, -1, 0)), np.array(ROOM)))
    build_conversation(NAMES[:actors], seconds * FPS, FPS)
    save_blend(path)
    return path


def in_one_process(scene: Path, cast: list[str], speech: Path | None) -> tuple[float, float]:
    """The seconds to direct a scene that is open, and then to direct it again at another pace."""
    import bpy
    from camerai import api

    bpy.ops.wm.open_mainfile(filepath=str(scene))
    began = time.perf_counter()
    api.direct(cast, speech=speech)
    directed = time.perf_counter()
    api.direct(pace=3)
    return directed - began, time.perf_counter() - directed


def apart(function: Callable[..., Any], *arguments: Any) -> Any:
    """Calls a function in a new process, whose memory then counts towards no other's peak."""
    with ProcessPoolExecutor(1) as process:
        return process.submit(function, *arguments).result()


def direct(scene: Path, cast: list[str], speech: Path | None, output: Path) -> list:
    flags = [f"--cast={name}" for name in cast] + ([f"--speech={speech}"] if speech else [])
    return [CAMERAI, "direct", scene, *flags, "--output", output]


def best_of(commands: list[list], rounds: int) -> list[tuple[float, float]]:
    """The least seconds of each command, with its memory. They are run turn and turn about."""
    runs = [[measure(command) for command in commands] for _ in range(rounds)]
    return [min(own) for own in zip(*runs, strict=True)]


def row(what: str, seconds: float, against: str, others: float, memory: float | None = None) -> None:
    peak = f"{memory:.0f}" if memory else ""
    print(f"| {what} | {seconds:.2f} | {against} | {others:.2f} | {seconds / others:.2f} | {peak} |", flush=True)


def main(arguments: argparse.Namespace, folder: Path) -> None:
    output = folder / "directed.blend"
    two = apart(write_conversation, folder / "two.blend", 2, 60)
    scene = arguments.scene.absolute() if arguments.scene else two
    cast = arguments.cast or list(NAMES[:2])
    speech = arguments.speech and arguments.speech.absolute()
    print("| Directing | Seconds | Against | Seconds | Ratio | MB |", "| --- " * 6 + "|", sep="\n")

    bake_action = [sys.executable, RIVALS, "bake_action", scene, output, cast[0]]
    (baseline, _), (seconds, memory) = best_of([bake_action, direct(scene, cast, speech, output)], arguments.rounds)
    row(f"`{scene.stem}`", seconds, "Bake Action", baseline, memory)
    first, again = zip(*(apart(in_one_process, scene, cast, speech) for _ in range(arguments.rounds)), strict=True)
    row("Another pace, start-up aside", min(again), "the first edit", min(first))

    long = apart(write_conversation, folder / "long.blend", 2, 600)
    eight = apart(write_conversation, folder / "eight.blend", 8, 60)
    commands = [direct(path, list(NAMES[:count]), None, output) for path, count in ((two, 2), (long, 2), (eight, 8))]
    (baseline, _), for_long, for_eight = best_of(commands, arguments.rounds)
    row("Ten minutes", for_long[0], "one", baseline, for_long[1])
    row("Eight actors", for_eight[0], "two", baseline, for_eight[1])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scene", nargs="?", type=Path, help="a .blend file (default: a minute of two figures talking)")
    parser.add_argument("--cast", action="append", help="an actor in that file")
    parser.add_argument("--speech", type=Path, help="its subtitles")
    parser.add_argument("--rounds", type=int, default=3)
    with TemporaryDirectory() as scratch:
        main(parser.parse_args(), Path(scratch))
