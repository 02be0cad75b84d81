"""The real program with the zip installed, in a window on a screen of its own. It needs Xvfb and xdotool."""

import json
import os
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

from PIL import ImageGrab

ROOT = Path(__file__).parents[1]
BLENDER = os.environ.get("BLENDER", "blender")
WIDTH = 1400
HEIGHT = 1000
PATIENCE = 180  # seconds
PACKAGE = "bl_ext.user_default.camerai"

_PREFERENCES = """
import bpy
bpy.context.preferences.view.show_splash = False
bpy.context.preferences.view.show_tooltips = False
bpy.context.preferences.view.smooth_view = 0
bpy.ops.wm.save_userpref()
"""
_SCENES = """
import bpy
from {package}.camerai_addon.demo.conversation import build_conversation
from {package}.camerai_addon.demo.courtyard import build_demo
build_demo()
bpy.ops.wm.save_as_mainfile(filepath={walk!r})
bpy.data.batch_remove([obj for obj in bpy.data.objects if obj.name.startswith("Walker")])
bpy.context.scene.frame_end = 288
for rig in build_conversation(["Ana", "Ben"], 288, 24, (0, -4.5, 0)):
    rig.select_set(False)
bpy.ops.wm.save_as_mainfile(filepath={talk!r})
"""

# Pixels from the sidebar's top left corner, before there is any shot.
FIRST_PICTURE = (50, 95)
FIRST_BAKE = (130, 144)
FIRST_DIRECT = (130, 176)
# The same, once there is one. They hold whatever the shot and its verdict are.
ROWS = [(130, 52), (130, 87), (130, 122), (130, 157)]
SWAP = (215, 228)
DISTANCE = (170, 389)
LIVE_PREVIEW = (130, 457)
BAKE = (130, 487)
DIRECT = (130, 519)
SHOT_MOVIE = (145, 549)
CUT_MOVIE = (200, 549)
EXPORT = (70, 574)
TO_SEQUENCER = (190, 574)
REMEDY = (160, 658)
PROBLEMS = (130, 790)
# On the screen.
CLOSE_UP = (1044, 278)  # once the first picture has been clicked
BROWSER_NAME = (700, 790)
BROWSER_CANCEL = (1043, 790)
BROWSER_EXPORT = (1180, 790)


def blender(home, *arguments):
    """Runs the program to its end, with `home` as the user's folder."""
    variables = os.environ | {"BLENDER_USER_RESOURCES": str(home)}
    return subprocess.run([BLENDER, *arguments], cwd=ROOT, env=variables, capture_output=True, text=True, timeout=300)


def run_script(home, script):
    done = blender(home, "-b", "--python-exit-code", "1", "--python-expr", script)
    assert done.returncode == 0, done.stderr


def install(home):
    """Installs the zip from `make zip`. It leaves the demo's walk.blend there, and talk.blend, in which two talk."""
    (archive,) = (ROOT / "dist").glob("camerai-*-linux_x64.zip")
    command = ["--command", "extension", "install-file", "--repo", "user_default", "--enable", archive]
    blender(home, *command).check_returncode()
    run_script(home, _PREFERENCES)
    run_script(home, _SCENES.format(package=PACKAGE, walk=str(home / "walk.blend"), talk=str(home / "talk.blend")))


