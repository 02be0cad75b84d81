"""Who speaks when, from a subtitle file."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ..support.errors import CameraiError, within
from ..support.files import possible_texts
from .cues import HOUR, Cue, cues_in, unrolled
from .labels import Turn, turns_of
from .names import HOW_TO_MAP, CastNames, listed, spelling, words_of
from .speech import Speech, SpokenLine, within_range

MOST_BYTES = 5_000_000

_LEAD = 120  # seconds before its hour, in which a programme may have a clock or an announcement

_SIGN = re.compile(
    r"\b(signs?|(?<!sub )titles?|credits?|typeset(ting)?|onscreen|schild(er)?|cartel(es)?|看板|надпис[ьи])\b"
)
_DIALOGUE = re.compile(r"default|main|dialog|italic|flashback", re.IGNORECASE)
_PLAIN = ("", False)  # the look of a cue with no style of its own, at the usual place


class _Speaker(NamedTuple):
    """Who speaks a turn. A stranger has a name and no actors. Where the file does not say who, both are empty."""

    actors: Sequence[int] = ()
    name: str = ""


class _Spoken(NamedTuple):
    speaker: _Speaker
    turn: Turn
    start: float  # seconds
    end: float


def read_subtitles(
    path: Path, names: CastNames, frames: range, first_frame: int, fps: float, offset: float = 0.0
) -> Speech:
    """The speech that a file has in some frames.

    With `offset` seconds added to its times, 0 is at the scene's `first_frame`. If all its speech then comes after the
    frames, the hour at which its programme starts is taken off as well.
    """
    with within(str(path)):
        text = max(possible_texts(path, MOST_BYTES), key=names.count_in)  # only the right encoding has the names
        cues = list(unrolled(without_signs(cues_in(text), names)))
        spoken = list(_spoken_in(cues, turns_of(cues, names), names))
        if not spoken:
            raise CameraiError("it has no cue with speech")
        _check_names(spoken, names)

        first = next(one for one in spoken if one.speaker.actors)
        if _frames_of(first, offset, first_frame, fps).start >= frames.stop:
            offset -= (first.start + _LEAD) // HOUR * HOUR
        spans = [_frames_of(one, offset, first_frame, fps) for one in spoken]
        heard = [
            (one, inside) for one, span in zip(spoken, spans, strict=True) if (inside := within_range(span, frames))
        ]
        if not heard:
            last = max(span[-1] for span in spans)
            raise CameraiError(
                f"its speech is in frames {spans[0].start} to {last}, and none of it in {frames[0]} to {frames[-1]}; "
                "move it by some seconds with Offset (--speech-offset)"
            )
    lines = [SpokenLine(actor, inside.start, inside.stop) for one, inside in heard for actor in one.speaker.actors]
    lines.sort(key=lambda line: line.start)
    return Speech(tuple(lines), path.name, tuple(_notes([one for one, _ in heard], names, path.name)))


def _spoken_in(cues: Sequence[Cue], turns: Sequence[Sequence[Turn]], names: CastNames) -> Iterator[_Spoken]:
    """Each turn that has words, with its speaker. The turns of a cue share its time by the length of their words."""
    is_alone = len(names.actors) == 1 and not any(names.in_label(turn.name) for own in turns for turn in own)
    unlabelled = _Speaker([0]) if is_alone else _Speaker()
    speaker = unlabelled
    for cue, own, may_be_sign in zip(cues, turns, may_be_signs(cues, turns), strict=True):
        if may_be_sign:
            yield from (_Spoken(_Speaker(), turn, cue.start, cue.end) for turn in own if turn.words)
            continue
        letters = sum(len(turn.words) for turn in own)
        start = cue.start
        for index, turn in enumerate(own):
            if turn.name:
                speaker = _named(turn.name, names)
            elif turn.is_change and turn.words:
                speaker = _after_change(speaker, own[index + 1 : index + 2], names) or unlabelled
            if turn.words:
                end = start + (cue.end - cue.start) * len(turn.words) / letters
                yield _Spoken(speaker, turn, start, end)
                start = end


def _named(name: str, names: CastNames) -> _Speaker:
    return _Speaker(names.in_label(name), name)


def _after_change(last: _Speaker, replies: Sequence[Turn], names: CastNames) -> _Speaker | None:
    """Of two actors, the one who does not reply in the same cue, or else the one who did not speak last."""
    others = [_named(reply.name, names) for reply in replies if reply.name]
    for other in [*others, last]:
        if len(names.actors) == 2 and len(other.actors) == 1:
            return _Speaker([1 - other.actors[0]])
    return None


def _frames_of(spoken: _Spoken, offset: float, first_frame: int, fps: float) -> range:
    start = first_frame + round((spoken.start + offset) * fps)
    stop = first_frame + round((spoken.end + offset) * fps)
    return range(start, max(stop, start + 1))


def _check_names(spoken: Sequence[_Spoken], names: CastNames) -> None:
    if any(one.speaker.actors for one in spoken):
        return
    if strangers := _strangers([one.speaker for one in spoken]):
        raise CameraiError(f"the {names.unmatched('name', strangers)}. {HOW_TO_MAP}")
    raise CameraiError("it does not say who speaks; start each actor's lines with NAME: or <v Name>")


def _strangers(speakers: Sequence[_Speaker]) -> list[str]:
    """The names that match no actor, each in the spelling that it first has."""
    spellings: dict[str, str] = {}
    for speaker in speakers:
        if speaker.name and not speaker.actors:
            spellings.setdefault(spelling(speaker.name), speaker.name)
    return list(spellings.values())


def _notes(spoken: Sequence[_Spoken], names: CastNames, file: str) -> Iterator[str]:
    speakers = [one.speaker for one in spoken]
    if strangers := _strangers(speakers):
        yield f"In {file}, the {names.unmatched('name', strangers)}, so those lines are left out. {HOW_TO_MAP}."
    if nameless := speakers.count(_Speaker()):
        yield f"{file} does not say who speaks {nameless} of its lines, so those are left out. Give each a name."
    if guesses := list(dict.fromkeys(one.turn.name for one in spoken if one.turn.is_guess)):
        yield f"{file} has {listed(guesses)}, read as an actor's label. If that is spoken, put NAME: before it."
    if doubts := list(dict.fromkeys(doubt for one in spoken for doubt in one.turn.doubts)):
        yield f"{file} has {listed(doubts)}, read as spoken words. If that is a speaker, write NAME: in capitals."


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
