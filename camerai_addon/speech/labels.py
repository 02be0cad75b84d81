"""Splits the text of cues into each speaker's turn: finds what may be a label, and asks if the file confirms it.

An actor's name is known in any language. The lists of English words only tell strangers from sentences and sounds.
"""

import html
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import pairwise, zip_longest
from typing import NamedTuple

from .cues import Cue, plain
from .names import CastNames, spelling, words_of

_ASIDE = re.compile(r"\[[^\[\]]*\]|\([^()]*\)|\*[^*]*\*")  # a sound, or a direction such as (O.S.)
_LONGEST_LABEL = 100  # characters, with its asides

_MOST_WORDS = 6  # in a name, or half as many where they are in lower case
_MOST_UNSPACED = 12  # characters in a name, in a script such as Japanese that has neither spaces nor capitals
_USUAL_UNSPACED = 4

_COLON = re.compile(r"(?:(?<!\d):|:(?![0-5]\d(?!\d)))(?!//)")  # not the one in 10:30
_QUOTED = re.compile(  # as a Japanese script has it. Kana in brackets only say how a word is read
    r"([^\s「(\[<]+)( ?「(?:.*」|[^」]*)|(?!\([ぁ-ゖ]+\))[(\[<][^)\]>]*[)\]>].+)"
)
_BRACKETED = re.compile(r"[\[(<]((?:[^\[\]()<>]|\([^()]*\))+)[\])>](:?)")
_DASH = re.compile(r" [-\u2013\u2014|]+ |>|\.[-\u2013\u2014]")
_BYNAME = re.compile(r'(?<=\w) ?["“「<][^"“”「」<>]*["”」>]')  # a nickname or a direction, after a name
_ABBREVIATION = re.compile(r"\b([a-z]|[b-df-hj-np-tv-z]{2,3}|prof)\.", re.IGNORECASE)  # an initial, or no vowels
_CLOCK = re.compile(r"(?<!\d)\d{1,2}(:\d\d){1,2}")  # transcripts put one beside the name
_PUNCTUATION = re.compile(r'[!?¡¿;:"“”„«»「」。।؟\[\]()<>=]|\.\.')
_STOPS = ".-\u2013\u2014"
_ORNAMENTS = ' "“«♩♪♫♬@#*_'
_DIRECTION = re.compile(
    r"(?<=\w)(,? (to|in|on|over|via) .+|,? off.?(screen)?|,? (whisper|shout|laugh)ing"
    r"|'s voice|の声|さん|ちゃん|くん|君|様)$",
    re.IGNORECASE,
)
_PARTICLES = {"al", "and", "bin", "da", "de", "del", "der", "di", "du", "la", "le", "of", "the", "van", "von"}
# Words that stand alone before a colon, or on a line, and are no name.
_LEAD_IN = re.compile(
    r"wait|well|yes|yeah|no|ok(ay)?|oh|now|so|and|but|then|at|i"
    r"|first|second|third|finally|one|two|three|question|answer|problem|example|note|warning|todo|fix(me)?|[sv]?fx",
    re.IGNORECASE,
)
_APPEAL = re.compile(r"\b(tell|ask|listen|look|remember|dear|hey|hi|hello|thanks|please|sorry)\b", re.IGNORECASE)
# Words that make a sentence of several, unless they are written as a name is: Said and He are names too.
_OF_A_SENTENCE = re.compile(
    r"\b(i|you|he|she|we|they|it|me|us|am|is|are|was|were|has|have|not|this|that|here|there|what|things?|says?|said"
    r"|tells|told|asks|asked|let's)\b|n't\b",
    re.IGNORECASE,
)
_PREDICATE = re.compile(r"(is|was|has|had|did|does|will|would|can|could|said|says|told)(n't)?\b", re.IGNORECASE)
_ROLE = re.compile(
    r"\b(speaker|voice|narrator|man|woman|boy|girl|child|mother|father|doctor|guard|stranger|unknown|dr|mrs?|ms)(\b|_)"
    r"|^(young|old|little) ",
    re.IGNORECASE,
)
_SOUND = re.compile(
    r"\b(laugh|chuckl|giggl|sigh|gasp|groan|grunt|cough|sob|scream|shout|yell|whisper|music|applaus|scoff|sniff|pant"
    r"|exhal|inhal|cry|cri|clear|slam|knock|ring|soft|quiet|paus|beat|inaudibl)(e?[sd]?|\w?ing|ter|ly)\b"
    r"|^(to|in|on|over) |^.*(ため息|笑|泣|音$)",
    re.IGNORECASE,
)
_VERB = re.compile(r"([^s]s|ing|ly)\b")  # as in [door opens]

