"""Sums a report up: one word on whether the shot can be kept, the reason, and a score to compare takes by."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from .report import (
    BAD,
    BREACHES,
    CLEAN,
    FLAWED,
    OF_COMPOSITION,
    OF_THE_EDIT,
    OFF_BRIEF,
    PROBLEM_WORDS,
    Report,
    frames_with,
    percent,
)

# Per cent of frames.
_RUINOUS = 10.0  # without the subject
_FACELESS = 25.0  # without a face that the shot is about, which an actor may well turn away for a while
_NOTICEABLE = 5.0  # with a lesser fault, each of which may be brief
_A_GOOD_PART = 25.0  # with a fault of composition
_BLINK = 1.0  # without the subject
_A_MOMENT = 0.5  # seconds for which the subject, or such a face, may be missing
_LONG = 2.0  # seconds from which a fault of composition marks a shot of any length
_SHAKING = 5.0  # widths of the picture a second squared


class Lacks(NamedTuple):
    """The per cent of some `frames` in which the subject is `lost`, which it may be as it is `hidden`.

    In others it is seen `in_part`, and in some of those that is `noticed`. The `faceless` ones lack a face that the
    shot is about. `longest_gap` is the most seconds without that or the subject.
    """

    lost: float
    hidden: float
    in_part: float
    noticed: float
    faceless: float
    longest_gap: float
    frames: int
    fps: float


def with_verdict(report: Report, lacks: Lacks, pardoned: float) -> Report:
    """The report with its verdict, reason and score. A lack in at most the `pardoned` per cent is no fault."""
    verdict, reason = next(_reasons(report, lacks, pardoned), (CLEAN, ""))
    return replace(report, verdict=verdict, reason=reason, score=_score(report, lacks))


def _reasons(report: Report, lacks: Lacks, pardoned: float) -> Iterator[tuple[str, str]]:
    """What is wrong with the shot, gravest first."""
    kinds = {problem.kind for problem in report.problems}
    lost = lacks.lost
    faceless = lacks.faceless
    without_subject = f"the subject is hidden or not in view in {percent(lost)} of frames"
    without_face = f"a face is not seen where it should be, in {percent(faceless)} of frames"
    if 2 * _share_with(report, ["head_cut_off"], lacks) > faceless:
        without_face = f"a head is cut off in {percent(faceless)} of frames"
    if report.collisions or "clipping" in kinds:
        yield BAD, "the camera touches the set"
    if breaches := frames_with(report.problems, BREACHES):
        frames = "1 frame breaks" if breaches == 1 else f"{breaches} frames break"
        yield BAD, f"{frames} a pin or a bound"
    if (too_far := _share_with(report, ["beyond_clip_end"], lacks)) >= _RUINOUS:
        yield BAD, f"the subject is beyond Clip End in {percent(too_far)} of frames"
    if lost >= _RUINOUS and lost > pardoned:
        yield BAD, without_subject
    if faceless >= _FACELESS and faceless > pardoned:
        yield BAD, without_face
    yield from ((BAD, words) for words in _lasting(report, ["overturned"], lacks))
    if lost > max(_BLINK, pardoned) or faceless > max(_NOTICEABLE, pardoned) or lacks.longest_gap >= _A_MOMENT:
        yield FLAWED, without_subject if lost >= faceless else without_face
    if "whip" in kinds or report.whip > _SHAKING:
        yield FLAWED, "the camera whips" if "whip" in kinds else "the camera shakes"
    yield from ((FLAWED, words) for words in _lasting(report, OF_COMPOSITION, lacks))
    if missed := [problem for problem in report.problems if problem.kind in OFF_BRIEF]:
        longest = max(missed, key=lambda problem: problem.last - problem.first)
        words = f"{longest.subject or 'it'} is {PROBLEM_WORDS[longest.kind]}"
        yield FLAWED, f"the shot is off its brief in {percent(report.off_brief)} of frames: {words}"
    if lacks.noticed > max(_NOTICEABLE, pardoned):
        yield FLAWED, f"the subject is cropped or partly hidden in {percent(lacks.noticed)} of frames"
    yield from ((FLAWED, str(problem)) for problem in report.problems if problem.kind in OF_THE_EDIT)


def _lasting(report: Report, kinds: Sequence[str], lacks: Lacks) -> Iterator[str]:
    """The words for each of some kinds of problem that marks the shot: it has a good part of it, or lasts long."""
    for kind in kinds:
        share = _share_with(report, [kind], lacks)
        if share >= _A_GOOD_PART or share / 100 * lacks.frames >= _LONG * lacks.fps:
            own = [problem for problem in report.problems if problem.kind == kind]
            longest = max(own, key=lambda problem: problem.last - problem.first)
            yield longest.words if share == 100 else f"{longest.words} in {percent(share)} of frames"


def _share_with(report: Report, kinds: Sequence[str], lacks: Lacks) -> float:
    return 100 * frames_with(report.problems, kinds) / lacks.frames


def _score(report: Report, lacks: Lacks) -> float:
    """Out of 100. At first, a point goes for each per cent of frames without the subject, and for each 1 m/s²."""
    overturned = _share_with(report, ["overturned"], lacks)
    unseen = lacks.in_part / 2 + lacks.lost + lacks.hidden + lacks.faceless + overturned
    ill_composed = report.off_brief + _share_with(report, OF_COMPOSITION, lacks)
    weights = sum(outcome.weight for outcome in report.constraints)
    unmet = sum(outcome.weight * (1 - outcome.satisfaction) for outcome in report.constraints) / (weights or 1)
    unrest = report.acceleration + 4 * report.whip
    return round(100 / (1 + (unseen + ill_composed / 4 + 25 * unmet + unrest) / 100), 1)


def demerit(report: Report) -> tuple[int, int, float]:
    """A key that sorts the best report first. No score makes up for a collision, or for going against a direction."""
    return report.collisions, frames_with(report.problems, BREACHES), -report.score
