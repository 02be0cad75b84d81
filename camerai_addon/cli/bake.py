"""`camerai bake`: bakes a chase or a composed shot, and writes, exports or renders it."""

from argparse import ArgumentParser, Namespace

from ..shot.shot import SETTINGS
from .delivering import add_delivery_arguments, deliver, settle_outputs
from .shots import add_output_argument, add_profile_arguments, add_shot_arguments, shots_to_write


def add_arguments(parser: ArgumentParser) -> None:
    add_output_argument(parser, required=False)
    parser.add_argument("--all", action="store_true", help="Bake every shot that is saved in the scene again")
    parser.add_argument(
        "--cameras", type=int, metavar="N", help="Bake N synchronised cameras, spread round the subject"
    )
    add_shot_arguments(parser, SETTINGS)
    add_profile_arguments(parser)
    add_delivery_arguments(parser)


def execute(arguments: Namespace) -> int:
    """What is exported or rendered is the whole of the camera's bake or, for all shots, the scene's range."""
    settle_outputs(arguments)
    shots = shots_to_write(arguments)

    import bpy

    from ..blender.bake import bake, bake_all, bake_synchronised, synchronised_shots
    from ..blender.camera.choice import camera_for
    from ..blender.camera.timing import timing_of
    from ..blender.data.timeline import frame_range

    scene = bpy.context.scene
    assert scene
    first = shots[0]
    arguments.follows_markers = arguments.all
    if arguments.all:
        return deliver(bake_all(shots), range(scene.frame_start, scene.frame_end + 1), shots, lambda: first, arguments)
    if arguments.cameras:
        ring = synchronised_shots(first, arguments.cameras)
        return deliver(bake_synchronised(ring), frame_range(scene, ring[0].frames), ring, lambda: ring[0], arguments)
    frames = timing_of(scene, first, camera_for(scene, first)).frames
    return deliver(bake(first), frames, shots, lambda: first, arguments)
