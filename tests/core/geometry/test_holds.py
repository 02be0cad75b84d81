import numpy as np
from camerai.camerai_addon.geometry.curves import holds


def holds_round(values, leeway=1.0):
    middles = np.array(values, float)[:, None]
    return list(holds(middles - leeway, middles + leeway, shortest=20))


def test_a_sway_within_the_band_is_one_hold():
    assert holds_round(0.9 * np.sin(np.arange(200))) == [(0, 200)]


def test_a_step_is_one_change_between_two_holds():
    assert holds_round([0] * 80 + [5] * 120) == [(0, 80), (80, 200)]


def test_a_slow_steady_drift_is_not_cut_into_holds():
    assert holds_round(np.arange(400) / 15) == []
