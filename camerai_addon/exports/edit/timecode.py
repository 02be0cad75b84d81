"""Frame rates as editors know them, and SMPTE timecode."""

from dataclasses import dataclass
from typing import Self

_NTSC_BASES = (24, 30, 48, 60, 120)
_NEAR_NTSC = 0.005  # frames a second, so that a typed 23.98 counts
_NEAR_WHOLE = 1e-4  # Blender keeps a rate in single precision
_DROPPED = {30: 2, 60: 4}  # the numbers that drop-frame timecode skips each minute, but for each tenth minute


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
