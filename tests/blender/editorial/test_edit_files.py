import bpy
import pytest
from camerai import api
from camerai.camerai_addon import cli
from edits import edl_cuts, edl_events, frame_at, otio_cuts, rows_in, timeline_in
from films import aimed, cut_by_hand, marked, talk
from programs import contents

ALL = "--edit cut.otio --edit cut.edl --edit cut.csv"


@pytest.fixture
def cameras(scene):
    """Two cameras in an empty scene, cut by hand as A, B, A."""
    first = aimed("A", (0, -5, 1), (0, 0, 1), lens=35)
    second = aimed("B", (5, 0, 1), (0, 0, 1), lens=85)
    cut_by_hand((1, first), (40, second), (100, first))
    return first, second


@pytest.mark.parametrize(("fps", "base"), [(24, 1), (24, 1.001), (30, 1.001)])
def test_both_readers_give_each_of_the_directors_cuts_at_its_marker(scene, run, fps, base):
    talk(seconds=10)
    scene.render.fps = fps
    scene.render.fps_base = base
    assert run("direct", "--output cut.blend --pace 2", ALL) == 0
    assert cli.main(["export", "cut.blend", "--edit", "again.CSV"]) == 0
    shots = marked()
    cuts = [*(shot.first for shot in shots), 241]
    assert len(cuts) > 3
    assert otio_cuts("cut.otio") == edl_cuts("cut.edl", fps / base) == cuts
    assert timeline_in("cut.otio").duration().rate == pytest.approx(fps / base, abs=1e-9)
    assert [event.clip_name for event in edl_events("cut.edl")] == [shot.camera for shot in shots]
    rows = rows_in("cut.csv")
    assert [(int(row["first"]), int(row["last"]), row["camera"]) for row in rows] == shots
    assert rows == rows_in("again.CSV")
    for row in rows:
        camera = bpy.data.objects[row["camera"]]
        assert (row["subject"], float(row["lens"])) == (camera.camerai.target.name, pytest.approx(camera.data.lens))
        assert (row["mount"], row["verdict"]) == ("tripod", "clean")
    assert rows[0]["size"] in ("full", "wide")


def test_drop_frame_timecode_holds_over_the_minutes(scene, cameras, run, tmp_path):
    scene.render.fps = 30
    scene.render.fps_base = 1.001
    scene.frame_end = 20_000
    cut_by_hand((1800, cameras[1]), (17_982, cameras[0]))
    assert run("export", ALL) == 0
    assert edl_cuts("cut.edl", 30 / 1.001) == otio_cuts("cut.otio") == [1, 40, 100, 1800, 17_982, 20_001]
    assert [row["record_in"] for row in rows_in("cut.csv")][-2:] == ["00:01:00;02", "00:10:00;00"]
    assert "FCM: DROP FRAME" in (tmp_path / "cut.edl").read_text()


def test_a_camera_that_is_used_twice_is_one_reel_on_the_scenes_time(cameras, run, capsys):
    assert run("export", ALL) == 0
    events = edl_events("cut.edl")
    assert [(one.source, frame_at(one.source_in, 24)) for one in events] == [
        ("CAM001", 1),
        ("CAM002", 40),
        ("CAM001", 100),
    ]
    assert [(row["lens"], row["verdict"]) for row in rows_in("cut.csv")][:2] == [
        ("35", "not audited"),
        ("85", "not audited"),
    ]
    assert "nobody to film" in capsys.readouterr().out


@pytest.mark.parametrize(("first", "lead"), [(0, 0), (-30, 86_400)])
def test_timecode_gains_an_hour_only_where_the_range_starts_below_0(cameras, run, first, lead):
    assert run("export", f"--frames={first}:300", ALL) == 0
    assert otio_cuts("cut.otio") == [first, 40, 100, 301]
    assert edl_cuts("cut.edl", 24) == [lead + frame for frame in (first, 40, 100, 301)]
    assert rows_in("cut.csv")[0]["first"] == str(first)


def test_the_edit_is_what_blender_plays_whatever_the_markers(scene, cameras, run):
    hidden = aimed("Hidden", (0, 5, 1), (0, 0, 1))
    hidden.hide_render = True
    cut_by_hand((-20, cameras[1]), (60, hidden), (100, cameras[1]), (130, cameras[1]), (900, cameras[0]))
    scene.timeline_markers.new("No camera", frame=70)
    scene.frame_start = 20
    scene.render.frame_map_new = 150
    shots = marked()
    assert run("export", ALL) == 0
    assert [(int(row["first"]), int(row["last"]), row["camera"]) for row in rows_in("cut.csv")] == shots


@pytest.mark.parametrize("name", ['=SUM(A1), "wide"', "Two\n003  AX  V  C", "One\rtwo", "-1", "東京\u2028é"])
def test_names_stay_text(cameras, run, name):
    cameras[1].name = name
    assert run("export", ALL) == 0
    assert [clip.name for clip in timeline_in("cut.otio").find_clips()] == ["A", name, "A"]
    assert [event.clip_name.split() for event in edl_events("cut.edl")] == [["A"], name.split(), ["A"]]
    assert [row["camera"] for row in rows_in("cut.csv")] == ["A", f"'{name}" if name[0] in "=-" else name, "A"]


def test_a_scene_with_no_markers_is_one_shot(hero, run):
    api.bake(api.Shot(target="Hero", lens=30, mount="dolly"))
    assert run("export", ALL) == 0
    assert otio_cuts("cut.otio") == edl_cuts("cut.edl", 24) == [1, 49]
    (row,) = rows_in("cut.csv")
    facts = [row[name] for name in ("camera", "subject", "lens", "mount", "verdict")]
    assert facts == ["Chase Camera", "Hero", "30", "dolly", "clean"]


