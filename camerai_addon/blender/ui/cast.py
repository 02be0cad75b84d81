"""Who Direct Scene would film, in words that a panel can draw at each redraw."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from pathlib import Path
from time import perf_counter
from typing import Any

import bpy

from ...support.errors import CameraiError
from ..data.cache import current_digests, edits_noticed, is_paused
from ..data.character import Ties
from ..data.names import objects_in
from ..directing.cast import likely_cast, names_of
from ..saved.film import load_treatment

_PATIENCE = 20  # during a run of edits, how many times as long as it took to find them the words are kept


@dataclass
class _Known:
    """The words, what they were found from, and the time until which they outlast an edit that changes none of that."""

    words: str = ""
    asked: tuple[Any, ...] = ()
    edits: int = 0
    until: float = 0.0
    creatures: dict[Hashable, bool] = field(default_factory=dict)


_known = _Known()


def cast_words(scene: Any) -> str:
    try:
        treatment = load_treatment(scene, notes=[])
        if treatment.cast:
            return f"Cast: {names_of([scene.objects[name] for name in treatment.cast])}"
        current_digests()  # which listens for edits
        speech = Path(treatment.speech or "")
        written = speech.stat().st_mtime_ns if speech.is_file() else None
        selected = [obj.session_uid for obj in bpy.context.view_layer.objects.selected]
        markers = [(marker.frame, marker.name) for marker in scene.timeline_markers]
        asked = (scene.session_uid, len(scene.objects), treatment, written, selected, markers)
        start = perf_counter()
        is_outdated = asked != _known.asked or (edits_noticed() != _known.edits and start > _known.until)
        if is_outdated and not is_paused():
            ties = Ties(scene, objects_in(treatment.ignore), _known.creatures)
            _known.words = f"Cast: {names_of(likely_cast(scene, ties, treatment)) or 'nobody yet'}"
            _known.asked = asked
            _known.edits = edits_noticed()
            _known.until = start + _PATIENCE * (perf_counter() - start)
    except (CameraiError, OSError):  # Direct Scene says what is wrong
        return "Cast: not known"
    return _known.words
