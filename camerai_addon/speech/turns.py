"""Splits the text of cues into each speaker's turn, and tells names and sounds from what is said."""

import html
import re
from collections.abc import Sequence
from typing import NamedTuple

from .cues import Cue
from .names import CastNames

_MOST_WORDS = 3  # in a name that matches no actor

_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s([^<>]*)>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u202a-\u202e\ufeff]")
_CHANGE = re.compile(r">>+|[-\u2010\u2013\u2014](?![-\d])")  # arrows, or one dash
_CHANGE_WITHIN_LINE = re.compile(r"(?<!>)(?=>>)")
_DASH_AFTER_SENTENCE = re.compile(r"(?<=[.!?…\])]) (?=[-\u2010\u2013\u2014])")
_ASIDE = re.compile(r"\[[^\[\]]*\]|\([^()]*\)|\*[^*]*\*")  # a sound, or a direction such as (O.S.)
_MUSIC = re.compile("[♩♪♫♬🎵🎶]")
_COLON = re.compile(r"(?<!\d):|:(?!\d)|\uff1a")  # not the one in 10:30
_BRACKETED = re.compile(r"[\[(]([^\[\]()]+)[\])]:?")
_NAME_LIKE = re.compile(r"[^\W\d_][\w .'\u2019#&/-]{0,30}")
# Words that often stand before a colon, or in brackets, and are no name.
_LEAD_IN = re.compile(
    r"listen|look|remember|wait|well|yes|no|ok(ay)?|now|so|first|second|third|one|two|three|question|answer|problem"
    r"|note|warning|todo|fix(me)?",
    re.IGNORECASE,
)
_SOUND = re.compile(r"\b(laugh|chuckl|giggl|sigh|gasp|groan|grunt|cough|sob|scream|shout|whisper|music|applau)", re.I)


class Turn(NamedTuple):
    """One speaker's part of a cue."""

    name: str  # as it is written, or empty
    words: str  # what is said; empty where there is only a sound
    is_change: bool  # whether a dash or ">>" says that the speaker has changed


def turns_of(cues: Sequence[Cue], names: CastNames) -> list[list[Turn]]:
    """The turns in each cue."""
    in_brackets = {name for cue in cues for name in _BRACKETED.findall(cue.text)}
    has_bracketed_names = any(names.called(name) for name in in_brackets if not name.isupper())
    has_headings = any(names.called(_heading_of(cue.text)) for cue in cues)
    turns = []
    for cue in cues:
        text = cue.text
        if has_headings and _heading_of(text):
            text = text.replace("\n", ":\n", 1)
        before, *voiced = _VOICE.split(text)
        spans = [(cue.name, before), *zip(voiced[::2], voiced[1::2], strict=True)]
        turns.append([turn for voice, text in spans for turn in _split(voice, text, names, has_bracketed_names)])
    return turns


def name_before_colon(text: str, names: CastNames) -> tuple[str, str]:
    """The name and the rest of "ANA (O.S.): Hello". Where no name stands before a colon, they are "" and the text."""
    label, *after = _COLON.split(text, maxsplit=1)
    if not after:
        return "", text
    name = _ASIDE.sub("", label).strip()
    rest = after[0].strip()
    if _is_actor(name, names) or _looks_like_name(name, rest):
        return name, rest
    return "", text


def _heading_of(text: str) -> str:
    """The name that stands alone above a cue's words, as in a screenplay, or ""."""
    first, _, rest = _plain(text).partition("\n")
    label = _ASIDE.sub("", first).strip()
    starts_a_sentence = rest[:1].isupper() and not rest.isupper()
    if starts_a_sentence and not label.endswith(".") and _looks_like_name(label, rest):
        return label
    return ""


def _split(voice: str, text: str, names: CastNames, has_bracketed_names: bool) -> list[Turn]:
    """The turns in a cue's text, or in the part of it that has one voice tag."""
    voice = _plain(voice).strip()
    turns: list[Turn] = []
    for line in _lines_of(_plain(text)):
        change = _CHANGE.match(line)
        if change:
            line = line[change.end() :].strip()
        name, rest = _name_in_brackets(line, names, has_bracketed_names)
        if not name:
            name, rest = name_before_colon(line, names)
        if voice and not turns:
            turns.append(Turn(_ASIDE.sub("", voice).strip(), rest, bool(change)))
        elif change or not turns or (name and not voice):
            turns.append(Turn(name, rest, bool(change)))
        else:
            turns[-1] = turns[-1]._replace(words=f"{turns[-1].words} {line}")
    return [turn._replace(words=_spoken(turn)) for turn in turns]


def _plain(text: str) -> str:
    return _INVISIBLE.sub("", html.unescape(_TAG.sub("", text)))


def _lines_of(text: str) -> list[str]:
    """The lines of a text, broken again wherever the speaker changes within one."""
    lines = []
    for line in _CHANGE_WITHIN_LINE.sub("\n", text).splitlines():
        line = line.strip()
        if _CHANGE.match(line):
            lines += _DASH_AFTER_SENTENCE.split(line)
        elif line:
            lines.append(line)
    return lines


def _name_in_brackets(text: str, names: CastNames, has_bracketed_names: bool) -> tuple[str, str]:
    """The name and the rest of "[Ana] Hello". A stranger's name looks like a sound, unless the file names actors so."""
    if found := _BRACKETED.match(text):
        name = found[1].partition(",")[0].strip()
        rest = text[found.end() :].strip()
        if _is_actor(name, names):
            return name, rest
        if found[0].endswith(":") and rest and _looks_like_name(name, rest) and not _SOUND.search(name):
            return name, rest
        if has_bracketed_names and rest and name.istitle() and _looks_like_name(name, rest) and not _SOUND.search(name):
            return name, rest
    return "", text


def _is_actor(name: str, names: CastNames) -> bool:
    """Whether a label is an actor's name or a list of them, and not a phrase such as "Listen, Ana"."""
    return all(names.called(one) for one in name.split(","))


def _looks_like_name(label: str, rest: str) -> bool:
    """Whether a label that matches no actor is a stranger's name, and not the start of a sentence."""
    words = label.split()
    if not _NAME_LIKE.fullmatch(label) or len(words) > _MOST_WORDS or _LEAD_IN.fullmatch(label):
        return False
    if label.isupper():
        return True
    return not any(word[:1].islower() for word in [*words, rest])


def _spoken(turn: Turn) -> str:
    """A turn's words without its sounds. A song counts only where it has a singer's name."""
    if _MUSIC.search(turn.words) and not turn.name:
        return ""
    words = _MUSIC.sub("", _ASIDE.sub("", turn.words))
    had_sounds = words != turn.words
    if had_sounds and not any(letter.isalnum() for letter in words):
        return ""
    return words.strip()
