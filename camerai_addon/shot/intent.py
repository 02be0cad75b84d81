"""A shot, resolved once into arrays over its frames. No later stage reads the shot itself."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import Bools, Floats
from ..geometry.bounds import Bounds
from ..geometry.lens import Lens
from ..scene.excerpt import Excerpt
from .direction import Direction
from .schedule import Span, schedule
from .shot import Shot
from .zones import Zone


@dataclass(frozen=True, kw_only=True)
class Intent:
    """What is asked of the camera at each of an excerpt's n frames, in the excerpt's space.

    A composed shot has `spans`, a repair has an `original`, and a chase has neither.
    """

    lens: Lens
    distance: Floats  # (n,)
    height: Floats  # (n,)
    side: np.ndarray  # (n,) of names
    spans: Sequence[Span]  # which profile holds when
    zones: Sequence[Zone]  # those that the spans refer to
    zone_delay: float  # seconds
    ramp: Floats  # (n,): how far the ramps of the shot's own profile have gone, from 0 to 1
    pins: Mapping[int, Floats]  # a pose for some frame indices
    bounds: Bounds
    smoothing: float
    refine: bool
    quality: str
    seed: int
    mount: str = "free"
    original: Floats | None = None  # (n, 6): the poses that a repair stays close to
    existing: Floats | None = None  # (n, 6): the poses of a camera of which only a part is planned
    free: Bools | None = None  # (n,): which of those may change


def resolve(shot: Shot, excerpt: Excerpt, direction: Direction, ramp: tuple[float, float] = (0, 1)) -> Intent:
    """The intent of a shot. `ramp` is how far its ramps have gone at the excerpt's first and last frame."""
    count = len(excerpt.times)

    def each_frame(name: str) -> np.ndarray:
        return np.broadcast_to(direction.keyed.get(name, getattr(shot, name)), count)

    return Intent(
        lens=direction.lens,
        distance=each_frame("distance"),
        height=each_frame("height"),
        side=each_frame("side"),
        spans=schedule(excerpt, shot.zones, shot.profile, shot.zone_delay) if shot.profile else (),
        zones=shot.zones,
        zone_delay=shot.zone_delay,
        ramp=np.linspace(*ramp, count, dtype=np.float32),
        pins=direction.pins,
        bounds=direction.bounds,
        smoothing=shot.smoothing,
        # A camera that only reacts cannot meet a pin, keep to bounds or join a track that stays.
        refine=bool(shot.refine or direction.pins or direction.bounds or shot.rebake or shot.repair),
        quality=shot.quality,
        seed=shot.seed,
    )
