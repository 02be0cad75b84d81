"""Where a shot's mount has been set up. It is saved with the shot, so that another bake starts from the same place."""

import base64
import json
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from ..geometry.arrays import Floats, Ints, length, resample, split, transform
from ..geometry.track import blurred_between
from ..scene.excerpt import Excerpt

STRIDES = 0.9  # seconds over which a walk is smoothed
_RECORD = np.dtype([("frame", "<i4"), ("place", "<f8", 3)])


@dataclass(frozen=True)
class Placement:
    """The `records` hold places in the scene's space, as `eyes_on` takes them.

    A camera that `travels` has its offset from the target's course instead, at each frame. `made_for` stands for the
    settings that it was placed for, and `cost` says how far from perfect the shot was then.
    """

    records: bytes = field(repr=False)
    travels: bool
    made_for: str
    cost: float = np.inf

    @classmethod
    def standing(cls, places: Floats, excerpt: Excerpt, made_for: str) -> Self:
        """For a tripod, a dolly or a crane at places (k, 3) in an excerpt's space."""
        records = np.zeros(len(places), _RECORD)
        records["place"] = transform(excerpt.to_world, places)
        return cls(records.tobytes(), False, made_for)

    @classmethod
    def travelling(cls, eyes: Floats, excerpt: Excerpt, made_for: str) -> Self:
        """For a camera at eyes (n, 3) through an excerpt."""
        records = np.zeros(len(eyes), _RECORD)
        records["frame"] = excerpt.frames
        records["place"] = (eyes - _course(excerpt)) @ excerpt.to_world[:3, :3].T
        return cls(records.tobytes(), True, made_for)

    @classmethod
    def from_text(cls, text: str) -> Self:
        records, travels, made_for, cost = json.loads(text)
        return cls(base64.b64decode(records), travels, made_for, cost)

    def to_text(self) -> str:
        return json.dumps([base64.b64encode(self.records).decode(), self.travels, self.made_for, self.cost])

    @property
    def frames(self) -> Ints:
        return np.frombuffer(self.records, _RECORD)["frame"]

    def places(self, excerpt: Excerpt) -> Floats:
        """The places (k, 3) of one that does not travel, in an excerpt's space."""
        return transform(np.linalg.inv(excerpt.to_world), np.frombuffer(self.records, _RECORD)["place"])

    def eyes(self, excerpt: Excerpt, ramp: Floats) -> Floats:
        """The camera's eyes (n, 3) through an excerpt, in which any move has gone as far as the ramp (n,)."""
        if not self.travels:
            return eyes_on(self.places(excerpt), ramp)
        records = np.frombuffer(self.records, _RECORD)
        offsets = resample(records["place"], records["frame"], np.array(excerpt.frames))
        return _course(excerpt) + offsets @ np.linalg.inv(excerpt.to_world)[:3, :3].T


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


def _course(excerpt: Excerpt) -> Floats:
    return blurred_between(excerpt.cuts, excerpt.target.centres, STRIDES * excerpt.fps)
