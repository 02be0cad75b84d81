"""Renders a short moving picture of each mount to docs/images/mounts: the shot, beside the mount as it works."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import bpy
import numpy as np
from bpy.types import Object
from bpy_extras.object_utils import world_to_camera_view
from camerai import api
from camerai.camerai_addon.blender.saved.report import decoded_mounts
from camerai.camerai_addon.blender.ui.overlay import mount_lines
from camerai.camerai_addon.demo import town
from camerai.camerai_addon.demo.shapes import box, link
from gallery import build_square, bystander, walker
from mathutils import Vector
from PIL import Image, ImageDraw
from stills import HEIGHT, WIDTH, prepare_renders, still

FOLDER = Path(__file__).parents[1] / "docs/images/mounts"
STEP = 3  # frames
PYRAMID = np.array([(0, 0, 0), (-0.3, -0.2, -0.6), (0.3, -0.2, -0.6), (0.3, 0.2, -0.6), (-0.3, 0.2, -0.6)])
PYRAMID_EDGES = [0, 1, 0, 2, 0, 3, 0, 4, 1, 2, 2, 3, 3, 4, 4, 1]
RISING = [
    {"frame": 1, "location": (-3, -3.5, 0.8), "rotation": (1.6, 0, 0.5)},
    {"frame": 140, "location": (1.5, -4, 4.5), "rotation": (0.95, 0, -0.7)},
]
SHOTS = {
    "locked": {"mount": "locked", "side": "right", "lens": 28},
    "tripod": {"mount": "tripod", "side": "right", "lens": 35},
    "dolly": {"mount": "dolly", "profile": "side_tracking"},
    "crane": {"mount": "crane", "side": "right", "pins": RISING},
    "attached": {"mount": "attached", "profile": "medium", "lens": 28},
    "free": {"mount": "free", "profile": "orbit"},
    "hand_held": {"profile": "leading", "mount": "free", "shake": 1},
}


def ride_on_a_cart() -> None:
    """The hero stands on a cart that rounds the square."""
    cart = box("Cart", (-1.2, -2.8, 0.15), (1.2, 1.4, 0.35), town.WOOD)
    hero = bystander("Hero", 0, 0.6, -90)
    hero.location.z = 0.35
    hero.parent = cart
    scene = bpy.context.scene
    scene.frame_end = 140
    for frame, turn in enumerate(np.linspace(-0.6, 0.6, scene.frame_end), 1):
        cart.location = (10 * np.sin(turn), 8 - 10 * np.cos(turn), 0)
        cart.rotation_euler.z = turn + np.pi / 2
        cart.keyframe_insert("location", frame=frame)
        cart.keyframe_insert("rotation_euler", frame=frame)


def witness() -> Object:
    camera = link("Witness", bpy.data.cameras.new("Witness"))
    camera.data.lens = 24
    camera.location = (6, -12.5, 6.5)
    camera.rotation_euler = (Vector((1, -3, 0.5)) - camera.location).to_track_quat("-Z", "Y").to_euler()
    return camera


def draw_mount(image: Image.Image, camera: Object, onlooker: Object) -> None:
    """Draws what the overlay would, and the camera itself."""
    scene = bpy.context.scene
    now = decoded_mounts(camera.camerai.mount_trace)[scene.frame_current - 1]
    mount = mount_lines(now["mount"].decode(), now["marks"], np.array(camera.matrix_world.translation), 1)
    body = [camera.matrix_world @ Vector(corner) for corner in PYRAMID[PYRAMID_EDGES]]
    for ends, colour in ((mount, "#0033cc"), (body, "black")):
        spots = [world_to_camera_view(scene, onlooker, Vector(end)) for end in ends]
        pixels = [(spot.x * WIDTH, (1 - spot.y) * HEIGHT) for spot in spots]
        for start, end in zip(pixels[::2], pixels[1::2], strict=True):
            ImageDraw.Draw(image).line([start, end], colour, 2)


def film(name: str, scratch: str) -> None:
    build_square()
    if name == "attached":
        ride_on_a_cart()
    else:
        walker("Hero")
    report = api.bake(api.Shot(target="Hero", **SHOTS[name]))
    print(name, report.mount, report.verdict, report.reason, *report.notes, flush=True)
    scene = bpy.context.scene
    camera = scene.camera
    onlooker = witness()
    prepare_renders(scene)
    pictures = []
    for frame in range(1, scene.frame_end + 1, STEP):
        scene.frame_set(frame)
        from_outside = still(onlooker, "", scratch)
        draw_mount(from_outside, camera, onlooker)
        pictures.append(Image.new("RGB", (2 * WIDTH + 4, HEIGHT)))
        pictures[-1].paste(still(camera, "", scratch), (0, 0))
        pictures[-1].paste(from_outside, (WIDTH + 4, 0))
    duration = round(1000 * STEP / scene.render.fps)
    path = FOLDER / f"{name}.webp"
    pictures[0].save(path, save_all=True, append_images=pictures[1:], duration=duration, loop=0, quality=45)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mounts", nargs="*", default=list(SHOTS))
    FOLDER.mkdir(exist_ok=True)
    with TemporaryDirectory() as folder:
        for mount in parser.parse_args().mounts:
            film(mount, folder)
