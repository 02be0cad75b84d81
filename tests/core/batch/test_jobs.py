import shutil

import pytest
from camerai.camerai_addon.cli.batch.jobs_file import read_jobs
from camerai.camerai_addon.exports.render_paths import pattern_of
from camerai.camerai_addon.shot.presets import FOLDER
from camerai.camerai_addon.support.errors import CameraiError


@pytest.fixture
def read(tmp_path):
    for name in ("a.blend", "b [2].blend"):
        (tmp_path / name).touch()

    def read(text):
        (tmp_path / "jobs.toml").write_text(f"version = 1\n{text}")
        return read_jobs(tmp_path / "jobs.toml", tmp_path / "jobs_reports/summary.csv")

    return read


def test_patterns_and_lists_multiply_and_a_job_overrides_the_defaults(read, tmp_path):
    jobs = read("""[defaults]
        Lens = 35
        refine = true
        [[job]]
        scene = "*.blend"
        target = ["../Anna", "-Ben"]
        output = "out/{scene}/{target}.blend"
        frames = [-5, 20]
        keep-out = ["Pond", "Pit"]
        role = {partner = "Cy"}
        refine = false""")
    assert [job.name for job in jobs] == ["a_Anna", "a_-Ben", "b_2_Anna", "b_2_-Ben"]
    output = tmp_path / "out" / "a" / "Anna.blend"
    assert jobs[0].flags == [
        *("--frames=-5:20", "--keep-out=Pond", "--keep-out=Pit", "--lens=35", f"--output={output}"),
        *("--no-refine", "--role=partner=Cy", "--target=../Anna"),
    ]


def test_ranges_are_drawn_anew_for_each_seed_and_the_same_each_time(read):
    text = (
        '[[job]]\nscene = "a.blend"\ncount = {}\nlens = {{min = 20, max = 50}}\nside = {{choose = ["left", "right"]}}'
    )
    jobs = read(text.format(5000))
    lenses = [job.settings["lens"] for job in jobs]
    assert (len(set(lenses)) > 4000, 20 <= min(lenses) < 21, 49 < max(lenses) <= 50) == (True, True, True)
    assert 2300 < sum(job.settings["side"] == "left" for job in jobs) < 2700
    assert (read(text.format(10)), jobs[0].drawn) == (jobs[:10], ("lens", "side"))


def test_jobs_of_other_names_draw_other_values(read):
    jobs = read("""[defaults]\nscene = "a.blend"\nlens = {min = 18, max = 35}\ncount = 2
        [[job]]\nname = "train_{seed:03}"\n[[job]]\nname = "test_{seed:03d}" """)
    assert [job.name for job in jobs] == ["train_000", "train_001", "test_000", "test_001"]
    assert len({job.settings["lens"] for job in jobs}) == 4


@pytest.mark.parametrize("scene", ["shot.v002", "shot.anim", "shot.png", "shot_24.5"])
def test_a_folder_stays_one_whatever_is_filled_into_its_name(read, tmp_path, scene):
    (job,) = read(f'[[job]]\nscene = "{scene}.blend"\nrender = "clips/{{scene}}"')
    assert pattern_of(job.settings["render"]) == tmp_path / "clips" / scene / "####"


def test_no_name_that_is_filled_in_is_one_that_windows_reserves(read, tmp_path):
    (job,) = read('[[job]]\nscene = "aux.blend"\ntarget = "Con"\noutput = "{target}/{target}.v1.blend"')
    assert job.report.name == "aux_.json"
    assert job.settings["output"] == tmp_path / "Con_" / "Con_.v1.blend"


def test_a_job_may_save_over_its_own_scene(read):
    (job,) = read('[[job]]\nscene = "a.blend"\noutput = "a.blend"')
    assert job.settings["output"] == job.scene


def test_paths_that_were_typed_on_windows_are_the_same(read):
    text = "[[job]]\nscene = 'sets/a.blend'\nevents = 'in/a.csv'\nrender = 'out/a.b/'"
    assert read(text.replace("/", "\\")) == read(text)


@pytest.mark.parametrize("output", ["{name}_baked.blend", "baked/{name}.blend"])
def test_a_pattern_does_not_match_what_the_batch_wrote(read, tmp_path, output):
    text = f'[[job]]\nscene = "**/*.blend"\noutput = "{output}"'
    (tmp_path / "baked").mkdir()
    jobs = read(text)
    jobs[0].settings["output"].touch()
    assert read(text) == jobs


