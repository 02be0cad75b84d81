import numpy as np
import pytest
from camerai.camerai_addon.speech.loudness import lines_from_loudness
from camerai.camerai_addon.speech.mouths import lines_from_mouths

FPS = 24
COUNT = 480


def syllables(rng, *spans):
    """Four a second, each of its own strength."""
    level = np.zeros(COUNT)
    for start, stop in spans:
        for first in range(start, stop, 6):
            level[first : first + 6] = rng.uniform(0.5, 1) * np.array([0.3, 0.8, 1, 0.8, 0.3, 0.05])
    return level


def assert_near(lines, expected):
    assert [line.actor for line in lines] == [actor for actor, _, _ in expected]
    assert np.abs(np.array(lines) - expected).max() <= 4


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("gain", "noise", "bleed"), [(1, 0, 0), (0.02, 0.01, 0), (1, 0.06, 0), (0.1, 0.01, 0.2)])
def test_lines_are_heard_at_any_level_through_noise_and_bleed(seed, gain, noise, bleed):
    rng = np.random.default_rng(seed)
    voices = np.array([syllables(rng, (24, 120), (300, 396)), syllables(rng, (144, 240), (372, 444))])
    floor = noise * rng.uniform(0.8, 1.2, voices.shape)
    levels = np.sqrt(voices**2 + (bleed * voices[::-1]) ** 2 + floor**2) * [[1], [gain]]
    assert_near(lines_from_loudness(levels, FPS), [(0, 24, 120), (1, 144, 240), (0, 300, 396), (1, 372, 444)])


def test_a_microphone_with_only_bleed_or_hum_or_nothing_has_no_lines():
    voice = syllables(np.random.default_rng(0), (24, 120))
    levels = np.array([0.2 * voice, voice, np.full(COUNT, 0.1), np.full(COUNT, np.nan)])
    assert_near(lines_from_loudness(levels, FPS), [(1, 24, 120)])


def test_a_clip_that_is_trimmed_to_one_word_is_heard():
    level = np.full(COUNT, np.nan)
    level[24:32] = [0.5, 0.9, 1, 0.9, 0.8, 0.7, 0.5, 0.4]
    assert lines_from_loudness(level[None], FPS) == [(0, 24, 32)]


def test_a_breath_is_bridged_and_a_loud_click_is_dropped():
    level = 0.02 * syllables(np.random.default_rng(0), (24, 60), (66, 120))
    level[300] = 1
    assert_near(lines_from_loudness(level[None], FPS), [(0, 24, 120)])


@pytest.mark.parametrize("width", [0.2, 1])
def test_a_mouth_speaks_while_it_flaps_and_not_while_it_is_held_open_or_yawns(width):
    rng = np.random.default_rng(0)
    opening = syllables(rng, (24, 120))
    opening += np.interp(np.arange(COUNT), [180, 186, 260, 266, 340, 370, 400], [0, 1, 1, 0, 0, 1, 0])
    opening = width * opening + rng.normal(0, 0.002, COUNT)
    assert_near(lines_from_mouths([np.zeros(COUNT), np.empty((COUNT, 0)), opening], FPS), [(2, 24, 120)])


def test_stepped_visemes_are_speech_and_one_change_of_shape_is_not():
    shown = np.zeros(COUNT, int)
    shown[48:96] = np.repeat([1, 2, 3] * 4, 4)
    shown[300:] = 2
    assert_near(lines_from_mouths([np.eye(4)[shown]], FPS), [(0, 48, 96)])


def test_a_single_frame_has_no_lines():
    assert lines_from_mouths([np.ones(1)], FPS) == lines_from_loudness(np.ones((2, 1)), FPS) == []
