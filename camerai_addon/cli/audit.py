"""`camerai audit`: checks what a camera shows of its target."""

from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from pathlib import Path

from ..shot.direction import KEYABLE_IN_A_PROFILE
from ..support.files import replacing
from ..support.progress import finish
from .composing import add_profile_arguments, check_roles
from .file_checks import check_inputs_are_kept
from .outputs import add_export_arguments, check_labels, export, own_pictures
from .reports import add_report_arguments, conclude, write_report
from .shots import BOUNDS, SUBJECT_AND_SET, add_shot_arguments, shot_on_film


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--camera", metavar="NAME", help="The camera to audit (default: whichever the scene renders)")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="Draw the plan and a timeline, as PNG, SVG or PDF")
    add_shot_arguments(
        parser, [*SUBJECT_AND_SET, *BOUNDS, *KEYABLE_IN_A_PROFILE, "zone_delay", "style", "events", "segment"]
    )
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
    check_inputs_are_kept(arguments, [shot])
    check_labels(bpy.context.scene, arguments)
    found, footage, audit = finish(inspect(shot))
    with ExitStack() as outputs:
        if arguments.plot:
            plot.write_plot(outputs.enter_context(replacing(arguments.plot)), audit, found.excerpt, found.casters.bulk)
        export(outputs, arguments, shot, (found, footage), own_pictures(bpy.context.scene))
        write_report(outputs, [audit.report], arguments)
    return conclude([audit.report], arguments)
