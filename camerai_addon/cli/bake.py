"""camerai bake"""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from ..errors import CameraiError
from ..files import check_writable
from ..progress import finish
from ..shot import SETTINGS
from .shots import add_shot_arguments, conclude, given_settings, open_scene


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "A setting that is not given comes from the shot saved on the camera, if there is one."
    parser.add_argument("--output", type=Path, required=True, metavar="OUT", help="The .blend file to write")
    add_shot_arguments(parser, SETTINGS)


def execute(arguments: Namespace) -> int:
    given = given_settings(arguments)
    check_writable(arguments.output)
    if arguments.output.suffix.lower() != ".blend":
        raise CameraiError(f"the output {arguments.output} must end in .blend")
    scene = open_scene(arguments)

    from ..blender.bake import bake
    from ..blender.blend_file import save_blend
    from ..blender.camera import chosen_camera
    from ..blender.saved_shot import load_shot

    report = finish(bake(replace(load_shot(scene, chosen_camera(scene, arguments.camera)), **given)))
    save_blend(arguments.output)
    return conclude(report, arguments)
