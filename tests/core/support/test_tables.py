import numpy as np
import pytest
from camerai.camerai_addon.style.gaze import Screen, read_gaze
from camerai.camerai_addon.style.segments import Segments, add_take, read_events
from camerai.camerai_addon.support.errors import CameraiError

CLEAN = """take,segment,zone,speed,look_target,look_distant,event_jump
a,1,jump,3.34,0.595,0,2
a,2,boss fight,1.125,1,0.2,
"""
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")


def read(tmp_path, text):
    (tmp_path / "table.csv").write_text(text, encoding="utf-8", newline="")
    return Segments.read(tmp_path / "table.csv")


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        SEMICOLONS,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.upper().replace("_", " ").replace("\nA,", "\na,"),
        "Study, week 3\n\n" + CLEAN.replace("\n", "\n,,,,,,\n\n"),
        "sep=;\n" + SEMICOLONS,
        CLEAN.replace(",", "\t"),
        CLEAN + "Total,,,4.465,1.595,0.2,2\n",
        CLEAN + "Sum,3,0,4.47,1.6,0.2,2\n",
        CLEAN.replace(",", " , "),
        CLEAN.replace("0.595", "59.5%").replace("0.2,", "0.2,N/A"),
        CLEAN.replace("3.34", '"3,34"').replace("0.595", '"0,595"').replace("1.125", '"1,125"').replace("0.2", '"0,2"'),
        "".join(np.array(CLEAN.splitlines(keepends=True))[[0, 2, 0, 1]]),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, text):
    segments = read(tmp_path, text)
    assert (list(segments.takes), list(segments.zones)) == (["a", "a"], ["jump", "boss_fight"])
    wanted = np.array([[3.34, 1.125], [0.595, 1], [0, 0.2], [2, np.nan]])
    assert np.array([*segments.numbers.values()]) == pytest.approx(wanted, nan_ok=True)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no row is a header"),
        (CLEAN.replace("speed", "pace"), "in row 1, lacks the column speed"),
        (CLEAN.replace("0.595", "59.5"), "row 2: look_target is 59.5, and must be from 0 to 1"),
        (CLEAN.replace("1.125", "fast"), "row 3: speed is 'fast', which is not a number"),
        (CLEAN.replace("3.34", "3,34"), "row 2 has more cells than the header"),
        (CLEAN.replace("a,2", "a,1"), "rows 2 and 3 are both segment 1"),
        (CLEAN.replace("event_jump", "Speed"), "the column speed twice"),
        ("take;segment;zone;speed;look_target;look_distant\na;1;b;1,250;1;0", "row 2: .* decimals or thousands"),
        (CLEAN.replace("jump,3", '"jump,3'), "row 2"),
    ],
)
def test_a_bad_table_gets_a_message_with_its_row(tmp_path, text, cause):
    with pytest.raises(CameraiError, match=cause):
        read(tmp_path, text)


def test_a_take_joins_a_table_in_its_own_spelling_and_names_stay_text(tmp_path):
    read(tmp_path, "My study\n" + SEMICOLONS)
    row = {
        "take": "=1+1",
        "segment": 1,
        "zone": "03",
        "speed": 0.5,
        "look_target": 1,
        "look_distant": 0,
        "look_elf": 0.25,
    }
    assert [add_take(tmp_path / "table.csv", [row]) for _ in range(2)] == [0, 1]
    lines = (tmp_path / "table.csv").read_text().splitlines()
    assert [lines[0], lines[2], *lines[4:]] == ["My study", "a;1;jump;3,34;0,595;0;2;0", "'=1+1;1;'03;0,5;1;0;0;0,25"]
    assert Segments.read(tmp_path / "table.csv").takes[0] == "=1+1"


@pytest.mark.parametrize("segments", [1, 3])
def test_a_take_called_total_keeps_all_its_rows(tmp_path, segments):
    row = {"take": "Total", "zone": "jump", "speed": 0.5, "look_target": 1, "look_distant": 0}
    read(tmp_path, CLEAN)
    add_take(tmp_path / "table.csv", [row | {"segment": number} for number in range(segments)])
    add_take(tmp_path / "table.csv", [row | {"take": "b", "segment": 1}])
    assert list(Segments.read(tmp_path / "table.csv").takes).count("Total") == segments


def test_an_event_called_total_is_an_event(tmp_path):
    (tmp_path / "events.csv").write_text("event,frame\njump,25\nTotal,90\n")
    assert list(read_events(tmp_path / "events.csv", 1, 24)) == [("jump", 25), ("total", 90)]


def test_a_take_replaces_one_whose_name_looks_the_same(tmp_path):
    read(tmp_path, CLEAN.replace("\na,", "\nZoe\u0301\u00a0A,"))
    assert add_take(tmp_path / "table.csv", [{"take": "Zo\u00e9 A", "segment": 1}]) == 2


