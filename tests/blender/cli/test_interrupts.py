"""Ctrl+C, SIGTERM and SIGHUP end the program quietly, whenever they come."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from programs import contents, linux_only
from scenes import camera

PROGRAM = """
import signal, sys, time
from camerai.camerai_addon import cli
from camerai.camerai_addon.cli import profiles

def execute(arguments):
    {work}
    for _ in range(1000):
        time.sleep(0.01)
    return 0

def interrupt_cycles(frame, event, argument):
    if frame.f_code.co_name == "do_versions":
        sys.setprofile(None)
        signal.getsignal(signal.SIGINT)(signal.SIGINT, frame)

signal.signal(signal.SIGINT, signal.default_int_handler)
profiles.execute = execute
cli.run()
"""


def run_doing(work, folder):
    command = [sys.executable, "-c", PROGRAM.format(work=work), "profiles"]
    return subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, text=True)


def test_an_interrupt_waits_until_a_library_has_loaded(tmp_path):
    (tmp_path / "library.py").write_text(
        "import signal; signal.raise_signal(signal.SIGINT); print('loaded', flush=True)"
    )
    done = run_doing("import library", tmp_path)
    assert (done.returncode, done.stdout) == (130, "loaded\n")
    assert "Traceback" not in done.stderr


def test_one_that_comes_while_cycles_looks_over_a_new_file_is_not_lost(tmp_path):
    done = run_doing("import bpy; sys.setprofile(interrupt_cycles); bpy.ops.wm.read_homefile()", tmp_path)
    assert done.returncode == 130
    assert "Traceback" not in done.stderr


def test_nor_is_one_that_comes_in_a_handler(tmp_path):
    handler = "bpy.app.handlers.frame_change_pre.append(lambda *_: signal.raise_signal(signal.SIGINT))"
    done = run_doing(f"import bpy; {handler}; bpy.context.scene.frame_set(2)", tmp_path)
    assert done.returncode == 130
    assert "Traceback" not in done.stderr


# The signal comes twice, as it does from `timeout`, when a hidden file or a temporary folder of CamerAI's is there.
SIGNALLED = """
import os, pathlib, signal, threading, time
from camerai.camerai_addon import cli

def send():
    while not list(pathlib.Path().glob("{sign}")):
        time.sleep(0.001)
    time.sleep({delay})
    for _ in range(2):
        os.kill(os.getpid(), signal.{name})

signal.signal(signal.{name}, signal.SIG_DFL)
threading.Thread(target=send, daemon=True).start()
cli.run()
"""


@linux_only
@pytest.mark.parametrize(
    ("name", "line", "sign", "delay"),
    [
        ("SIGTERM", "bake --target Hero --output out/a.blend --transforms out/t.json --frames=1:900", "out/.*", 0),
        ("SIGHUP", "export --edit out/cut.edl --clips out/clips", "out/clips/*/.*", 0.3),
        ("SIGTERM", "export --storyboard out/board.png", "temp/tmp*", 0),
    ],
    ids=["a bake", "a frame that takes hours", "a storyboard"],
)
def test_a_signal_to_end_leaves_no_scratch_files(scene, small, save, name, line, sign, delay):
    scene.camera = camera("Camera", (0, 6, 1), (1.57, 0, 3.14))
    scene.render.resolution_x = scene.render.resolution_y = 500
    scene.cycles.samples = 1_000_000
    scene.cycles.use_adaptive_sampling = False
    save()
    Path("temp").mkdir()
    command, *flags = line.split()
    script = SIGNALLED.format(name=name, sign=sign, delay=delay)
    variables = os.environ | {"TMPDIR": str(Path("temp").absolute())}
    done = subprocess.run([sys.executable, "-c", script, command, "scene.blend", *flags], env=variables, timeout=120)
    assert contents(Path()).keys() == {"scene.blend", "temp"}
    assert done.returncode == 128 + getattr(signal, name)
