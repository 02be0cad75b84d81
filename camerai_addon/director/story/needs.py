"""What the audience should get, and when: the place, who speaks, who listens, who comes and goes, and the action."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import TINY, Bools, Ints, length, runs, steady_runs, widened
from ...geometry.track import slopes_of
from ...picture.rules import A_LINE, GOING
from ...shot.directing_style import DirectingStyle
from ...speech.speech import SpokenLine
from .blocking import NOBODY, Blocking
from .pace import Rhythm

_EARLY = 0.1  # seconds by which a cut comes before its line
_BREATH = 0.7  # seconds of silence within which a speaker keeps the floor
_LULL = 4.0  # seconds of silence after which the scene is action and not dialogue
_IN_A_PAUSE = 0.2  # how much the last speaker counts until the next one starts
_REACTION = 0.4  # times the pace
_SPEECH_A_REACTION = 5  # times a reaction's length
_ESTABLISHING = (2.5, 5.0)  # seconds at least and at most, and else three quarters of the pace
_MOVED = 2.0  # metres by which people must have moved, for the place to be established again
_STALE = 8  # shots, after which it is anyway
_LONG_ENOUGH = 0.75  # of a kind of shot's shortest length, which a need must last to be dealt to it
_ENTRANCE = 2.0  # seconds for which one who comes or goes is shown


class Need(NamedTuple):
    """One thing that the audience should get, in the frame indices from `start` to before `stop`.

    Its `purpose` is one of a directing style's, and its `subjects` are principals. `weight` scales the purpose's own.
    It may call for a `size`, or prefer one kind of `shot`.
    """

    start: int
    stop: int
    purpose: str
    subjects: tuple[int, ...] = ()
    weight: float = 1.0
    size: str | None = None
    shot: str | None = None


def needs_of(
    blocking: Blocking, lines: Sequence[SpokenLine], rhythm: Rhythm, style: DirectingStyle, opens: bool
) -> list[Need]:
    """A scene that `opens` here starts by establishing its place. One that goes on from other shots does not."""
    speeches = list(_speeches(blocking, lines))
    speaker = holder_of(speeches, blocking.count)
    is_dialogue = widened(speaker != NOBODY, round(_LULL * blocking.fps))
    needs = [
        *(need for speech in speeches for need in _with_reactions(speech, blocking, lines, rhythm)),
        *_pauses(speaker, is_dialogue),
        *_action(blocking, rhythm, ~is_dialogue),
        *_establishing(blocking, speaker, rhythm.pace, opens),
        *_entrances(blocking),
    ]
    return list(_with_shares(sorted(needs), style, blocking.fps))


def holder_of(needs: Sequence[Need], count: int) -> Ints:
    """Who (n,) holds the attention, or NOBODY. Of needs that are about one actor, the last in the list counts."""
    holder = np.full(count, NOBODY)
    for need in needs:
        if len(need.subjects) == 1:
            holder[need.start : need.stop] = need.subjects[0]
    return holder


def _speeches(blocking: Blocking, lines: Sequence[SpokenLine]) -> Iterator[Need]:
    """An actor's lines are one speech across a breath. One who is absent is a voice-over."""
    fps = blocking.fps
    speaking = np.zeros((len(blocking.principals), blocking.count), bool)
    for line in lines:
        if line.actor < len(speaking):
            speaking[line.actor, line.start : line.stop] = True
    is_silent = ~speaking.any(axis=0)
    for actor, own in enumerate(speaking):
        for start, stop in runs(~own):
            if start > 0 and stop < len(own) and stop - start < _BREATH * fps and is_silent[start:stop].all():
                own[start:stop] = True
        for start, stop in runs(own & blocking.present[actor]):
            if stop - start >= round(A_LINE * fps):
                yield Need(max(start - round(_EARLY * fps), 0), stop, "speech", (actor,))


def _with_reactions(speech: Need, blocking: Blocking, lines: Sequence[SpokenLine], rhythm: Rhythm) -> Iterator[Need]:
    """A long speech in parts, with a listener shown between them, where possible as they put a word in."""
    (speaker,) = speech.subjects
    frames = round(max(_REACTION * rhythm.pace, rhythm.shortest + _EARLY) * blocking.fps) + 1
    count = (speech.stop - speech.start) // (_SPEECH_A_REACTION * frames)
    start = speech.start
    for middle in np.linspace(speech.start, speech.stop, count + 2)[1:-1].astype(int).tolist():
        first = middle - frames // 2
        listener = int(blocking.partners[speaker, blocking.sample_at(middle)])
        for line in lines:
            if abs(line.start - middle) < frames and line.actor != speaker and line.actor < len(blocking.principals):
                first = line.start - frames // 4
                listener = line.actor
        if listener != NOBODY:
            yield speech._replace(start=start, stop=first)
            yield Need(first, first + frames, "reaction", (listener,))
            start = first + frames
    yield speech._replace(start=start)


