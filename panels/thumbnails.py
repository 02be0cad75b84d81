"""The kinds of shot as a grid of pictures: the chase, the film set, the game set, and then the user's own."""

from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import bpy
import bpy.utils.previews

from ..camerai_addon.blender.saved.profile import own_presets
from ..camerai_addon.blender.ui.selection import panel_settings
from ..camerai_addon.shot.presets import CHASE, FILM, GAME, OWN, thumbnail_of
from ..camerai_addon.shot.profile import Profile
from ..camerai_addon.support.errors import CameraiError

# For the presets whose names would be cut short under a picture.
_SHORT_LABELS = {"J2": "Jumping, Platforms", "J3": "Jumping, Quick", "F2": "Fighting, Enemies"}


class Kind(NamedTuple):
    """`source` is what Choose Preset takes, or None where there is nothing to choose. `picture` names a thumbnail."""

    source: str | None
    title: str
    tip: str
    picture: str

    @property
    def label(self) -> str:
        return _SHORT_LABELS.get(self.source, self.title)


@dataclass
class _Held:
    """Blender does not keep the pictures, nor the text of the items, alive."""

    pictures: Any = None
    items: list[Any] = field(default_factory=list)


_held = _Held()


def title(settings: Any) -> str:
    if settings.use_repair:
        return f"Repair of {settings.repair.name if settings.repair else 'a deleted camera'}"
    if settings.use_profile:
        return "Learned Style" if settings.style else settings.profile.name or "Composed"
    return "Chase"


def kinds(settings: Any) -> list[Kind]:
    """A shot that is none of the others comes last, with the picture of its size."""
    listed = [*_shipped(), *(_own(path, path.stat().st_mtime_ns) for path in own_presets() if path.is_file())]
    if title(settings) not in [kind.title for kind in listed]:
        listed.append(Kind(None, title(settings), "This shot, as it is", settings.found_size or OWN))
    return listed


def items() -> list[Any]:
    listed = enumerate(kinds(panel_settings(bpy.context)))
    _held.items = [(f"kind_{number}", one.label, one.tip, _icon(one.picture), number) for number, one in listed]
    return _held.items


def chosen() -> int:
    settings = panel_settings(bpy.context)
    return [kind.title for kind in kinds(settings)].index(title(settings))


def choose(number: int) -> None:
    """It goes through the operator, and so is an undo step."""
    source = kinds(panel_settings(bpy.context))[number].source
    if source is not None:
        bpy.ops.camerai.choose_profile("EXEC_DEFAULT", True, profile=source)  # type: ignore[attr-defined]


def release() -> None:
    if _held.pictures is not None:
        bpy.utils.previews.remove(_held.pictures)
        _held.pictures = None


@cache
def _shipped() -> list[Kind]:
    profiles = {name: Profile.load(name) for name in (*FILM, *GAME)}
    presets = [Kind(name, profile.name, profile.description, name) for name, profile in profiles.items()]
    return [Kind("", "Chase", "Follow the subject, and keep all of it in view", CHASE), *presets]


@lru_cache(maxsize=1000)
def _own(path: Path, _modified: int) -> Kind:
    """A file that cannot be read says why in its tooltip."""
    try:
        profile = Profile.load(path)
    except CameraiError as error:
        return Kind(None, f"{path.stem} (unreadable)", str(error), OWN)
    return Kind(str(path), profile.name, profile.description or path.name, OWN)


def _icon(picture: str) -> int:
    if _held.pictures is None:
        _held.pictures = bpy.utils.previews.new()
    if picture not in _held.pictures:
        _held.pictures.load(picture, str(thumbnail_of(picture)), "IMAGE")
    return int(_held.pictures[picture].icon_id)
