"""The names that each release lists in its names.json."""

import inspect

import bpy
import pytest
from camerai import api
from camerai.camerai_addon.cli import main
from released.comparing import HERE, RELEASES, differences, read_json, without

NAMES = {release: read_json(HERE / release / "names.json") for release in RELEASES}
STATUSES = NAMES["v0_1_0"]["exit_statuses"]

# For each command, the rest of a line that is right but for one missing input. A command that names that input in its
# complaint has taken the flags, and has spent no time on them.
LACKING_AN_INPUT = {
    "bake": "missing.blend --output out.blend",
    "direct": "missing.blend --output out.blend",
    "frame": "missing.blend --output out.blend",
    "audit": "missing.blend",
    "export": "missing.blend --edit cut.csv",
    "batch": "missing.toml",
    "demo": "",
    "profiles": "--show missing",
    "style record": "missing.blend --output out.csv",
    "style learn": "missing.csv --output out",
    "train": "--level missing --output out",
    "evaluate": "--level missing",
}
NEEDED_BY = {
    ("bake", "--burn-in"): "--render out.mp4",
    ("direct", "--burn-in"): "--render out.mp4",
    ("export", "--burn-in"): "--render out.mp4",
    ("export", "--preview"): "--render out.mp4",
    ("export", "--handles"): "--clips clips",
}

in_each_release = pytest.mark.parametrize("release", RELEASES)


@pytest.fixture
def names(release):
    return NAMES[release]


def entries_of(table):
    """Each release, with each key that it has in one table of its names."""
    return [(release, key) for release in RELEASES for key in NAMES[release].get(table, {})]


def new_settings(group):
    """One of the groups of properties in names.json, with nothing set."""
    scene = bpy.data.scenes.new("New").camerai
    shot = bpy.data.objects.new("New", bpy.data.cameras.new("New")).camerai
    single = {"scene": scene, "film": scene.film, "shot": shot, "profile": shot.profile}
    if group in single:
        return single[group]
    if group == "constraint":
        return shot.profile.constraints.add()
    if group in ("actor", "voice", "offer", "note"):
        return getattr(scene.film, f"{group}s").add()
    return getattr(shot, f"{group}s").add()


def spellings(flag, values):
    if not values:
        return [flag]
    return [f"{flag}={value}" for value in values]


@in_each_release
def test_the_module_offers_the_same_names(names):
    assert set(names["api"]) <= set(api.__all__)


@pytest.mark.parametrize(("release", "name"), entries_of("api_keywords"))
def test_a_name_in_the_module_takes_the_same_keywords(names, name):
    inspect.signature(getattr(api, name)).bind(**dict.fromkeys(names["api_keywords"][name]))


@in_each_release
def test_a_shot_has_the_same_defaults(names):
    assert differences(names["shot_defaults"], api.Shot()) == []


@in_each_release
def test_a_shot_takes_every_keyword(names):
    assert api.Shot(**names["shot_defaults"]) == api.Shot()


@in_each_release
def test_a_shot_takes_every_choice_and_both_ends_of_every_range(names):
    for keyword, values in (names["shot_choices"] | names["shot_limits"]).items():
        for value in values:
            assert getattr(api.Shot(**{keyword: value}), keyword) == value


@in_each_release
def test_each_preset_loads_by_its_name_and_has_the_same_roles(names):
    for name, roles in names["presets"].items():
        profile = api.Profile.load(name)
        assert set(profile.roles) == set(roles)
        assert api.Shot(profile=name).profile == profile
        assert api.Shot(profile=profile).profile == profile


@in_each_release
def test_profiles_lists_and_shows_each_preset(names, capsys):
    assert main(["profiles"]) == STATUSES["done"]
    assert names["presets"].keys() <= set(capsys.readouterr().out.split())
    for name in names["presets"]:
        assert main(["profiles", "--show", name]) == STATUSES["done"]
        assert api.Profile.from_toml(capsys.readouterr().out) == api.Profile.load(name)


@in_each_release
def test_choose_profile_takes_each_preset(names, scene):
    settings = scene.camerai.camera.camerai
    for name in names["presets"]:
        bpy.ops.camerai.choose_profile(profile=name)
        assert settings.use_profile
        assert settings.profile.name == api.Profile.load(name).name


@pytest.mark.parametrize(("release", "group"), entries_of("properties"))
def test_each_property_has_the_same_default_and_takes_the_same_values(names, scene, group):
    properties = names["properties"][group]
    settings = new_settings(group)
    assert differences({name: released["default"] for name, released in properties.items()}, settings) == []

    examples = {"Object": scene.camera, "Collection": bpy.data.collections.new("New")}
    for name, released in properties.items():
        for value in released.get("takes", []):
            setattr(settings, name, value)
            assert differences({name: value}, settings) == []
        if "points_to" in released:
            setattr(settings, name, examples[released["points_to"]])
            assert getattr(settings, name) == examples[released["points_to"]]


@in_each_release
def test_each_operator_has_the_same_properties_defaults_and_choices(names):
    for operator, released in names["operators"].items():
        properties = getattr(bpy.ops.camerai, operator).get_rna_type().properties
        for name, details in released.items():
            assert properties[name].default == details["default"]
            for choice in details.get("choices", []):
                assert choice in properties[name].enum_items


@pytest.mark.parametrize(("release", "command"), entries_of("commands"))
def test_a_command_takes_each_of_its_flags_and_choices(names, project, capsys, command):
    if command in ("train", "evaluate"):
        pytest.importorskip("stable_baselines3")
    (project / "missing").touch()  # in the way of the demo's folder
    flags = without(names["commands"][command], "--resume")  # which the saved run is resumed with
    for flag, values in flags.items():
        rest = f"{LACKING_AN_INPUT[command]} {NEEDED_BY.get((command, flag), '')}"
        for spelling in spellings(flag, values):
            status = main([*command.split(), spelling, *rest.split()])
            complaint = capsys.readouterr().err
            assert status == STATUSES["bad_input"], spelling
            assert "missing" in complaint, spelling
            assert flag not in complaint
