"""A command replaces only what it was asked to, and only with a whole file."""

import json
import shutil
import signal
import stat
from pathlib import Path

import bpy
import pytest
from camerai import api
from camerai.camerai_addon import cli
from camerai.camerai_addon.goals.chase.policy import PAPER_MODEL
from camerai.camerai_addon.shot.presets import FOLDER
from programs import contents, linux_only, run_program
from scenes import camera

BAKE = "bake scene.blend --target Hero --quality draft"


@pytest.fixture
def inputs(small, save, tmp_path):
    """A file of each kind that a bake reads."""
    shutil.copy(FOLDER / "wide.toml", "my.toml")
    shutil.copy(PAPER_MODEL, "my.onnx")
    Path("events.csv").write_text("event,frame\njump,2\n")
    Path("style").mkdir()
    shutil.copy(FOLDER / "wide.toml", "style/any_1.toml")
    Path("style/summary.json").write_text('{"version": 1, "zones": {"any": {"profiles": ["any_1.toml"]}}}')
    texture = bpy.data.images.new("Texture", 4, 4)
    texture.filepath_raw = str(tmp_path / "plate0002.png")
    texture.save()
    texture.use_fake_user = True
    bpy.data.libraries.write(str(tmp_path / "library.blend"), {bpy.data.objects["Floor"]})
    with bpy.data.libraries.load(str(tmp_path / "library.blend"), link=True) as (_, linked):
        linked.objects = ["Floor"]
    bpy.context.scene.collection.objects.link(linked.objects[0])
    bpy.context.scene.camera = camera("Camera", (0, 6, 1), (1.57, 0, 3.14))
    bpy.context.scene.timeline_markers.new("Go", frame=1)
    save()
    shutil.copy("scene.blend", "scene.blend1")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (f"{BAKE} --profile my.toml --report my.toml", "--report would replace my.toml, which is the profile"),
        (f"{BAKE} --span Go=my.toml --trajectory style/../my.toml", "which is the profile"),
        (f"{BAKE} --model my.onnx --transforms my.onnx", "which is the model"),
        (f"{BAKE} --events events.csv --trajectory events.csv", "which is the table of events"),
        (f"{BAKE} --style style --report style/summary.json", "which is a file of the style"),
        (f"{BAKE} --style style --report style/any_1.toml", "which is a file of the style"),
        (f"{BAKE} --report scene.blend1", "must not be the .blend file"),
        (f"{BAKE} --output library.blend", "which is a library that the scene uses"),
        (f"{BAKE} --render plate.png", "which is an image that the scene uses"),
        ("bake scene.blend1 --target Hero --output scene.blend", "the backup of --output would replace"),
        ("audit scene.blend --target Hero --plot plate0002.png", "which is an image that the scene uses"),
        ("frame scene.blend --target Hero --profile my.toml --output out.blend --report my.toml", "is the profile"),
    ],
)
def test_no_output_replaces_a_file_that_the_run_reads(inputs, refused, line, cause):
    assert cause in refused(line)


def test_nor_any_frame_of_an_image_sequence(inputs, save, refused):
    bpy.data.images["Texture"].source = "SEQUENCE"
    save()
    shutil.copy("plate0002.png", "plate0003.png")
    assert "would replace plate0003.png" in refused(f"{BAKE} --frames=3:4 --render plate.png")


def test_nor_one_that_only_the_saved_shot_names(inputs, refused):
    assert cli.main(f"{BAKE} --model my.onnx --output out.blend".split()) == 0
    assert "which is the model" in refused("bake out.blend --report my.onnx")


def test_nor_a_directing_style_that_is_given_or_saved_or_that_such_a_one_extends(inputs, refused):
    Path("house.toml").write_text("version = 1")
    Path("own.toml").write_text('version = 1\nextends = "house.toml"')
    direct = "direct scene.blend --cast Hero --style own.toml"
    assert "which is a file of the style" in refused(f"{direct} --report house.toml")
    assert cli.main(f"{direct} --output out.blend".split()) == 0
    assert "which is the style file that the scene uses" in refused("direct out.blend --report house.toml")


@linux_only
def test_nor_one_that_a_link_leads_to(inputs, refused):
    Path("report.json").symlink_to("scene.blend")
    assert "which is the scene" in refused(f"{BAKE} --report report.json")


def test_the_scene_may_be_saved_over_and_leaves_a_backup(small, save):
    save()
    original = Path("scene.blend").read_bytes()
    assert cli.main(f"{BAKE} --output scene.blend".split()) == 0
    assert contents(Path()).keys() == {"scene.blend", "scene.blend1"}
    assert Path("scene.blend1").read_bytes() == original
    bpy.ops.wm.open_mainfile(filepath=str(Path("scene.blend").absolute()))
    assert bpy.context.scene.camera.name == "Chase Camera"


def test_a_read_only_backup_is_kept(inputs, refused):
    Path("scene.blend1").chmod(0o444)
    assert "scene.blend1: it is read-only" in refused(f"{BAKE} --output scene.blend")


OUTPUTS = [
    ("--output out.blend", "out.blend"),
    ("--report out.json", "out.json"),
    ("--trajectory out.txt", "out.txt"),
    ("--render out.mp4", "out.mp4"),
    ("--render out.png", "out0003.png"),
]


