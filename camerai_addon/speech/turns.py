"""Splits the text of cues into each speaker's turn, by the labels that the file as a whole confirms."""

import html
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise, zip_longest
from typing import NamedTuple

from .cues import Cue, plain
from .labels import ASIDE, LONGEST_LABEL, Form, Label, is_guess, label_of, label_within, name_in
from .names import CastNames, spelling

_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?(?:\s([^<>]*))?>", re.IGNORECASE)
_CHANGE = re.compile(r">>+|[-\u2010\u2013-\u2015](?![-\d])")  # arrows, or one dash
_CHANGE_WITHIN_LINE = re.compile(r"(?<!>)(?=>>)")
_DASH_AFTER_SENTENCE = re.compile(r"(?<=[.!?。\])]) (?=[-\u2010\u2013-\u2015])")
_SENTENCE_END = re.compile(r"""(?<!^)(\.(?=\W? )|[!?।。」\u2014]|--|(?<=[a-z]),(?= [A-Z]{2,}:))["”'»」)\]]* *(?=\S)""")
_UNFINISHED = re.compile(r"[\w,]$")
_LEADS_TO_A_NAME = re.compile(r"\b(tell|told|ask|asked|(say|said) to)$", re.IGNORECASE)
_MUSIC = re.compile("[♩♪♫♬🎵🎶]")


class Turn(NamedTuple):
    """One speaker's part of a cue."""

    name: str  # as it is written, or empty
    words: str  # what is said; empty where there is only a sound
    is_change: bool  # whether a dash or ">>" says that the speaker has changed
    is_guess: bool = False  # whether the name may be the start of a sentence after all
    doubts: tuple[str, ...] = ()  # what was read as words, and may be a name after all


class _Row(NamedTuple):
    """A line of a cue, or the part of one that follows a change of speaker."""

    text: str
    is_change: bool
    label: Label | None
    voice: str  # from a voice tag or a Name field that starts here


class _Habits(NamedTuple):
    """The conventions by which a file labels its actors, and the labels that it has before different words."""

    conventions: set[tuple[Form, bool]]
    recurring: set[tuple[Form, str]]

    def recurs(self, label: Label) -> bool:
        return (label.form, spelling(label.name)) in self.recurring

    def confirm(self, label: Label) -> bool:
        if label.form == Form.COLON:  # every file has sentences with colons, so its convention tells nothing
            return label.is_clear or self.recurs(label)
        is_likely = self.recurs(label) or not label.is_far_fetched
        return label.is_clear or (label.convention in self.conventions and is_likely)

    def leave_a_doubt(self, label: Label) -> bool:
        is_like_a_sound = label.form == Form.BRACKETS and label.name.islower()
        return label.convention in self.conventions or not (label.is_far_fetched or is_like_a_sound)


def turns_of(cues: Sequence[Cue], names: CastNames) -> list[list[Turn]]:
    """The turns in each cue."""
    rows = [list(_rows_of(cue, names)) for cue in cues]
    habits = _habits_of(rows, names)
    return [_turns_in(own, habits, names) for own in rows]


def _rows_of(cue: Cue, names: CastNames) -> Iterator[_Row]:
    before, *voiced = _VOICE.split(cue.text)
    for voice, text in [(cue.name, before), *zip(voiced[::2], voiced[1::2], strict=True)]:
        name = name_in(plain(html.unescape(voice or "")).strip(), names)
        lines = _lines_of(plain(html.unescape(text)), names)
        for line, below in zip_longest(lines, lines[1:], fillvalue=""):
            change = _CHANGE.match(line)
            own = line[change.end() :].strip() if change else line
            yield _Row(own, bool(change), label_of(own, _as_under_a_heading(below, bool(change)), names), name)
            name = ""


def _as_under_a_heading(below: str, is_change: bool) -> str:
    """Words may start with a dash under a name. Where the line above has one too, that line is no name."""
    if change := _CHANGE.match(below):
        return "" if is_change else below[change.end() :].strip()
    return below


