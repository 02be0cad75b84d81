"""The edit's dynamic programming, against trying every edit."""

from itertools import groupby, product

import numpy as np
import pytest
from camerai.camerai_addon.director.edit.chain import Step, cheapest_chain

LONGEST = 3  # steps


def random_steps(rng):
    """Each step has some of four setups. Now and then a shot may not go on."""
    steps = []
    earlier = [None]
    for _ in range(rng.integers(1, 6)):
        setups = rng.permutation(4)[: rng.integers(1, 4)].tolist()
        before = [earlier.index(one) if one in earlier and rng.random() < 0.8 else -1 for one in setups]
        count = len(setups)
        cuts = rng.normal(1, 1, (len(earlier), count))
        steps.append(Step(rng.random(count), cuts, np.array(before), rng.random((count, LONGEST))))
        earlier = setups
    return steps


def cost_of(steps, shots):
    cost = 0
    remaining = iter(steps)
    last = 0
    for shot in shots:
        if len(shot) > LONGEST:
            return np.inf
        for place, option in enumerate(shot):
            step = next(remaining)
            if place and step.before[option] != last:
                return np.inf
            cost += step.costs[option] + (0 if place else step.cuts[last, option])
            last = option
        cost += step.lengths[last, len(shot) - 1]
    return cost


def every_edit(steps):
    for options in product(*(range(len(step.costs)) for step in steps)):
        for cuts in product([0, 1], repeat=len(steps) - 1):
            numbered = zip(np.cumsum([0, *cuts]), options, strict=True)
            yield [[option for _, option in shot] for _, shot in groupby(numbered, key=lambda pair: pair[0])]


@pytest.mark.parametrize("seed", range(40))
def test_no_edit_is_cheaper_than_the_chain(seed):
    steps = random_steps(np.random.default_rng(seed))
    chain = cheapest_chain(steps)
    assert sum(map(len, chain)) == len(steps)
    assert cost_of(steps, chain) == pytest.approx(min(cost_of(steps, shots) for shots in every_edit(steps)))
