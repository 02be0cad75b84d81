"""Reads the cues of a subtitle file.

pysubs2 reads ASS, and is imported only then. SubRip and WebVTT are read here, since pysubs2 takes any line with
two times for a timing, and drops a last line that is a number.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ..support.errors import CameraiError

_ASS_SECTION = re.compile(r"^[ \t]*\[(Script Info|V4\+? Styles\+?|Events)\][ \t]*$", re.IGNORECASE | re.MULTILINE)
_PLACED = re.compile(r"\\(pos|move|i?clip|org)\(")
_SCROLLING = re.compile(r"banner|scroll", re.IGNORECASE)
_OVERRIDE = re.compile(r"\{(\\|[a-zA-Z]:)[^{}]*\}")  # such as {\an8}, which SubRip has borrowed
_BREAK = re.compile(r"<br ?/?>|\\N", re.IGNORECASE)
_STYLING = re.compile(
    r"<rt>[^<>]*|</[^<>]*>|<\d[\d:.]*>|<(?:[bcipsu]|div|em|font|lang|ruby|span|strong)(?:[ .][^<>]*)?>"
    r"|\*\*|\*(?=:)|\*(?=[^*\n]{1,48}\*:)"  # Markdown's, round a name
    r"|\x1b\[[\d;]*m",  # a terminal's colours, as transcribers print them
    re.IGNORECASE,
)
_INVISIBLE = re.compile("[\u00ad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]")
# Marks that NFKC leaves alone. Square brackets hold sounds. Any other kind may hold speech, and becomes < and >.
_ANGLES = {"Ps": "<", "Pe": ">"}  # by Unicode category
_IN_ASCII: dict[int, str | int] = {
    **{code: _ANGLES[kind] for code in range(0x2030, 0x3020) if (kind := unicodedata.category(chr(code))) in _ANGLES},
    **str.maketrans("\u2236\ua789{}【】\u3014\u3015〖〗\u2019≪≫「」『』", "::[][][][]'<>「」「」"),
}

HOUR = 3600  # seconds

_TIME = r"(?:(\d{1,4}): ?)?(\d{1,4}): ?(\d{1,2})(?:[.,] ?(\d{1,9})|:(\d{3}))?"
_TIMING = re.compile(rf"{_TIME}\s*[-\u2013\u2014>→][-\u2013\u2014> ]*{_TIME}(?:\s+[a-zA-Z]\w*:\S+)*")
_MEANT_AS_TIMING = re.compile(r"-?\d+[:.,]\d.*->|\d+:\d+:\d+[.,:]")
_VTT_COMMENT = re.compile(r"(?<=\n\n)(?:NOTE|STYLE|REGION)(?:[ \t].*)?\n(?:.+\n)*")

_MOST_ROWS = 4  # that rolling captions show at once
_LONGEST_GAP = 3.0  # seconds between two cues, after which a repeat is said anew
_FLASH = 0.1  # seconds; a repeat that is shorter only moves the rows up


class Cue(NamedTuple):
    """One subtitle. Its text has WebVTT's voice tags and entities, no styling, and no full-width punctuation."""

    start: float  # seconds
    end: float
    text: str
    name: str = ""  # the Name field of ASS and SSA
    style: str = ""  # and their Style field
    is_placed: bool = False  # at a point of the picture, as a sign is


def cues_in(text: str) -> list[Cue]:
    """The cues in a file's text, in the order of their starts."""
    if not text.strip():
        raise CameraiError("it is empty")
    cues = list(_from_ass(text) if _ASS_SECTION.search(text) else _from_subrip(text))
    for cue in cues:
        if cue.end < cue.start:
            raise CameraiError(f"the cue at {cue.start:g} s ends before it starts")
    return sorted(cues, key=lambda cue: cue.start)


def plain(text: str) -> str:
    """The text with one form for each colon and bracket, and without characters that cannot be seen."""
    return _INVISIBLE.sub("", unicodedata.normalize("NFKC", text)).translate(_IN_ASCII)


def _from_ass(text: str) -> Iterator[Cue]:
    from pysubs2 import SSAFile

    try:
        events = SSAFile.from_string(text, "ssa" if "[v4 styles]" in text.lower() else "ass").get_text_events()
    except (ValueError, IndexError) as error:
        raise CameraiError(f"it is broken: {error}") from error
    for event in events:
        is_placed = bool(_PLACED.search(event.text) or _SCROLLING.match(event.effect))
        words = _unstyled(event.plaintext)
        yield Cue(event.start / 1000, event.end / 1000, words, event.name.strip(), event.style.strip(), is_placed)


def _unstyled(text: str) -> str:
    lines = plain(_STYLING.sub("", _BREAK.sub("\n", text))).splitlines()
    return "\n".join(line.strip() for line in lines if line.strip())


def _from_subrip(text: str) -> Iterator[Cue]:
    """The cues of SubRip or WebVTT."""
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
        written = "\n".join(own)
        words = _unstyled(_OVERRIDE.sub("", written))
        yield Cue(_seconds(*times[:5]), _seconds(*times[5:]), words, is_placed=bool(_PLACED.search(written)))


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
    """The times on a line of the file. An end with fewer parts than its start has been truncated, and gives None."""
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


def unrolled(cues: Sequence[Cue]) -> Iterator[Cue]:
    """The cues, each without the words that it takes over from the one before."""
    yield from cues[:1]
    is_rolling = False
    for before, cue in pairwise(cues):
        new = _added(before.text, cue.text) if cue.start - before.end <= _LONGEST_GAP else cue.text
        if new:
            is_rolling = new != cue.text
            yield cue._replace(text=new)
            continue
        is_only_shown_again = is_rolling or cue.end - cue.start < _FLASH or cue.start == before.start
        if cue.name != before.name or not is_only_shown_again:
            yield cue


def _added(before: str, text: str) -> str:
    rows = before.split("\n")[-_MOST_ROWS:]
    for first in range(len(rows)):
        repeated = "\n".join(rows[first:])
        rest = text.removeprefix(repeated)
        if rest != text and not rest[:1].strip():
            return rest.strip()
    return text
