"""The rows of the panel's shot list: the shots that markers make, and then any cameras that are not in the cut."""

from typing import Any, NamedTuple

from ..saved.callbacks import show_camera
from ..saved.shot import shown_camera
from .shot_list import listed_frames, marked_shots, shot_cameras


class ListedShot(NamedTuple):
    camera: Any
    first: int
    last: int
    is_marked: bool

    @property
    def frames(self) -> range:
        return range(self.first, self.last + 1)


def listed_shots(scene: Any) -> list[ListedShot]:
    marked = shots_in_the_cut(scene)
    in_the_cut = {shot.camera for shot in marked}
    others = [
        ListedShot(one, *listed_frames(scene, one), False) for one in shot_cameras(scene) if one not in in_the_cut
    ]
    return [*marked, *sorted(others, key=lambda shot: (shot.first, shot.camera.name))]


def shots_in_the_cut(scene: Any) -> list[ListedShot]:
    marked = [ListedShot(one.camera, one.first, one.last, True) for one in marked_shots(scene)]
    return [shot for shot in marked if shot.camera.type == "CAMERA"]


def chosen_row(scene: Any, shots: list[ListedShot]) -> int:
    """The row of the panel's camera that is nearest to the playhead, or -1 where it has none."""
    camera = scene.camerai.camera  # even a deleted one, which a marker may still show
    frame = scene.frame_current
    own = [row for row, shot in enumerate(shots) if shot.camera == camera]
    return min(own, key=lambda row: max(shots[row].first - frame, frame - shots[row].last), default=-1)


def chosen_shot(scene: Any) -> ListedShot | None:
    """The shot that the panel is about. Where it has no camera of its own, that is the scene's."""
    for listing in (shots_in_the_cut, listed_shots):  # the second goes through all the scene's objects
        shots = listing(scene)
        if (row := chosen_row(scene, shots)) >= 0:
            return shots[row]
    camera = shown_camera(scene)
    return ListedShot(camera, *listed_frames(scene, camera), False) if camera and camera.type == "CAMERA" else None


def go_to(scene: Any, shot: ListedShot) -> None:
    """Makes a shot the panel's and the scene's. The playhead goes to its start, unless it is in it."""
    if scene.frame_current not in shot.frames:
        scene.frame_set(shot.first)
    show_camera(scene, shot.camera)
