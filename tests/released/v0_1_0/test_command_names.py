"""The commands, flags and exit statuses that 0.1.0 offered."""

import shlex
import subprocess
import sys
from pathlib import Path

import bpy
from camerai.camerai_addon.cli import main
from released.comparing import differences, read_json, without

HERE = Path(__file__).parent
NAMES = read_json(HERE / "names.json")
STATUSES = NAMES["exit_statuses"]
CAMERAS = read_json(HERE / "expected/settings.json")["cameras"]


def camerai(line):
    return main(shlex.split(line))


def saved_object(path, name):
    bpy.ops.wm.open_mainfile(filepath=str(path))
    return bpy.data.objects[name]


def test_the_flags_of_a_chase_become_the_same_settings(project):
    flags = """
        --target Hero --bone Spine --frames=4:36 --lens 28 --distance 4.25 --height 1.25 --smoothing 1.5 --side left
        --refine --quality draft --seed 11 --forward=-y --size 1.6 --model run/model.onnx --ignore Grass
        --see-through Glass --keep-out Pond --keep-out Arena --stay-inside Yard --lowest 0.75 --highest 4.5
        --speed-limit 9 --editable --tolerance 0.05 --focus --spare 3 --no-profile --bind
    """
    assert camerai(f"bake shots.blend --camera New {flags} --output out.blend") == STATUSES["done"]
    camera = saved_object(project / "out.blend", "New")
    released = without(CAMERAS["Chase"], "model", "pins", "pin", "collection", "volume")
    assert differences(released, camera.camerai) == []
    assert Path(bpy.path.abspath(camera.camerai.model)).samefile(project / "run/model.onnx")
    assert camera.data.lens == 28
    assert [marker.frame for marker in bpy.context.scene.timeline_markers if marker.camera == camera] == [4]


def test_the_flags_that_start_with_no_turn_saved_settings_off(project):
    flags = "--no-refine --no-editable --no-focus --no-bind"
    assert camerai(f"bake shots.blend --camera Chase {flags} --output out.blend") == STATUSES["done"]
    settings = saved_object(project / "out.blend", "Chase").camerai
    assert differences({"refine": False, "editable": False, "focus": False}, settings) == []


def test_the_flags_of_a_composed_shot_give_it_a_profile_roles_and_zones(project):
    flags = """
        --target Hero --profile duel.toml --role partner=Anna --zone Arena=jump --span "Fight 2..Fight 4=medium"
        --zone-delay 0.5 --events events.csv --segment 2 --no-refine
    """
    assert camerai(f"bake shots.blend --camera New {flags} --output out.blend") == STATUSES["done"]
    wanted = {
        "profile": {"name": "Duel à deux"},
        "roles": {"partner": {"object": "Anna"}},
        "zones": [{"volume": "Arena", "category": "jump"}, {"marker": "Fight 2", "until": "Fight 4"}],
        "zone_delay": 0.5,
        "segment": 2.0,
    }
    assert differences(wanted, saved_object(project / "out.blend", "New").camerai) == []


def test_frame_poses_a_camera_for_one_frame(project):
    flags = "--target Hero --camera New --profile wide --frame 12 --report out.json"
    assert camerai(f"frame shots.blend {flags} --output out.blend") == STATUSES["done"]
    assert read_json(project / "out.json")["frames"] == [12, 12]
    assert saved_object(project / "out.blend", "New").animation_data is None


def test_audit_draws_a_plot(project):
    assert camerai("audit shots.blend --camera Reactive --plot out.png") == STATUSES["done"]
    assert (project / "out.png").read_bytes().startswith(b"\x89PNG")


def test_a_camera_that_sees_too_little_is_reported_with_its_own_status(project):
    line = "audit shots.blend --camera 'By Hand' --report out.json --require-visible 95"
    assert camerai(line) == STATUSES["missed"]
    assert (project / "out.json").is_file()


def test_a_batch_with_a_failed_job_has_its_own_status(project):
    (project / "lost.toml").write_text('version = 1\n[[job]]\nscene = "lost.blend"\n', encoding="utf-8")
    assert camerai("batch lost.toml") == STATUSES["failures"]


def test_the_version_is_shown(capsys):
    assert camerai("--version") == STATUSES["done"]
    assert capsys.readouterr().out[0].isdigit()


def test_an_installed_launcher_runs_a_command_and_exits_with_its_status(project):
    launcher = "import sys; from camerai.camerai_addon.cli import run; sys.exit(run())"
    command = [sys.executable, "-c", launcher, "profiles", "--show", "missing"]
    ended = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=60)
    assert ended.returncode == STATUSES["bad_input"]
    assert b"missing" in ended.stderr
