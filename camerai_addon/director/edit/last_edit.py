"""What the last edit was made for. A revision compares that with what is asked now, to see what the user touched."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import astuple
from typing import NamedTuple

from ...audit.report import Problem
from ...scene.frame_runs import overlap
from ...shot.directing_style import DirectingStyle
from ...shot.treatment import Treatment
from ...speech.speech import within_range
from ..story.needs import Need
from .options import NOTES


class LastEdit(NamedTuple):
    """An edit of some `frames`, with the settings that a `digest` stands for, and the `problems` that it was left with.

    `stated` has the lines of speech and the notes that it went by, each as its start, its stop and what it says.
    """

    digest: str
    frames: range
    stated: set[tuple[int, int, str]]
    problems: list[Problem]

    @classmethod
    def from_text(cls, text: str, digest: str) -> "LastEdit":
        """It has no frames, unless the text is that of an edit with the same settings."""
        saved = json.loads(text or "{}")
        if saved.get("digest") != digest:
            return cls(digest, range(0), set(), [])
        problems = [Problem(*one) for one in saved["problems"]]
        return cls(digest, range(*saved["frames"]), set(map(tuple, saved["stated"])), problems)

    def to_text(self) -> str:
        frames = [self.frames.start, self.frames.stop]
        problems = [astuple(one) for one in self.problems]
        return json.dumps(
            {"digest": self.digest, "frames": frames, "stated": sorted(self.stated), "problems": problems}
        )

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


def _stated(needs: Sequence[Need], frames: range) -> set[tuple[int, int, str]]:
    """What was found in the animation is left out, since a change to that is no call for other cuts."""
    own = [need for need in needs if need.purpose in NOTES or (need.purpose == "speech" and need.weight == 1)]
    return {(frames[0] + one.start, frames[0] + one.stop, f"{one.purpose} {one.subjects} {one.size}") for one in own}
