"""Takes the manual's screenshots of the panel, in a real window.

It needs `make zip`, Blender in $BLENDER, Xvfb and xdotool.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

sys.path.append(str(Path(__file__).parents[1] / "tests"))
import real_window as at

FOLDER = Path(__file__).parents[1] / "docs/images/panel"
VIEWPORT = (0, 80, 1156, 902)
SIDEBAR = (865, 80, 1156, 902)
COMPOSITION = (130, 712)


def save(picture: Image.Image, name: str) -> None:
    FOLDER.mkdir(exist_ok=True)
    picture.save(FOLDER / f"{name}.jpg", quality=88)


def fit_the_camera(window: at.Window) -> None:
    """Has the camera's frame fill what the sidebar leaves of the viewport."""
    window.ask(after="space.region_3d.view_camera_zoom = 12; space.region_3d.view_camera_offset = (0.075, 0)")


def opened_below(window: at.Window, heading: tuple[int, int]) -> Image.Image:
    """The sidebar with a sub-panel open, and scrolled to its end."""
    window.press(heading)
    window.point_at(*window.in_sidebar(12, 10))
    window.xdotool("click --repeat 30 --delay 30 5")
    picture = window.picture().crop(SIDEBAR)
    window.xdotool("click --repeat 60 --delay 30 4")
    window.press(heading)
    return picture


def shoot_the_walk(window: at.Window) -> None:
    save(window.picture().crop((865, 80, 1156, 455)), "first")
    window.press(at.FIRST_PICTURE)
    save(window.picture().crop((290, 140, 1392, 846)), "pictures")
    window.xdotool("key Escape")
    window.press(at.FIRST_BAKE)
    window.ask(after="scene.frame_set(290)")
    window.press(at.LIVE_PREVIEW)
    fit_the_camera(window)
    window.type_into(at.DISTANCE, "5")
    save(window.picture().crop(VIEWPORT), "live_preview")
    window.press(at.LIVE_PREVIEW)
    window.ask(after="bpy.ops.camerai.choose_profile(profile='full'); scene.camera.camerai.mount = 'tripod'")
    window.press(at.BAKE)
    save(opened_below(window, at.PROBLEMS), "problems")
    save(opened_below(window, COMPOSITION), "composition")


def shoot_the_talk(window: at.Window) -> None:
    window.press(at.FIRST_DIRECT)
    window.press(at.ROWS[1])
    fit_the_camera(window)
    save(window.picture().crop(VIEWPORT), "shot_list")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        home = Path(scratch)
        at.install(home)
        for name, shoot in (("walk", shoot_the_walk), ("talk", shoot_the_talk)):
            with at.opened(home, home / f"{name}.blend", home) as window:
                shoot(window)