class Window:
    """Places are pixels from the screen's top left corner, unless they are said to be in the sidebar."""

    def __init__(self, folder, display):
        self.folder = folder
        self.display = display

    def ask(self, expression="None", after=""):
        """The value of an expression in Blender, after some statements. See watch.py for the names that it has."""
        (self.folder / "question.new").write_text(json.dumps([after, expression]))
        (self.folder / "question.new").replace(self.folder / "question.json")
        answer = self.folder / "answer.json"
        deadline = time.monotonic() + PATIENCE
        while not answer.exists():
            assert time.monotonic() < deadline, self.printed()
            time.sleep(0.01)
        reply = json.loads(answer.read_text())
        answer.unlink()
        assert "error" not in reply, reply["error"]
        return reply["value"]

    def wait_for(self, expression):
        deadline = time.monotonic() + PATIENCE
        while not self.ask(f"bool({expression})"):
            assert time.monotonic() < deadline, f"{expression}\n{self.printed()}"

    def settle(self):
        """Waits for Blender to take in the last events, and to draw what came of them."""
        time.sleep(0.2)
        for _ in range(4):
            self.ask()

    def finish(self):
        self.settle()
        self.wait_for("not window.modal_operators")
        self.settle()

    def xdotool(self, words):
        subprocess.run(["xdotool", *words.split()], env=os.environ | {"DISPLAY": self.display}, check=True)

    def in_sidebar(self, x, y):
        left, top = self.ask("sidebar.x, window.height - sidebar.y - sidebar.height")
        return left + x, top + y

    def point_at(self, x, y):
        for row in (y - 2, y):  # Blender finds the button under the pointer only once that moves
            self.xdotool(f"mousemove {x} {row}")
            self.settle()

    def click_at(self, x, y):
        self.point_at(x, y)
        self.xdotool("click 1")

    def press(self, place):
        """Clicks at a place in the sidebar, and waits for any work to end."""
        self.click_at(*self.in_sidebar(*place))
        self.finish()

    def type_into(self, place, text):
        self.press(place)
        self.xdotool(f"key ctrl+a type {text}")
        self.xdotool("key Return")
        self.settle()

    def drag(self, start, end):
        self.point_at(*start)
        self.xdotool("mousedown 1")
        self.settle()
        self.point_at(*end)
        self.xdotool("mouseup 1")
        self.finish()

    def move_marker(self, frame, frames):
        """Makes the timeline tall enough for its markers, clicks the one at a frame, and grabs it on by some frames."""
        self.ask(after="(timeline,) = [one for one in window.screen.areas if one.type == 'DOPESHEET_EDITOR']")
        edge = self.ask("window.height - timeline.y - timeline.height") - 2
        self.drag((400, edge), (400, edge - 80))
        self.ask(after="(keys,) = [one for one in timeline.regions if one.type == 'WINDOW']")
        x = self.ask(f"keys.x + keys.view2d.view_to_region({frame}, 0, clip=False)[0]")
        self.click_at(x, self.ask("window.height - keys.y") - 25)
        for words in ("key g", f"type {frames}", "key Return"):
            self.settle()
            self.xdotool(words)
        self.finish()

    def export(self, name=None, button=BROWSER_EXPORT):
        """Presses Export, types any name in the file browser, presses one of its buttons, and waits for the work."""
        self.click_at(*self.in_sidebar(*EXPORT))
        self.wait_for("len(bpy.context.window_manager.windows) == 2")
        self.settle()
        if name:
            self.click_at(*BROWSER_NAME)
            for words in ("key ctrl+a", f"type {name}", "key Return"):
                self.settle()
                self.xdotool(words)
        self.click_at(*button)
        self.wait_for("len(bpy.context.window_manager.windows) == 1")
        self.finish()

    def key(self, keys):
        """Presses keys over the viewport."""
        self.point_at(500, 400)
        self.xdotool(f"key {keys}")
        self.settle()

    def picture(self):
        self.settle()
        return ImageGrab.grab(xdisplay=self.display)

    def printed(self):
        return (self.folder / "printed.txt").read_text()


@contextmanager
def opened(home, path, folder):
    """A window on a .blend file, with the CamerAI tab open. `folder` is for its scratch files."""
    server = ["Xvfb", "-displayfd", "1", "-screen", "0", f"{WIDTH}x{HEIGHT}x24"]
    with subprocess.Popen(server, stdout=subprocess.PIPE) as screen, (folder / "printed.txt").open("w") as printed:
        window = Window(folder, f":{int(screen.stdout.readline())}")
        variables = {"DISPLAY": window.display, "BLENDER_USER_RESOURCES": str(home), "CAMERAI_TEST_FOLDER": str(folder)}
        geometry = ["--window-geometry", "0", "0", str(WIDTH), str(HEIGHT)]
        command = [BLENDER, *geometry, path, "--python", ROOT / "tests/installed/watch.py"]
        program = subprocess.Popen(command, cwd=ROOT, env=os.environ | variables, stdout=printed, stderr=printed)
        try:
            window.wait_for("sidebar.active_panel_category == 'CamerAI'")
            yield window
        finally:
            program.kill()
            program.wait()
            screen.terminate()
