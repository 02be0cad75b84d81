"""Where a shot's mount has been set up. It is saved with the shot, so that another bake starts from the same place."""

import base64
import json
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from ..geometry.arrays import Floats, Ints, length, resample, split, transform
from ..geometry.pose import aim_along, axes_of
from ..geometry.track import blurred_between
from ..scene.excerpt import Excerpt

STRIDES = 0.9  # seconds over which a walk is smoothed
_RECORD = np.dtype([("frame", "<i4"), ("vector", "<f8", 3)])


@dataclass(frozen=True)
class Placement:
    """The `records` hold places in the scene's space, as `eyes_on` takes them.

    A camera that `travels` has its offset from the target's course instead, at each frame. `made_for` stands for the
    settings that it was placed for. Once it has been aimed, it has the `sights` that it looked along at each frame,
    and a `cost` that says how far from perfect the shot was.
    """

    records: bytes = field(repr=False)
    travels: bool
    made_for: str
    sights: bytes = field(default=b"", repr=False)
    cost: float = 0.0

    @classmethod
    def standing(cls, places: Floats, excerpt: Excerpt, made_for: str) -> Self:
        """For a tripod, a dolly or a crane at places (k, 3) in an excerpt's space."""
        records = np.zeros(len(places), _RECORD)
        records["vector"] = transform(excerpt.to_world, places)
        return cls(records.tobytes(), False, made_for)

    @classmethod
    def travelling(cls, eyes: Floats, excerpt: Excerpt, made_for: str) -> Self:
        """For a camera at eyes (n, 3) through an excerpt."""
        return cls(_packed(eyes - _course(excerpt), excerpt), True, made_for)

    @classmethod
    def from_text(cls, text: str) -> Self:
        records, travels, made_for, sights, cost = json.loads(text)
        return cls(base64.b64decode(records), travels, made_for, base64.b64decode(sights), cost)

    def to_text(self) -> str:
        records, sights = (base64.b64encode(packed).decode() for packed in (self.records, self.sights))
        return json.dumps([records, self.travels, self.made_for, sights, self.cost])

    def aimed(self, aims: Floats, excerpt: Excerpt, cost: float) -> Self:
        return replace(self, sights=_packed(axes_of(aims)[:, 2], excerpt), cost=cost)

    @property
    def frames(self) -> Ints:
        return np.frombuffer(self.records, _RECORD)["frame"]

    def places(self, excerpt: Excerpt) -> Floats:
        """The places (k, 3) of one that does not travel, in an excerpt's space."""
        return transform(np.linalg.inv(excerpt.to_world), np.frombuffer(self.records, _RECORD)["vector"])

    def eyes(self, excerpt: Excerpt, ramp: Floats) -> Floats:
        """The camera's eyes (n, 3) through an excerpt, in which any move has gone as far as the ramp (n,)."""
        if self.travels:
            return _course(excerpt) + _unpacked(self.records, excerpt)
        return eyes_on(self.places(excerpt), ramp)

    def aims(self, excerpt: Excerpt) -> Floats:
        """The aims (n, 2) that it had. Beyond the frames that it was aimed for, they stand still."""
        return aim_along(_unpacked(self.sights, excerpt))


def eyes_on(places: Floats, ramp: Floats) -> Floats:
    """A mount's eyes (m, 3), where its move has gone as far as a ramp (m,).

    A tripod has one place. A dolly has its start and its end, and a crane has its pivot after those.
    """
    if len(places) == 1:
        return np.tile(places, (len(ramp), 1))
    start, end = places[:2]
    eyes = start + np.outer(ramp, end - start)
    if len(places) == 2:
        return eyes
    pivot = places[2]
    ways, _ = split(eyes - pivot)
    return pivot + length(start - pivot) * ways


def _packed(vectors: Floats, excerpt: Excerpt) -> bytes:
    """Records of a vector (n, 3) at each of an excerpt's frames, turned and scaled to the scene's space."""
    records = np.zeros(len(vectors), _RECORD)
    records["frame"] = excerpt.frames
    records["vector"] = vectors @ excerpt.to_world[:3, :3].T
    return records.tobytes()


def _unpacked(packed: bytes, excerpt: Excerpt) -> Floats:
    records = np.frombuffer(packed, _RECORD)
    vectors = resample(records["vector"], records["frame"], np.array(excerpt.frames))
    return vectors @ np.linalg.inv(excerpt.to_world)[:3, :3].T


def _course(excerpt: Excerpt) -> Floats:
    return blurred_between(excerpt.cuts, excerpt.target.centres, STRIDES * excerpt.fps)
