"""Ctrl+C ends the program quietly, whenever it comes."""

import subprocess
import sys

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
