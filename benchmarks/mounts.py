"""How long each mount takes beside the free one, on the same shot. Times leave out the process's start."""

import argparse
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from camerai import api
from camerai.camerai_addon.blender.output.blend_file import open_blend
from camerai.camerai_addon.shot.mounts import MOUNTS
from scenes import TARGET, write_scenes

SEEDS = range(3)  # a search is partly luck, so each time is their mean
ROUNDS = 2  # each bake keeps its best time


def seconds(path: Path, **settings: object) -> float:
    open_blend(path)
    began = time.perf_counter()
    api.bake(api.Shot(**settings))
    return time.perf_counter() - began


def row(path: Path, target: str, profile: str | None) -> str:
    rounds = [
        [[seconds(path, target=target, profile=profile, mount=mount, seed=seed) for mount in MOUNTS] for seed in SEEDS]
        for _ in range(ROUNDS)
    ]
    free, *others = np.min(rounds, axis=0).mean(axis=0)
    ratios = " | ".join(f"{other / free:.2f}" for other in others)
    return f"| {path.stem} | {profile or 'chase'} | {free:.2f} | {ratios} |"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", nargs="*", type=Path, help=".blend files")
    parser.add_argument("--target", default=TARGET)
    arguments = parser.parse_args()
    print("", "Scene", "Shot", "Free, s", *(mount.title() for mount in MOUNTS[1:]), "", sep=" | ")
    with TemporaryDirectory() as scratch:
        for scene in arguments.scenes or write_scenes(Path(scratch), 60):
            for shot in (None, "medium"):
                print(row(scene, arguments.target, shot), flush=True)
