"""`camerai direct`: covers a scene and cuts it, and writes, exports or renders the result."""

from typing import Any

from ..blender.data.timeline import frame_range
from ..blender.directing.cast import cast_of
from ..blender.directing.direct import direct, swap_shot
from ..blender.directing.location import shot_of_cast
from ..blender.directing.standing import lock_on, shot_at
from ..blender.saved.film import load_treatment
from ..shot.shot import Shot
from ..shot.treatment import Treatment
from .delivering import deliver
from .flags import Arguments
from .scenes import open_scene


def execute(arguments: Arguments) -> int:
    scene = open_scene(arguments)
    treatment = _with_saved(scene, arguments)
    work = direct(treatment) if arguments.swap is None else swap_shot(treatment, arguments.swap)
    return deliver(work, frame_range(scene, treatment.frames), lambda: _of_the_cast(scene), arguments)


def _with_saved(scene: Any, arguments: Arguments) -> Treatment:
    """Voices, offered cameras and notes add to the saved ones. Any other flag takes its setting's place."""
    given = arguments.treatment
    saved = load_treatment(scene, **({"notes": [], "offered": []} if arguments.clear_notes else {}))
    locks = [lock_on(shot_at(scene, frame)) for frame in arguments.lock_shot]
    added = {
        "voices": {**({} if "cast" in given else saved.voices), **given.get("voices", {})},
        "offered": [*saved.offered, *given.get("offered", ())],
        "notes": [*saved.notes, *given.get("notes", ()), *locks],
    }
    return load_treatment(scene, **given | added)


def _of_the_cast(scene: Any) -> Shot:
    """A shot whose subjects are the cast, for an export's labels."""
    treatment = load_treatment(scene)
    return shot_of_cast(cast_of(scene, treatment), treatment)
