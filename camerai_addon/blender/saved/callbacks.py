"""What properties call back.

Blender 4.2 never lets go of these functions. If their module imported bpy, Blender as a module would crash at exit.
"""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from ...scene.subject import TARGET
from ...shot.constraints import KINDS
from ...shot.zones import CATEGORIES, roles_in
from ...style.adapting import LearnedStyle
from ...support.entries import spelt
from ...support.errors import CameraiError

_NOT_BODIES = {"CAMERA", "LIGHT", "LIGHT_PROBE", "SPEAKER"}


def can_be_target(obj: Any) -> bool:
    return obj.type not in _NOT_BODIES


def offer_as_target(_: Any, obj: Any) -> bool:
    return can_be_target(obj)


def offer_only(*kinds: str) -> Callable[[Any, Any], bool]:
    """The poll of a picker that offers objects of some types."""
    return lambda _, obj: obj.type in kinds


def offer_categories(_zone: Any, _context: Any, _typed: str) -> list[str]:
    return list(CATEGORIES)


def list_roles(edited: Any, _: Any = None) -> None:
    """Gives each role that a shot's settings name a row with pickers. `edited` is those settings, or a part of them."""
    holder = edited.id_data.camerai
    settings = getattr(holder, "new_shot", holder)
    for role in roles_named(settings):
        if role not in settings.roles:
            settings.roles.add().name = role


def roles_named(settings: Any) -> list[str]:
    """Each role but the target, spelt one way."""
    rows = settings.profile.constraints
    roles = [role for row in rows for role in (row.subject, row.other if "other" in keys_of_row(row) else "")]
    roles += [*recorded_roles(settings), *settings.style_roles.splitlines()]
    for zone in settings.zones:
        categories = [spelt(zone.category), spelt(zone.then)]
        roles += [zone.contents, *zone.roles.splitlines(), *(role for one in categories for role in roles_in(one))]
    return [role for role in dict.fromkeys(map(spelt, roles)) if role not in ("", TARGET)]


def keys_of_row(row: Any) -> list[str]:
    """The keys of a saved constraint's kind that count. Only a line has another role."""
    has_line = "line" in (row.kind, row.reference)
    return [key for key in KINDS[row.kind] if key != "other" or has_line]


def recorded_roles(settings: Any) -> list[str]:
    return [role.strip() for role in settings.recorded_roles.split(",") if role.strip()]


def take_up_style(settings: Any, _: Any) -> None:
    """Lists the roles of a newly chosen style. One that cannot be read has none, and the bake will say why."""
    from bpy.path import abspath

    roles = []
    if settings.style:
        settings.use_profile = True
        with suppress(CameraiError):
            roles = LearnedStyle.load(Path(abspath(settings.style))).roles
    settings.style_roles = "\n".join(roles)
    list_roles(settings)


def jump_to_problem(settings: Any, context: Any) -> None:
    if 0 <= settings.problem < len(settings.problems):
        context.scene.frame_set(settings.problems[settings.problem].first)


def jump_to_pin(settings: Any, context: Any) -> None:
    if 0 <= settings.pin < len(settings.pins) and settings.pins[settings.pin].frame != context.scene.frame_current:
        context.scene.frame_set(settings.pins[settings.pin].frame)


def shown_row(panel: Any) -> int:
    """The row of the panel's camera in a list of cameras, which is a view of the scene's objects."""
    return int(panel.id_data.objects.find(panel.camera.name)) if panel.camera else -1


def show_row(panel: Any, row: int) -> None:
    scene = panel.id_data
    if 0 <= row < len(scene.objects) and scene.objects[row].type == "CAMERA":
        show_camera(scene, scene.objects[row])


def shot_name(camera: Any) -> str:
    """The name that a shot's takes share. A take that is renamed or duplicated becomes a shot by itself."""
    return str(camera.camerai.take_of if camera.camerai.take_name == camera.name else camera.name)


def show_camera(scene: Any, camera: Any) -> None:
    """Makes a camera the scene's and the panel's. For a take, the shot's markers go with it."""
    for marker in scene.timeline_markers:
        if marker.camera and shot_name(marker.camera) == shot_name(camera):
            marker.camera = camera
    scene.camera = camera
    scene.camerai.camera = camera
