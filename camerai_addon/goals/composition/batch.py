"""Camera states laid out for scoring: in single precision, with the cameras along the last axis.

NumPy works through a long last axis several times faster than through one of 3.
"""

from dataclasses import dataclass
from math import prod
from typing import Self

import numpy as np

from ...geometry.arrays import Floats, Ints
from ...geometry.camera_states import CameraStates


@dataclass(frozen=True)
class Batch:
    """Eyes (3, m), frames of the excerpt (m,), the lens's half size and shift (2, m), and any axes (3, 3, m).

    Where all the cameras share a frame or a lens, that has 1 in place of m.
    """

    eyes: Floats
    frames: Ints
    half_size: Floats
    shift: Floats
    axes: Floats | None

    @classmethod
    def of(cls, cameras: CameraStates, frames: Ints | int) -> Self:
        shape = cameras.eyes.shape[:-1]

        def flat(values: np.ndarray, each: tuple[int, ...]) -> np.ndarray:
            if values.size > prod(each):
                values = np.broadcast_to(values, shape + each)
            return values.reshape(-1, *each)

        def columns(values: Floats) -> Floats:
            return np.ascontiguousarray(values.T, np.float32)

        return cls(
            eyes=columns(cameras.eyes.reshape(-1, 3)),
            frames=flat(np.asarray(frames), ()),
            half_size=columns(flat(cameras.lens.half_size, (2,))),
            shift=columns(flat(cameras.lens.shift, (2,))),
            axes=None if cameras.axes is None else flat(cameras.axes, (3, 3)).transpose(1, 2, 0),
        )

    @property
    def count(self) -> int:
        return self.eyes.shape[1]

    def chosen(self, indices: Ints) -> "Batch":
        def some(values: np.ndarray) -> np.ndarray:
            return values if values.shape[-1] == 1 else values.take(indices, axis=-1)

        axes = None if self.axes is None else some(self.axes)
        return Batch(self.eyes.take(indices, axis=1), some(self.frames), some(self.half_size), some(self.shift), axes)
