"""Bakes each preset in a town square, and renders four of its frames to docs/images/presets.

The thumbnails in the panel are made from those.
"""

import argparse
from pathlib import Path

import bpy
import numpy as np
from bpy.types import Object
from camerai import api
from camerai.camerai_addon.demo import town
from camerai.camerai_addon.demo.contact_sheet import render_contact_sheet
from camerai.camerai_addon.demo.figure import build_figure, walk
from camerai.camerai_addon.demo.shapes import Colour, Point, box, bush, drum
from camerai.camerai_addon.shot.presets import CHASE, FILM, GAME, OWN, thumbnail_of
from PIL import Image, ImageFilter, ImageOps

FOLDER = Path(__file__).parents[1] / "docs/images/presets"
BLUE = (0.03, 0.2, 0.7)
GREEN = (0.05, 0.4, 0.12)
YELLOW = (0.9, 0.6, 0.02)
BLACK = (0.02, 0.02, 0.02)
THUMBNAIL = (256, 144)  # pixels
MOVES = {"orbit": (0, 2), "push_in": (0, 3), "zoom_in": (0, 3), "dolly_zoom": (0, 3)}  # and the frames that show each
PATH = np.array([[-5.0, 0, 0], [5, 0, 0]])


def build_square() -> None:
    bpy.ops.wm.read_homefile(use_empty=True)
    town.paving()
    town.daylight(bpy.context.scene)
    for along in (-18, -6, 6):
        town.house("House", along, 11, along + 11, 15, 6.5 - along / 6, town.OCHRE if along == -6 else town.CHALK)
        town.house("House", along, -17, along + 11, -13, 5 + along / 12, town.ROSE)
    town.house("House", -23, -12, -19, 10, 6, town.ROSE)
    town.house("House", 19, -12, 23, 10, 7, town.OCHRE)
    for x, y in [(-13, 7), (-4, 8), (5, 8), (14, 6), (15, -8), (-14, -9)]:
        town.tree(x, y)
    for x in range(-18, 19, 3):
        box("Inlay", (x - 0.08, -13, -0.1), (x + 0.08, 11, 0.004), town.CHALK)


def walker(name: str, offset: Point = (0, 0, 0), *coat: Colour) -> Object:
    rig = build_figure(name, *coat)
    scene = bpy.context.scene
    scene.frame_end = walk(rig, PATH + offset, scene.render.fps)
    return rig


def bystander(name: str, x: float, y: float, facing: float, *coat: Colour) -> Object:
    rig = build_figure(name, *coat)
    rig.location = (x, y, 0)
    rig.rotation_euler.z = np.radians(facing + 90)
    return rig


def converse(*actors: Object) -> None:
    """Has the actors nod and gesture in turn."""
    for turn, actor in enumerate(actors):
        for frame in range(1, 49, 8):
            emphasis = np.sin(frame / 9 + np.pi * turn)
            for bone, angle in (("head", 0.08 * emphasis), ("forearm.R", -0.7 - 0.6 * emphasis)):
                actor.pose.bones[bone].rotation_mode = "XYZ"
                actor.pose.bones[bone].rotation_euler.x = angle
                actor.pose.bones[bone].keyframe_insert("rotation_euler", frame=frame)


def gather(role: str, members: list[Object]) -> None:
    bpy.context.scene.collection.children.link(collection := bpy.data.collections.new(role))
    for member in members:
        collection.objects.link(member)


def cast(roles: tuple[str, ...]) -> None:
    """Puts the hero on the stage, with someone or something for each role."""
    if "partner" in roles:
        converse(bystander("Hero", -0.6, 0, 0), bystander("Partner", 0.6, 0, 180, BLUE))
        bpy.context.scene.frame_end = 48
        return
    walker("Hero")
    if "group" in roles:
        friends = {(-0.8, 1.5, 0): BLUE, (-1.5, -1.4, 0): GREEN, (-0.4, -2.9, 0): YELLOW}
        gather("Group", [walker("Friend", offset, coat) for offset, coat in friends.items()])
    if "collectible" in roles:
        gather("Collectible", [bush("Pickup", (x, y, 0.7), 0.25, YELLOW) for x, y in [(6, 1.5), (7.5, -2.5)]])
    if "checkpoint" in roles:
        drum("Checkpoint", (8, -0.5, 0), 0.7, 0.15, GREEN)
    if "platform" in roles:
        gather("Platform", [box("Step", (x, -2.5, 0), (x + 1.4, -1, (x - 5) / 3), BLUE) for x in (6, 8)])
    if "enemy" in roles:
        gather("Enemy", [bystander("Guard", x, y, 180, BLACK) for x, y in [(7, -3), (8, 1)]])


def shoot(preset: str) -> None:
    build_square()
    profile = None if preset == CHASE else api.Profile.load(preset)
    if profile and profile.zoom:  # which shows best on someone who stands still
        converse(bystander("Hero", 0, 0, -90))
        bpy.context.scene.frame_end = 96
    else:
        cast(profile.roles if profile else ())
    report = api.bake(api.Shot(target="Hero", profile=profile))
    render_contact_sheet(bpy.context.scene, FOLDER / f"{preset}.jpg", columns=4, rows=1)
    print(preset, *report.constraints, *report.problems, *report.notes, sep="\n  ", flush=True)


def write_thumbnail(preset: str) -> None:
    """One frame of the preset's sheet. A move has two, one above the other."""
    sheet = Image.open(FOLDER / f"{preset}.jpg")
    width = sheet.width // 4
    frames = [ImageOps.crop(sheet.crop((width * one, 0, width * (one + 1), sheet.height)), 4) for one in range(4)]
    shown = [frames[one].resize(THUMBNAIL) for one in MOVES.get(preset, [1])]
    thumbnail = Image.fromarray(np.vstack(shown))
    thumbnail_of(preset).parent.mkdir(exist_ok=True)
    thumbnail.save(thumbnail_of(preset), quality=85)
    if preset == "medium":  # a preset of the user's own has no picture, so it gets a grey blur
        thumbnail.convert("L").filter(ImageFilter.GaussianBlur(5)).save(thumbnail_of(OWN))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("presets", nargs="*", default=[CHASE, *FILM, *GAME])
    for preset in parser.parse_args().presets:
        shoot(preset)
        write_thumbnail(preset)
