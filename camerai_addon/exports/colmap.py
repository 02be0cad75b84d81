"""A COLMAP model as text: the intrinsics and the pose of each picture. It has no points."""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ..geometry.pose import quaternions_of
from ..support.errors import CameraiError
from .formats import OPTICAL_AXES, Export

FILES = ("images.txt", "cameras.txt", "points3D.txt")
_RIVALS = ("images.bin", "rigs.txt", "frames.txt")  # COLMAP would read these in place of the model, or with it


def check_model(folder: Path, picture: Path) -> None:
    """Refuses a model in a folder that COLMAP would misread, given the path of one of its pictures."""
    for name in _RIVALS:
        if (folder / name).exists():
            raise CameraiError(f"{folder} has {name} from another COLMAP model; choose an empty folder")
    _check_name(picture.name)


def model_texts(exports: Sequence[Export]) -> dict[str, str]:
    """The text of each of the `FILES`. A camera that zooms is several of COLMAP's cameras, one for each lens."""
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
            _check_name(name)
            # The empty line is for the picture's points.
            images.append(f"{len(images) + 1} {' '.join(map(repr, pose))} {camera} {name}\n\n")
    return {
        "images.txt": "# IMAGE_ID QW QX QY QZ TX TY TZ CAMERA_ID NAME\n" + "".join(images),
        "cameras.txt": "# CAMERA_ID MODEL WIDTH HEIGHT FX FY CX CY\n"
        + "".join(f"{camera} {pinhole}\n" for (_, pinhole), camera in cameras.items()),
        "points3D.txt": "# POINT3D_ID X Y Z R G B ERROR TRACK[]\n",
    }


def _check_name(name: str) -> None:
    if len(name.split()) > 1 or name != name.strip():
        raise CameraiError(f"COLMAP's text model cannot name the picture {name!r}; render to a name with no spaces")
