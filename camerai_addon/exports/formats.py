"""Nerfstudio's transforms.json, and the trajectories of the TUM RGB-D benchmark. Lengths are metres."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..audit.footage import Footage
from ..geometry.arrays import Floats, transform
from ..geometry.pose import quaternions_of
from ..scene.excerpt import Excerpt
from .labels import Label

TRANSFORMS_FORMAT = 1
_NO_DISTORTION = dict.fromkeys(("k1", "k2", "p1", "p2"), 0.0)


@dataclass(frozen=True)
class Export:
    """A camera and its subjects, ready to be written out.

    `metres` is the length of one of the scene's units, and `size` the picture's in pixels.
    """

    excerpt: Excerpt
    footage: Footage
    metres: float
    size: tuple[int, int]

    def transforms(self, images: Sequence[str], labels: Sequence[Sequence[Label | None]]) -> str:
        """The text of transforms.json, from each frame's image path and its labels, one for each subject there."""
        poses = self._poses([1, 1, -1])
        frames = []
        for index, image in enumerate(images):
            frame = {"file_path": image, "frame": self.excerpt.frames[index], "time": self.excerpt.times[index]}
            subjects = [self._subject(number, index, one) for number, one in enumerate(labels[index]) if one]
            frames.append(
                frame | self._intrinsics(index) | {"transform_matrix": poses[index].tolist(), "subjects": subjects}
            )
        lens = self.footage.lens
        is_fixed = not (np.ptp(lens.half_size, axis=0).any() or np.ptp(lens.shift, axis=0).any())
        shared = self._intrinsics(0) if is_fixed else {}  # Nerfstudio would take these over a frame's own
        head = {
            "version": TRANSFORMS_FORMAT,
            "camera_model": "OPENCV",
            **_NO_DISTORTION,
            **shared,
            "fps": self.excerpt.fps,
        }
        return json.dumps(head | {"frames": frames}, ensure_ascii=False) + "\n"

    def trajectory(self) -> str:
        poses = self._poses([1, -1, 1])  # the optical frame: right, down and forward
        rows = np.column_stack(
            [self.excerpt.times, poses[:, :3, 3], np.roll(quaternions_of(poses[:, :3, :3]), -1, axis=1)]
        )
        lines = (" ".join(f"{number:.7f}" for number in row) for row in rows.tolist())
        return "\n".join(["# timestamp tx ty tz qx qy qz qw", *lines, ""])

    def _poses(self, signs: list[int]) -> Floats:
        """The camera-to-world matrices (n, 4, 4), for axes that are right, up and forward times the signs."""
        poses = np.tile(np.eye(4), (len(self.excerpt.times), 1, 1))
        poses[:, :3, :3] = self.excerpt.to_world[:3, :3] / self.excerpt.unit @ self.footage.axes.swapaxes(1, 2) * signs
        poses[:, :3, 3] = self._in_metres(self.footage.eyes)
        return poses

    def _intrinsics(self, index: int) -> dict[str, float]:
        lens = self.footage.lens[index]
        fl_x, fl_y = np.divide(self.size, 2 * lens.half_size)
        cx, cy = self._pixels(-lens.shift / lens.half_size)
        return {"fl_x": fl_x, "fl_y": fl_y, "cx": cx, "cy": cy, "w": self.size[0], "h": self.size[1]}

    def _subject(self, number: int, index: int, label: Label) -> dict[str, Any]:
        subject = self.excerpt.subjects[number]
        return {
            "name": subject.name,
            "roles": [role for role, members in self.excerpt.roles.items() if number in members],
            "box_2d": self._box(label.whole),
            "visible_box_2d": self._box(label.visible),
            "visible_share": round(label.share, 4),
            "box_3d": self._in_metres(subject.box[index]).round(6).tolist(),
        }

    def _box(self, corners: Floats | None) -> list[float] | None:
        return None if corners is None else np.sort(self._pixels(corners), axis=0).ravel().round(2).tolist()

    def _pixels(self, places: Floats) -> Floats:
        return (places * [1, -1] + 1) / 2 * self.size

    def _in_metres(self, points: Floats) -> Floats:
        return self.metres * transform(self.excerpt.to_world, points)
