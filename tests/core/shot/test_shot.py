import numpy as np
import pytest
from camerai.camerai_addon.shot.shot import Shot
from camerai.camerai_addon.support.errors import CameraiError
from camerai.camerai_addon.support.files import replacing


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ({"frames": (9, 3)}, "9:3 is empty"),
        ({"frames": (0, 200_000)}, "more than 200,000 frames"),
        ({"frames": "1-9"}, "a first and a last frame, such as 1:250"),
        ({"lens": 0}, "lens must be from 1 to 5000"),
        ({"distance": float("nan")}, "distance must be from"),
        ({"height": "high"}, "height must be a number"),
        ({"seed": 1.5}, "seed must be a whole number"),
        ({"side": "above"}, "one of behind, left, right, front, any"),
        ({"distance": True}, "distance must be a number, not True"),
        ({"seed": False}, "seed must be a whole number, not False"),
        ({"frames": (True, 9)}, "a first and a last frame"),
        ({"pins": [{"frame": True, "location": (0, 0, 0), "rotation": (0, 0, 0)}]}, "frame must be a whole number"),
        ({"pins": [{"frame": 10**20, "location": (0, 0, 0), "rotation": (0, 0, 0)}]}, "frame must be a number from"),
        ({"target": None}, "target must be a name"),
    ],
)
def test_a_bad_setting_is_refused_by_name(setting, cause):
    with pytest.raises(CameraiError, match=cause):
        Shot(**setting)


def test_settings_are_taken_as_scripts_spell_them():
    assert Shot(side="LEFT", frames=[np.int64(1), 9], lens=35) == Shot(side="left", frames=(1, 9), lens=35.0)
    assert Shot(frames="-1 : 9").frames == (-1, 9)


def test_a_write_that_fails_midway_leaves_the_old_file_and_nothing_else(tmp_path):
    (path := tmp_path / "report.json").write_text("old")
    with pytest.raises(ZeroDivisionError), replacing(path) as scratch:
        scratch.write_text("half")
        raise ZeroDivisionError
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
