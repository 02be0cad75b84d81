"""A .blend file is opened and saved with all that it refers to, and what is amiss with it gets a note."""

import json
import shutil
from contextlib import suppress
from pathlib import Path

import bpy
import pytest
from camerai import api
from camerai.camerai_addon import cli
from camerai.camerai_addon.shot.presets import FOLDER
from programs import linux_only
from scenes import cuboid, linked_from

DRAFT = "--target Hero --quality draft"
CUE = "1\n00:00:00,000 --> 00:00:01,000\nHero: Hello.\n"


def reopen(name):
    bpy.ops.wm.open_mainfile(filepath=str(Path(name).absolute()))
    return bpy.context.scene


def notes_in(report):
    return " ".join(json.loads(Path(report).read_bytes())["notes"])


@pytest.fixture
def project(scene, small, save):
    """show/shots/scene.blend, with relative paths to a texture, a library and subtitles in show."""
    Path("show/shots").mkdir(parents=True)
    Path("show/talk.srt").write_text(CUE)
    texture = bpy.data.images.new("Texture", 4, 4)
    texture.filepath_raw = str(Path("show/wood.png").absolute())
    texture.save()
    texture.use_fake_user = True
    linked_from("show/set.blend", cuboid("Rock", (5, 5, 0), (6, 6, 1)))
    bpy.ops.wm.save_as_mainfile(filepath=str(Path("show/shots/scene.blend").absolute()))
    bpy.ops.file.make_paths_relative()
    scene.camerai.film.speech = "//../talk.srt"
    bpy.ops.wm.save_mainfile()


def paths_in(name):
    """The three paths in a file, each of which must lead to its own file from there."""
    scene = reopen(name)
    assert bpy.data.images["Texture"].size[:] == (4, 4)
    assert not scene.objects["Rock"].is_missing
    assert Path(bpy.path.abspath(scene.camerai.film.speech)).read_text() == CUE
    paths = [bpy.data.images["Texture"].filepath, bpy.data.libraries["set.blend"].filepath, scene.camerai.film.speech]
    return [path.replace("\\", "/") for path in paths]


def test_the_directors_speech_is_found_from_another_folder(project):
    assert cli.main(f"bake show/shots/scene.blend {DRAFT} --output out.blend".split()) == 0
    assert paths_in("out.blend") == ["//show/wood.png", "//show/set.blend", "//show/talk.srt"]


def test_so_is_the_directors_style(scene, small, run):
    scene.camerai.film.style_file = "//own.toml"
    assert run("bake", DRAFT, "--output out/out.blend") == 0
    assert reopen("out/out.blend").camerai.film.style_file.replace("\\", "/") == "//../own.toml"


def test_a_style_that_is_switched_off_stays_so_in_another_folder(scene, small, run):
    Path("style").mkdir()
    shutil.copy(FOLDER / "wide.toml", "style/any_1.toml")
    Path("style/summary.json").write_text('{"version": 1, "zones": {"any": {"profiles": ["any_1.toml"]}}}')
    api.bake(api.Shot(target="Hero", quality="draft"))
    scene.camera.camerai.style = "//style"
    scene.camera.camerai.use_profile = False
    assert run("bake", DRAFT, "--camera Other --output out/out.blend") == 0
    settings = reopen("out/out.blend").objects["Chase Camera"].camerai
    assert (settings.style.replace("\\", "/"), settings.use_profile) == ("//../style", False)


@linux_only
@pytest.mark.parametrize(
    ("scene_path", "output"),
    [
        ("show/shots/scene.blend", "link.blend"),
        ("link.blend", "link.blend"),
        ("link.blend", "show/shots/scene.blend"),
        ("show/shots/scene.blend", "folder/scene.blend"),
        ("folder/scene.blend", "folder/scene.blend"),
        ("folder/../shots/scene.blend", "folder/../shots/scene.blend"),
    ],
)
def test_a_file_that_is_opened_or_saved_through_a_link_keeps_its_relative_paths(project, scene_path, output):
    Path("link.blend").symlink_to("show/shots/scene.blend")
    Path("folder").symlink_to("show/shots")
    assert cli.main(f"bake {scene_path} {DRAFT} --output {output} --report r.json".split()) == 0
    assert paths_in("show/shots/scene.blend") == ["//../wood.png", "//../set.blend", "//../talk.srt"]
    assert bpy.context.scene.camera.name == "Chase Camera"
    assert "missing" not in notes_in("r.json")


