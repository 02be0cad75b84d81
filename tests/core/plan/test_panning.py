import numpy as np
import pytest
from camerai.camerai_addon.plan.costs import SmoothnessCost


@pytest.mark.parametrize(("aside", "whirls"), [(0.1, True), (2, False)])
def test_a_slow_pass_straight_over_the_subject_counts_as_a_whirling_pan(aside, whirls):
    still = np.zeros((2, 3))
    cost = SmoothnessCost(*[np.zeros(2)] * 3, 1, 1, np.full(2, np.inf), still, 1 / 24, still, np.full(2, 0.08))
    assert (cost.of_panning(np.array([-0.05, aside, 3]), np.array([0.05, aside, 3]), 1, 1) > 0) == whirls
