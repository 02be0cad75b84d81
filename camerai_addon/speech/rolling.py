"""Rolling captions start each cue with the end of the one before. Only what a cue adds is said during it."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from .cues import Cue

_MOST_ROWS = 4  # that rolling captions show at once
_LONGEST_GAP = 3.0  # seconds between two cues, after which a repeat is said anew
_FLASH = 0.1  # seconds; a repeat that is shorter only moves the rows up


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
