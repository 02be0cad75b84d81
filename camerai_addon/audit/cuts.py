"""Finds where an edit breaks the rules of a cut, or does not show who speaks, whoever made it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..geometry.arrays import Bools, Floats, dot, runs
from ..geometry.rays.caster import RayCaster
from ..geometry.track import between_cuts
from ..picture import rules
from ..picture.picture import LEGIBLE, Picture
from ..picture.rules import A_LINE, FLASH, as_bits, crossed, is_alike, lines_at, lines_that_count, sides_of
from ..scene.excerpt import Excerpt, teleports
from ..shot.treatment import MOST_PRINCIPALS
from ..speech.speech import SpokenLine
from .footage import Footage
from .report import A_GUESS, Problem

_GLIMPSE = 0.3  # the share of a line for which its speaker is seen, at least
_LONG_UNSEEN = 5.0  # seconds


class Continuity(NamedTuple):
    """The problems of a cut, and what each of its frames shows of the principals.

    `speaker_in_view` is the per cent of the frames in which one actor alone speaks that show that face large
    enough to read, or None if nobody does.
    """

    problems: list[Problem]
    seen: Picture
    speaker_in_view: float | None


def continuity_of(excerpt: Excerpt, footage: Footage, lines: Sequence[SpokenLine], rays: RayCaster) -> Continuity:
    """The excerpt's subjects are the cast. The footage is that of the whole edit."""
    actors = excerpt.subjects[:MOST_PRINCIPALS]
    seen = footage.picture(actors, np.arange(len(excerpt.times)), excerpt.times, rays)
    is_legible = seen.faces & (seen.heights <= LEGIBLE)
    speaking = _speaking_alone(excerpt, lines, len(actors))
    problems = [
        *broken_rules(excerpt, footage, seen, rays),
        *_short_sided(excerpt, seen, footage.cuts),
        *_unseen_speakers(excerpt, speaking, seen.faces & seen.shown),
    ]
    counted = is_legible * [A_GUESS if actor.face.is_guess else 1 for actor in actors]
    share = round(100 * float(counted[speaking].mean()), 4) if speaking.any() else None
    return Continuity(sorted(problems, key=lambda problem: problem.first), seen, share)


def broken_rules(excerpt: Excerpt, footage: Footage, seen: Picture, rays: RayCaster) -> Iterator[Problem]:
    """The cuts that cross the line or jump, and the shots that are too short. The picture is of the principals."""
    actors = excerpt.subjects[:MOST_PRINCIPALS]
    elsewhere = {*excerpt.joins, *(frame for actor in actors for frame in teleports(actor.centres))}
    continuous = np.array([cut for cut in footage.cuts if cut not in elsewhere], int)
    yield from _crossings(excerpt, footage.eyes, seen, continuous, rays)
    yield from _jump_cuts(excerpt, seen, continuous)
    for shot in between_cuts(footage.cuts, len(excerpt.times)):
        frames = excerpt.frames[shot]
        if footage.cuts and len(frames) < FLASH * excerpt.fps:
            yield Problem(frames[0], frames[-1], "flash_frames", None)


def _crossings(
    excerpt: Excerpt, cameras: Floats, seen: Picture, cuts: np.ndarray, rays: RayCaster
) -> Iterator[Problem]:
    actors = excerpt.subjects[:MOST_PRINCIPALS]
    present = np.array([actor.rendered for actor in actors])
    lines = lines_at(excerpt, cuts, rays)
    sides = [sides_of(cameras[frames], lines) for frames in (cuts - 1, cuts)]
    shown = as_bits(seen.shown)
    either = shown[cuts - 1] | shown[cuts]
    counting = lines_that_count(len(actors), as_bits(present.T)[cuts], shown[cuts - 1] & shown[cuts], either, either)
    for cut, broken in zip(cuts.tolist(), (crossed(*sides) & counting).tolist(), strict=True):
        if broken:
            ends = rules.actors_of_line(len(actors), broken.bit_length() - 1)
            names = " and ".join(actors[actor].name for actor in ends)
            yield Problem(excerpt.frames[cut], excerpt.frames[cut], "crossing", None, names)


def _jump_cuts(excerpt: Excerpt, seen: Picture, cuts: np.ndarray) -> Iterator[Problem]:
    """The same actors are on both sides, and each looks much the same."""
    shown = seen.shown
    for cut in cuts.tolist():
        alike = is_alike(dot(seen.ways[cut - 1], seen.ways[cut]), seen.spans[cut - 1] / seen.spans[cut])
        if shown[cut].any() and (shown[cut - 1] == shown[cut]).all() and alike[shown[cut]].all():
            yield Problem(excerpt.frames[cut], excerpt.frames[cut], "jump_cut", None)


def _short_sided(excerpt: Excerpt, seen: Picture, cuts: Sequence[int]) -> Iterator[Problem]:
    for shot in between_cuts(cuts, len(excerpt.times)):
        frames = excerpt.frames[shot]
        if (actor := rules.short_sided(seen, shot)) is not None:
            yield Problem(frames[0], frames[-1], "short_sided", None, excerpt.subjects[actor].name)


def _speaking_alone(excerpt: Excerpt, lines: Sequence[SpokenLine], count: int) -> Bools:
    """Who (n, p) is the only one to speak, in a line that is long enough. An absent actor is a voice-over."""
    speaking = np.zeros((len(excerpt.times), count), bool)
    for line in lines:
        if line.actor < count and line.stop - line.start >= round(A_LINE * excerpt.fps):
            speaking[line.start : line.stop, line.actor] = True
    present = np.column_stack([actor.rendered for actor in excerpt.subjects[:count]])
    return speaking & present & (speaking.sum(axis=1, keepdims=True) == 1)


def _unseen_speakers(excerpt: Excerpt, speaking: Bools, faces: Bools) -> Iterator[Problem]:
    """A reaction or a wide shot is no fault, so a speaker's face must be missing for most of a line, or for long."""
    for actor, subject in enumerate(excerpt.subjects[: speaking.shape[1]]):
        for start, stop in runs(speaking[:, actor]):
            seen = faces[start:stop, actor]
            if stop - start >= A_LINE * excerpt.fps and seen.mean() < _GLIMPSE:
                gaps = [(0, len(seen))]
            else:
                gaps = [(first, last) for first, last in runs(~seen) if last - first >= _LONG_UNSEEN * excerpt.fps]
            for first, last in gaps:
                frames = excerpt.frames[start + first], excerpt.frames[start + last - 1]
                yield Problem(*frames, "speaker_unseen", None, subject.name)
