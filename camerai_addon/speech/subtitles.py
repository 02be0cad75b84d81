"""Who speaks when, from a subtitle file."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ..support.entries import spelt
from ..support.errors import CameraiError, within
from .cues import Cue, read_cues
from .names import HOW_TO_MAP, CastNames
from .speech import Line, Speech, clipped
from .turns import Turn, turns_of


class _Speaker(NamedTuple):
    """Whose turn it is. With no actors it is a stranger's, and with no name either the file does not say."""

    actors: Sequence[int] = ()
    name: str = ""


class _Spoken(NamedTuple):
    speaker: _Speaker
    start: float  # seconds
    end: float


def read_subtitles(path: Path, names: CastNames, frames: range, first_frame: int, fps: float) -> Speech:
    """The speech that a file has in some frames. Its time 0 is at the scene's `first_frame`."""
    with within(str(path)):
        cues = read_cues(path)
        spoken = list(_spoken_in(cues, turns_of(cues, names), names))
        if not spoken:
            raise CameraiError("it has no cue with speech")
        if len(names.actors) == 1 and not any(one.speaker.name for one in spoken):
            spoken = [one._replace(speaker=_Speaker([0])) for one in spoken]
        _check_names(spoken, names)

        spans = [_frames_of(one, first_frame, fps) for one in spoken]
        heard = [(one.speaker, span) for one, span in zip(spoken, spans, strict=True) if clipped(span, frames)]
        if not heard:
            last = max(span[-1] for span in spans)
            raise CameraiError(
                f"its speech is in frames {spans[0].start} to {last}, and none of it in {frames[0]} to {frames[-1]}; "
                "its time 0 is the scene's first frame"
            )
    lines = []
    for speaker, span in heard:
        inside = clipped(span, frames)
        lines += [Line(actor, inside.start, inside.stop) for actor in speaker.actors]
    lines.sort(key=lambda line: line.start)
    return Speech(tuple(lines), path.name, tuple(_notes([speaker for speaker, _ in heard], names, path.name)))


def _spoken_in(cues: Sequence[Cue], turns: Sequence[Sequence[Turn]], names: CastNames) -> Iterator[_Spoken]:
    """Each turn that has words, with its speaker. The turns of a cue share its time by the length of their words."""
    speaker = _Speaker()
    for cue, own in zip(cues, turns, strict=True):
        letters = sum(len(turn.words) for turn in own)
        start = cue.start
        for index, turn in enumerate(own):
            if turn.name:
                speaker = _named(turn.name, names)
            elif turn.is_change and turn.words:
                speaker = _after_change(speaker, own[index + 1 : index + 2], names)
            if turn.words:
                end = start + (cue.end - cue.start) * len(turn.words) / letters
                yield _Spoken(speaker, start, end)
                start = end


def _named(name: str, names: CastNames) -> _Speaker:
    return _Speaker(names.called(name), name)


def _after_change(last: _Speaker, replies: Sequence[Turn], names: CastNames) -> _Speaker:
    """Of two actors, the one who does not reply in the same cue, or else the one who did not speak last."""
    others = [_named(reply.name, names) for reply in replies if reply.name]
    for other in [*others, last]:
        if len(names.actors) == 2 and len(other.actors) == 1:
            return _Speaker([1 - other.actors[0]])
    return _Speaker()


def _frames_of(spoken: _Spoken, first_frame: int, fps: float) -> range:
    start = first_frame + round(spoken.start * fps)
    stop = first_frame + round(spoken.end * fps)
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
            spellings.setdefault(spelt(speaker.name), speaker.name)
    return list(spellings.values())


def _notes(speakers: Sequence[_Speaker], names: CastNames, file: str) -> Iterator[str]:
    if strangers := _strangers(speakers):
        yield f"In {file}, the {names.unmatched('name', strangers)}, so those lines are left out. {HOW_TO_MAP}."
    if nameless := speakers.count(_Speaker()):
        yield f"{file} does not say who speaks {nameless} of its lines, so those are left out. Give each a name."
