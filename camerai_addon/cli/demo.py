"""`camerai demo`: builds a small set, chases one figure through it, and directs two who talk."""

from dataclasses import replace

import bpy

from ..blender.bake import bake
from ..blender.data.timeline import frame_range
from ..blender.directing.direct import direct
from ..blender.editorial.edit import read_edit
from ..blender.editorial.storyboard import draw_storyboard
from ..blender.output.blend_file import saving
from ..blender.saved.properties import ensure_registered
from ..demo.contact_sheet import render_contact_sheet
from ..demo.courtyard import FIGURE, SPEAKERS, build_demo, build_talk
from ..exports.edit import described
from ..shot.shot import Shot
from ..shot.treatment import Treatment
from ..support.destinations import check_writable
from ..support.progress import finish
from . import DONE
from .flags import Arguments
from .reports import describe

_FILES = ("demo.blend", "contact_sheet.png", "talk.blend", "storyboard.png")


def execute(arguments: Arguments) -> int:
    paths = [arguments.output / name for name in _FILES]
    for path in paths:
        check_writable(path)
    walk, contact_sheet, talk, storyboard = paths

    build_demo()
    ensure_registered()
    report = finish(bake(Shot(target=FIGURE)))
    with saving(walk):
        render_contact_sheet(bpy.context.scene, contact_sheet)
    print(describe(report), f"Wrote {walk} and {contact_sheet}", sep="\n")

    build_talk()
    scene = bpy.context.scene
    assert scene
    report = finish(direct(Treatment(cast=SPEAKERS)))
    edit = described(read_edit(scene, frame_range(scene)), report)
    with saving(talk):
        finish(draw_storyboard(scene, replace(edit, title=talk.stem), storyboard))
    print(describe(report), f"Wrote {talk} and {storyboard}", sep="\n")
    return DONE
