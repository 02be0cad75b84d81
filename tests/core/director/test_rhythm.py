import numpy as np
import pytest
from camerai.camerai_addon.director.coverage.placing import marks_of
from camerai.camerai_addon.director.story.pace import Rhythm


@pytest.mark.parametrize("seed", range(3))
def test_the_lengths_have_the_pace_as_their_mean_and_are_skewed_as_in_films(seed):
    rhythm = Rhythm.drawn(24 * 600, 24, 4, np.random.default_rng(seed))
    seconds = np.bincount(rhythm.shot_at) / 24
    assert seconds.mean() == pytest.approx(4)
    assert np.median(seconds) == pytest.approx(4 * np.exp(-np.log(seconds).var() / 2), rel=0.05)


def test_a_held_stretch_is_one_shot_and_the_rest_keeps_its_pace():
    rhythm = Rhythm(pace=4, clock=np.linspace(0, 10, 41)).held(slice(8, 28))
    assert np.diff(rhythm.clock[[0, 8, 28, 40]]) == pytest.approx([2, 1, 3])


def test_an_actor_who_comes_back_to_a_place_has_two_marks_and_none_for_the_way_between():
    places = np.zeros((32, 3))
    places[10:22, 0] = [2, *[4] * 10, 2]
    marks = list(marks_of(places, np.tile([1.0, 0, 0], (32, 1)), np.ones(32, bool), 0.5, 0.5))
    assert [(mark.place[0], len(mark.own)) for mark in marks] == [(0, 20), (4, 10)]
