"""Chooses the cheapest chain of shots, by semi-Markov dynamic programming (Galvane et al. 2015)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..geometry.arrays import Bools, Floats, Ints
from ..support.progress import Work
from .blocking import INTERVAL
from .cuts import Cuts
from .pace import Rhythm
from .quotas import Quotas
from .review import Review, review_of
from .steps import Steps
from .weights import WEIGHTS

_LONGEST = 4.0  # times the pace. A shot is longer only where it follows itself.
_LEADERS = 32  # the best ways to end a shot at each edge, from which every cut is tried
_ROUNDS = 7
_URGING = 1.5  # what is taken off each cut, times the pace, for each natural logarithm by which there are too few
_RAISE = 0.2  # of a quota's worth: how its price rises when it falls short, with half of that price on top
_LOYALTY = 0.5  # for each step that stays as it was
_FIRST_USES = 3  # shots that a camera is expected to get, before there is any edit


class Pick(NamedTuple):
    """One shot of an edit: the index of its setup, and its steps, from `first` to before `stop`."""

    setup: int
    first: int
    stop: int


class _Terms(NamedTuple):
    """What changes from round to round: each setup's fee for a shot, what is taken off each cut, and length costs.

    Each quota has one of the `prices`, which is taken off for each second that goes towards it.
    """

    fees: Floats
    urging: float
    length_costs: Floats
    prices: Floats


class Editor:
    """Edits one scene."""

    def __init__(
        self, steps: Steps, cuts: Cuts, rhythm: Rhythm, quotas: Quotas, fps: float, whims: Floats, is_new: Bools
    ) -> None:
        """For each setup, `whims` has a cost a second, and `is_new` says whether it needs a camera to be made."""
        self.steps = steps
        self._bad_cuts = np.zeros(len(steps.setup))
        self._cuts = cuts
        self._rhythm = rhythm
        self.quotas = quotas
        self._fps = fps
        self._costs = steps.costs + whims[steps.setup] * np.diff(steps.edges)[steps.step] / fps
        self._is_new = is_new
        fees = is_new * WEIGHTS.new_camera / _FIRST_USES
        self._terms = _Terms(fees, 0.0, _length_costs(steps, rhythm, fps), np.zeros(len(quotas.needs)))

    def best(self) -> Work[list[Pick]]:
        """An edit at the pace that was asked for, on few cameras.

        A chain of shots cannot remember which cameras it has used. So each round shares a camera's cost among the
        shots that it had in the last one, and an unused camera costs in full. Nor can it count its shots, so
        each round also corrects their number, the spread of their lengths, and any quota that falls short.
        """
        tried: list[tuple[float, list[Pick], _Terms]] = []
        urgency = _URGING * self._rhythm.pace
        for done in range(_ROUNDS):
            picks, cost = self._cheapest()
            review = self.review(picks)
            is_settled = any(picks == earlier for _, earlier, _ in tried)
            tried.append((cost + review.cost, picks, self._terms))
            if is_settled and not review.has_shortcomings:
                break
            if review.too_few * self._terms.urging < 0:  # it has overshot
                urgency /= 2
            self._terms = self._corrected(picks, review, urgency, firmness=done + 1)
            yield (done + 1) / _ROUNDS
        _, picks, self._terms = min(tried, key=lambda attempt: attempt[0])
        return picks

    def options_of(self, picks: Sequence[Pick]) -> Ints:
        return np.concatenate([self.steps.options_of(*pick) for pick in picks])

    def review(self, picks: Sequence[Pick]) -> Review:
        options = self.options_of(picks)
        lengths = np.diff(self._cuts_of(picks))
        cameras = len({pick.setup for pick in picks if self._is_new[pick.setup]})
        return review_of(lengths, cameras, self.quotas.shortfalls(options), self.quotas.worth, self._rhythm)

    def again(self, picks: Sequence[Pick], in_shots: Floats, at_cuts: Floats, neglected: Bools) -> list[Pick]:
        """An edit made once more, with lasting costs (r,) added for showing each option, and for cutting to it.

        It stays as it was wherever that costs little, so that it keeps its pace and its quotas. The price rises of any
        quota (q,) that was `neglected` all the same.
        """
        self._terms = self._terms._replace(prices=self._raised_prices(neglected))
        self._costs = self._costs + in_shots
        self._bad_cuts = self._bad_cuts + at_cuts
        loyalty = np.zeros(len(self._costs))
        loyalty[self.options_of(picks)] = _LOYALTY
        picks, _ = self._cheapest(loyalty)
        return picks

    def ranked_for(self, first: int, stop: int) -> list[int]:
        """The setups that could take some steps as one shot, best first, between the best of the steps beside it."""
        steps = self.steps
        options = slice(steps.firsts[first], steps.firsts[stop])
        setups = steps.setup[options]
        totals = np.bincount(setups, self._costs[options])
        if first:
            totals[steps.setup[steps.options_at(first)]] += self._cuts.at(first).min(axis=0)
        if stop < steps.count:
            totals[steps.setup[steps.options_at(stop - 1)]] += self._cuts.at(stop).min(axis=1)
        lasts = np.bincount(setups) == stop - first
        return [setup for setup in totals.argsort().tolist() if lasts[setup] and totals[setup] < WEIGHTS.jump_cut]

    def _cuts_of(self, picks: Sequence[Pick]) -> Ints:
        return self.steps.edges[[0, *(pick.stop for pick in picks)]]

    def _corrected(self, picks: Sequence[Pick], review: Review, urgency: float, firmness: float) -> _Terms:
        """The terms for the round after an edit."""
        fees, urging, length_costs, _ = self._terms
        uses = np.bincount([pick.setup for pick in picks], minlength=len(fees))
        if review.too_even:
            length_costs = _length_costs(self.steps, self._rhythm.after(self._cuts_of(picks)), self._fps, firmness)
        fees = self._is_new * WEIGHTS.new_camera / np.maximum(uses, 1)
        return _Terms(fees, urging + urgency * review.too_few, length_costs, self._raised_prices(review.lacking > 0))

    def _raised_prices(self, is_short: Bools) -> Floats:
        prices = self._terms.prices
        worth = self.quotas.worth
        return np.minimum(prices + is_short * (_RAISE * worth + prices / 2), worth)

    def _cheapest(self, loyalty: Floats | float = 0.0) -> tuple[list[Pick], float]:
        """The chain, and what its pictures and cuts cost. `loyalty` (r,) is taken off each option."""
        steps = self.steps
        fees, urging, length_costs, prices = self._terms
        rebates = prices @ self.quotas.gains + loyalty
        costs = self._costs - rebates
        openings = fees[steps.setup] - urging + self._bad_cuts
        cut_from = np.full(len(costs), -1)
        lengths = np.zeros(len(costs), int)
        # For each option of a step, and each number of steps that its shot has lasted: the least cost so far.
        running = np.empty((0, length_costs.shape[1]))
        ended = np.zeros(0)
        for step in range(steps.count):
            options = steps.options_at(step)
            going_on = np.full((options.stop - options.start, running.shape[1]), np.inf)
            going_on[:, 0] = openings[options]
            if step:
                leaders = ended.argsort()[:_LEADERS]
                by_cut = ended[leaders, None] + self._cuts.at(step, urging)[leaders]
                cut_from[options] = steps.firsts[step - 1] + leaders[by_cut.argmin(axis=0)]
                going_on[:, 0] += by_cut.min(axis=0)
                if not steps.forced[step]:
                    earlier, later = steps.stays[step]
                    going_on[later, 1:] = running[earlier, :-1]
            running = going_on + costs[options, None]
            finished = running + length_costs[step]
            lengths[options] = finished.argmin(axis=1) + 1
            ended = finished.min(axis=1)

        picks = []
        option = steps.firsts[-2] + ended.argmin()
        while option >= 0:
            stop = int(steps.step[option]) + 1
            pick = Pick(int(steps.setup[option]), stop - int(lengths[option]), stop)
            picks.append(pick)
            option = cut_from[steps.options_of(pick.setup, pick.first, pick.first + 1)[0]]
        extras = sum(fees[pick.setup] - urging for pick in picks)
        extras += sum(min(length_costs[stop - 1, stop - first - 1], WEIGHTS.too_short / 2) for _, first, stop in picks)
        extras -= rebates[self.options_of(picks)].sum()
        return _merged(picks[::-1]), float(ended.min() - extras)


def _merged(picks: Sequence[Pick]) -> list[Pick]:
    """The shots, with any that follows itself made one."""
    merged = [picks[0]]
    for pick in picks[1:]:
        if pick.setup == merged[-1].setup:
            merged[-1] = merged[-1]._replace(stop=pick.stop)
        else:
            merged.append(pick)
    return merged


def _length_costs(steps: Steps, rhythm: Rhythm, fps: float, firmness: float = 1.0) -> Floats:
    """The cost (t, l) of a shot that ends with each step, and has lasted from 1 to l steps."""
    longest = min(round(_LONGEST * rhythm.pace / INTERVAL), steps.count)
    stops = steps.edges[1:, None]
    starts = steps.edges[(np.arange(steps.count)[:, None] - np.arange(longest)).clip(0)]
    costs = firmness * WEIGHTS.off_pace * np.log(rhythm.clock[stops] - rhythm.clock[starts]) ** 2
    return costs + WEIGHTS.too_short * (stops - starts < rhythm.shortest * fps)
