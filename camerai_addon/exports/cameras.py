"""Cameras for computer vision: Nerfstudio's transforms.json, a COLMAP text model, and a TUM trajectory, in metres."""

import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ..audit.footage import Footage
from ..geometry.arrays import Floats, transform
from ..geometry.pose import in_camera, quaternions_of
from ..scene.excerpt import Excerpt
from ..scene.face import Face
from ..support.destinations import seen_from
from ..support.errors import CameraiError
from .labels import Label

TRANSFORMS_FORMAT = 1
OPTICAL_AXES = (1, -1, 1)  # right, down and forward
_BLENDER_AXES = (1, 1, -1)  # right, up and backwards
_NO_DISTORTION = dict.fromkeys(("k1", "k2", "p1", "p2"), 0.0)

Labels = Sequence[Sequence[Label | None]]  # at each frame, one for each subject that is there

COLMAP_FILES = ("images.txt", "cameras.txt", "points3D.txt")
_OF_ANOTHER_MODEL = ("images.bin", "rigs.txt", "frames.txt")  # which COLMAP would read too


@dataclass(frozen=True)
class Export:
    """A camera and its subjects, ready to be written out.

    `metres` is the length of one of the scene's units, `size` the picture's in pixels, and `pictures` has the path of
    each frame's.
    """

    excerpt: Excerpt
    footage: Footage
    metres: float
    size: tuple[int, int]
    pictures: Sequence[Path]

    def frames(self, folder: Path, labels: Labels) -> Iterator[dict[str, Any]]:
        """The frames of a transforms.json in the folder."""
        poses = self.poses(_BLENDER_AXES)
        for index, picture in enumerate(self.pictures):
            yield {
                "file_path": seen_from(folder, picture),
                "frame": self.excerpt.frames[index],
                "time": self.excerpt.times[index],
                **self.intrinsics(index),
                "transform_matrix": poses[index].tolist(),
                "subjects": [self._subject(number, index, one) for number, one in enumerate(labels[index]) if one],
            }

    def trajectory(self) -> str:
        poses = self.poses(OPTICAL_AXES)
        rows = np.column_stack(
            [self.excerpt.times, poses[:, :3, 3], np.roll(quaternions_of(poses[:, :3, :3]), -1, axis=1)]
        )
        lines = (" ".join(f"{number:.7f}" for number in row) for row in rows.tolist())
        return "\n".join(["# timestamp tx ty tz qx qy qz qw", *lines, ""])

    def poses(self, signs: Sequence[int]) -> Floats:
        """The camera-to-world matrices (n, 4, 4), for axes that are right, up and forward times the signs."""
        poses = np.tile(np.eye(4), (len(self.excerpt.times), 1, 1))
        poses[:, :3, :3] = self.excerpt.to_world[:3, :3] / self.excerpt.unit @ self.footage.axes.swapaxes(1, 2) * signs
        poses[:, :3, 3] = self._in_metres(self.footage.eyes)
        return poses

    def intrinsics(self, index: int) -> dict[str, float]:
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
            **self._face(subject.face if subject.has_face else None, index, label),
        }

    def _face(self, face: Face | None, index: int, label: Label) -> dict[str, Any]:
        if not face:
            return dict.fromkeys(("eyes_2d", "eyes_3d", "face_visible"))
        eyes = face[index : index + 1].features[0, :2]
        seen = in_camera(self.footage.axes[index], eyes - self.footage.eyes[index])
        is_ahead = (seen[:, 2] > 0).all()
        return {
            "eyes_2d": self._pixels(self.footage.lens[index].places(seen)).round(2).tolist() if is_ahead else None,
            "eyes_3d": self._in_metres(eyes).round(6).tolist(),
            "face_visible": label.shows_face,
        }

    def _box(self, corners: Floats | None) -> list[float] | None:
        return None if corners is None else np.sort(self._pixels(corners), axis=0).ravel().round(2).tolist()

    def _pixels(self, places: Floats) -> Floats:
        return (places * [1, -1] + 1) / 2 * self.size

    def _in_metres(self, points: Floats) -> Floats:
        return self.metres * transform(self.excerpt.to_world, points)


def transforms_json(exports: Sequence[Export], labels: Sequence[Labels], folder: Path) -> str:
    """The text of a transforms.json in the folder, with the frames of one camera after those of another."""
    frames = []
    for export, own in zip(exports, labels, strict=True):
        name = {"camera": export.footage.camera} if len(exports) > 1 else {}
        frames += [frame | name for frame in export.frames(folder, own)]
    first = exports[0].intrinsics(0)
    is_fixed = all(frame[key] == value for frame in frames for key, value in first.items())
    head = {
        "version": TRANSFORMS_FORMAT,
        "camera_model": "OPENCV",
        **_NO_DISTORTION,
        **(first if is_fixed else {}),  # Nerfstudio would take these over a frame's own
        "fps": exports[0].excerpt.fps,
    }
    return json.dumps(head | {"frames": frames}, ensure_ascii=False) + "\n"


def check_colmap(folder: Path, picture: Path) -> None:
    """Refuses a model in a folder that COLMAP would misread, given the path of one of its pictures."""
    for name in _OF_ANOTHER_MODEL:
        if (folder / name).exists():
            raise CameraiError(f"{folder} has {name} from another COLMAP model; choose an empty folder")
    _check_colmap_name(picture.name)


def colmap_texts(exports: Sequence[Export]) -> dict[str, str]:
    """The text of each of the `COLMAP_FILES`. A camera that zooms is several of COLMAP's cameras, one for each lens."""
    root = Path(os.path.commonpath([export.pictures[0].absolute().parent for export in exports]))
    cameras: dict[tuple[int, str], int] = {}
    images: list[str] = []
    for number, export in enumerate(exports):
        from_world = np.linalg.inv(export.poses(OPTICAL_AXES))
        poses = np.hstack([quaternions_of(from_world[:, :3, :3]), from_world[:, :3, 3]])
        for index, (pose, picture) in enumerate(zip(poses.tolist(), export.pictures, strict=True)):
            pinhole = "PINHOLE {w} {h} {fl_x:.10g} {fl_y:.10g} {cx:.10g} {cy:.10g}".format(**export.intrinsics(index))
            camera = cameras.setdefault((number, pinhole), len(cameras) + 1)
            name = picture.absolute().relative_to(root).as_posix()
            _check_colmap_name(name)
            # The empty line is for the picture's points.
            images.append(f"{len(images) + 1} {' '.join(map(repr, pose))} {camera} {name}\n\n")
    return {
        "images.txt": "# IMAGE_ID QW QX QY QZ TX TY TZ CAMERA_ID NAME\n" + "".join(images),
        "cameras.txt": "# CAMERA_ID MODEL WIDTH HEIGHT FX FY CX CY\n"
        + "".join(f"{camera} {pinhole}\n" for (_, pinhole), camera in cameras.items()),
        "points3D.txt": "# POINT3D_ID X Y Z R G B ERROR TRACK[]\n",
    }


def _check_colmap_name(name: str) -> None:
    if len(name.split()) > 1 or name != name.strip():
        raise CameraiError(f"COLMAP's text model cannot name the picture {name!r}; render to a name with no spaces")
