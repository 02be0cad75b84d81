"""`camerai direct`: its files, and what it refuses."""

import json
from pathlib import Path

import bpy
import numpy as np
import pytest
from camerai import api
from camerai.camerai_addon import cli
from films import is_in_picture, seen_at, talk
from scenes import cuboid

SPEECH = """1
00:00:03,000 --> 00:00:06,500
[SPEAKER_00]: It was you.

2
00:00:06,600 --> 00:00:10,000
ben: It was not.
"""


def test_subtitles_with_a_mapped_name_decide_whom_it_cuts_to(run):
    talk(seconds=10)
    Path("lines.srt").write_text(SPEECH)
    flags = (
        "--cast Ana --cast Ben --speech lines.srt --voice speaker_00=Ana --output out.blend --report out.json --strict"
    )
    assert run("direct", flags, "--trajectory poses.txt") == 0
    report = json.loads(Path("out.json").read_text())
    assert report["speaker_in_view"] == 100 and not report["notes"]
    assert len(np.loadtxt("poses.txt")) == 240
    bpy.ops.wm.open_mainfile(filepath=str(Path("out.blend").absolute()))
    for frame, name in [(120, "Ana"), (200, "Ben")]:
        assert is_in_picture(frame, name) and seen_at(frame, name)[2] < 1.3

    Path("lines.srt").unlink()
    assert cli.main(["audit", "out.blend"]) == 2
    assert cli.main(["direct", "out.blend", "--speech=", "--output", "out.blend"]) == 0
    assert not bpy.context.scene.camerai.film.speech


def test_a_render_follows_the_cut(run, scene):
    talk(seconds=1)
    scene.frame_end = 2
    scene.render.engine = "CYCLES"
    scene.cycles.samples = 1
    scene.cycles.use_denoising = False
    scene.render.resolution_percentage = 2
    assert run("direct", "--lock-cut 2 --render frames/ --transforms poses.json") == 0
    assert len(json.loads(Path("poses.json").read_text())["frames"]) == 2
    assert len(list(Path("frames").iterdir())) == 2
    assert len({marker.camera for marker in bpy.context.scene.timeline_markers} - {None}) == 2


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--cast Anna", "unknown actor 'Anna'; the nearest names are 'Ana'"),
        ("--cast=", "cast has an empty name"),
        ("--speech broken.vtt", "broken.vtt"),
        ("--speech missing.vtt", "missing.vtt"),
        ("--speech late.srt", "late.srt"),
        ("--speech lines.srt --report lines.srt", "the speech"),
        ("--pace 0", "pace must be from 1 to 120"),
        ("--pace nan", "pace must be"),
        ("--style noir", "style must be one of classic, intimate, hand_held"),
        ("--show 1:20", "--show must be A:B=ACTOR"),
        ("--cast Ana --show 1:20=Ben", "'Ben' is not in the cast, which is Ana"),
        ("--size 1:20=huge", "size must be one of close_up"),
        ("--offer Room", "'Room' is not a camera"),
        ("--lock-shot 5", "no marker shows a camera at frame 5"),
        ("--swap 5", "no marker shows a camera at frame 5"),
    ],
)
def test_bad_input_gets_one_line_and_changes_nothing(save, refused, flags, words):
    talk(seconds=4)
    Path("lines.srt").write_text(SPEECH)
    Path("late.srt").write_text(SPEECH.replace("00:00:", "00:20:"))
    Path("broken.vtt").write_text("WEBVTT\n\nnothing here has a time")
    save()
    assert words in refused(f"direct scene.blend --output out.blend {flags}")


def test_a_scene_with_nobody_in_it_is_refused(scene):
    cuboid("Wall", (0, 0, 0), (1, 1, 1)).select_set(True)
    with pytest.raises(api.CameraiError, match="nobody to film"):
        api.direct()
    assert len(scene.objects) == 1 and not scene.camerai.film.version


def test_settings_from_a_later_version_are_refused_and_kept(scene):
    talk(seconds=1)
    scene.camerai.film.version = 4
    with pytest.raises(api.CameraiError, match="newer CamerAI"):
        api.direct()
    assert scene.camerai.film.version == 4
