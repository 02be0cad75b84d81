"""Splits SubRip and WebVTT, which are laid out alike, into cues.

pysubs2 is of no use here: it takes any line with two times for a cue's timing, and drops a last line that is a number.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from ..support.errors import CameraiError

HOUR = 3600  # seconds

_TIME = r"(?:(\d{1,4}): ?)?(\d{1,4}): ?(\d{1,2})(?:[.,] ?(\d{1,9})|:(\d{3}))?"
_TIMING = re.compile(rf"{_TIME}\s*[-\u2013\u2014>→][-\u2013\u2014> ]*{_TIME}(?:\s+[a-zA-Z]\w*:\S+)*")
_MEANT_AS_TIMING = re.compile(r"-?\d+[:.,]\d.*->|\d+:\d+:\d+[.,:]")
_VTT_COMMENT = re.compile(r"(?<=\n\n)(?:NOTE|STYLE|REGION)(?:[ \t].*)?\n(?:.+\n)*")


def subrip_cues(text: str) -> Iterator[tuple[float, float, str]]:
    """Each cue's start and end in seconds, and its text as it is written."""
    text = "".join(f"{line.strip()}\n" for line in text.replace("\ufeff", "").split("\n"))
    is_vtt = text.lstrip().startswith("WEBVTT")
    if is_vtt:
        text = _VTT_COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)
    lines = text.split("\n")
    timings = _timings(lines, is_vtt)
    if not timings and not is_vtt:
        raise CameraiError("it has no subtitles in WebVTT, SubRip, ASS or SSA")
    is_numbered = not is_vtt and any(line.isdigit() for line in lines[: min(timings)])
    for row, stop in pairwise([*timings, len(lines)]):
        own = lines[row + 1 : stop]
        if stop < len(lines):
            own = _without_next_identifier(own, is_numbered)
        times = timings[row].groups()
        yield _seconds(*times[:5]), _seconds(*times[5:]), "\n".join(filter(None, own))


def _timings(lines: list[str], is_vtt: bool) -> dict[int, re.Match[str]]:
    """The lines that start a cue, by their index. Broken times are refused, or their words would join the last cue."""
    timings: dict[int, re.Match[str]] = {}
    for row, line in enumerate(lines):
        has_identifier = row > 0 and row - 1 not in timings and lines[row - 1].isdigit()
        starts_a_block = row < 2 or not lines[row - 1] or (is_vtt and not lines[row - 2] and row - 1 not in timings)
        timing = _timing_in(line)
        if has_identifier or starts_a_block:
            if timing:
                timings[row] = timing
            elif _MEANT_AS_TIMING.match(line):
                example = "00:01:02.500 --> 00:01:04.000" if is_vtt else "00:01:02,500 --> 00:01:04,000"
                raise CameraiError(f"the times in line {row + 1} cannot be read; write them as {example}")
        elif timing and "-->" in line and (line.count(":") >= 4 or timing[4]):  # "10:30 --> 11:00" is words
            timings[row] = timing
    return timings


def _timing_in(line: str) -> re.Match[str] | None:
    """An end that is only minutes and seconds, after a start that is more, has been cut short."""
    timing = _TIMING.fullmatch(line)
    if timing and (timing[1] or timing[4]) and not (timing[6] or timing[9]):
        return None
    return timing


def _without_next_identifier(lines: list[str], is_numbered: bool) -> list[str]:
    """The lines between two timings, without the number or the name of the second cue."""
    if len(lines) > 1 and lines[-1] and not lines[-2]:
        return lines[:-1]
    filled = list(filter(None, lines))
    if is_numbered and filled and filled[-1].isdigit():
        return filled[:-1]
    return filled


def _seconds(hours: str | None, minutes: str, seconds: str, decimals: str | None, milliseconds: str | None) -> float:
    return HOUR * int(hours or 0) + 60 * int(minutes) + float(f"{seconds}.{decimals or milliseconds or 0}")
