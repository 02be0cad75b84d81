"""Sums a report up: one word on whether the shot can be kept, the reason, and a score to compare takes by."""

from collections.abc import Iterator
from dataclasses import replace

from .report import BAD, BREACHES, CLEAN, FLAWED, OFF_BRIEF, PROBLEM_WORDS, Report, frames_with, percent

# Per cent of frames.
_RUINOUS = 10.0  # without the subject
_FACELESS = 25.0  # without a face that the shot is about, which an actor may well turn away for a while
_NOTICEABLE = 5.0  # with a lesser fault, each of which may be brief
_BLINK = 1.0  # without the subject
_A_MOMENT = 0.5  # seconds for which the subject, or such a face, may be missing
_SHAKING = 5.0  # widths of the picture a second squared


def with_verdict(report: Report, faceless: float, longest_gap: float, pardoned: float) -> Report:
    """The report with its verdict, reason and score.

    `faceless` is the per cent of frames that lack a face which the shot is about, and `longest_gap` the most seconds
    without that or the subject. A lack in no more than the `pardoned` per cent of frames is no fault.
    """
    verdict, reason = next(_reasons(report, faceless, longest_gap, pardoned), (CLEAN, ""))
    return replace(report, verdict=verdict, reason=reason, score=_score(report, faceless))


def _reasons(report: Report, faceless: float, longest_gap: float, pardoned: float) -> Iterator[tuple[str, str]]:
    """What is wrong with the shot, gravest first."""
    kinds = {problem.kind for problem in report.problems}
    lost = max(report.not_in_view, report.mostly_hidden)
    without_subject = f"the subject is hidden or not in view in {percent(lost)} of frames"
    without_face = f"a face is not seen in {percent(faceless)} of frames"
    if report.collisions or "clipping" in kinds:
        yield BAD, "the camera touches the set"
    if breaches := frames_with(report.problems, BREACHES):
        frames = "1 frame breaks" if breaches == 1 else f"{breaches} frames break"
        yield BAD, f"{frames} a pin or a bound"
    if lost >= _RUINOUS and lost > pardoned:
        yield BAD, without_subject
    if faceless >= _FACELESS and faceless > pardoned:
        yield BAD, without_face
    if lost > max(_BLINK, pardoned) or faceless > max(_NOTICEABLE, pardoned) or longest_gap >= _A_MOMENT:
        yield FLAWED, without_subject if lost >= faceless else without_face
    if "whip" in kinds or report.whip > _SHAKING:
        yield FLAWED, "the camera whips" if "whip" in kinds else "the camera shakes"
    if missed := [problem for problem in report.problems if problem.kind in OFF_BRIEF]:
        longest = max(missed, key=lambda problem: problem.last - problem.first)
        words = f"{longest.subject or 'it'} is {PROBLEM_WORDS[longest.kind]}"
        yield FLAWED, f"the shot is off its brief in {percent(report.off_brief)} of frames: {words}"
    if report.partly_in_view > max(_NOTICEABLE, pardoned):
        yield FLAWED, f"the subject is cropped or partly hidden in {percent(report.partly_in_view)} of frames"


def _score(report: Report, faceless: float) -> float:
    """Out of 100. At first, a point goes for each per cent of frames without the subject, and for each 1 m/s²."""
    unseen = report.partly_in_view / 2 + report.not_in_view + report.mostly_hidden + faceless
    weights = sum(outcome.weight for outcome in report.constraints)
    unmet = sum(outcome.weight * (1 - outcome.satisfaction) for outcome in report.constraints) / (weights or 1)
    unrest = report.acceleration + 4 * report.whip
    return round(100 / (1 + (unseen + report.off_brief / 4 + 25 * unmet + unrest) / 100), 1)


def demerit(report: Report) -> tuple[int, int, float]:
    """A key that sorts the best report first. No score makes up for a collision, or for going against a direction."""
    return report.collisions, frames_with(report.problems, BREACHES), -report.score
