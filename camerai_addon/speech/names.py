"""Matches the names in subtitles, on sounds and on markers to the actors."""

import re
from collections.abc import Iterable, Mapping, Sequence

from ..support.entries import as_seen, spelt
from ..support.errors import CameraiError

HOW_TO_MAP = "Map it under Voices, or with --voice NAME=ACTOR"

_MOST_LISTED = 8  # names in one message
_WORD = re.compile(r"[^\W\d_]+|\d+")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_AND = re.compile(r"[&,/+]|\band\b", re.IGNORECASE)
# Words in an object's name that do not say who it is.
_GENERIC = {"armature", "body", "char", "character", "geo", "mesh", "metarig", "rig", "root", "skeleton", "the"}


class CastNames:
    """The actors' names, and the other names that the user has mapped to them. An actor is an index into the cast."""

    def __init__(self, actors: Sequence[str], voices: Mapping[str, str]) -> None:
        self.actors = tuple(actors)
        self._words = [words_of(actor) for actor in actors]
        self._voices: dict[str, int] = {}
        for voice, name in voices.items():
            actor = self._by_own_name(name)
            if actor is None:
                raise CameraiError(f"the voice {voice!r} is mapped to {name!r}, who is not among {listed(actors)}")
            self._voices[spelt(voice)] = actor

    def called(self, name: str) -> list[int]:
        """The actor with that name, or each of them for "Ana and Ben". It is empty if nobody has the name."""
        if (actor := self._by_any_name(name)) is not None:
            return [actor]
        actors = [self._by_any_name(one) for one in _AND.split(name)]
        return sorted({actor for actor in actors if actor is not None})

    def mentioned_in(self, title: str) -> int | None:
        """The one actor whom a title such as "sc04_ana_take2.wav" names."""
        if (actor := self._by_any_name(title)) is not None:
            return actor
        words = words_of(title)
        mapped = {actor for voice, actor in self._voices.items() if _has_phrase(words, words_of(voice))}
        in_full = {actor for actor, own in enumerate(self._words) if _has_phrase(words, own)}
        in_part = {actor for actor in map(self._by_own_name, words) if actor is not None}
        for actors in (mapped, in_full | in_part):
            if len(actors) == 1:
                return actors.pop()
        return None

    def is_mapped(self, name: str) -> bool:
        return spelt(name) in self._voices

    def unmatched(self, kind: str, names: Iterable[str]) -> str:
        """The start of a message about some names that match no actor. `kind` is what they are, such as "name"."""
        names = list(dict.fromkeys(names))
        if len(names) == 1:
            return f"{kind} {listed(names)} matches none of the actors {listed(self.actors)}"
        return f"{kind}s {listed(names)} match none of the actors {listed(self.actors)}"

    def _by_any_name(self, name: str) -> int | None:
        if self.is_mapped(name):
            return self._voices[spelt(name)]
        return self._by_own_name(name)

    def _by_own_name(self, name: str) -> int | None:
        if name in self.actors:
            return self.actors.index(name)
        found = [actor for actor, own in enumerate(self.actors) if spelt(own) == spelt(name)]
        words = words_of(name)
        if not found and any(map(_is_telling, words)):
            found = [actor for actor, own in enumerate(self._words) if _has_phrase(own, words)]
        return found[0] if len(found) == 1 else None


def words_of(name: str) -> list[str]:
    """The words and numbers in a name, in lower case: "RIG-AnaLee.001" has rig, ana, lee and 001."""
    return _WORD.findall(_CAMEL_HUMP.sub(" ", as_seen(name)).casefold())


def listed(names: Sequence[str]) -> str:
    shown = ", ".join(map(repr, names[:_MOST_LISTED]))
    if len(names) > _MOST_LISTED:
        return f"{shown} and {len(names) - _MOST_LISTED} more"
    return shown


def _is_telling(word: str) -> bool:
    return not word.isdigit() and word not in _GENERIC


def _has_phrase(words: list[str], phrase: list[str]) -> bool:
    return bool(phrase) and any(words[start : start + len(phrase)] == phrase for start in range(len(words)))
