"""A subject's face at each frame: where its eyes are, and which way they look."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..geometry.arrays import Floats, Ints, length, transform
from ..geometry.obstacles import box_corners, box_edges
from ..geometry.pose import yaw_matrices

FACE = "face"
EYES = "eyes"
PROFILE = np.radians(95)  # how far a head may be turned from the camera, and still show its face

# All from the point between the eyes, in head sizes: forward, left and up.
_EYES_AND_MOUTH = np.array([[0, 0.15, 0], [0, -0.15, 0], [0, 0, -0.3]])
_EXTENTS = {
    FACE: np.array([[-0.05, -0.22, -0.38], [0.05, 0.22, 0.14]]),
    EYES: np.array([[-0.03, -0.2, -0.05], [0.03, 0.2, 0.05]]),
}
FACE_PARTS = tuple(_EXTENTS)
_PERSONS_SPANS = (0.0, 0.5, 2.4)  # metres, for nothing, a close-up and a full shot
_FULL_SHOT = 2.4 / 1.8  # times the stature
_LONGEST_HAIR = 1.3  # head sizes below the eyes that a close-up holds
_TALLEST_HAT = 2.5  # and above them
_FILLED = 0.75  # the most of a close-up's height that a head takes, with those
_SET_BACK = 0.15  # head sizes from the front of a box that stands for a head, to its eyes


@dataclass(frozen=True)
class Face:
    """The point (n, 3) between the eyes, the head's front, left and up as rows (n, 3, 3), and the gaze (n, 3).

    `size` is the head's, and `stature` the whole body's at rest. `head` names the bone or object that it was found
    on, and is empty where it is a guess from the body's box. One that stands for a whole thing, such as a ball or a
    car, `has_body` false. It `is_guess` where a box's proportions placed it, or the body's front was only assumed.
    With its hair and its hat, the head has a `reach` below and above the eyes, in head sizes.
    """

    eyes: Floats
    axes: Floats
    gaze: Floats
    size: float
    stature: float
    head: str = ""
    has_body: bool = True
    is_guess: bool = False
    reach: tuple[float, float] = (0.5, 0.5)

    @classmethod
    def on_box(cls, box: Floats, heading: Floats, stature: float, has_body: bool) -> Self:
        """The face on the front of a box (n, 8, 3) that stands for a head, with its corners as in `Subject`."""
        sides = np.median(length(box_edges(box)), axis=0)
        size = float(min(sides[2], np.median(sides) * 1.5))
        axes = yaw_matrices(-heading)
        eyes = box.mean(axis=1) + max(sides[0] / 2 - _SET_BACK * size, 0) * axes[:, 0]
        return cls(eyes, axes, axes[:, 0], size, stature, has_body=has_body, is_guess=True)

    def __getitem__(self, frames: slice | Ints) -> "Face":
        return replace(self, eyes=self.eyes[frames], axes=self.axes[frames], gaze=self.gaze[frames])

    def moved(self, matrix: Floats) -> "Face":
        """The face in another space, which a matrix (4, 4) that scales evenly leads to."""
        scale = float(length(matrix[:3, 0]))
        turn = matrix[:3, :3].T / scale
        return replace(
            self,
            eyes=transform(matrix, self.eyes),
            axes=self.axes @ turn,
            gaze=self.gaze @ turn,
            size=self.size * scale,
            stature=self.stature * scale,
        )

    @property
    def features(self) -> Floats:
        """The left eye, the right eye and the mouth (n, 3, 3)."""
        return self.eyes[:, None] + self.size * _EYES_AND_MOUTH @ self.axes

    @property
    def crown(self) -> float:
        """How far above the eyes the top of the hair or the hat is."""
        return self.size * min(self.reach[1], _TALLEST_HAT)

    def box(self, part: str) -> Floats:
        """The box (n, 8, 3) round the face or the eyes. It turns with the head."""
        return self.eyes[:, None] + self.size * box_corners(*_EXTENTS[part]) @ self.axes

    def span_for(self, spans: Floats | float) -> Floats:
        """Spans that show as much of this body as they would of a person's, though its head is larger or smaller."""
        beyond = np.maximum(np.divide(spans, _PERSONS_SPANS[-1]), 1)
        return np.interp(spans, _PERSONS_SPANS, self._own_spans) * beyond

    def as_a_persons(self, spans: Floats) -> Floats:
        """The inverse of `span_for`."""
        return np.interp(spans, self._own_spans, _PERSONS_SPANS) * np.maximum(spans / self._own_spans[-1], 1)

    @property
    def _own_spans(self) -> tuple[float, float, float]:
        whole_head = self.size * min(self.reach[0], _LONGEST_HAIR) + self.crown
        close_up = max(1.8 * self.size + 0.04 * self.stature, whole_head / _FILLED)
        return 0.0, close_up, max(_FULL_SHOT * self.stature, 1.25 * close_up)
