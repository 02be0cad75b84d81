"""The camera under audit."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import Floats, Ints, dot, length, split, transform
from ..geometry.lens import CameraStates, Lens
from ..geometry.pose import in_camera
from ..scene.excerpt import Excerpt
from ..scene.frame_runs import starts_among

_NEAREST = 1e-3  # metres in front of the camera
_EDGES = np.array([(corner, corner | bit) for corner in range(8) for bit in (1, 2, 4) if not corner & bit])


@dataclass(frozen=True)
class Footage:
    """What a camera does at each frame, in excerpt space.

    It has eyes (n, 3), axes (n, 3, 3) as in `axes_of`, a lens, a focal length (n,), and near and far planes (n, 2).

    `switches` are the indices of the frames at which another camera takes over.
    """

    camera: str
    eyes: Floats
    axes: Floats
    lens: Lens
    millimetres: Floats
    clipping: Floats
    switches: tuple[int, ...] = ()

    @classmethod
    def joined(cls, shots: Sequence["Footage"]) -> "Footage":
        """The footage of several shots, one after another."""
        cameras = CameraStates.joined([shot.cameras for shot in shots])
        assert cameras.axes is not None
        return cls(
            camera=", ".join(dict.fromkeys(shot.camera for shot in shots)),
            eyes=cameras.eyes,
            axes=cameras.axes,
            lens=cameras.lens,
            millimetres=np.concatenate([shot.millimetres for shot in shots]),
            clipping=np.concatenate([shot.clipping for shot in shots]),
            switches=tuple(np.cumsum([len(shot.eyes) for shot in shots[:-1]], dtype=int).tolist()),
        )

    @property
    def cameras(self) -> CameraStates:
        return CameraStates(self.eyes, self.lens, self.axes)

    def only(self, rows: Ints) -> "Footage":
        """The footage at some ascending frame indices."""
        return Footage(
            camera=self.camera,
            eyes=self.eyes[rows],
            axes=self.axes[rows],
            lens=self.lens[rows],
            millimetres=self.millimetres[rows],
            clipping=self.clipping[rows],
            switches=starts_among(rows, self.switches),
        )

    def moved(self, old: Excerpt, new: Excerpt) -> "Footage":
        """The footage of one excerpt, in the space and over the frames of another. Off its own, it stands still."""
        rows = np.maximum(np.searchsorted(old.frames, new.frames, side="right") - 1, 0)
        matrix = np.linalg.inv(new.to_world) @ old.to_world
        scale = old.unit / new.unit
        return Footage(
            camera=self.camera,
            eyes=transform(matrix, self.eyes[rows]),
            axes=self.axes[rows] @ matrix[:3, :3].T / scale,
            lens=self.lens[rows],
            millimetres=self.millimetres[rows],
            clipping=self.clipping[rows] * scale,
        )

    def on_near_plane(self, points: Floats, frames: Ints | slice) -> Floats:
        """Where the lines to points (m, k, 3) cross the near plane. A render shows nothing that is before it."""
        eyes = self.eyes[frames, None]
        depths = dot(points - eyes, self.axes[frames, None, 2])
        near = self.clipping[frames, :1]
        return eyes + (points - eyes) * np.where(depths > near, near / np.maximum(depths, near), 0)[..., None]

    def sights(self, frames: Ints, places: Floats) -> Floats:
        """The directions (m, 3) through places (m, 2) in the picture, which runs from -1 to 1."""
        slopes = self.lens.shift[frames] + places * self.lens.half_size[frames]
        axes = self.axes[frames]
        return split(axes[:, 2] + np.einsum("mi,mij->mj", slopes, axes[:, :2]))[0]

    def outline(self, boxes: Floats, frames: Ints) -> Floats:
        """The rectangles that boxes (m, 8, 3) fill in the picture, as low and high places (2, m, 2).

        Only what is ahead of the camera counts. A box that is wholly behind it is placed far outside the picture.
        """
        ends = in_camera(self.axes[frames], boxes - self.eyes[frames, None])[:, _EDGES]
        depths = ends[..., 2:]
        others = ends[:, :, ::-1]
        shares = (_NEAREST - depths).clip(0) / (others[..., 2:] - depths).clip(_NEAREST)
        ends = (ends + shares.clip(max=1) * (others - ends)).reshape(len(frames), -1, 3)
        is_ahead = ends[..., 2:] > _NEAREST / 2
        places = self.lens[frames].places(ends)
        outline = np.array(
            [np.where(is_ahead, places, np.inf).min(axis=1), np.where(is_ahead, places, -np.inf).max(axis=1)]
        )
        return np.where(is_ahead.any(axis=1), outline, 1 / _NEAREST)

    def speeds_about_target(self, excerpt: Excerpt) -> Floats:
        """The camera's speed (n,) relative to the target since the frame before. It is 0 at a cut."""
        course = np.concatenate([stretch.course for stretch in excerpt.stretches(self.lens)])
        steps = np.append(0, length(np.diff(self.eyes - course, axis=0)))
        steps[[*excerpt.cuts, *self.switches]] = 0
        return steps * excerpt.fps
