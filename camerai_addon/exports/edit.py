"""An edit: a scene's shots in order, each with what is known of it, its timecodes, and any clip that holds it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import ceil
from pathlib import Path
from typing import NamedTuple, Self

from ..audit.report import CLEAN, FLAWED, OF_THE_EDIT, Report
from ..scene.frame_runs import divided, overlap
from ..shot.shot import Shot
from ..support.destinations import safe_name
from ..support.errors import CameraiError
from .render_paths import RenderFiles

_NTSC_BASES = (24, 30, 48, 60, 120)
_NEAR_NTSC = 0.005  # frames a second, so that a typed 23.98 counts
_NEAR_WHOLE = 1e-4  # Blender keeps a rate in single precision
_DROPPED = {30: 2, 60: 4}  # the numbers that drop-frame timecode skips each minute, but for each tenth minute

NOT_AUDITED = "not audited"
HANDLES = Shot.spare  # frames; a camera with a marker is baked for that many more
HANDLE_LIMITS = (0, 10_000)


@dataclass(frozen=True)
class Rate:
    """`fps` is the exact rate, and `base` how many frames timecode counts to a second, or 0 where it cannot count."""

    fps: float
    base: int = 0

    @classmethod
    def nearest(cls, fps: float) -> Self:
        """The standard rate that a scene's stands for, such as 24000/1001 for 23.976, or else that rate itself."""
        base = round(fps)
        if base and abs(fps - base) < _NEAR_WHOLE:
            return cls(float(base), base)
        ntsc = base * 1000 / 1001
        if base in _NTSC_BASES and abs(fps - ntsc) < _NEAR_NTSC:
            return cls(ntsc, base)
        return cls(fps)

    @property
    def dropped(self) -> int:
        return 0 if self.fps == self.base else _DROPPED.get(self.base, 0)

    @property
    def hour(self) -> int:
        """The frames in an hour of timecode."""
        return 3600 * self.base - 54 * self.dropped

    def timecode(self, count: int) -> str:
        """The timecode of a count of frames from 0. A drop-frame one has a semicolon before its frames."""
        if self.dropped:
            tens, rest = divmod(count, self.hour // 6)
            short_minutes = max(rest - self.dropped, 0) // (60 * self.base - self.dropped)
            count += self.dropped * (9 * tens + short_minutes)
        seconds, frames = divmod(count, self.base)
        minutes, seconds = divmod(seconds, 60)
        hours, minutes = divmod(minutes, 60)
        return f"{hours:02}:{minutes:02}:{seconds:02}{';' if self.dropped else ':'}{frames:02}"


class Clip(NamedTuple):
    """The render of one shot. Its frames take in the handles."""

    files: RenderFiles
    frames: range

    @property
    def start(self) -> int:
        """The source time of its first frame. A movie counts from 0, and pictures by the numbers in their names."""
        return 0 if self.files.is_movie else self.frames.start

    @property
    def file(self) -> Path:
        """The movie, or the first of the pictures."""
        return self.files.file(self.frames.start)


@dataclass(frozen=True, kw_only=True)
class Event:
    """One shot, with its number in the whole edit. `size` is a name in `SIZES`, and `lens` is in millimetres."""

    number: int
    frames: range
    camera: str
    subject: str = ""
    size: str = ""
    lens: float | None = None
    mount: str = ""
    verdict: str = NOT_AUDITED
    reason: str = ""
    clip: Clip | None = None

    @property
    def clip_name(self) -> str:
        """A name for its files, which sorts in the order of the edit."""
        return f"{self.number:03}_{safe_name(self.camera)}"

    @property
    def middle(self) -> int:
        return self.frames[len(self.frames) // 2]


@dataclass(frozen=True)
class Edit:
    """A sequence of shots, which follow each other with no gap. As in an EDL, each is called an event.

    `keyed_cuts` has the camera and the frame of each cut that a camera makes by its own keys.
    """

    title: str
    rate: Rate
    events: tuple[Event, ...]
    keyed_cuts: tuple[tuple[str, int], ...] = ()

    def __str__(self) -> str:
        shots = "1 shot" if len(self.events) == 1 else f"{len(self.events):,} shots"
        return f"{shots}, frames {self.frames[0]} to {self.frames[-1]}"

    @property
    def frames(self) -> range:
        return range(self.events[0].frames.start, self.events[-1].frames.stop)

    @property
    def lead(self) -> int:
        """The frames that timecode runs ahead of the scene. It has no minus, so an edit from below 0 gains an hour."""
        if self.frames.start >= 0 or not self.rate.base:
            return 0
        return self.rate.hour * ceil(-self.frames.start / self.rate.hour)

    def with_clips(self, files_of: Callable[[Event], RenderFiles], handles: int) -> "Edit":
        """The edit with a clip for each shot, which is yet to be rendered.

        A handle stops at frame 0, and at a keyed cut, beyond which its camera shows another shot.
        """
        if (first := self.frames.start) < 0:
            raise CameraiError(f"Blender renders no frames below 0, so there can be no clip from frame {first}")
        events = []
        for event in self.events:
            frames = range(max(event.frames.start - handles, 0), event.frames.stop + handles)
            cuts = [frame for camera, frame in self.keyed_cuts if camera == event.camera]
            frames = next(run for run in divided(frames, cuts) if event.frames.start in run)
            events.append(replace(event, clip=Clip(files_of(event), frames)))
        return replace(self, events=tuple(events))

    def source_of(self, event: Event) -> range:
        """The part of its source that an event shows. With no clip, that is its camera running on the scene's time."""
        shift = event.clip.start - event.clip.frames.start if event.clip else 0
        return range(event.frames.start + shift, event.frames.stop + shift)

    def timecodes(self, event: Event) -> list[str]:
        """An event's source in and out, and its record in and out. An out is the first frame that is not shown."""
        source = self.source_of(event)
        counts = (source.start, source.stop, event.frames.start, event.frames.stop)
        return [self.rate.timecode(count + self.lead) for count in counts]


def described(edit: Edit, report: Report) -> Edit:
    """The edit with the findings of a report on it. As in the panel, a fault of continuity flaws a shot."""
    faults = [problem for problem in report.problems if problem.kind in OF_THE_EDIT]
    events = []
    for event in edit.events:
        (shot,) = [one for one in report.edit if one.first <= event.frames[0] <= one.last]
        own = [fault for fault in faults if overlap(range(fault.first, fault.last + 1), event.frames)]
        if own and shot.verdict == CLEAN:
            shot = replace(shot, verdict=FLAWED, reason=str(own[0]))
        found = {name: getattr(shot, name) for name in ("subject", "size", "lens", "verdict", "reason")}
        events.append(replace(event, mount=shot.mount or "", **found))
    return replace(edit, events=tuple(events))
