"""What properties call back.

Blender 4.2 never lets go of these functions. If their module imported bpy, Blender as a module would crash at exit.
"""

from typing import Any

_NOT_BODIES = {"CAMERA", "LIGHT", "LIGHT_PROBE", "SPEAKER"}


def can_be_target(obj: Any) -> bool:
    return obj.type not in _NOT_BODIES


def offer_as_target(_: Any, obj: Any) -> bool:
    return can_be_target(obj)


def offer_as_camera(_: Any, obj: Any) -> bool:
    return obj.type == "CAMERA"


def jump_to_problem(settings: Any, context: Any) -> None:
    if 0 <= settings.problem < len(settings.problems):
        context.scene.frame_set(settings.problems[settings.problem].frame)
