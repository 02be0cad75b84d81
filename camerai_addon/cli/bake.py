"""camerai bake"""

from argparse import ArgumentParser, Namespace

from ..progress import finish
from ..shot import SETTINGS
from .composing import add_profile_arguments
from .shots import add_output_argument, add_shot_arguments, conclude, shot_to_write


def add_arguments(parser: ArgumentParser) -> None:
    add_output_argument(parser)
    add_shot_arguments(parser, SETTINGS)
    add_profile_arguments(parser)


def execute(arguments: Namespace) -> int:
    shot = shot_to_write(arguments)

    from ..blender.bake import bake
    from ..blender.blend_file import save_blend

    report = finish(bake(shot))
    save_blend(arguments.output)
    return conclude(report, arguments)
