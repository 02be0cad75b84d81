"""camerai audit"""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from ..progress import finish
from .shots import add_shot_arguments, conclude, given_settings, open_scene


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--camera", metavar="NAME", help="The camera to audit (default: whichever the scene renders)")
    add_shot_arguments(parser, ["target", "frames", "size"])


def execute(arguments: Namespace) -> int:
    given, scene = given_settings(arguments), open_scene(arguments)

    from ..blender.bake import audit
    from ..blender.names import find_object
    from ..blender.saved_shot import load_shot

    saved = load_shot(scene, find_object(scene, arguments.camera, "camera") if arguments.camera else scene.camera)
    return conclude(finish(audit(replace(replace(saved, camera=None), **given))), arguments)
