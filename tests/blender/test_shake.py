"""A hand-held camera, as its delivered keys show it."""

import bpy
import numpy as np
import pytest
from camerai import api
from camerai.camerai_addon.blender.camera.keys import baked_curves
from camerai.camerai_addon.blender.saved.report import decoded_mounts
from scenes import camera, cuboid, key

COUNT = 480


def bake(**settings):
    """The six channels (n, 6) of the keys, and the report."""
    report = api.bake(api.Shot(target="Hero", quality="draft", **settings))
    curves = baked_curves(bpy.context.scene.camera)
    return np.array([[curve.evaluate(frame) for curve in curves] for frame in range(1, COUNT + 1)]), report


def going(speed, scale=1):
    hero = cuboid("Hero", np.multiply(scale, (-0.3, -0.3, 0)), np.multiply(scale, (0.3, 0.3, 1.8)))
    key(hero, "location", np.outer(np.arange(COUNT) / 24, [0, -speed * scale, 0]))
    bpy.context.scene.frame_end = COUNT


def shake_of(**settings):
    return bake(**{"shake": 1} | settings)[0] - bake(**settings | {"shake": 0})[0]


def rms(values):
    return np.sqrt((values**2).sum(axis=1).mean())


def share_below(values, hertz):
    power = (abs(np.fft.rfft(values * np.hanning(len(values))[:, None], axis=0)) ** 2).sum(axis=1)
    return power[np.fft.rfftfreq(len(values), 1 / 24) < hertz].sum() / power.sum()


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("speed", "degrees", "millimetres", "hertz"),
    [(0, (0.13, 0.35), (1, 3), 0.6), (1.4, (0.3, 0.8), (9, 34), 1.4), (5, (1.4, 2.2), (9, 100), 3)],
)
def test_an_operator_stands_walks_or_runs_as_a_real_one_does(speed, degrees, millimetres, hertz, seed):
    going(speed)
    shake = shake_of(seed=seed)
    assert degrees[0] < np.degrees(rms(shake[:, 3:])) < degrees[1]
    assert millimetres[0] < 1000 * rms(shake[:, :3]) < millimetres[1]
    assert share_below(shake[:, 3:], hertz) > 0.75
    assert share_below(shake[:, :3], hertz) > 0.75
    assert bake(shake=1, seed=seed)[1].verdict == "clean"


def test_the_gait_is_the_cameras_own_and_not_the_subjects():
    going(0.8)
    places = bake(mount="tripod", shake=1)[0][:, :3]
    assert 0.001 < rms(places - places.mean(axis=0)) < 0.003
    # A bake without shake pans a little differently, so the turns are read from what is saved beside the keys.
    turns = decoded_mounts(bpy.context.scene.camera.camerai.mount_trace)["shake"][:, 3:]
    assert 0.13 < np.degrees(rms(turns)) < 0.35


def test_a_shake_is_seeded_and_suits_the_scale_and_the_lens():
    going(0, scale=10)
    usual = shake_of()
    assert 0.01 < rms(usual[:, :3]) < 0.03
    assert shake_of() == pytest.approx(usual, abs=1e-6)
    assert abs(shake_of(seed=1) - usual)[:, 3:].max() > 0.003
    assert rms(shake_of(lens=200)[:, 3:]) == pytest.approx(rms(usual[:, 3:]) / 4, rel=0.05)


def test_a_shake_can_be_keyed():
    going(0)
    key(camera("Shot", (0, 0, 0)).camerai, "shake", np.repeat([0, 2.0], COUNT // 2))
    channels, _ = bake(camera="Shot")
    assert not np.ptp(channels[: COUNT // 2], axis=0).any()
    assert np.degrees(channels[COUNT // 2 :, 3:].std(axis=0)).min() > 0.1


def test_editable_keys_keep_the_shake():
    going(0)
    dense, _ = bake(shake=1)
    fitted, _ = bake(shake=1, editable=True)
    assert np.degrees(abs(fitted - dense)[:, 3:].max()) < 0.05


def test_a_heavy_shake_touches_no_wall_breaks_no_bound_and_meets_a_pin():
    going(5)
    cuboid("Tunnel", (-0.45, -200, -0.05), (0.45, 200, 2.0))
    pin = {"frame": 200, "location": (0, -38, 1.5), "rotation": (1.4, 0, np.pi)}
    channels, report = bake(shake=4, highest=1.7, pins=[pin])
    assert abs(channels[:, 0]).max() < 0.45 - 0.14
    assert channels[:, 2].max() < 1.702
    assert channels[199, :3] == pytest.approx(pin["location"], abs=0.001)
    assert not {"collision", "clipping", "missed_pin", "out_of_bounds"} & {one.kind for one in report.problems}


def test_the_audit_judges_the_shaken_camera():
    going(1.4)
    _, report = bake(shake=2)
    assert report.whip == pytest.approx(api.audit(api.Shot(target="Hero")).whip, rel=0.01)
    assert report.whip > 10 * bake(shake=0)[1].whip


@pytest.mark.parametrize("mount", ["tripod", "dolly", "free"])
def test_a_partial_bake_joins_the_shake_that_stays(mount):
    going(0.8)
    before, _ = bake(shake=1, mount=mount)
    after, _ = bake(shake=1, mount=mount, rebake=(200, 300), seed=1)
    assert after[:200] == pytest.approx(before[:200], abs=1e-5)
    assert abs(after - before)[230:270, 3:].max() > 0.001
    assert abs(np.diff(after, 2, axis=0)).max() < 1.5 * abs(np.diff(before, 2, axis=0)).max()
