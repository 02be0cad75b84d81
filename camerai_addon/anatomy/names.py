"""What the name of a bone or an object says that it is."""

import re
import unicodedata

LEFT = "left"
RIGHT = "right"

# A word in Latin letters, one of the Japanese signs for a side, or a run of other letters.
_WORD = re.compile(r"[A-Z]+(?![a-zà-ÿ])|[A-Z]?[a-zà-ÿ]+|[左右]|[^\W\d_A-Za-zà-ÿ左右]+")
_SPELLINGS = {
    LEFT: ("l", "左"),
    RIGHT: ("r", "右"),
    "head": ("頭", "头", "머리", "голова", "kopf", "tete", "tête", "cabeza", "cabeca", "cabeça", "testa", "skull"),
    "eye": ("目", "眼", "eyeball", "auge", "oeil", "ojo"),
    "thigh": ("足",),  # as in MikuMikuDance, whose leg bone starts at the hip
    "shoulder": ("肩",),
    "arm": ("腕",),
}
_IN_ENGLISH = {spelling: word for word, spellings in _SPELLINGS.items() for spelling in spellings}
_AIDS = {"ik", "pole", "target", "aim", "look", "track"}  # bones that others point at or reach for
_ROUND_THE_EYE = {"lid", "brow", "lash", "lashes", "highlight", "upper", "lower", "top", "bottom", "socket", "bag"}


def words_of(name: str) -> list[str]:
    """The English words in a name, in any of the usual spellings, without a namespace such as Mixamo's."""
    _, _, own = unicodedata.normalize("NFKC", name).rpartition(":")
    words = [word.lower() for word in _WORD.findall(own)]
    return [_IN_ENGLISH.get(word, word) for word in words]


def side_of(words: list[str]) -> str | None:
    return next((word for word in words if word in (LEFT, RIGHT)), None)


def is_aid(words: list[str]) -> bool:
    return not _AIDS.isdisjoint(words)


def is_head(words: list[str]) -> bool:
    return "head" in words and not side_of(words) and not is_aid(words)


def is_eye(words: list[str]) -> bool:
    return "eye" in words and not is_aid(words) and _ROUND_THE_EYE.isdisjoint(words)
