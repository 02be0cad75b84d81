"""camerai frame"""

from argparse import ArgumentParser, Namespace
from typing import Any

from ..errors import CameraiError
from ..progress import finish
from .composing import add_profile_arguments
from .reports import add_report_arguments, conclude
from .shots import (
    BOUNDS,
    SUBJECT_AND_SET,
    add_output_argument,
    add_shot_arguments,
    shots_to_write,
)


def add_arguments(parser: ArgumentParser) -> None:
    add_output_argument(parser)
    parser.add_argument("--frame", type=int, metavar="N", help="The frame to compose (default: the current one)")
    add_shot_arguments(parser, ["camera", "lens", "seed", *SUBJECT_AND_SET, *BOUNDS[:-1]])
    add_report_arguments(parser)
    add_profile_arguments(parser, may_chase=False)


def execute(arguments: Namespace) -> int:
    (shot,) = shots_to_write(arguments)
    if not shot.profile:
        raise CameraiError("no --profile was given, and none is saved with the camera")

    import bpy

    from ..blender.bake import frame_shot
    from ..blender.blend_file import save_blend

    scene: Any = bpy.context.scene
    report = finish(frame_shot(shot, scene.frame_current if arguments.frame is None else arguments.frame))
    scene.frame_set(report.frames[0])
    save_blend(arguments.output)
    return conclude([report], arguments)
