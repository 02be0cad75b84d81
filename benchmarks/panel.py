"""How much the open tab slows down an edit and a change of frame, in a real window with software graphics.

It needs `make zip`, Blender in $BLENDER, Xvfb and xdotool.
"""

import argparse
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

sys.path.append(str(Path(__file__).parents[1] / "tests"))
import real_window

SHOTS = 20
ROUNDS = 5  # each time is the median of these
STEPS = 20  # of a drag or a scrub
PROPS = {"Small": 0, "Dressed": 1500}

BUILD = """
import bmesh, bpy, math
from {package} import api
from {package}.camerai_addon.demo.conversation import build_conversation
bpy.ops.wm.read_homefile(use_empty=True)
scene = bpy.context.scene
scene.frame_end = 48 * {shots}
build_conversation(["Ana", "Ben"], scene.frame_end, 24)
for number in range({props}):
    ball = bmesh.new()
    bmesh.ops.create_icosphere(ball, subdivisions=1, radius=0.1)
    prop = bpy.data.objects.new("Prop", bpy.data.meshes.new("Prop"))
    ball.to_mesh(prop.data)
    prop.location = (9 * math.cos(number), 9 * math.sin(number), number / 500)
    scene.collection.objects.link(prop)
cuts = [api.Note(frames=frame, cut=True) for frame in range(49, scene.frame_end, 48)]
assert len(api.direct(["Ana", "Ben"], pace=2, notes=cuts).edit) >= {shots}
bpy.ops.wm.save_as_mainfile(filepath={path!r})
"""
# Blender's own loop runs between the steps, so each time takes in the handlers, the timers and the redraw.
STOPWATCH = """
import addon_utils, time

# Software graphics take so long over these that they would hide the add-on's share.
bpy.context.preferences.system.viewport_aa = "OFF"
bpy.context.preferences.system.use_overlay_smooth_wire = False
space.overlay.show_floor = space.overlay.show_axis_x = space.overlay.show_axis_y = False
space.overlay.show_outline_selected = space.shading.show_object_outline = False

def edit(step):
    scene.objects["Ana"].delta_location.x = 0.01 * (step % 2)

def change_frame(step):
    scene.frame_set(1 + step * 37 % scene.frame_end)

def start(change, steps):
    def advance():
        times.append(time.perf_counter())
        if len(times) > steps:
            return None
        change(len(times))
        for region in area.regions:
            region.tag_redraw()
        return 0
    times.clear()
    bpy.app.timers.register(advance)

times = []
scene.objects["Ana"].select_set(True)
window.view_layer.objects.active = scene.objects["Ana"]
"""


def milliseconds(window: real_window.Window, change: str, is_on: bool) -> float:
    """One step of a change. With the add-on off, the sidebar shows Blender's own first tab."""
    window.ask(after=f"addon_utils.{'enable' if is_on else 'disable'}({real_window.PACKAGE!r}); area.tag_redraw()")
    window.wait_for(f"(sidebar.active_panel_category == 'CamerAI') == {is_on}")
    window.settle()
    window.ask(after=f"start({change}, {STEPS})")
    window.wait_for(f"len(times) > {STEPS}")
    return 1000 * window.ask("times[-1] - times[0]") / STEPS


def print_rows(home: Path, title: str, path: Path) -> None:
    with TemporaryDirectory() as folder, real_window.opened(home, path, Path(folder)) as window:
        window.ask(after=STOPWATCH)
        for change, words in {"edit": "Moving an actor", "change_frame": "Changing the frame"}.items():
            pairs = [[milliseconds(window, change, is_on) for is_on in (False, True)] for _ in range(ROUNDS)]
            off, on = map(median, zip(*pairs, strict=True))
            print(f"| {title} | {words} | {off:.0f} | {on:.0f} | {on / off:.2f} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", nargs="*", type=Path, help="directed .blend files with an actor called Ana")
    scenes = {path.stem: path.absolute() for path in parser.parse_args().scenes}
    print("| Scene | Step | Add-on off, ms | Tab open, ms | Ratio |")
    with TemporaryDirectory() as folder:
        home = Path(folder)
        real_window.install(home)
        for title, props in {} if scenes else PROPS.items():
            scenes[title] = home / f"{title}.blend"
            build = BUILD.format(package=real_window.PACKAGE, shots=SHOTS, props=props, path=str(scenes[title]))
            real_window.run_script(home, build)
        for title, path in scenes.items():
            print_rows(home, title, path)
