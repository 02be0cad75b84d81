"""The edit that a new one revises: what it was made for, and its shots as the markers have them now."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import astuple
from typing import Any, NamedTuple

from bpy.types import Object

from ...audit.report import Problem
from ...director.coverage.coverage import Coverage
from ...director.coverage.setups import AnySetup, OwnCamera, Setup
from ...director.edit.options import NOTES, ChosenShot
from ...director.story.needs import Need
from ...director.takes import setup_of
from ...scene.frame_runs import overlap, runs_of
from ...shot.directing_style import DirectingStyle
from ...shot.treatment import Treatment
from ...speech.speech import within_range
from ...support.errors import CameraiError
from ..camera.markers import frame_of, marked_shots
from ..data.character import Character
from ..saved.film import film_of, is_among
from ..saved.shot import load_shot
from .standing import directors_cameras


class LastEdit(NamedTuple):
    """An edit of some `frames`, with the settings that a `digest` stands for, and the `problems` that it was left with.

    `stated` has the lines of speech and the notes that it went by, each as its start, its stop and what it says.
    """

    digest: str
    frames: range
    stated: set[tuple[int, int, str]]
    problems: list[Problem]

    def touched(self, needs: Sequence[Need], frames: range) -> list[range]:
        """The indices of those of some frames in which the needs say something else than they did."""
        changed = [range(start, stop) for start, stop, _ in self.stated ^ _stated(needs, frames)]
        return [
            within_range(one, frames)
            for one in changed
            if frames.start < one.start or one.stop < frames.stop or one == frames
        ]

    def followed_by(self, needs: Sequence[Need], frames: range, problems: Sequence[Problem]) -> "LastEdit":
        """The record once some frames have been edited again."""
        stated = {one for one in self.stated if not overlap(range(*one[:2]), frames)} | _stated(needs, frames)
        elsewhere = [one for one in self.problems if one.first not in frames]
        old = self.frames or frames
        both = range(min(old.start, frames.start), max(old.stop, frames.stop))
        return LastEdit(self.digest, both, stated, [*elsewhere, *problems])


def edit_digest(treatment: Treatment, style: DirectingStyle, actors: int) -> str:
    """Stands for the settings whose change calls for a whole new edit."""
    facts = [float(treatment.pace), treatment.seed, len(treatment.offered), actors, style.shots, style.purposes]
    return hashlib.blake2b(repr(facts).encode(), digest_size=8).hexdigest()


def last_edit(scene: Any, digest: str) -> LastEdit:
    """It has no frames, unless the scene was last edited with these settings."""
    saved = json.loads(film_of(scene).last_edit or "{}")
    if saved.get("digest") != digest:
        return LastEdit(digest, range(0), set(), [])
    problems = [Problem(*one) for one in saved["problems"]]
    return LastEdit(digest, range(*saved["frames"]), set(map(tuple, saved["stated"])), problems)


def store_last_edit(scene: Any, edit: LastEdit) -> None:
    film_of(scene).last_edit = json.dumps(
        {
            "digest": edit.digest,
            "frames": [edit.frames.start, edit.frames.stop],
            "stated": sorted(edit.stated),
            "problems": [astuple(one) for one in edit.problems],
        }
    )


def setups_of_cameras(scene: Any, coverage: Coverage, cast: Sequence[Character]) -> dict[Object, Setup]:
    """The setup of each of the director's cameras whose shot is one of the coverage's framings."""
    names = [one.root.name for one in cast]
    setups = {}
    for camera in directors_cameras(scene):
        with suppress(CameraiError):  # the user has left its settings unfinished
            if setup := setup_of(load_shot(scene, camera), coverage, names):
                setups[camera] = setup
    return setups


def standing_shots(scene: Any, setups: Mapping[Object, AnySetup], frames: range, edited: range) -> list[ChosenShot]:
    """The shots that the markers make in the frames that were `edited`, as indices into some `frames`.

    One whose camera has been deleted still has its cuts. A camera of the user's stands only where it may be used.
    """
    cameras = {shot.first: shot.camera for shot in marked_shots(scene)}
    orphans = [one for one in scene.timeline_markers if not one.camera and is_among(film_of(scene).markers, one)]
    cameras = dict.fromkeys(frame_of(scene, marker) for marker in orphans) | cameras
    starts = sorted(cameras)
    shots = []
    for start, stop in zip(starts, [*starts[1:], frames.stop], strict=False):
        setup = setups.get(cameras[start])
        own = within_range(overlap(range(start, stop), edited), frames)
        usable = runs_of(setup.frames.tolist()) if isinstance(setup, OwnCamera) else [own]
        shots += [ChosenShot(setup, run.start, run.stop) for one in usable if (run := overlap(one, own))]
    return shots


def _stated(needs: Sequence[Need], frames: range) -> set[tuple[int, int, str]]:
    """What was found in the animation is left out, since a change to that is no call for other cuts."""
    own = [need for need in needs if need.purpose in NOTES or (need.purpose == "speech" and need.weight == 1)]
    return {(frames[0] + one.start, frames[0] + one.stop, f"{one.purpose} {one.subjects} {one.size}") for one in own}