_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?(?:\s([^<>]*))?>", re.IGNORECASE)
_CHANGE = re.compile(r">>+|[-\u2010\u2013-\u2015](?![-\d])")  # arrows, or one dash
_CHANGE_WITHIN_LINE = re.compile(r"(?<!>)(?=>>)")
_DASH_AFTER_SENTENCE = re.compile(r"(?<=[.!?。\])]) (?=[-\u2010\u2013-\u2015])")
_SENTENCE_END = re.compile(r"""(?<!^)(\.(?=\W? )|[!?।。」\u2014]|--|(?<=[a-z]),(?= [A-Z]{2,}:))["”'»」)\]]* *(?=\S)""")
_UNFINISHED = re.compile(r"[\w,]$")
_LEADS_TO_A_NAME = re.compile(r"\b(tell|told|ask|asked|(say|said) to)$", re.IGNORECASE)
_MUSIC = re.compile("[♩♪♫♬🎵🎶]")


class Form(Enum):
    """How a label is set off from the words."""

    COLON = auto()
    DASH = auto()
    HEADING = auto()
    BRACKETS = auto()


class Label(NamedTuple):
    """Words that may name a speaker. Unless the label `is_clear`, the rest of the file must confirm it."""

    name: str
    rest: str  # of its line
    form: Form
    is_clear: bool
    is_far_fetched: bool = False  # it is far more likely a sound, or words

    @property
    def convention(self) -> tuple[Form, bool]:
        """Its form, and whether it is in capitals. A file keeps to one convention for its speakers."""
        return self.form, self.name.isupper()


def label_of(line: str, below: str, names: CastNames) -> Label | None:
    """The likeliest label on a line of a cue. `below` is the next line, or empty."""
    found = [
        *_in_brackets(line, below, names),
        _before_colon(line, names),
        _before_quote(line, names),
        _before_dash(line, names),
        _heading(line, below, names),
    ]
    labels = [label for label in found if label]
    known = [label for label in labels if label.is_clear and names.is_known(label.name)]
    return next(iter(known + labels), None)


def label_within(text: str, names: CastNames) -> Label | None:
    """A label at the start of a text that is only part of a line, where it must look more like one."""
    label = label_of(text, "", names)
    if not label or "." in _ABBREVIATION.sub("", label.name) or (label.form == Form.DASH and not label.is_clear):
        return None
    return label if _has_name_case(label.name) or _ROLE.match(label.name) or names.is_known(label.name) else None


def label_of_marker(title: str, names: CastNames) -> Label | None:
    """The label in a marker's name, as in "Ana: Hello", or an actor's name with no words."""
    if label := _before_colon(title, names):
        return label
    name = name_in(title, names)
    if names.called(name) or (names.in_label(name) and _has_name_case(name)):
        return Label(name, "", Form.HEADING, is_clear=True)
    return None


def name_in(label: str, names: CastNames) -> str:
    """The name in "ANA (O.S.)" or "Ben, on the phone"."""
    if names.is_mapped(label) or label in names.actors:
        return label
    name = _CLOCK.sub("", _ASIDE.sub("", _BYNAME.sub("", label))).strip(_ORNAMENTS)
    bare = _DIRECTION.sub("", name)
    return bare if names.is_known(bare) and not names.is_known(name) else name


def is_guess(name: str, names: CastNames) -> bool:
    """Whether words that hold an actor's name may be a sentence, as "Call Ben" may. "Dr. Ben Smith" is surely Ben."""
    if names.is_known(name) or not names.in_label(name):
        return False
    return not (_has_name_case(name) and (_starts_with_actor(name, names) or _ROLE.match(name)))


def _before_colon(line: str, names: CastNames) -> Label | None:
    """As in "ANA (O.S.): Hello"."""
    colon = _COLON.search(_ASIDE.sub(lambda aside: " " * len(aside[0]), line))
    if not colon:
        return None
    name = name_in(line[: colon.start()].strip(), names)
    rest = line[colon.end() :].strip()
    if not _may_be_name(name, rest, names):
        return None
    if names.is_known(name) or (_has_name_case(name) and names.in_label(name)):
        return Label(name, rest, Form.COLON, is_clear=True)
    is_like_a_name = _has_name_case(name) or " " not in name or _starts_with_actor(name, names) or _ROLE.search(name)
    return Label(name, rest, Form.COLON, "," not in name and bool(is_like_a_name or rest[:1].isupper()))


def _before_quote(line: str, names: CastNames) -> Label | None:
    quoted = _QUOTED.fullmatch(line)
    if not quoted or not _may_be_name(name := name_in(quoted[1], names), quoted[2], names):
        return None
    return Label(name, quoted[2].strip(), Form.DASH, names.is_known(name), is_far_fetched=not _is_caseless(name))


def _before_dash(line: str, names: CastNames) -> Label | None:
    """As in "ANA - Hello" or "Ana> Hello". But "Ben - come here" may be said to Ben."""
    dash = _DASH.search(line)
    if not dash:
        return None
    name = name_in(line[: dash.start()].strip(), names)
    rest = line[dash.end() :].strip()
    if not _may_be_name(name, rest, names):
        return None
    is_arrow = dash[0] == ">" and not name.isdigit()
    is_clear = (name.isupper() and not _is_shouted(rest)) or (is_arrow and names.is_known(name))
    return Label(name, rest, Form.DASH, is_clear, is_far_fetched=not (is_arrow or names.in_label(name)))


