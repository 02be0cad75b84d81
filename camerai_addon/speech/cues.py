"""Reads the cues of a subtitle file. pysubs2 is imported only for ASS, so that a bake does not wait for it."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from ..support.errors import CameraiError
from .subrip import subrip_cues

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


def _from_subrip(text: str) -> Iterator[Cue]:
    for start, end, words in subrip_cues(text):
        yield Cue(start, end, _unstyled(_OVERRIDE.sub("", words)), is_placed=bool(_PLACED.search(words)))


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
