"""The names that 0.1.0 offered in `camerai.api`."""

from pathlib import Path

import pytest
from camerai import api
from released.comparing import MEASURED, attribute_differences, differences, read_json, without

HERE = Path(__file__).parent
NAMES = read_json(HERE / "names.json")
SHOTS = read_json(HERE / "expected/shots.json")  # the keywords that made each camera of the .blend file
CAMERAS = read_json(HERE / "expected/settings.json")["cameras"]

PATHS = ("model", "style", "events")
SET_IN_THE_PANEL = ("zone", "collection", "pin", "volume", "recorded_roles")


@pytest.mark.parametrize("camera", ["Chase", "Composed", "Styled", "Reactive", "Repaired"])
def test_the_same_keywords_bake_a_camera_with_the_same_settings(project, scene, camera):
    keywords = SHOTS[camera]
    report = api.bake(shot=api.Shot(camera="New", **keywords))
    assert isinstance(report, api.Report)
    assert report.camera == "New"

    settings = scene.objects["New"].camerai
    released = without(CAMERAS[camera], *PATHS, *SET_IN_THE_PANEL, "profile", "roles")
    assert differences(released, settings) == []
    assert differences(without(CAMERAS[camera]["profile"], "constraint"), settings.profile) == []
    for role, player in keywords.get("roles", {}).items():
        row = settings.roles[role]
        assert row.object == scene.objects.get(player)
        assert row.collection == scene.collection.children.get(player)
    for name in keywords.keys() & PATHS:
        assert Path(getattr(settings, name)).samefile(project / keywords[name])


def test_a_shot_may_set_the_lens_and_be_bound_to_a_marker(scene):
    api.bake(api.Shot(target="Hero", camera="New", frames=(60, 72), lens=30, bind=True, refine=False))
    camera = scene.objects["New"]
    assert camera.data.lens == 30
    assert [marker.frame for marker in scene.timeline_markers if marker.camera == camera] == [60]


def test_a_shot_may_bake_only_a_part_again(scene):
    report = api.bake(api.Shot(target="Hero", camera="Repaired", rebake=(30, 40), quality="draft"))
    assert scene.frame_start < report.frames[0] <= 30
    assert 40 <= report.frames[1] < scene.frame_end


def test_a_report_has_its_figures_and_problems_as_attributes(project, scene):
    report = api.audit(shot=api.Shot(target="Hero", camera="By Hand"))
    released = read_json(project / "reports/by_hand.json")
    assert differences(without(released, "version", "notes"), report, MEASURED) == []
    assert "Pillar" in str(report.problems[0])


def test_each_attribute_of_a_report_and_of_its_rows_is_as_in_its_json(scene):
    reports = [
        api.audit(api.Shot(target="Hero", camera="By Hand", profile="wide")),
        api.bake(api.Shot(camera="New", **SHOTS["Wide"])),
    ]
    assert attribute_differences(NAMES, reports) == []


def test_each_attribute_of_a_profile_outlasts_a_trip_through_toml(project):
    profile = api.Profile.load(source=project / "duel.toml")
    again = api.Profile.from_toml(text=profile.to_toml())
    for name in NAMES["profile_attributes"]:
        assert getattr(again, name) == getattr(profile, name)
    for name in NAMES["constraint_attributes"]:
        assert getattr(again.constraints[0], name) == getattr(profile.constraints[0], name)


def test_bad_input_raises_the_same_error(scene):
    with pytest.raises(api.CameraiError, match="Nobody"):
        api.bake(api.Shot(target="Nobody"))
