import numpy as np
import opentimelineio as otio
import pytest
from camerai.camerai_addon.exports.edit import Rate

NTSC = 1000 / 1001


@pytest.mark.parametrize(
    ("fps", "count", "timecode"),
    [
        (24, 86_400, "01:00:00:00"),
        (24 * NTSC, 86_400, "01:00:00:00"),
        (30, 1800, "00:01:00:00"),
        (30 * NTSC, 1799, "00:00:59;29"),
        (30 * NTSC, 1800, "00:01:00;02"),
        (30 * NTSC, 17_982, "00:10:00;00"),
        (30 * NTSC, 107_892, "01:00:00;00"),
        (60 * NTSC, 3600, "00:01:00;04"),
    ],
)
def test_only_ntsc_video_rates_drop_numbers(fps, count, timecode):
    assert Rate.nearest(fps).timecode(count) == timecode


@pytest.mark.parametrize("fps", [24 * NTSC, 25, 30 * NTSC, 59.94])
def test_every_timecode_is_that_of_opentimelineio(fps):
    rate = Rate.nearest(fps)
    counts = [*range(40_000), *range(1_000_000, 1_004_000)]
    wanted = [otio.opentime.to_timecode(otio.opentime.RationalTime(count, fps), fps) for count in counts]
    assert [rate.timecode(count) for count in counts] == wanted


@pytest.mark.parametrize(
    ("given", "fps", "base"),
    [
        (24 / float(np.float32(1.001)), 24_000 / 1001, 24),
        (23.98, 24_000 / 1001, 24),
        (29.97, 30_000 / 1001, 30),
        (48 / 2, 24, 24),
        (12, 12, 12),
        (12.5, 12.5, 0),
        (0.2, 0.2, 0),
    ],
)
def test_a_scenes_rate_is_taken_for_the_standard_one_that_it_stands_for(given, fps, base):
    assert Rate.nearest(given) == Rate(fps, base)