@linux_only
@pytest.mark.parametrize(("flag", "name"), OUTPUTS)
def test_a_link_stays_a_link_and_its_file_keeps_its_permissions(small, run, flag, name):
    Path("store").mkdir()
    target = Path("store", name)
    target.write_text("old")
    target.chmod(0o640)
    Path(name).symlink_to(target)
    assert run("bake", "--target Hero --quality draft", flag) == 0
    assert Path(name).is_symlink()
    assert target.read_bytes() != b"old"
    assert stat.S_IMODE(target.stat().st_mode) == 0o640


@pytest.mark.parametrize(("flag", "name"), OUTPUTS)
def test_a_read_only_file_is_refused(small, save, refused, flag, name):
    save()
    Path(name).write_text("old")
    Path(name).chmod(0o444)
    assert f"{name}: it is read-only" in refused(f"{BAKE} {flag}")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--report out --trajectory out/t.txt", "--trajectory needs a folder there"),
        ("--report frames --render frames", "--render needs a folder there"),
        ("--report frames/0002.png --render frames", "--report and --render are both"),
        (f"--report new/{'long' * 70}.json", "too long"),
    ],
    ids=["file as folder", "file as render folder", "one of the frames", "long name"],
)
def test_outputs_that_cannot_all_be_written_leave_none(small, save, refused, flags, cause):
    save()
    assert cause in refused(f"{BAKE} --output out.blend {flags}")


def test_an_export_that_fails_after_the_bake_leaves_nothing_written(scene, small, run, save, refused):
    assert run("bake", "--target Hero --quality draft --output scene.blend") == 0
    plan = camera("Plan", (0, 0, 9))
    plan.data.type = "ORTHO"
    bpy.context.scene.timeline_markers.new("Plan", frame=1).camera = plan
    save()
    line = "bake scene.blend --all --output new/out.blend --report report.json --trajectory t.txt"
    assert "'Plan' is not a perspective camera" in refused(line)


@linux_only
@pytest.mark.parametrize(
    ("flag", "name", "shortfall"),
    [
        ("--render out.mp4", "out.mp4", 900),
        ("--render out.mkv", "out.mkv", 20),
        ("--render out.png", "out0001.png", 100),
        ("--output out.blend", "out.blend", 2000),
    ],
)
def test_a_full_disk_is_an_error_and_the_old_file_stays(small, save, tmp_path, flag, name, shortfall):
    save(compress=True)
    assert cli.main(f"{BAKE} {flag}".split()) == 0
    before = contents(tmp_path)
    done = run_program(tmp_path, f"{BAKE} {flag}", largest_file=len(before[name]) - shortfall)
    assert done.returncode == 2
    assert f"{name}: " in done.stderr.splitlines()[-1]
    assert contents(tmp_path) == before


@pytest.fixture
def at_frame_two(request):
    """Has something happen as the second frame starts to render."""

    def at_frame_two(event):
        @bpy.app.handlers.persistent
        def handler(scene, *_):
            if scene.frame_current == 2:
                event()

        bpy.app.handlers.render_pre.append(handler)
        request.addfinalizer(lambda: bpy.app.handlers.render_pre.remove(handler))

    return at_frame_two


def test_an_interrupt_ends_a_render_and_keeps_the_finished_frames(small, run, at_frame_two):
    at_frame_two(lambda: signal.raise_signal(signal.SIGINT))
    assert run("bake", "--target Hero --quality draft --render frames") == 130
    assert contents(Path("frames")).keys() == {"0001.png", "0002.png"}


@pytest.mark.parametrize("is_stereo", [False, True])
def test_an_interrupt_ends_the_movie_of_a_cut_and_keeps_the_old_one(scene, small, run, at_frame_two, capsys, is_stereo):
    api.bake(api.Shot(target="Hero", quality="draft", bind=True))
    scene.render.use_multiview = is_stereo
    at_frame_two(lambda: signal.raise_signal(signal.SIGINT))
    Path("walk.mp4").write_text("old")
    assert run("bake", "--all --render walk.mp4") == 130
    assert contents(Path()).keys() == {"scene.blend", "walk.mp4"}
    assert Path("walk.mp4").read_text() == "old"
    assert "Rendering: 3 of 4" not in capsys.readouterr().err


def test_a_render_that_fails_stops_and_leaves_the_bake_and_the_old_labels(small, run, at_frame_two, capsys):
    at_frame_two(Path("frames/0002.png").mkdir)
    Path("t.json").write_text("old")
    assert run("bake", "--target Hero --output out.blend --report r.json --render frames --transforms t.json") == 2
    written = {"out.blend", "r.json", "frames", "frames/0001.png"}
    assert contents(Path()).keys() == {"scene.blend", "t.json", "frames/0002.png", *written}
    assert Path("t.json").read_text() == "old"
    assert "Rendering: 3 of 4" not in capsys.readouterr().err


@linux_only
def test_labels_name_a_folder_whose_name_is_not_utf_8(small, run):
    assert run("bake", "--target Hero --quality draft --render caf\udce9 --transforms t.json") == 0
    assert Path(json.loads(Path("t.json").read_bytes())["frames"][0]["file_path"]).is_file()