@pytest.mark.parametrize("text", ["event,frame\nBig Jump,25\n", "Log\nTime;Action\n1,0;big jump\n"])
def test_events_are_by_frame_or_by_time(tmp_path, text):
    (tmp_path / "events.csv").write_text(text)
    assert list(read_events(tmp_path / "events.csv", 1, 24)) == [("big_jump", 25)]


@pytest.mark.parametrize(
    ("header", "rate", "written"),
    [
        ("time,x,y", 60, lambda t, x, y: (t, x, y)),
        (
            "Recording timestamp [ms],Gaze point X [px],Gaze point Y [px]",
            300,
            lambda t, x, y: (1e3 * t, 1920 * x, 1080 * y),
        ),
        ("gaze_timestamp,norm_pos_x,norm_pos_y", 120, lambda t, x, y: (t + 86_000, x, 1 - y)),
        ("timestamp [ns],gaze x [px],gaze y [px]", 30, lambda t, x, y: (1e9 * (t + 1.7e9), 1920 * x, 1080 * y)),
    ],
)
def test_gaze_from_any_tracker_has_the_same_fixations_and_pursuit(tmp_path, header, rate, written):
    """A second's fixation, a saccade, a second's pursuit at 13°/s, a blink, and another fixation."""
    times = np.arange(0, 3.5, 1 / rate)
    xs = np.select([times < 1, times < 2], [0.2, 0.5 + 0.3 * (times - 1)], 0.4)
    noise = np.random.default_rng(0).normal(0, 0.003, (2, len(times)))
    rows = np.transpose(written(times, xs + noise[0], 0.25 + noise[1]))
    rows[(times >= 2) & (times < 2.5), 1:] = np.nan
    np.savetxt(tmp_path / "gaze.csv", rows, "%.6f", ",", header=header, comments="")
    gaze = read_gaze(tmp_path / "gaze.csv", 3.5, Screen(1920, 1080))
    assert "Fixations: 2. Smooth pursuits: 1." in gaze.notes[-1]
    assert gaze.places[[30, 90]] == pytest.approx(np.array([(-0.6, 0.5), (0.3, 0.5)]), abs=0.02)
    assert gaze.is_looking[[30, 60, 90, 135]].tolist() == [True, False, True, False]
    assert gaze.is_tracked.mean() == pytest.approx(3 / 3.5, abs=0.02)


def test_samples_that_the_tracker_doubts_are_lost(tmp_path):
    rows = (f"{tick / 60},0.5,0.5,{int(tick < 30)}" for tick in range(60))
    (tmp_path / "gaze.csv").write_text("\n".join(["time,x,y,confidence", *rows]))
    assert read_gaze(tmp_path / "gaze.csv", 1, Screen(16, 9)).is_tracked.mean() == pytest.approx(0.5, abs=0.04)


def gaze_of(tmp_path, header, rows):
    (tmp_path / "gaze.csv").write_text("\n".join([header, *rows]))
    return read_gaze(tmp_path / "gaze.csv", 1, Screen(16, 9))


def test_a_column_that_names_two_participants_is_refused(tmp_path):
    rows = [f"{tick / 120},{0.2 + tick % 2 * 0.6},0.5,P{tick % 2}" for tick in range(120)]
    with pytest.raises(CameraiError, match="participant_name has both 'P0' and 'P1'"):
        gaze_of(tmp_path, "time,x,y,Participant name", rows)
    assert gaze_of(tmp_path, "time,x,y,Participant name", [*rows[::2], ",,,End"]).places[30] == pytest.approx([-0.6, 0])


def test_two_recordings_one_after_the_other_are_refused_and_rows_out_of_order_are_not(tmp_path):
    first = [f"{tick / 60},0.2,0.5" for tick in range(60)]
    second = [f"{tick / 60 + 0.001},0.8,0.5" for tick in range(60)]
    with pytest.raises(CameraiError, match="its time starts again in row 62"):
        gaze_of(tmp_path, "time,x,y", first + second)
    for rows in (first[::-1], first[30:] + first[:30], first + first):
        assert gaze_of(tmp_path, "time,x,y", rows).places[30] == pytest.approx([-0.6, 0])


def test_two_places_for_each_time_are_refused_unless_they_are_two_eyes(tmp_path):
    def rows(gap):
        return [f"{tick / 60},{0.2 + offset},0.5" for tick in range(60) for offset in (0, gap)]

    with pytest.raises(CameraiError, match="two places for most of its times"):
        gaze_of(tmp_path, "time,x,y", rows(0.4))
    assert gaze_of(tmp_path, "time,x,y", rows(0.005)).places[30] == pytest.approx([-0.6, 0], abs=0.02)