def _in_brackets(line: str, below: str, names: CastNames) -> Iterator[Label]:
    """The labels in brackets before the first word, as in "[sighs] [Ana] Hello". A stranger may look like a sound."""
    end = 0
    for found in _BRACKETED.finditer(line, endpos=_LONGEST_LABEL):
        if words_of(line[end : found.start()]):
            return
        end = found.end()
        name = name_in(found[1].partition(",")[0].strip(), names)
        rest = line[end:].strip()
        has_words = bool(_ASIDE.sub("", rest + below).strip())
        if names.is_known(name) and (has_words or not _SOUND.search(found[1])):
            yield Label(name, rest, Form.BRACKETS, is_clear=True)
        name = _DIRECTION.sub("", name)
        if not has_words or not _may_be_name(name, rest, names):
            continue
        has_sound = bool(_SOUND.search(name))
        if found[2] or _starts_with_actor(name, names):  # "[Ben sighs] Fine."
            yield Label(name, rest, Form.BRACKETS, is_clear=True)
        elif not _SOUND.match(name) and not (name.islower() and (has_sound or _VERB.search(name))):
            is_clear = not has_sound and bool(_ROLE.search(name) or names.in_label(name))
            is_far_fetched = has_sound or (" " in name and not _has_name_case(name))
            yield Label(name, rest, Form.BRACKETS, is_clear, is_far_fetched)


def _heading(line: str, below: str, names: CastNames) -> Label | None:
    """A name on a line of its own, as in a screenplay. With punctuation after it, it may be one that is called out."""
    if not below:
        return None
    written = name_in(line, names)
    name = written.rstrip(_STOPS).strip()
    if not words_of(name[-1:]) or _PUNCTUATION.search(written) or not _may_be_name(name, below, names):
        return None
    is_actor = bool(names.in_label(name))
    if not names.is_known(name) and (("," in name and not is_actor) or not _has_name_case(name)):
        return None
    is_set_off = not _is_shouted(below) if name.isupper() else not below[:1].islower()
    if _ABBREVIATION.sub("", written).endswith(tuple(_STOPS)):
        return Label(name, "", Form.HEADING, is_actor and is_set_off, is_far_fetched=True) if name.isupper() else None
    if is_actor:
        is_a_subject = not is_set_off and bool(_PREDICATE.match(below))  # "Ben", above "is my brother"
        return Label(name, "", Form.HEADING, not is_a_subject and not is_guess(name, names), is_a_subject)
    is_far_fetched = _is_caseless(name) and len(name) > _USUAL_UNSPACED
    return Label(name, "", Form.HEADING, is_set_off and name.isupper(), is_far_fetched)


def _may_be_name(name: str, rest: str, names: CastNames) -> bool:
    """Whether some words may be a speaker's name, where they stand before the words `rest`."""
    if len(name) > _LONGEST_LABEL or not words_of(name):
        return False
    if names.is_known(name):
        return True
    if _PUNCTUATION.search(name) or _APPEAL.search(name) or _LEAD_IN.fullmatch(name.partition(",")[0]):
        return False
    words = name.split()
    if len(words) == 1:
        return not _is_caseless(name) or len(name) <= _MOST_UNSPACED
    stands_out = _has_name_case(name) and not _is_shouted(name + rest) and not re.search(r"'| I$", name)
    if _OF_A_SENTENCE.search(name) and not stands_out:
        return False
    return len(words) <= (_MOST_WORDS if _has_name_case(name) or _ROLE.match(name) else _MOST_WORDS // 2)


def _has_name_case(name: str) -> bool:
    """Whether each word starts with a capital. In a script that has none, the name must be short."""
    words = name.split()
    if _is_caseless(name):
        return len(words) <= 2
    return not any(word[0].islower() for word in [words[0], *(word for word in words if word not in _PARTICLES)])


def _starts_with_actor(name: str, names: CastNames) -> bool:
    return bool(names.in_label(name)) and names.is_known(name.split()[0])


def _is_caseless(text: str) -> bool:
    return text.lower() == text.upper()


def _is_shouted(text: str) -> bool:
    """Whether a text is in capitals, and is more than "I..." or "OK"."""
    return text.isupper() and sum(letter.isupper() for letter in text) > 2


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
    later = [end.end() for end in _SENTENCE_END.finditer(line)]
    starts = [0]
    label_end = 0
    for start in [0, *later] if later else []:
        text = line[start : start + _LONGEST_LABEL]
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
    above = _ASIDE.sub("", above).strip()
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
    words = _ASIDE.sub("", text)
    if _MUSIC.search(words) and not name:
        return ""
    words = _MUSIC.sub("", words)
    if words != text and not any(letter.isalnum() for letter in words):
        return ""
    return words.strip()
