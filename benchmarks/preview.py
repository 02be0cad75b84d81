"""How a live preview's update compares with a bake of the same shot. Both have the capture, and run in one process."""

import argparse
import os
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import bpy
import camerai
import numpy as np
from camerai import api
from camerai.camerai_addon.blender.output.blend_file import open_blend
from camerai.camerai_addon.blender.ui import following, live_preview
from camerai.camerai_addon.demo.courtyard import FIGURE, build_demo
from camerai.camerai_addon.support.process import hushed
from scenes import TARGET, write_scenes

CHANGES = {
    "Distance": ("distance", 5),
    "Height": ("height", 0.5),
    "Side": ("side", "left"),
    "Lens": ("lens", 35),
    "Tripod": ("mount", "tripod"),
    "Dolly": ("mount", "dolly"),
    "Crane": ("mount", "crane"),
    "Preset": ("preset", "medium"),
    "Size": ("screen_size", 0.7),
}
PLAYHEADS = (0.2, 0.5, 0.8)  # shares of the shot
SHORT = 96  # frames of a shot that a preview takes in whole
ROUNDS = 7  # each time is the best of these


def change(camera: Any, name: str, value: Any) -> None:
    if name == "preset":
        bpy.ops.camerai.choose_profile(profile=value)
    else:
        setattr(camera.data if name == "lens" else camera.camerai, name, value)


def timed(work: Any) -> float:
    began = time.perf_counter()
    with hushed():
        work()
    return time.perf_counter() - began


def update_and_bake(target: str, name: str, value: Any) -> tuple[float, float]:
    """An update is a whole tick: noticing the change, planning, and posing the camera. It is the playheads' mean."""
    scene: Any = bpy.context.scene
    api.bake(api.Shot(target=target, lens=24, profile="medium" if name == "screen_size" else None))
    settings = scene.camera.camerai
    change(scene.camera, name, value)
    updates = []
    for share in PLAYHEADS:
        scene.frame_set(round(share * scene.frame_end))
        live_preview.switch_on()
        following.tick()  # which reads the scene
        times = []
        for _ in range(ROUNDS):
            settings.seed += 1  # so that there is something to preview
            previewed = live_preview.current().preview
            times.append(timed(following.tick))
            assert live_preview.current().preview and live_preview.current().preview is not previewed
        updates.append(min(times))
        live_preview.switch_off()
    bake = bpy.ops.camerai.bake_profile if settings.use_profile else bpy.ops.camerai.bake_chase
    return float(np.mean(updates)), min(timed(bake) for _ in range(ROUNDS))


def row(title: str, target: str) -> str:
    pairs = [update_and_bake(target, *one) for one in CHANGES.values()]
    updates, bakes = np.transpose(pairs)
    ratios = " | ".join(f"{update / bake:.3f}" for update, bake in pairs)
    times = f"{1000 * updates.min():.0f}–{1000 * updates.max():.0f} | {bakes.min():.2f}–{bakes.max():.2f}"
    return f"| {title} | {times} | {ratios} |"


def print_rows(title: str, target: str) -> None:
    print(row(title, target), flush=True)
    bpy.context.scene.frame_end = SHORT
    print(row(f"{title}, {SHORT} frames", target), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", nargs="*", type=Path, help=".blend files with an object called Target")
    camerai.register()
    print("| Scene | Update, ms | Bake, s |", " | ".join(CHANGES), "|")
    build_demo()
    print_rows("Demo", FIGURE)
    with TemporaryDirectory() as scratch:
        for path in parser.parse_args().scenes or write_scenes(Path(scratch), 60):
            open_blend(path)
            print_rows(path.stem, TARGET)
    os._exit(0)
