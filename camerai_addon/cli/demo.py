"""`camerai demo`: builds a small set, bakes it and renders a contact sheet."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..shot.shot import Shot
from ..support.destinations import check_writable
from ..support.progress import finish
from . import DONE
from .reports import describe


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--output", type=Path, default=Path("demo"), metavar="DIR", help="Where to (default: demo)")


def execute(arguments: Namespace) -> int:
    blend = arguments.output / "demo.blend"
    sheet = arguments.output / "contact_sheet.png"
    check_writable(blend)
    check_writable(sheet)

    import bpy

    from ..blender.bake import bake
    from ..blender.output.blend_file import saving
    from ..blender.saved.properties import ensure_registered
    from ..demo.contact_sheet import render_contact_sheet
    from ..demo.courtyard import FIGURE, build_demo

    build_demo()
    ensure_registered()
    report = finish(bake(Shot(target=FIGURE)))
    with saving(blend):
        render_contact_sheet(bpy.context.scene, sheet)
    print(describe(report), f"Wrote {blend} and {sheet}", sep="\n")
    return DONE
