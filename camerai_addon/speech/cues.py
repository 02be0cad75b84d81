"""Reads the cues of a subtitle file. pysubs2 is imported only then, so that a bake does not wait for it."""

import re
from pathlib import Path
from typing import NamedTuple

from ..support.errors import CameraiError
from ..support.files import read_text

MOST_BYTES = 5_000_000

_FORMATS = ("vtt", "srt", "ass")  # pysubs2 reads SSA with the class for ASS
_TIMING = re.compile(r"\s*-?\d.*-->")
# pysubs2 reads WebVTT as SubRip. It would take the first two of these for text, and the third for a cue's timing.
_VTT_COMMENT = re.compile(r"(?<=\n\n)(?:NOTE|STYLE|REGION)(?:[ \t].*)?\n(?:.+\n)*")
_VTT_IDENTIFIER = re.compile(r"(?<=\n\n)(?!.*-->).+\n(?=.*-->)")
_VTT_WORD_TIME = re.compile(r"<\d[\d:.]*>")


class Cue(NamedTuple):
    """One subtitle. Its text has WebVTT's and SubRip's tags and entities, and no override such as {\\an8}."""

    start: float  # seconds
    end: float
    text: str
    name: str = ""  # the Name field of ASS and SSA


def read_cues(path: Path) -> list[Cue]:
    """A file's cues, in the order of their starts. Errors do not name the file, so call it `within` that."""
    from pysubs2 import SSAFile

    text = read_text(path, MOST_BYTES)
    if not text.strip():
        raise CameraiError("it is empty")
    kind = _format_of(text)
    if kind in ("vtt", "srt"):
        _check_timings(text, kind)
    if kind == "vtt":
        text = _only_cues(text)
    try:
        events = SSAFile.from_string(text, kind, keep_html_tags=True).get_text_events()
    except (ValueError, IndexError) as error:
        raise CameraiError(f"it is broken: {error}") from error
    cues = [Cue(event.start / 1000, event.end / 1000, event.plaintext, event.name.strip()) for event in events]
    for cue in cues:
        if cue.end < cue.start:
            raise CameraiError(f"the cue at {cue.start:g} s ends before it starts")
    return sorted(cues, key=lambda cue: cue.start)


def _format_of(text: str) -> str:
    from pysubs2.formats import get_format_class

    for kind in _FORMATS:
        if found := get_format_class(kind).guess_format(text):
            return found
    raise CameraiError("it has no subtitles in WebVTT, SubRip, ASS or SSA")


def _check_timings(text: str, kind: str) -> None:
    """Refuses a cue with broken times, whose words pysubs2 would add to the cue before it."""
    from pysubs2.formats import SubripFormat, WebVTTFormat

    time = WebVTTFormat.TIMESTAMP if kind == "vtt" else SubripFormat.TIMESTAMP
    example = "00:01:02.500 --> 00:01:04.000" if kind == "vtt" else "00:01:02,500 --> 00:01:04,000"
    for number, line in enumerate(text.split("\n"), 1):
        if _TIMING.match(line) and not all(time.match(side.strip()) for side in line.split("-->")):
            raise CameraiError(f"the times in line {number} cannot be read; write them as {example}")


def _only_cues(text: str) -> str:
    """WebVTT without its comments, styles, identifiers and the times of single words."""
    text = "".join(f"{line.strip()}\n" for line in text.split("\n"))
    for pattern in (_VTT_COMMENT, _VTT_IDENTIFIER, _VTT_WORD_TIME):
        text = pattern.sub("", text)
    return text