@linux_only
@pytest.mark.parametrize(
    ("link", "target", "output", "is_relative"),
    [
        ("out.blend", "store/deep/out.blend", "out.blend", False),
        ("folder", "store/deep", "folder/out.blend", False),
        ("store/other", "deep", "store/other/out.blend", True),
    ],
)
def test_a_new_file_finds_everything_from_its_link_and_from_its_own_place(project, link, target, output, is_relative):
    Path("store/deep").mkdir(parents=True)
    Path(link).symlink_to(target)
    assert cli.main(f"bake show/shots/scene.blend {DRAFT} --output {output}".split()) == 0
    assert paths_in(output) == paths_in("store/deep/out.blend")
    assert [path.startswith("//") for path in paths_in(output)] == [is_relative] * 3


@linux_only
def test_a_project_in_a_linked_folder_keeps_its_paths_relative(project):
    Path("mount").symlink_to("show")
    assert cli.main(f"bake mount/shots/scene.blend {DRAFT} --output mount/out.blend".split()) == 0
    assert paths_in("show/out.blend") == ["//wood.png", "//set.blend", "//talk.srt"]


def test_a_file_that_cannot_pack_a_lost_image_is_saved_with_a_note(small, save, capsys):
    image = bpy.data.images.new("Lost", 1, 1)
    image.source = "FILE"
    image.filepath = "//lost.png"
    image.use_fake_user = True
    bpy.data.use_autopack = True
    with suppress(RuntimeError):
        save()
    assert cli.main(f"bake scene.blend {DRAFT} --output out.blend --report r.json".split()) == 0
    assert "Note: Blender saved out.blend, and says: " in capsys.readouterr().out
    assert "lost.png" in notes_in("r.json")
    assert reopen("out.blend").camera.name == "Chase Camera"


def test_a_file_with_a_bad_node_group_is_opened_with_a_note_and_half_of_one_is_refused(small, save, refused):
    for name in ("Group A", "Group B"):
        bpy.data.node_groups.new(name, "GeometryNodeTree").use_fake_user = True
    save(compress=False)
    with_one_name_twice = Path("scene.blend").read_bytes().replace(b"NTGroup B", b"NTGroup A")
    Path("scene.blend").write_bytes(with_one_name_twice)
    assert cli.main(f"bake scene.blend {DRAFT} --report r.json".split()) == 0
    assert "Blender opened scene.blend, and says: " in notes_in("r.json")
    Path("scene.blend").write_bytes(with_one_name_twice[: len(with_one_name_twice) // 2])
    assert "not a .blend file that Blender can open" in refused(f"bake scene.blend {DRAFT} --report r.json")


@pytest.mark.parametrize("lost", ["the library", "Rock from"])
def test_missing_linked_data_gets_a_note_in_every_report(project, capsys, lost):
    Path("show/set.blend").unlink()
    if lost == "Rock from":
        bpy.ops.wm.read_homefile(use_empty=True)
        bpy.data.libraries.write(str(Path("show/set.blend").absolute()), {bpy.data.meshes.new("Other")})
    assert cli.main(f"bake show/shots/scene.blend {DRAFT} --report r.json --output out.blend".split()) == 0
    capsys.readouterr()
    assert cli.main(["export", "out.blend", "--edit", "cut.csv"]) == 0
    assert "Note: Linked data is missing" in capsys.readouterr().out
    assert cli.main(f"bake show/shots/scene.blend {DRAFT} --report r.json".split()) == 0
    reports = [api.audit(api.Shot(target="Hero")), api.direct(["Hero"]), api.audit_cut()]
    bpy.ops.camerai.direct()
    in_the_panel = [row.name for row in bpy.context.scene.camerai.film.remarks]
    for notes in [notes_in("r.json"), " ".join(in_the_panel), *(" ".join(report.notes) for report in reports)]:
        assert f"Linked data is missing, so the scene may not be whole: {lost} //" in notes
