"""Sums a report up: one word on whether the shot can be kept, the reason, and a score to compare takes by."""

from collections.abc import Iterator
from dataclasses import replace

from .brief import OFF_BRIEF
from .report import BAD, CLEAN, FLAWED, PROBLEM_WORDS, Report, percent
from .violations import frames_in_breach

# Per cent of frames.
_RUINOUS = 10.0  # without the subject
_FACELESS = 25.0  # without a face that the shot is about, which an actor may well turn away for a while
_NOTICEABLE = 5.0  # with a lesser fault, each of which may be brief


def with_verdict(report: Report, faceless: float) -> Report:
    """`faceless` is the per cent of frames that lack a face which the shot is about."""
    verdict, reason = next(_reasons(report, faceless), (CLEAN, ""))
    return replace(report, verdict=verdict, reason=reason, score=_score(report, faceless))


def _reasons(report: Report, faceless: float) -> Iterator[tuple[str, str]]:
    """What is wrong with the shot, gravest first."""
    kinds = {problem.kind for problem in report.problems}
    lost = max(report.not_in_view, report.mostly_hidden)
    if report.collisions or "clipping" in kinds:
        yield BAD, "the camera touches the set"
    if breaches := frames_in_breach(report.problems):
        yield BAD, "1 frame is not as directed" if breaches == 1 else f"{breaches} frames are not as directed"
    if lost >= _RUINOUS:
        yield BAD, f"the subject is not seen in {percent(lost)} of frames"
    if faceless >= _FACELESS:
        yield BAD, f"the face is not seen in {percent(faceless)} of frames"
    if lost:
        yield FLAWED, f"the subject is not seen in {percent(lost)} of frames"
    if faceless > _NOTICEABLE or kinds & {"face_hidden", "face_turned_away"}:
        yield FLAWED, f"the face is not seen in {percent(faceless)} of frames"
    if "whip" in kinds:
        yield FLAWED, "the camera whips"
    if missed := [PROBLEM_WORDS[kind] for kind in OFF_BRIEF if kind in kinds]:
        yield FLAWED, f"it is {' and '.join(missed)} in {percent(report.off_brief)} of frames"
    if report.partly_in_view > _NOTICEABLE:
        yield FLAWED, f"the subject is cropped or partly hidden in {percent(report.partly_in_view)} of frames"


def _score(report: Report, faceless: float) -> float:
    """Out of 100. At first, a point goes for each per cent of frames without the subject, and for each 1 m/s²."""
    unseen = report.partly_in_view / 2 + report.not_in_view + report.mostly_hidden + faceless
    weights = sum(outcome.weight for outcome in report.constraints)
    unmet = sum(outcome.weight * (1 - outcome.satisfaction) for outcome in report.constraints) / (weights or 1)
    unrest = report.acceleration + 4 * report.whip
    return round(100 / (1 + (unseen + report.off_brief / 4 + 25 * unmet + unrest) / 100), 1)
