"""camerai bake"""

from argparse import ArgumentParser, Namespace

from ..errors import CameraiError
from ..progress import finish
from ..shot import SETTINGS
from . import DONE
from .composing import add_profile_arguments
from .outputs import FILES, add_export_arguments, add_render_arguments, export_and_render, frames_to_write
from .reports import add_report_arguments, conclude
from .shots import add_output_argument, add_shot_arguments, shots_to_write


def add_arguments(parser: ArgumentParser) -> None:
    add_output_argument(parser, required=False)
    parser.add_argument("--all", action="store_true", help="Bake every shot that is saved in the scene again")
    add_shot_arguments(parser, SETTINGS)
    add_profile_arguments(parser)
    add_report_arguments(parser)
    add_export_arguments(parser)
    add_render_arguments(parser)


def execute(arguments: Namespace) -> int:
    if not any(getattr(arguments, name, None) for name in (*FILES, "preview")):
        raise CameraiError("nothing would be written: give --output, or a report, an export or a render")
    if arguments.preview and arguments.output and not arguments.render:
        arguments.render = arguments.output.with_suffix(".mp4")
    shots = shots_to_write(arguments)

    import bpy

    from ..blender.bake import bake, bake_all
    from ..blender.blend_file import save_blend

    if arguments.render:
        from ..blender.rendering import check_engine

        check_engine(bpy.context.scene, arguments.preview)
    reports = finish(bake_all(shots)) if arguments.all else [finish(bake(*shots))]
    frames = frames_to_write(bpy.context.scene, shots, arguments)
    if arguments.output:
        save_blend(arguments.output)
    status = conclude(reports, arguments)
    if status == DONE or not arguments.render:
        export_and_render(bpy.context.scene, shots[0], frames, arguments)
    return status
