"""Showing and writing what an audit found."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from ..audit.report import CLEAN, Report, headline, main_figures, mount_words, name_of, percent
from . import DONE, MISSED
from .flags import Arguments

_PROBLEMS_SHOWN = 12


def report_text(reports: Sequence[Report], arguments: Arguments) -> str:
    """The JSON of --report, which is a list for all shots or several cameras."""
    texts = [replace(report, notes=(*report.notes, *arguments.file_notes)).to_json() for report in reports]
    return f"[{', '.join(texts)}]\n" if arguments.all or arguments.cameras else f"{texts[0]}\n"


def conclude(reports: Sequence[Report], arguments: Arguments, notes: Sequence[str] = ()) -> int:
    """Shows the reports, and any further notes. Returns the exit status."""
    print(*map(describe, reports), *(f"Note: {note}" for note in (*arguments.file_notes, *notes)), sep="\n")
    if cause := shortfall(reports, arguments):
        skipped = ", so nothing was rendered or exported" if arguments.render else ""
        print(f"camerai: {cause}{skipped}", file=sys.stderr)
        return MISSED
    return DONE


def shortfall(reports: Sequence[Report], arguments: Arguments) -> str | None:
    """Which camera is not as good as the flags require, and why."""
    worst = min(reports, key=lambda report: report.fully_in_view)
    required = arguments.require_visible or 0
    if worst.fully_in_view < required:
        return f"{name_of(worst)}: {worst.fully_in_view:g}% of frames are fully in view, and {required:g}% are required"
    for report in reports:
        if arguments.strict and report.verdict != CLEAN:
            return f"{name_of(report)} is {report.verdict}: {report.reason}"
    return None


def describe(report: Report) -> str:
    return "\n".join(_lines(report))


def _lines(report: Report) -> Iterator[str]:
    first, last = report.frames
    yield f"{name_of(report)} on {report.target}, frames {first} to {last}. {headline(report)}"
    if report.verdict != CLEAN:
        yield f"  {main_figures(report)}"
    yield (
        f"  partly in view {percent(report.partly_in_view)}, not in view {percent(report.not_in_view)}, "
        f"body hidden {percent(report.body_hidden)}\n"
        f"  acceleration {report.acceleration:.2f} m/s², jerk {report.jerk:.1f} m/s³, "
        f"turning {report.turn_acceleration:.0f} °/s², whip {report.whip:.2f} widths/s²"
    )
    if report.mount:
        yield f"  mount: {mount_words(report)}"
    if report.rerouted:
        yield f"  rerouted {percent(report.rerouted)}"
    if report.face_in_view is not None:
        found = f" (on {report.head})" if report.head and not report.guessed else " (a guess)"
        yield f"  face in view {percent(report.face_in_view)}{'' if report.edit else found}"
    if not report.edit:
        yield from (f"  {span}" for span in report.profiles if len(report.profiles) > 1 or span.choice)
    for profile, outcomes in groupby(report.constraints, lambda outcome: outcome.profile):
        yield f"  {profile}, satisfaction from 0 to 1:"
        yield from (f"    {outcome}" for outcome in outcomes)
    if report.speaker_in_view is not None:
        yield f"  speaker in view {percent(report.speaker_in_view)} (by {report.speech})"
    yield from (f"  {shot}" for shot in report.edit)
    yield from (f"  take {rank}: {take}" for rank, take in enumerate(report.takes, 1))
    yield from (f"  {problem}" for problem in report.problems[:_PROBLEMS_SHOWN])
    if (more := len(report.problems) - _PROBLEMS_SHOWN) > 0:
        yield f"  and {more} more, which --report lists"
    yield from (f"Note: {note}" for note in report.notes)
