"""The shot that the panel and the selection add up to."""

from dataclasses import replace
from typing import Any

from bpy.types import Context, Object

from ...shot.shot import Shot
from ..saved.callbacks import can_be_target
from ..saved.shot import current_camera, load_shot, saved_target, settings_of, shown_camera

NO_TARGET = "Select the character to follow"

_held: list[str] = []  # the name of the subject of a live preview, if there is one


def hold_target(target: Object | None) -> None:
    """Keeps a subject in place of the active object, so that a prop can be selected and moved during a preview."""
    _held[:] = [target.name] if target else []


def picked_target(context: Context) -> Object | None:
    """The Subject field, or where that is empty the one that is held, or else the active object."""
    active = context.view_layer.objects.active
    selected = active if active and can_be_target(active) else None
    held = context.scene.objects.get(_held[0]) if _held else None
    return saved_target(context.scene, current_camera(context.scene)) or held or selected


def panel_settings(context: Context) -> Any:
    return settings_of(context.scene, current_camera(context.scene))


def panel_shot(context: Context, **given: Any) -> Shot:
    target = picked_target(context)
    return load_shot(context.scene, current_camera(context.scene), target=target.name if target else "", **given)


def shown_shot(context: Context, **given: Any) -> Shot:
    """The panel's shot, on the scene's camera where the panel has none."""
    return replace(panel_shot(context, **given), camera=shown_camera(context.scene).name)
