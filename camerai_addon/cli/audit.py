"""camerai audit"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..progress import finish
from .composing import add_profile_arguments, check_roles
from .outputs import add_export_arguments, export, images_of
from .reports import add_report_arguments, conclude
from .shots import BOUNDS, SUBJECT_AND_SET, add_shot_arguments, shot_on_film


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--camera", metavar="NAME", help="The camera to audit (default: whichever the scene renders)")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="Draw the plan and a timeline, as PNG, SVG or PDF")
    add_shot_arguments(parser, [*SUBJECT_AND_SET, *BOUNDS, "zone_delay", "style", "events", "segment"])
    add_report_arguments(parser)
    add_profile_arguments(parser)
    add_export_arguments(parser)


def execute(arguments: Namespace) -> int:
    if arguments.plot:
        from ..audit import plot

        plot.check_plot_path(arguments.plot)
    shot = shot_on_film(arguments)

    import bpy

    from ..blender.bake import inspect

    check_roles(shot, arguments)
    found, footage, audit = finish(inspect(shot))
    if arguments.plot:
        plot.write_plot(arguments.plot, audit, found.take, found.bulk)
    export(shot, arguments, images_of(bpy.context.scene), (found, footage))
    return conclude([audit.report], arguments)
