"""Draws a set, a walk and a way to direct a shot from a seed, bakes it, and checks what holds for every shot.

As a program, it tries a range of seeds: python tests/soak.py FIRST LAST
"""

import os
import sys
import traceback

import bpy
import camerai
import numpy as np
from camerai import api
from camerai.camerai_addon.blender.camera.basis import why_outdated
from camerai.camerai_addon.blender.data import cache
from camerai.camerai_addon.blender.preview_planner import PreviewPlanner
from camerai.camerai_addon.blender.saved.shot import load_shot
from camerai.camerai_addon.geometry.arrays import length
from camerai.camerai_addon.shot.mounts import MOUNTS
from scenes import camera, cuboid, key, keys_of, poses_of
from sets import stroll

PROFILES = ("default", "medium", "side_tracking", "push_in", "leading", "close_up", "wide")
TOUCHING = 0.1  # metres, as the audit defines a collision
ROUNDING = 0.002  # metres


def build_set(rng):
    """A hero who walks for a few seconds among blocks, some of which slide. Returns the blocks and the hero's feet."""
    bpy.ops.wm.read_homefile(use_empty=True)
    bearings = rng.uniform(-2, 2, 2).cumsum()
    legs = rng.uniform(2, 4, (2, 1)) * np.column_stack([np.cos(bearings), np.sin(bearings)])
    feet, heading = stroll(np.vstack([[0, 0], legs.cumsum(axis=0)]), rng.uniform(1.2, 3))
    bpy.context.scene.frame_end = len(feet)
    hero = cuboid("Hero", (-0.3, -0.3, 0), (0.3, 0.3, 1.8))
    key(hero, "location", feet)
    key(hero, "rotation_euler", np.outer(heading + np.pi / 2, [0, 0, 1]))

    blocks = [cuboid("Floor", (-60, -60, -1), (60, 60, 0))]
    for middle in feet[rng.integers(len(feet), size=12), :2] + rng.normal(0, 3, (12, 2)):
        half = np.exp(rng.uniform(-3, 0.7, 2))
        bottom = rng.choice([0, 0, 0, 2.4])
        if bottom or length((abs(feet[:, :2] - middle) - half).clip(0)).min() > 0.5:
            blocks.append(cuboid("Block", (*middle - half, bottom), (*middle + half, bottom + rng.uniform(0.3, 4))))
            if rng.random() < 0.15:
                key(blocks[-1], "location", np.outer(np.arange(len(feet)) / 24, [*rng.normal(0, 0.7, 2), 0]))
    return blocks, feet


