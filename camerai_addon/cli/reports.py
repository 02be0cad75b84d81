"""Showing and writing what an audit found."""

import re
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from ..audit.report import CLEAN, Report, headline, main_figures, mount_words, name_of, percent, title
from ..support.files import writing
from . import DONE, MISSED

_PROBLEMS_SHOWN = 12


def add_report_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--report", type=Path, metavar="FILE", help="Write the audit as JSON")
    parser.add_argument(
        "--require-visible", type=_per_cent, metavar="PCT", help="Exit with 3 if fewer frames are fully in view"
    )
    parser.add_argument("--strict", action="store_true", help="Exit with 3 unless the verdict is clean")


def write_report(outputs: ExitStack, reports: Sequence[Report], arguments: Namespace) -> None:
    """Writes the report, if one was asked for. It takes its place when `outputs` closes."""
    if arguments.report:
        texts = [replace(report, notes=(*report.notes, *arguments.file_notes)).to_json() for report in reports]
        is_a_list = getattr(arguments, "all", False) or getattr(arguments, "cameras", None)
        text = "[" + ", ".join(texts) + "]" if is_a_list else texts[0]
        outputs.enter_context(writing(arguments.report, text + "\n"))


def is_missed(reports: Sequence[Report], arguments: Namespace) -> bool:
    return _shortfall(reports, arguments) is not None


def conclude(reports: Sequence[Report], arguments: Namespace, notes: Sequence[str] = ()) -> int:
    """Shows the reports, and any further notes. Returns the exit status."""
    print(*map(describe, reports), *(f"Note: {note}" for note in (*arguments.file_notes, *notes)), sep="\n")
    if shortfall := _shortfall(reports, arguments):
        skipped = ", so nothing was rendered or exported" if getattr(arguments, "render", None) else ""
        print(f"camerai: {shortfall}{skipped}", file=sys.stderr)
        return MISSED
    return DONE


def _shortfall(reports: Sequence[Report], arguments: Namespace) -> str | None:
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
    lines = [
        f"{title(report)}. {headline(report)}",
        *([] if report.verdict == CLEAN else [f"  {main_figures(report)}"]),
        f"  partly in view {percent(report.partly_in_view)}, not in view {percent(report.not_in_view)}, "
        f"body hidden {percent(report.body_hidden)}",
        f"  acceleration {report.acceleration:.2f} m/s², jerk {report.jerk:.1f} m/s³, "
        f"turning {report.turn_acceleration:.0f} °/s², whip {report.whip:.2f} widths/s²",
        *([f"  mount: {mount_words(report)}"] if report.mount else []),
        *([f"  rerouted {percent(report.rerouted)}"] if report.rerouted else []),
        *_face(report),
        *_composition(report),
        *_edit(report),
        *(f"  take {rank}: {take}" for rank, take in enumerate(report.takes, 1)),
        *(f"  {problem}" for problem in report.problems[:_PROBLEMS_SHOWN]),
    ]
    if (more := len(report.problems) - _PROBLEMS_SHOWN) > 0:
        lines.append(f"  and {more} more, which --report lists")
    return "\n".join([*lines, *(f"Note: {note}" for note in report.notes)])


def _face(report: Report) -> Iterator[str]:
    if report.face_in_view is not None and report.edit:
        yield f"  face in view {percent(report.face_in_view)}"
    elif report.face_in_view is not None:
        found = f"on {report.head}" if report.head else "a guess"
        yield f"  face in view {percent(report.face_in_view)} ({found})"


def _edit(report: Report) -> Iterator[str]:
    if report.speaker_in_view is not None:
        yield f"  speaker in view {percent(report.speaker_in_view)} (by {report.speech})"
    yield from (f"  {shot}" for shot in report.edit)


def _composition(report: Report) -> Iterator[str]:
    if report.edit:
        return
    yield from (f"  {span}" for span in report.profiles if len(report.profiles) > 1 or span.choice)
    for profile, outcomes in groupby(report.constraints, lambda outcome: outcome.profile):
        yield f"  {profile}, satisfaction from 0 to 1:"
        yield from (f"    {outcome}" for outcome in outcomes)


def _per_cent(text: str) -> float:
    if not re.fullmatch(r"\d+(\.\d*)?%?", text) or float(text.rstrip("%")) > 100:
        raise ArgumentTypeError(f"{text!r} is not a per cent from 0 to 100")
    return float(text.rstrip("%"))
