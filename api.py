"""What scripts may use. Every other module of CamerAI is internal, and may change.

from camerai import api

report = api.bake(api.Shot(target="Hero", lens=35))
print(report.fully_in_view)
"""

import os as _os
from collections.abc import Mapping as _Mapping
from collections.abc import Sequence as _Sequence
from typing import Any as _Any

import bpy as _bpy

from .camerai_addon.audit.report import Report
from .camerai_addon.blender import bake as _blender
from .camerai_addon.blender.data.names import respelt as _respelt
from .camerai_addon.blender.directing import cut_audit as _cut_audit
from .camerai_addon.blender.directing import direct as _director
from .camerai_addon.blender.saved.film import load_treatment as _load_treatment
from .camerai_addon.blender.saved.properties import ensure_registered as _ensure_registered
from .camerai_addon.shot.profile import Profile
from .camerai_addon.shot.shot import Shot
from .camerai_addon.shot.treatment import Note
from .camerai_addon.support.errors import CameraiError
from .camerai_addon.support.progress import finish as _finish

__all__ = ["CameraiError", "Note", "Profile", "Report", "Shot", "audit", "audit_cut", "bake", "direct"]


def bake(shot: Shot) -> Report:
    """Bakes the shot in the current scene, makes it the scene's camera, and audits its keys."""
    _ensure_registered()
    return _finish(_blender.bake(_respelt(shot)))


def audit(shot: Shot) -> Report:
    """Judges the shot's camera as it is animated now, or the scene's where the shot names none."""
    return _finish(_blender.inspect(_respelt(shot))).audit.report


def direct(
    cast: _Sequence[str] | None = None,
    *,
    speech: str | _os.PathLike[str] | None = None,
    speech_offset: float | None = None,
    voices: _Mapping[str, str] | None = None,
    pace: float | None = None,
    style: str | _os.PathLike[str] | None = None,
    focus: bool | None = None,
    seed: int | None = None,
    frames: tuple[int, int] | None = None,
    notes: _Sequence[Note] | None = None,
    offered: _Sequence[str] | None = None,
    ignore: _Sequence[str] | None = None,
    see_through: _Sequence[str] | None = None,
) -> Report:
    """Covers the current scene with cameras, and cuts between them. A setting that is None stays as it was saved."""
    given = _without_nones(
        cast=cast,
        speech=speech,
        speech_offset=speech_offset,
        voices=voices,
        pace=pace,
        style=style,
        focus=focus,
        seed=seed,
        frames=frames,
        notes=notes,
        offered=offered,
        ignore=ignore,
        see_through=see_through,
    )
    _ensure_registered()
    return _finish(_director.direct(_load_treatment(_bpy.context.scene, **given)))


def audit_cut(
    cast: _Sequence[str] | None = None,
    *,
    speech: str | _os.PathLike[str] | None = None,
    speech_offset: float | None = None,
    voices: _Mapping[str, str] | None = None,
    frames: tuple[int, int] | None = None,
) -> Report:
    """Judges each shot that the markers make, and the continuity of the cuts between them. Nothing is changed."""
    _ensure_registered()
    given = _without_nones(cast=cast, speech=speech, speech_offset=speech_offset, voices=voices)
    return _finish(_cut_audit.audit_cut(_load_treatment(_bpy.context.scene, **given, frames=frames)))


def _without_nones(**settings: _Any) -> dict[str, _Any]:
    return {name: value for name, value in settings.items() if value is not None}