@pytest.mark.parametrize(
    ("entries", "cause"),
    [
        ("lenz = 3", "job 1: unknown key 'lenz'; the nearest names are 'lens'"),
        ('output = "out/{name}"', "must end in .blend"),
        ("preview = true", "a preview needs"),
        ('all = true\nframes = "1:9"', "cannot go with --all"),
        ("lowest = 3\nhighest = 2", "above the highest"),
        ('report = "{seed:x}.json"', "{seed:x} in"),
        (r'report = "out\the.json"', "control character"),
        ('lens = "long"', "lens must be a number"),
        ("lens = {min = 50, max = 20}", "min above its max"),
        ("side = {min = 1, max = 2}", "can be drawn from"),
        ('count = 2\noutput = "out.blend"', "would both write"),
        ('output = "x.blend"\npreview = true\n[[job]]\nscene = "a.blend"\nrender = "x.mp4"', "would both write"),
        ('output = "x.blend"\npreview = true\nreport = "x.mp4"', "are both"),
        ('output = "{nmae}.blend"', "{nmae} in"),
        ("count = 10_000_000", "at most 100,000 jobs"),
        ('profile = "mediun"', "none of wide, full"),
        ('zone = "Hall=mediun"', "none of wide, full"),
        ('role = "Ben"', "--role must be ROLE=NAME"),
        ('render = "a.gif"', "cannot render to"),
        ("seed = []", "is empty"),
        ('[[job]]\nscene = "a.blend"', "are the same"),
        ('[[job]]\nscene = "c*.blend"', "job 2: no file matches"),
        pytest.param("timeout = " + "9" * 400, "timeout must be a number", id="400 digits"),
        ('report = "jobs.toml"', "which is the jobs file"),
        ('report = "a.blend1"', "must not be the .blend file"),
        ('events = "e.csv"\nreport = "e.csv"', "which is the table of events"),
        ('output = "b [2].blend"\n[[job]]\nscene = "b [2].blend"', "which is the scene of the job b_2"),
        ("[[job]]", "job 2: scene must be"),
    ],
)
def test_a_mistake_in_the_file_is_named_before_any_job_runs(read, entries, cause):
    with pytest.raises(CameraiError, match=cause):
        read(f'[[job]]\nscene = "a.blend"\n{entries}')


def test_a_job_that_directs_takes_only_its_own_defaults_and_a_cast_is_no_list_of_jobs(read, tmp_path):
    jobs = read("""[defaults]
        lens = 35
        seed = 3
        [[job]]
        Kind = "Direct"
        scene = "a.blend"
        cast = ["Ana", "Ben"]
        speech = "{scene}.vtt"
        voice = {Annie = "Ana"}
        size = {"1:50" = "wide"}
        style = "hand-held"
        pace = [2, 6]
    """)
    flags = ["--cast=Ana", "--cast=Ben", "--pace=2.0", "--seed=3", "--size=1:50=wide", f"--speech={tmp_path / 'a.vtt'}"]
    assert [job.name for job in jobs] == ["a_2.0", "a_6.0"]
    assert jobs[0].command("r.json")[:-2] == ["direct", *flags, "--style=hand_held", "--voice=Annie=Ana"]


DIRECT = '[[job]]\nkind = "direct"\nscene = "a.blend"\n'


@pytest.fixture
def styles(tmp_path):
    """A directing style that extends another, which has a profile of its own."""
    (tmp_path / "styles").mkdir()
    shutil.copy(FOLDER / "low_angle.toml", tmp_path / "styles/low.toml")
    (tmp_path / "styles/house.toml").write_text(
        'version = 1\n[needs.speech.shots]\nlow = 1\n[shots.low]\nprofile = "low.toml"'
    )
    (tmp_path / "styles/own.style").write_text('version = 1\nextends = "house.toml"')
    (tmp_path / "styles/bad.toml").write_text("version = 1\nlenses = 99")


def test_a_directing_style_is_a_shipped_name_or_a_file_from_the_jobs_files_folder(read, styles, tmp_path):
    jobs = read(f"{DIRECT}style = ['Intimate', 'styles\\own.style']")
    assert [job.settings["style"] for job in jobs] == ["intimate", tmp_path / "styles/own.style"]
    assert [job.name for job in jobs] == ["a_intimate", "a_own"]


@pytest.mark.parametrize(
    ("entries", "cause"),
    [
        ('style = "clasic"', "style must be one of classic, intimate, hand_held, or a file"),
        ('style = ["classic", "styles/bad.toml"]', "the job a_bad: .*bad.toml: lenses must be"),
        *(
            (f'style = "styles/own.style"\n{DIRECT}name = "b"\ntrajectory = "styles/{name}"', "a file of the style")
            for name in ("own.style", "house.toml", "low.toml")
        ),
        ('focus = "yes"', "focus must be true or false"),
        ("pace = 0", "pace must be from 1 to 120"),
        ('size = {"1:9" = "huge"}', "size must be one of close_up"),
        ('voice = "Ana"', "--voice must be NAME=ACTOR"),
        ("lock_cut = 1.5", "--lock-cut: invalid int"),
        ('edit = "cut.xml"', "cannot export an edit"),
        ("swap = 3", "unknown key 'swap'"),
    ],
)
def test_a_mistake_in_a_job_that_directs_is_named_before_any_job_runs(read, styles, entries, cause):
    with pytest.raises(CameraiError, match=cause):
        read(DIRECT + entries)


def test_focus_may_be_on_off_or_both(read):
    jobs = read(f"{DIRECT}focus = [true, false]")
    assert [job.command("r.json")[1] for job in jobs] == ["--focus", "--no-focus"]


def test_a_zones_profile_is_found_from_the_jobs_files_folder_too(read, styles, tmp_path):
    (job,) = read('[[job]]\nscene = "a.blend"\nzone = {Hall = "styles/low.toml", Pit = "fight"}')
    assert job.flags == [f"--zone=Hall={tmp_path / 'styles/low.toml'}", "--zone=Pit=fight"]


@pytest.mark.parametrize(
    ("entries", "words"),
    [
        ('kind = "direct"\nlens = 35', "lens is no key of a job"),
        ("pace = 3", "pace is no key"),
        ("kind = 1", "kind must"),
    ],
)
def test_a_key_of_the_other_kind_of_job_is_refused(read, entries, words):
    with pytest.raises(CameraiError, match=words):
        read(f'[[job]]\nscene = "a.blend"\n{entries}')
