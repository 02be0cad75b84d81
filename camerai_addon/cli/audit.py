"""camerai audit"""

from argparse import ArgumentParser, Namespace

from ..progress import finish
from .composing import add_profile_arguments, check_roles
from .shots import add_shot_arguments, conclude, given_settings, open_scene


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--camera", metavar="NAME", help="The camera to audit (default: whichever the scene renders)")
    add_shot_arguments(parser, ["target", "bone", "frames", "forward", "size", "ignore", "see_through", "zone_delay"])
    add_profile_arguments(parser)


def execute(arguments: Namespace) -> int:
    given, scene = given_settings(arguments), open_scene(arguments)

    from ..blender.bake import audit
    from ..blender.names import find_object
    from ..blender.saved_shot import load_shot

    camera = find_object(scene, arguments.camera, "camera") if arguments.camera else scene.camera
    shot = load_shot(scene, camera, **given | {"camera": arguments.camera})
    check_roles(shot, arguments)
    return conclude(finish(audit(shot)), arguments)
