"""The camera under audit: what it does at each frame, how abruptly it turns, and the shot size that it has."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import TINY, Bools, Floats, Ints, blurred, length, split, transform
from ..geometry.lens import CameraStates, Lens
from ..geometry.pose import in_camera
from ..geometry.rays.caster import RayCaster
from ..geometry.track import between_cuts
from ..picture.picture import Picture, measure
from ..scene.excerpt import Excerpt
from ..scene.frame_runs import starts_among
from ..scene.subject import Subject
from ..shot.sizes import SIZES, size_numbers

_NEAREST = 1e-3  # metres in front of the camera
_EDGES = np.array([(corner, corner | bit) for corner in range(8) for bit in (1, 2, 4) if not corner & bit])

_RIGHT, _AHEAD = 0, 2  # rows of a camera's axes
_FASTEST = 3.0  # widths a second
_SHARPEST = 5.0  # widths a second squared
_TREMOR = 0.08  # seconds over which the aim is smoothed, so that a hand's tremor is no whip


@dataclass(frozen=True)
class Footage:
    """What a camera does at each frame, in excerpt space.

    It has eyes (n, 3), axes (n, 3, 3) as in `axes_of`, a lens, a focal length (n,), and near and far planes (n, 2).

    `cuts` are the indices of the frames at which another camera takes over, or the camera jumps by its own keys.
    A camera that was read from the scene has a `focus` (n, 2): its distance, and the aperture's diameter or 0.
    """

    camera: str
    eyes: Floats
    axes: Floats
    lens: Lens
    millimetres: Floats
    clipping: Floats
    cuts: tuple[int, ...] = ()
    focus: Floats | None = None

    @classmethod
    def joined(cls, shots: Sequence["Footage"]) -> "Footage":
        """The footage of several shots, one after another."""
        starts = np.cumsum([0, *(len(shot.eyes) for shot in shots[:-1])]).tolist()
        cuts = [start + cut for start, shot in zip(starts, shots, strict=True) for cut in (0, *shot.cuts)]
        return cls(
            camera=", ".join(dict.fromkeys(shot.camera for shot in shots)),
            eyes=np.concatenate([shot.eyes for shot in shots]),
            axes=np.concatenate([shot.axes for shot in shots]),
            lens=Lens(
                np.concatenate([shot.lens.half_size for shot in shots]),
                np.concatenate([shot.lens.shift for shot in shots]),
            ),
            millimetres=np.concatenate([shot.millimetres for shot in shots]),
            clipping=np.concatenate([shot.clipping for shot in shots]),
            cuts=tuple(cuts[1:]),
        )

    def only(self, rows: Ints) -> "Footage":
        """The footage at some ascending frame indices."""
        return Footage(
            camera=self.camera,
            eyes=self.eyes[rows],
            axes=self.axes[rows],
            lens=self.lens[rows],
            millimetres=self.millimetres[rows],
            clipping=self.clipping[rows],
            cuts=starts_among(rows, self.cuts),
            focus=None if self.focus is None else self.focus[rows],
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

    def blurs(self, depths: Floats) -> Floats:
        """The share (n, k) of the picture's longer side over which a thin lens spreads points at some depths (n, k)."""
        assert self.focus is not None
        distances, apertures = self.focus.T[..., None]
        widths = 2 * self.lens.half_size.max(axis=1, keepdims=True)
        return apertures * abs(1 / np.maximum(depths, TINY) - 1 / np.maximum(distances, TINY)) / widths

    def states(self, frames: Ints) -> CameraStates:
        return CameraStates(self.eyes[frames], self.lens[frames], self.axes[frames])

    def picture(self, actors: Sequence[Subject], frames: Ints, times: Floats, rays: RayCaster) -> Picture:
        """What it shows of some actors at some frame indices. The `times` (n,) are those of all its frames."""
        return measure(self.states(frames), actors, frames, times[frames], rays, self.clipping[frames])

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
        steps[[*excerpt.cuts, *self.cuts]] = 0
        return steps * excerpt.fps


def size_of(actor: Subject, footage: Footage, rows: slice = slice(None)) -> str:
    """The name in `SIZES` that fits most of some frames."""
    spans = footage.lens[rows].spans_at(length(footage.eyes[rows] - actor.face.eyes[rows]))
    return list(SIZES)[size_numbers(float(np.median(actor.face.as_a_persons(spans))))]


def aim_changes(
    footage: Footage, cuts: Sequence[int], fps: float, order: int, smoothing: float = 0.0, axis: int = _AHEAD
) -> Floats:
    """The speed or acceleration (n,) of one of the camera's axes. It is NaN in the first frames after a cut."""
    widths = 2 * np.arctan(footage.lens.half_size.max(axis=1))
    changes = np.full(len(widths), np.nan)
    for shot in between_cuts(cuts, len(widths)):
        sights = blurred(footage.axes[shot, axis], smoothing * fps)
        changes[shot][order:] = length(np.diff(sights, order, axis=0)) * fps**order
    return changes / widths


def whips(footage: Footage, cuts: Sequence[int], fps: float) -> Bools:
    """The frames (n,) in which the camera turns, or starts or stops turning, too fast for the eye."""
    speeds, accelerations = (aim_changes(footage, cuts, fps, order, _TREMOR) for order in (1, 2))
    rolls = aim_changes(footage, cuts, fps, 1, _TREMOR, _RIGHT)
    return (np.maximum(speeds, rolls) > _FASTEST) | (accelerations > _SHARPEST)