def _lines_of(text: str, names: CastNames) -> list[str]:
    """The lines of a text, broken again wherever the speaker changes within one."""
    lines = []
    for line in _CHANGE_WITHIN_LINE.sub("\n", text).splitlines():
        line = line.strip()
        for part in _DASH_AFTER_SENTENCE.split(line) if _CHANGE.match(line) else [line]:
            lines += _split_at_labels(part, names)
    return [line for line in lines if line]


def _split_at_labels(line: str, names: CastNames) -> list[str]:
    """Breaks a line such as "ANA: Tea? BEN: No" before each label that follows a sentence."""
    starts = [0]
    label_end = 0
    for start in [0, *(end.end() for end in _SENTENCE_END.finditer(line))]:
        text = line[start : start + LONGEST_LABEL]
        if start >= label_end and (label := label_within(text, names)):
            starts.append(start)
            label_end = start + len(text) - len(label.rest)
    return [line[start:stop].strip() for start, stop in pairwise([*starts, len(line)])]


def _habits_of(rows: Sequence[Sequence[_Row]], names: CastNames) -> _Habits:
    uses = {(row.label, tuple(one.text for one in own[at : at + 2])) for own in rows for at, row in enumerate(own)}
    labels = [label for label, _ in uses if label]
    of_actors = [label for label in labels if names.in_label(label.name)]
    conventions = {label.convention for label in of_actors if label.is_clear and not is_guess(label.name, names)}
    has_voices = any(row.voice for own in rows for row in own)
    if not conventions and not has_voices:  # then the unclear ones are all that the file has; a lone actor needs none
        conventions = {label.convention for label in (of_actors if of_actors or len(names.actors) == 1 else labels)}
    counts = Counter((label.form, spelling(label.name)) for label in labels)
    return _Habits(conventions, {label for label, count in counts.items() if count > 1})


def _turns_in(rows: Sequence[_Row], habits: _Habits, names: CastNames) -> list[Turn]:
    turns: list[Turn] = []
    words: list[list[str]] = []
    for row in rows:
        label = row.label
        awaits_words = bool(turns and turns[-1].name) and words[-1] == [""]
        is_change = row.is_change and not awaits_words
        if label and turns and not is_change and _continues(label, turns[-1], words[-1][-1], names):
            label = None
        if row.voice:
            turns.append(Turn(row.voice, "", is_change))
            words.append([label.rest if label and label.is_clear and label.rest else row.text])
        elif label and habits.confirm(label):
            turns.append(Turn(label.name, "", is_change, is_guess(label.name, names) and not habits.recurs(label)))
            words.append([label.rest])
        else:
            if is_change or not turns:
                turns.append(Turn("", "", is_change))
                words.append([])
            words[-1].append(row.text)
            if label and (habits.leave_a_doubt(label) or names.is_known(label.name)):
                turns[-1] = turns[-1]._replace(doubts=(*turns[-1].doubts, label.name))
    return [turn._replace(words=_spoken(own, turn.name)) for turn, own in zip(turns, words, strict=True)]


def _continues(label: Label, turn: Turn, above: str, names: CastNames) -> bool:
    """Whether a line continues the sentence on the line above, although it starts like a label."""
    if turn.name and not above and not label.is_clear:
        return True
    above = ASIDE.sub("", above).strip()
    if not above:
        return bool(turn.name) and label.form in (Form.HEADING, Form.DASH)  # a label's first words are still to come
    if label.form == Form.HEADING:
        return not (label.name.isupper() or (names.is_known(label.name) and not _UNFINISHED.search(above)))
    if label.name.isupper() or not _UNFINISHED.search(above):
        return False
    if names.in_label(label.name):
        return bool(_LEADS_TO_A_NAME.search(above))
    return label.name[0].islower() and not turn.name.islower() and not label.name[-1].isdigit()


def _spoken(lines: Sequence[str], name: str) -> str:
    """A turn's words without its sounds. A song counts only where it has a singer's name."""
    text = " ".join(line for line in lines if _MUSIC.sub("", line).strip())
    words = ASIDE.sub("", text)
    if _MUSIC.search(words) and not name:
        return ""
    words = _MUSIC.sub("", words)
    if words != text and not any(letter.isalnum() for letter in words):
        return ""
    return words.strip()
