"""`camerai frame`: poses a camera for one frame of a composed shot."""

from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from typing import Any

from ..shot.direction import KEYABLE_IN_A_PROFILE
from ..support.errors import CameraiError
from ..support.progress import finish
from .file_checks import check_inputs_are_kept
from .reports import add_report_arguments, conclude, write_report
from .shots import (
    BOUNDS,
    SUBJECT_AND_SET,
    add_output_argument,
    add_profile_arguments,
    add_shot_arguments,
    shots_to_write,
)


def add_arguments(parser: ArgumentParser) -> None:
    add_output_argument(parser)
    parser.add_argument("--frame", type=int, metavar="N", help="The frame to compose (default: the current one)")
    add_shot_arguments(parser, ["camera", "lens", "seed", *KEYABLE_IN_A_PROFILE, *SUBJECT_AND_SET, *BOUNDS[:-1]])
    add_report_arguments(parser)
    add_profile_arguments(parser, may_chase=False)


def execute(arguments: Namespace) -> int:
    (shot,) = shots_to_write(arguments)
    if not shot.profile:
        raise CameraiError("no --profile was given, and none is saved with the camera")
    check_inputs_are_kept(arguments, [shot])

    import bpy

    from ..blender.bake import frame_shot
    from ..blender.output.blend_file import saving

    scene: Any = bpy.context.scene
    report = finish(frame_shot(shot, scene.frame_current if arguments.frame is None else arguments.frame))
    scene.frame_set(report.frames[0])
    with ExitStack() as outputs:
        arguments.file_notes += outputs.enter_context(saving(arguments.output))
        write_report(outputs, [report], arguments)
    return conclude([report], arguments)