def _pauses(speaker: Ints, is_dialogue: Bools) -> Iterator[Need]:
    """In a pause the picture may as well stay on the last speaker, or wait on the next."""
    for start, stop in runs(is_dialogue & (speaker == NOBODY)):
        nearby = speaker[max(start - 1, 0) : stop + 1]
        yield Need(start, stop, "speech", (int(nearby[nearby != NOBODY][0]),), _IN_A_PAUSE)


def _action(blocking: Blocking, rhythm: Rhythm, is_action: Bools) -> Iterator[Need]:
    """A shot at a time, the attention goes to who moves and who is looked at, and so that each has a turn."""
    present = blocking.present[: len(blocking.principals)].T
    movement = np.column_stack([length(slopes_of(one.box, blocking.jumps)).mean(axis=1) for one in blocking.principals])
    movement *= present
    looked_at = np.maximum(blocking.regard, 0).mean(axis=1)[blocking.sample_at(np.arange(blocking.count))]
    claims = movement / (movement.sum(axis=1, keepdims=True) + TINY) + looked_at
    waited = np.zeros(claims.shape[1])
    for start, stop in steady_runs(np.column_stack([rhythm.shot_at, is_action])):
        is_there = present[start:stop].mean(axis=0)
        if is_action[start] and is_there.any():
            chosen = int(((claims[start:stop].mean(axis=0) + waited / 2 + TINY) * is_there).argmax())
            yield Need(start, stop, "action", (chosen,))
            waited += 1 / len(waited)
            waited[chosen] = 0


def _establishing(blocking: Blocking, speaker: Ints, pace: float, opens: bool) -> Iterator[Need]:
    """At the start, when the company changes, when someone first speaks elsewhere, after a move, and now and then."""
    frames = round(np.clip(pace * 3 / 4, *_ESTABLISHING) * blocking.fps)
    count = len(blocking.principals)
    places = blocking.courses[:count, blocking.samples]
    together = blocking.together[:, :count, :count]
    is_settled = blocking.speeds[:count, blocking.samples].max(axis=0) < GOING

    def shown_from(start: int, weight: float = 1.0) -> Need:
        """The company of whoever speaks next, or else of the first who is there."""
        company = together[blocking.sample_at(min(start + frames // 2, blocking.count - 1))]
        actor = next((one for one in speaker[start:] if one != NOBODY), company.any(axis=1).argmax())
        subjects = tuple(np.flatnonzero(company[actor]).tolist())
        return Need(start, min(start + frames, blocking.count), "establish", subjects, weight)

    opening = int(blocking.present.any(axis=0).argmax())
    shown = [shown_from(start) for start in (opening, *blocking.jumps)]
    last = int(blocking.sample_at(opening))
    for sample, frame in enumerate(blocking.samples.tolist()):
        since = frame - blocking.samples[last]
        is_known = speaker[frame] == NOBODY or any(
            speaker[frame] in one.subjects for one in shown if one.start <= frame
        )
        is_new = (together[sample] != together[last]).any() or not is_known
        has_moved = length(places[:, sample] - places[:, last]).max() > _MOVED and is_settled[sample]
        if frame < opening:
            continue
        if any(one.start <= frame < one.stop for one in shown):
            last = sample if frame >= min(blocking.jumps, default=blocking.count) else last
        elif is_new or has_moved or since > _STALE * max(pace, 3) * blocking.fps:
            shown.append(shown_from(frame, 1 if is_new else 1 / 3))
            last = sample
    yield from (need for need in shown[0 if opens else 1 :] if need.subjects)


def _entrances(blocking: Blocking) -> Iterator[Need]:
    """Just after an actor has come on or joined others, and just before leaving."""
    reach = round(_ENTRANCE * blocking.fps)
    for actor in range(len(blocking.principals)):
        has_company = (blocking.together[:, actor].sum(axis=1) > 1)[blocking.sample_at(np.arange(blocking.count))]
        is_at_the_door = np.zeros(blocking.count, bool)
        for start, stop in [*runs(has_company), *runs(blocking.present[actor])]:
            is_at_the_door[start : min(start + reach, stop)] |= start > 0
            is_at_the_door[max(stop - reach, start) : stop] |= stop < blocking.count
        yield from (Need(start, stop, "entrance", (actor,)) for start, stop in runs(is_at_the_door))


def _with_shares(needs: Sequence[Need], style: DirectingStyle, fps: float) -> Iterator[Need]:
    """Deals the needs of each purpose, in order of time, to the kinds of shot that are owed a share of those."""
    owed: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for need in needs:
        frames = need.stop - need.start
        own = owed[need.purpose]
        for shot, share in style.purposes[need.purpose].shares.items():
            own[shot] += share * frames
        fitting = [shot for shot in own if frames >= _LONG_ENOUGH * style.shots[shot].shortest * fps]
        shot = max(fitting, key=own.__getitem__, default="")
        if shot and own[shot] >= frames / 2:
            own[shot] -= frames
            yield need._replace(shot=shot)
        else:
            yield need
