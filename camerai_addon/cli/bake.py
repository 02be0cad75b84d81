"""camerai bake"""

from argparse import ArgumentParser, Namespace

from ..progress import finish
from ..shot import SETTINGS
from .composing import add_profile_arguments
from .shots import add_output_argument, add_report_arguments, add_shot_arguments, conclude, shots_to_write


def add_arguments(parser: ArgumentParser) -> None:
    add_output_argument(parser)
    parser.add_argument("--all", action="store_true", help="Bake every shot that is saved in the scene again")
    add_shot_arguments(parser, SETTINGS)
    add_report_arguments(parser)
    add_profile_arguments(parser)


def execute(arguments: Namespace) -> int:
    shots = shots_to_write(arguments)

    from ..blender.bake import bake, bake_all
    from ..blender.blend_file import save_blend

    reports = finish(bake_all(shots)) if arguments.all else [finish(bake(*shots))]
    save_blend(arguments.output)
    return conclude(reports, arguments)
