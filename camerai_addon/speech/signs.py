"""Tells the cues that show a sign or a title from those that are spoken."""

import re
from collections import Counter
from collections.abc import Sequence

from .cues import Cue
from .names import CastNames, words_of
from .turns import Turn

_SIGN = re.compile(
    r"\b(signs?|(?<!sub )titles?|credits?|typeset(ting)?|onscreen|schild(er)?|cartel(es)?|看板|надпис[ьи])\b"
)
_DIALOGUE = re.compile(r"default|main|dialog|italic|flashback", re.IGNORECASE)
_PLAIN = ("", False)  # the look of a cue with no style of its own, at the usual place


def without_signs(cues: Sequence[Cue], names: CastNames) -> list[Cue]:
    """The cues whose style and name do not call them signs. A style that is an actor's name stands for the name."""
    signs = {title for title in {cue.name for cue in cues} | {cue.style for cue in cues} if _says_sign(title, names)}
    actors = {style for style in {cue.style for cue in cues} if names.is_known(style)}
    spoken = [cue for cue in cues if cue.name not in signs and cue.style not in signs]
    return [cue._replace(name=cue.style) if cue.style in actors and not cue.name else cue for cue in spoken]


def may_be_signs(cues: Sequence[Cue], turns: Sequence[Sequence[Turn]]) -> list[bool]:
    """For each cue, whether it has no label, and is placed or styled unlike any that has one."""
    labelled = [cue for cue, own in zip(cues, turns, strict=True) if any(turn.name for turn in own)]
    commonest = Counter(map(_look_of, cues)).most_common(1)
    spoken = set(map(_look_of, labelled)) or {look for look, _ in commonest}
    return [_look_of(cue) not in spoken and _look_of(cue) != _PLAIN for cue in cues]


def _look_of(cue: Cue) -> tuple[str, bool]:
    style = "" if _DIALOGUE.search(cue.style) else cue.style
    return style, cue.is_placed


def _says_sign(title: str, names: CastNames) -> bool:
    return bool(_SIGN.search(" ".join(words_of(title)))) and not names.is_known(title)