def direct(rng, feet):
    """Puts a camera in the scene, and returns the settings of each bake that is to go on it, in order."""
    count = len(feet)

    def sometimes():
        return rng.random() < 0.3

    def near(frame):
        return tuple(feet[frame - 1] + [*rng.normal(0, 2.5, 2), rng.uniform(0.5, 3)])

    shot = camera("Shot", (0, 0, 0))
    shot.data.lens = 24
    settings = {"target": "Hero", "camera": "Shot", "quality": "draft", "seed": int(rng.integers(100))}
    if sometimes():
        key(shot.data, "lens", np.linspace(24, rng.uniform(14, 70), count))
    if sometimes():
        key(shot.camerai, "distance", np.linspace(*rng.uniform(2, 6, 2), count))
        key(shot.camerai, "side", np.repeat(rng.choice(["behind", "left", "front"], 2), count // 2).tolist())
    if sometimes():
        frames = rng.choice(np.arange(1, count + 1), rng.integers(1, 3), replace=False).tolist()
        settings["pins"] = [{"frame": one, "location": near(one), "rotation": rng.uniform(0, 3, 3)} for one in frames]
    if sometimes():
        settings["highest"] = rng.uniform(1, 3)
    if sometimes():
        settings["speed_limit"] = rng.uniform(1, 6)
    if sometimes():
        middle = np.array(near(count // 2))
        cuboid("Pond", middle - 1, middle + 1).hide_render = True
        settings["keep_out"] = ["Pond"]
    settings["editable"] = sometimes()
    settings["refine"] = not sometimes()

    kind = rng.choice(["chase", "chase", "profile", "zones", "repair"])
    if kind in ("profile", "zones"):
        settings["profile"] = str(rng.choice(PROFILES))
    if kind == "zones":
        bpy.context.scene.timeline_markers.new("Change", frame=count // 2)
        settings["zones"] = [{"marker": "Change", "profile": str(rng.choice(PROFILES))}]
    if kind == "repair":
        key(camera("Own", (0, 0, 0), (1.3, 0, rng.uniform(0, 6))), "location", np.linspace(near(1), near(count), count))
        settings["repair"] = "Own"

    if sometimes() and len(settings.get("pins", ())) < 2:  # two would be in conflict with most
        settings["mount"] = str(rng.choice(MOUNTS))
    if sometimes():
        settings["shake"] = rng.uniform(0, 3)

    bakes = [settings]
    if sometimes():
        first = int(rng.integers(1, count - 10))
        bakes.append(settings | {"rebake": (first, first + int(rng.integers(5, count))), "seed": 100})
    if sometimes():
        bakes[-1] = bakes[-1] | {"takes": 2}
    return bakes


def bake(seed, keep_capture):
    """The blocks, and the report on the last bake. A kept capture comes from another shot of the same scene."""
    rng = np.random.default_rng(seed)
    blocks, feet = build_set(rng)
    bakes = direct(rng, feet)
    if keep_capture:
        api.audit(api.Shot(target="Floor", camera="Shot", frames=(-5, len(feet) + 5)))
    for settings in bakes:
        if not keep_capture:
            cache.forget()
        report = api.bake(api.Shot(**settings))
        if report.camera == "Own":  # it needed no repair
            break
    return blocks, report


def collisions(blocks, shot, frames):
    """The frames at which the camera is clearly within reach of a block's faces, or has gone through one."""
    eyes = poses_of(shot, frames)[:, :3, 3]
    found = np.zeros(len(frames), bool)
    for block in blocks:
        shifts = poses_of(block, frames)[:, :3, 3] if block.animation_data else np.zeros(3)
        low, high = np.min(block.bound_box, axis=0), np.max(block.bound_box, axis=0)
        here = eyes - shifts
        beyond = np.maximum(low - here, here - high)
        depths = np.where(beyond.max(axis=1) > 0, length(beyond.clip(0)), -beyond.max(axis=1))
        found |= depths < TOUCHING - ROUNDING

        before = np.vstack([eyes[:1], eyes[:-1]]) - shifts
        on_the_way = before + np.linspace(0, 1, 200)[:, None, None] * (here - before)
        sides = np.maximum(low - on_the_way, on_the_way - high).max(axis=2)
        found |= (sides.min(axis=0) < -ROUNDING) & (sides.max(axis=0) > ROUNDING)
    return {frame for frame, collides in zip(frames, found, strict=True) if collides}


def check(seed):
    """Checks one drawn scene. Returns the number of frames with a collision, all of which the audit reported."""
    bake(seed, keep_capture=False)
    from_fresh = {obj.name: keys_of(obj) for obj in bpy.data.objects if obj.type == "CAMERA"}
    blocks, report = bake(seed, keep_capture=True)
    from_kept = {obj.name: keys_of(obj) for obj in bpy.data.objects if obj.type == "CAMERA"}
    assert from_kept == from_fresh
    assert all(np.isfinite(keys).all() for curves in from_kept.values() for keys in curves.values())

    first, last = report.frames
    found = collisions(blocks, bpy.data.objects[report.camera], range(first, last + 1))
    spans = [range(problem.first, problem.last + 1) for problem in report.problems if problem.kind == "collision"]
    assert found <= {frame for span in spans for frame in span}
    assert len(found) <= report.collisions
    check_panel(bpy.data.objects[report.camera], (first + last) // 2)
    return len(found)


def check_panel(shot, frame):
    """Checks that a new verdict holds, and that the shot can be previewed."""
    scene = bpy.context.scene
    assert why_outdated(scene, shot) is None
    if shot.camerai.version and not shot.camerai.use_repair:
        preview = PreviewPlanner().plan(load_shot(scene, shot), shot, frame)
        assert preview.serves(frame)
        assert np.isfinite(preview.channels).all() and (preview.lenses > 0).all()


def check_mount(mount, seed):
    """Checks that a shot on a mount has no collision, where no pin or bound forces one."""
    rng = np.random.default_rng(seed)
    blocks, feet = build_set(rng)
    profile = rng.choice([None, *PROFILES[:3]])
    shot = api.Shot(target="Hero", mount=mount, profile=profile, shake=int(rng.integers(3)), quality="draft", seed=seed)
    report = api.bake(shot)
    assert not collisions(blocks, bpy.data.objects[report.camera], range(1, len(feet) + 1))
    assert not report.collisions


def soak(seeds):
    failed = []
    colliding = []
    for seed in seeds:
        try:
            if check(seed):
                colliding.append(seed)
            check_mount(MOUNTS[seed % len(MOUNTS)], seed)
        except Exception:
            traceback.print_exc()
            failed.append(seed)
    print(f"{len(seeds)} scenes. Failed: {failed or 'none'}. With a collision that the audit reports: {colliding}")
    return bool(failed)


if __name__ == "__main__":
    camerai.register()
    status = soak(range(int(sys.argv[1]), int(sys.argv[2]) + 1))
    sys.stdout.flush()
    os._exit(status)  # Blender as a module can hang while it shuts down
