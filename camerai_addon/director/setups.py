"""A setup: a camera's place, lens and framing. The edit cuts among them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..audit.footage import Footage
from ..geometry.arrays import Floats, Ints
from ..geometry.camera_states import CameraStates
from ..geometry.lens import Lens
from ..geometry.pose import axes_of
from .framing import Framing


@dataclass(frozen=True, eq=False)
class Setup:
    """A camera that stands at a `place` (3,) or, with a `course` (n, 3), travels at that offset from it.

    Its lens has a focal length in `millimetres`, and a `half_size` (2,). It is `angle` radians off the way ahead of
    its actors. Where a wall left too little room, it is `cramped` times nearer than a crew would like.
    """

    framing: Framing
    place: Floats
    millimetres: float
    half_size: Floats
    course: Floats | None = None
    angle: float = 0.0
    cramped: float = 1.0

    @property
    def travels(self) -> bool:
        return self.course is not None

    def eyes(self, frames: Ints) -> Floats:
        if self.course is None:
            return np.tile(self.place, (len(frames), 1))
        return self.course[frames] + self.place


@dataclass(frozen=True, eq=False)
class OwnCamera:
    """A camera that is in the scene already, with its footage at some ascending `frames`. It is never keyed.

    The edit may use it at just those frames, and prefers one that `is_offered`.
    """

    footage: Footage
    frames: Ints
    is_offered: bool

    def at(self, frames: Ints) -> CameraStates:
        """The camera at some frames. Where it has no footage, it is as it is next."""
        rows = np.searchsorted(self.frames, frames).clip(max=len(self.frames) - 1)
        return CameraStates(self.footage.eyes[rows], self.footage.lens[rows], self.footage.axes[rows])


AnySetup = Setup | OwnCamera


def cameras_of(setups: Sequence[AnySetup], chosen: Ints, frames: Ints) -> CameraStates:
    """The camera of a chosen setup (m,) at each of some frames (m,), aimed as its framing asks."""
    eyes = np.empty((len(frames), 3))
    half_size = np.empty((len(frames), 2))
    shift = np.zeros((len(frames), 2))
    axes = np.empty((len(frames), 3, 3))
    framed: dict[Framing, list[Ints]] = {}
    for index, rows in rows_of_each(chosen):
        setup = setups[index]
        if isinstance(setup, Setup):
            eyes[rows] = setup.eyes(frames[rows])
            half_size[rows] = setup.half_size
            framed.setdefault(setup.framing, []).append(rows)
        else:
            own = setup.at(frames[rows])
            eyes[rows] = own.eyes
            half_size[rows] = own.lens.half_size
            shift[rows] = own.lens.shift
            axes[rows] = own.axes
    for framing, parts in framed.items():
        rows = np.concatenate(parts)
        axes[rows] = axes_of(framing.aims(eyes[rows], frames[rows], half_size[rows]))
    return CameraStates(eyes, Lens(half_size, shift), axes)


def rows_of_each(values: Ints) -> list[tuple[int, Ints]]:
    """Each value that there is among some (m,), and the rows that have it."""
    order = values.argsort(kind="stable")
    distinct, starts = np.unique(values[order], return_index=True)
    return list(zip(distinct.tolist(), np.split(order, starts[1:]), strict=False))
