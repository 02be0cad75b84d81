"""How a bake from the button compares with a script's, in a real window with software graphics.

It needs `make zip`, Blender in $BLENDER, Xvfb and xdotool.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.append(str(Path(__file__).parents[1] / "tests"))
import real_window

ROUNDS = 3  # each time is the median of these
# The button's time runs from the click's arrival to the operator's end, with every redraw in between.
STOPWATCH = f"""
import time
from {real_window.PACKAGE}.camerai_addon.blender.data import cache
from {real_window.PACKAGE}.operators.stepwise import StepwiseOperator

times = []

def noting_the_time(method):
    def noted(self, context, event):
        times.append(time.perf_counter())
        result = method(self, context, event)
        times.append(time.perf_counter())
        return result
    return noted

StepwiseOperator.invoke = noting_the_time(StepwiseOperator.invoke)
StepwiseOperator.modal = noting_the_time(StepwiseOperator.modal)
"""
CASES = {
    "A chase of 27 s": ("walk", "", "bake_chase", real_window.BAKE),
    "A chase of 2 minutes": ("walk", "scene.frame_end = 2880", "bake_chase", real_window.BAKE),
    "A chase of 10 minutes": ("walk", "scene.frame_end = 14400", "bake_chase", real_window.BAKE),
    "Directing 12 s": ("talk", "", "direct", real_window.DIRECT),
}


def row(home: Path, title: str) -> str:
    scene, setup, operator, button = CASES[title]
    script = f"cache.forget(); began = time.perf_counter(); bpy.ops.camerai.{operator}()"
    scripted = []
    pressed = []
    with TemporaryDirectory() as folder, real_window.opened(home, home / f"{scene}.blend", Path(folder)) as window:
        window.ask(after=f"{STOPWATCH}\n{setup}\n{script}\narea.tag_redraw()")
        for _ in range(ROUNDS):
            scripted.append(window.ask("time.perf_counter() - began", after=script))
            window.ask(after="cache.forget(); times.clear()")
            window.press(button)
            pressed.append(window.ask("times[-1] - times[0]"))
    by_script = sorted(scripted)[ROUNDS // 2]
    by_button = sorted(pressed)[ROUNDS // 2]
    return f"| {title} | {by_script:.2f} | {by_button:.2f} | {by_button / by_script:.2f} |"


if __name__ == "__main__":
    print("| Work | Script, s | Button, s | Ratio |")
    with TemporaryDirectory() as home:
        real_window.install(Path(home))
        for title in CASES:
            print(row(Path(home), title), flush=True)
