"""Matches the names in subtitles, on sounds and on markers to the actors."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from itertools import groupby

from ..support.entries import spelt
from ..support.errors import CameraiError
from .cues import plain

HOW_TO_MAP = "Map it under Voices, or with --voice NAME=ACTOR"

_MOST_LISTED = 8  # names in one message
_MOST_WORDS = 12  # of a label, that are searched for a name
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_AND = re.compile(r"[&,/+、]|\band\b", re.IGNORECASE)
_SOMEONE_ELSE = re.compile(r"\b\w+'s\b|\b(of|to|with|for|de) \w+", re.IGNORECASE)  # "Ana's mother" is not Ana
_COPY_OR_VERSION = re.compile(r"\.\d{3}$|(?<![a-z])(v|lod)\d+", re.IGNORECASE)
# Words in an object's name that do not say who it is.
_GENERIC = {
    *("armature", "body", "ch", "char", "character", "chr", "geo", "mesh", "metarig", "proxy", "rig", "root"),
    *("empty", "geometry", "group", "grp", "skeleton", "the"),
}


class CastNames:
    """The actors' names, and the other names that the user has mapped to them. An actor is an index into the cast.

    An actor also answers to its `aliases`, where no actor's own name matches.
    """

    def __init__(self, actors: Sequence[str], voices: Mapping[str, str], aliases: Sequence[Sequence[str]] = ()) -> None:
        self.actors = tuple(actors)
        self._words = [words_of(actor) for actor in actors]
        self._cores = [_core_of(actor) for actor in actors]
        self._aliases = [(actor, words_of(alias)) for actor, own in enumerate(aliases) for alias in own]
        self._voices: dict[str, int] = {}
        for voice, name in voices.items():
            actor = self._by_own_name(name)
            if actor is None:
                raise CameraiError(f"the voice {voice!r} is mapped to {name!r}, who is not among {listed(actors)}")
            self._voices[spelling(voice)] = actor
        # A long file asks about the same few names again and again.
        self._by_any_name = cache(self._look_up)

    def called(self, name: str) -> list[int]:
        """The actor with that name, or each of them for "Ana and Ben". It is empty if nobody has the name."""
        if (actor := self._by_any_name(name)) is not None:
            return [actor]
        actors = [self._by_any_name(one) for one in _AND.split(name)]
        return sorted({actor for actor in actors if actor is not None})

    def is_known(self, name: str) -> bool:
        """Whether a name is an actor's or a list of such, and nothing more."""
        return self._by_any_name(name) is not None or all(map(self.called, _AND.split(name)))

    def in_label(self, label: str) -> list[int]:
        """As `called`, but a name may have more words: "Dr. Ben Smith" is Ben, unless another actor is Smith."""
        if (actor := self._by_any_name(label)) is not None:
            return [actor]
        return sorted({actor for one in _AND.split(label) for actor in self.called(one) or self._held_by(one)})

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

    def count_in(self, text: str) -> int:
        """How many words of the actors' names, and of the mapped ones, are somewhere in a text."""
        spelt_text = spelt(plain(text))
        return sum(word in spelt_text for words in [*self._words, *map(words_of, self._voices)] for word in words)

    def is_mapped(self, name: str) -> bool:
        return spelling(name) in self._voices

    def unmatched(self, kind: str, names: Iterable[str]) -> str:
        """The start of a message about some names that match no actor. `kind` is what they are, such as "name"."""
        names = list(dict.fromkeys(names))
        if len(names) == 1:
            return f"{kind} {listed(names)} matches none of the actors {listed(self.actors)}"
        return f"{kind}s {listed(names)} match none of the actors {listed(self.actors)}"

    def _held_by(self, label: str) -> list[int]:
        """The one actor whose whole name is among a label's words. A part of one is too little: guards share theirs."""
        words = _words_as_written(_SOMEONE_ELSE.sub(" ", label))[:_MOST_WORDS]
        phrases = {"".join(words[start:stop]) for stop in range(len(words) + 1) for start in range(stop)}
        actors = {actor for actor, core in enumerate(self._cores) if core in phrases}
        actors |= {actor for voice, actor in self._voices.items() if "".join(words_of(voice)) in phrases}
        return list(actors) if len(actors) == 1 else []

    def _look_up(self, name: str) -> int | None:
        if self.is_mapped(name):
            return self._voices[spelling(name)]
        return self._by_own_name(name)

    def _by_own_name(self, name: str) -> int | None:
        if name in self.actors:
            return self.actors.index(name)
        found = [actor for actor, own in enumerate(self.actors) if spelling(own) == spelling(name)]
        words = words_of(name)
        if not found and any(map(is_telling, words)):
            found = [actor for actor, own in enumerate(self._words) if _has_phrase(own, words)]
            found = found or list({actor for actor, alias in self._aliases if alias == words})
            found = found or list({actor for actor, alias in self._aliases if _has_phrase(alias, words)})
        return found[0] if len(found) == 1 else None


def words_of(name: str) -> list[str]:
    """The words and numbers in a name, in lower case: "RIG-AnaLee.001" has rig, ana, lee and 001."""
    return _words_as_written(_CAMEL_HUMP.sub(" ", name))


@lru_cache  # each label is compared with each actor's name
def spelling(name: str) -> str:
    """One spelling for a name in any letter case and any width."""
    return spelt(plain(name)).replace("i\u0307", "i")  # a Turkish İ keeps its dot in lower case


def listed(names: Sequence[str]) -> str:
    shown = ", ".join(map(repr, names[:_MOST_LISTED]))
    if len(names) > _MOST_LISTED:
        return f"{shown} and {len(names) - _MOST_LISTED} more"
    return shown


def _words_as_written(name: str) -> list[str]:
    return ["".join(run) for kind, run in groupby(spelling(name), _kind_of) if kind]


def _kind_of(character: str) -> str:
    """Marks count as letters, since they are the vowels of Hindi and Thai. Regular expressions leave them out."""
    category = unicodedata.category(character)[0]
    return {"L": "letter", "M": "letter", "N": "digit"}.get(category, "")


def _core_of(actor: str) -> str:
    """What says who an object is, in one word: "RIG-AnaLee.001" is analee."""
    words = words_of(_COPY_OR_VERSION.sub("", actor))
    if not any(map(is_telling, words)):
        return "".join(words)
    return "".join(word for word in words if word not in _GENERIC)


def is_telling(word: str) -> bool:
    """Whether a word in an object's name may say who it is."""
    return not word.isdigit() and word not in _GENERIC


def _has_phrase(words: list[str], phrase: list[str]) -> bool:
    return bool(phrase) and any(words[start : start + len(phrase)] == phrase for start in range(len(words)))