def test_a_lone_portrait_has_its_actor_as_its_subject_as_it_has_in_a_cut(hero, run):
    api.bake(api.Shot(target="Hero", profile="close_up", quality="draft"))
    assert run("export", "--edit cut.csv") == 0
    assert [row["subject"] for row in rows_in("cut.csv")] == ["Hero"]


def test_a_hand_made_cut_is_audited_as_it_is_now(run):
    talk(seconds=4)
    cut_by_hand(
        (1, aimed("On Ana", (-1, -1.2, 1.65), (0.65, 0, 1.65), 85)), (50, aimed("Wall", (0, -4, 1), (0, -5, 1)))
    )
    assert run("export", ALL) == 0
    on_ana, wall = rows_in("cut.csv")
    assert (on_ana["subject"], on_ana["size"], on_ana["verdict"], wall["verdict"]) == (
        "Ana",
        "close_up",
        "clean",
        "bad",
    )


@pytest.mark.parametrize(("frames", "numbers"), [("-5:60", ["1", "2"]), ("40:130", ["2", "3"]), ("200:230", ["3"])])
def test_any_range_of_a_cut_is_audited_and_keeps_its_shots_numbers(run, frames, numbers):
    talk(seconds=4)
    single = aimed("On Ana", (-1, -1.2, 1.65), (0.55, 0, 1.65), 85)
    cut_by_hand((1, single), (30, aimed("Both", (0, -4, 1.5), (0, 0, 1.2))), (70, single))
    assert run("export", f"--frames={frames}", ALL) == 0
    rows = rows_in("cut.csv")
    assert [(row["shot"], bool(row["size"])) for row in rows] == [(number, True) for number in numbers]
    assert f"{rows[0]['first']}:{rows[-1]['last']}" == frames


def test_a_fault_of_continuity_flaws_its_shot(run):
    talk(seconds=3)
    single = aimed("On Ana", (-1, -1.2, 1.65), (0.55, 0, 1.65), 85)
    cut_by_hand((1, single), (30, aimed("Both", (0, -4, 1.5), (0, 0, 1.2))), (33, single))
    assert run("export", ALL) == 0
    rows = rows_in("cut.csv")
    assert ([row["verdict"] for row in rows], "too short" in rows[1]["reason"]) == (["clean", "flawed", "clean"], True)


def test_a_rate_that_has_no_timecode_still_has_a_timeline_and_a_shot_table(scene, cameras, run, refused):
    scene.render.fps = 25
    scene.render.fps_base = 2
    assert run("export", "--edit cut.otio --edit cut.csv") == 0
    assert (otio_cuts("cut.otio"), rows_in("cut.csv")[0]["record_in"]) == ([1, 40, 100, 251], "")
    assert "no timecode for 12.5" in refused("export scene.blend --edit new.otio --edit new.edl")


def test_an_edl_refuses_a_thousand_shots_and_a_day(scene, cameras, save, refused):
    scene.render.fps = 8
    cut_by_hand(*((frame, cameras[frame % 2]) for frame in range(101, 1098)))
    save()
    assert "holds 999 shots, and this edit has 1,000" in refused("export scene.blend --frames=1:1200 --edit cut.edl")
    assert "24 hours" in refused("export scene.blend --frames=691190:691210 --edit cut.edl")


def test_a_direction_whose_edit_cannot_be_held_writes_nothing(scene, save, refused):
    talk(seconds=5)
    scene.render.fps = 120
    save()
    assert "no timecode for 120" in refused("direct scene.blend --output cut.blend --report cut.json --edit cut.edl")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("", "nothing would be written"),
        ("--edit cut.otio --edit cut.xml", "end it in .otio, .edl, .csv"),
        ("--edit cut.csv --edit ./cut.csv", "are both"),
        ("--edit scene.blend", "cannot export an edit to scene.blend"),
        ("--edit cut.edl --handles 4", "--handles is for --clips"),
        ("--edit cut.edl --burn-in", "--burn-in is for a render"),
        ("--clips clips --handles=-1", "not a number of frames"),
        ("--clips clips --render cut.mp4", "cannot go with --render"),
        ("--clips clips --preview --frames=-5:10", "no frames below 0"),
        ("--edit cut.edl --storyboard board.pdf", "end it in .png"),
    ],
)
def test_bad_flags_get_one_line_and_write_nothing(cameras, save, refused, flags, cause):
    save()
    assert cause in refused(f"export scene.blend {flags}")


def test_a_missing_camera_is_named(scene, save, refused):
    save()
    assert "has no camera" in refused("export scene.blend --edit cut.edl")
    cut_by_hand((1, aimed("Kept", (0, -5, 1), (0, 0, 1))), (9, gone := aimed("Gone", (5, 0, 1), (0, 0, 1))))
    bpy.context.scene.collection.objects.unlink(gone)
    gone.use_fake_user = True
    save()
    assert "Gone, which is no longer in the scene" in refused("export scene.blend --edit cut.edl")


def test_the_button_writes_the_same_files_as_the_command(cameras, run, tmp_path):
    assert run("export", ALL) == 0
    for suffix in ("otio", "edl", "csv"):
        bpy.ops.camerai.export(filepath=f"//button.{suffix}")
        assert (tmp_path / f"button.{suffix}").read_bytes() == (tmp_path / f"cut.{suffix}").read_bytes()
    before = contents(tmp_path)
    with pytest.raises(RuntimeError, match="end it in"):
        bpy.ops.camerai.export(filepath="//scene.blend")
    assert contents(tmp_path) == before
