"""Edits one scene: a first edit at the pace that was asked for, or a revision of the one that stands."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from ...geometry.arrays import Floats, Ints, dot, steady_runs
from ...picture.rules import FLASH, is_alike
from ...scene.frame_runs import overlap
from ...support.progress import Work
from ..coverage.coverage import Coverage
from ..coverage.setups import AnySetup, Setup
from ..story.blocking import INTERVAL, Location
from ..story.needs import Need
from ..weights import WEIGHTS
from .chain import Step, cheapest_chain
from .cuts import Cuts
from .options import NOTES, ChosenShot, Instructions, Options

_LONGEST = 4  # times the pace. A shot is longer only where it follows itself.
_ROUNDS = 6
_ON_PACE = 0.15  # as a natural logarithm of the number of shots
_FEW = 5  # shots. A scene with no more is too short to make up for a quick exchange, and may have more.
_ALTERNATIVES = 10
_NEARLY_THE_SAME = 0.6  # of the angle and the change of size that a cut needs


class Editor:
    """Holds what each option, each cut and each length costs. Problems that an audit finds add to those."""

    def __init__(self, location: Location, coverage: Coverage, asked: Instructions) -> None:
        self.options = options = Options.of(location.blocking, coverage, asked)
        self._setups = coverage.setups
        self.asked = asked
        self.blocking = location.blocking
        self.is_noted = np.zeros(self.blocking.count, bool)
        for need in asked.needs:
            self.is_noted[need.start : need.stop] |= need.purpose in NOTES
        self._cuts = Cuts(location, coverage.setups, options)
        self._seconds = options.frames / self.blocking.fps
        self._is_new = np.array([isinstance(setup, Setup) for setup in coverage.setups])
        self._shortest = np.array([one.shortest for one in asked.style.shots.values()])[options.kind]

        chance = np.random.default_rng(asked.seed).normal(0, WEIGHTS.chance, len(coverage.setups))
        self._costs = (options.costs + chance[options.setup]) * self._seconds
        self._in_shots = np.zeros(len(options.step))
        self._at_cuts = np.zeros(len(options.step))
        self._fees = self._is_new * WEIGHTS.new_camera / 3
        self._cut_bonus = 0.0
        self._firmness = {shot: _firmness(shot, asked.standing, asked.touched) for shot in asked.standing}
        self._slices = [options.at(step) for step in range(options.count)]
        self._matrices = [np.zeros((1, self._slices[0].stop)), *map(self._cuts.at, range(1, options.count))]
        self._before = [self._same_setup_before(step) for step in range(options.count)]

    def first_edit(self) -> Work[list[ChosenShot]]:
        """A chain of shots can count neither its cameras nor its shots, so it is solved in rounds.

        Each shares a camera's cost among the shots that it had in the last, and corrects the bonus for a cut.
        """
        if self._firmness:
            self._share_fees(self.asked.standing)
            return self._cheapest(self._firmness)
        rhythm = self.asked.rhythm
        tried: list[tuple[float, float, list[ChosenShot], float]] = []
        gain = 3 * rhythm.pace
        for done in range(_ROUNDS):
            shots = self._cheapest({})
            too_few = float(np.log(rhythm.shots / len(shots)))
            is_near = rhythm.shots - 1 <= len(shots) <= rhythm.shots + (2 if rhythm.shots <= _FEW else 1)
            off_pace = 0 if is_near else max(abs(too_few) - _ON_PACE, 0)
            is_settled = any(shots == earlier for *_, earlier, _ in tried)
            tried.append((off_pace, self.cost_of(shots), shots, self._cut_bonus))
            if is_settled and not off_pace:
                break
            if off_pace and too_few * self._cut_bonus < 0:  # it has overshot
                gain /= 2
            if off_pace:  # the story has its own pace, so the edit is only brought near enough
                self._cut_bonus += gain * np.sign(too_few) * (off_pace + _ON_PACE / 2)
            self._share_fees(shots)
            yield (done + 1) / _ROUNDS
        *_, shots, self._cut_bonus = min(tried, key=lambda attempt: attempt[:2])
        return shots

    def revised(self, shots: Sequence[ChosenShot]) -> list[ChosenShot]:
        """The edit once more, with what is now to be avoided. It stays as it is wherever that costs little."""
        self._share_fees(shots)
        return self._cheapest(self._firmness or dict.fromkeys(shots, WEIGHTS.touched))

    def avoid(self, shot: ChosenShot, frames: range, cost: float) -> None:
        """Adds a cost for each step in some frames in which a shot's setup is shown."""
        self._in_shots[self._options_of(shot._replace(start=frames.start, stop=frames.stop))] += cost
        self._loosen(frames)

    def avoid_cut(self, shot: ChosenShot, cost: float) -> None:
        """Adds a cost for cutting to a shot's setup where that starts."""
        self._at_cuts[self._options_of(shot)[0]] += cost
        self._loosen(range(shot.start - 1, shot.start + 1))

    def insist_on_face(self, actor: int, frames: range, cost: float) -> None:
        """Adds a cost for each step in some frames that lacks an actor's face, but not where a note has its way."""
        own = self.options.between(frames.start, frames.stop)
        is_noted = self.is_noted[self.options.edges[self.options.step[own]]]
        self._in_shots[own] += cost * ((self.options.ratings.faces[own, actor] == 0) & ~is_noted)
        self._loosen(frames)

    def cost_of(self, shots: Sequence[ChosenShot]) -> float:
        """What an edit's pictures, cuts and cameras cost, apart from what was to be avoided."""
        chosen = [self._options_of(shot) for shot in shots]
        cost = sum(self._costs[own].sum() for own in chosen)
        for old, new in pairwise(chosen):
            step = self.options.step[new[0]]
            cost += self._matrices[step][old[-1] - self._slices[step - 1].start, new[0] - self._slices[step].start]
        return float(cost + WEIGHTS.new_camera * len({shot.setup for shot in shots if isinstance(shot.setup, Setup)}))

    def gain(self, shot: ChosenShot, need: Need) -> float:
        """How much a shot does for a need."""
        own, worth, served = self.options.meeting(need, self.asked.style)
        is_shown = np.isin(np.arange(own.start, own.stop), self._options_of(shot))
        return float((worth * served * self._seconds[own])[is_shown].sum())

    def alternatives(self, present: ChosenShot) -> tuple[list[AnySetup], int | None]:
        """The best setups for a shot's frames that differ from each other and cut with the best on either side.

        They come with the place of the one that looks like the shot's own, if there is one.
        """
        options = self.options
        own = options.between(present.start, present.stop)
        first, stop = np.searchsorted(options.edges, [present.start, present.stop])
        totals = np.bincount(options.setup[own], self._costs[own])
        if first:
            totals[options.setup[self._slices[first]]] += self._matrices[first].min(axis=0)
        if stop < options.count:
            totals[options.setup[self._slices[stop - 1]]] += self._matrices[stop].min(axis=1)
        is_usable = (np.bincount(options.setup[own]) == stop - first) & (totals < WEIGHTS.broken_rule)

        middle = self._slices[(first + stop) // 2]
        option_of = dict(zip(options.setup[middle].tolist(), range(middle.start, middle.stop), strict=True))
        kept: list[int] = []
        for setup in totals.argsort().tolist():
            is_candidate = is_usable[setup] and self._is_new[setup] and len(kept) < _ALTERNATIVES
            if is_candidate and not self._look_alike(np.array(kept, int), option_of[setup]).any():
                kept.append(option_of[setup])
        alike = self._look_alike(np.array(kept, int), option_of[self._setups.index(present.setup)])
        return [self._setups[setup] for setup in options.setup[kept]], int(alike.argmax()) if alike.any() else None

    def _look_alike(self, these: Ints, those: Ints | int) -> np.ndarray:
        """Whether some options show their leads much as others do."""
        view = self._cuts.incoming
        ratings = self.options.ratings
        leads = ratings.lead[these]
        cosines = dot(view.ways[these, leads], view.ways[those, leads])
        ratios = view.spans[these, leads] / view.spans[those, leads]
        return is_alike(cosines, ratios, _NEARLY_THE_SAME) & ratings.is_of[those, leads]

    def _options_of(self, shot: ChosenShot) -> Ints:
        own = self.options.between(shot.start, shot.stop)
        return own.start + np.flatnonzero(self.options.setup[own] == self._setups.index(shot.setup))

    def _share_fees(self, shots: Sequence[ChosenShot]) -> None:
        uses = Counter(shot.setup for shot in shots)
        self._fees = self._is_new * WEIGHTS.new_camera / np.array([uses[setup] or 1 for setup in self._setups])

    def _loosen(self, frames: range) -> None:
        for shot in self._firmness:
            if overlap(range(shot.start, shot.stop), frames):
                self._firmness[shot] = WEIGHTS.touched

    def _same_setup_before(self, step: int) -> Ints:
        """For each option of a step, the one of the step before that it may go on from, or -1.

        None goes on over a cut that the user has asked for, and a camera does not teleport with its actors.
        """
        options = self.options
        setups = options.setup[self._slices[step]]
        before = np.full(len(setups), -1)
        if step:
            earlier, later = np.nonzero(options.setup[self._slices[step - 1], None] == setups)
            before[later] = earlier
            self._matrices[step][earlier, later] = WEIGHTS.mismatch
            frame = options.edges[step]
            jumping = [
                actor for actor, own in enumerate(self.blocking.teleports) if frame in self.asked.possible_cuts[own]
            ]
            must_cut = options.ratings.is_of[self._slices[step]][:, jumping].any(axis=1) & self._is_new[setups]
            must_cut |= frame in self.asked.possible_cuts[list(self.asked.cuts)]
            self._matrices[step][earlier, later] += 2 * WEIGHTS.broken_rule * must_cut[later]
            before[must_cut] = -1
        return before

    def _cheapest(self, standing: dict[ChosenShot, float]) -> list[ChosenShot]:
        """`standing` has the shots to keep to, and how firmly."""
        chain = cheapest_chain(self._steps(standing))
        options = self.options
        chosen = options.setup[[own.start + one for own, one in zip(self._slices, np.concatenate(chain), strict=True)]]
        edges = options.edges.tolist()
        return [
            ChosenShot(self._setups[chosen[first]], edges[first], edges[stop]) for first, stop in steady_runs(chosen)
        ]

    def _steps(self, standing: dict[ChosenShot, float]) -> Iterator[Step]:
        options = self.options
        costs = self._costs + self._in_shots + self._changes(standing) * self._seconds
        moves = self._moves(standing if self._firmness else {})
        openings = self._fees[options.setup] + self._at_cuts + moves[options.step] - self._cut_bonus
        lengths, seconds = self._lengths(standing)
        for step, own in enumerate(self._slices):
            before = self._before[step]
            cuts = self._matrices[step] + openings[own]
            stays = np.flatnonzero(before >= 0)
            cuts[before[stays], stays] = WEIGHTS.mismatch + self._fees[options.setup[own]][stays]  # which is no cut
            too_short = WEIGHTS.too_short * (seconds[step] < self._shortest[own, None])
            yield Step(costs[own], cuts, before, lengths[step] + too_short)

    def _changes(self, standing: dict[ChosenShot, float]) -> Floats:
        """What each option (r,) costs a second for not being the setup that stands."""
        changes = np.zeros(len(self._costs))
        for shot, firmness in standing.items():
            if shot.setup and len(kept := self._options_of(shot)):
                own = self.options.between(shot.start, shot.stop)
                steps = self.options.step
                theirs = kept[np.searchsorted(steps[kept], steps[own]).clip(max=len(kept) - 1)]
                is_near = self._look_alike(np.arange(own.start, own.stop), theirs)
                is_near &= self.options.kind[own] == self.options.kind[theirs]
                may_adjust = isinstance(shot.setup, Setup)
                changes[own] = np.where(is_near & may_adjust, min(firmness, WEIGHTS.adjusted), firmness)
                changes[kept] = 0
        return changes

    def _moves(self, standing: dict[ChosenShot, float]) -> Floats:
        """What a cut at each edge (t + 1,) costs for not being one that stands, or gains for being so."""
        edges = self.options.edges
        firmness = np.zeros(len(edges) + 1)
        for shot in standing:
            first, stop = np.searchsorted(edges, [shot.start, shot.stop])
            firmness[first + 1 : stop + 1] = _firmness(shot, self.asked.standing, self.asked.touched) / 2
        is_standing = np.isin(edges, [shot.start for shot in standing])
        return np.minimum(firmness[:-1], firmness[1:]) * np.where(is_standing, -1, 1)

    def _lengths(self, standing: dict[ChosenShot, float]) -> tuple[Floats, Floats]:
        """The cost and the seconds (t, l) of a shot that ends with each step, and has lasted from 1 to l steps.

        The user may have made a shot brief, so one that stands is too short only if it is a flash.
        """
        edges = self.options.edges
        rhythm = self.asked.rhythm
        longest = min(round(max(_LONGEST * rhythm.pace, 2 * self._shortest.max()) / INTERVAL), self.options.count)
        stops = edges[1:, None]
        starts = edges[(np.arange(self.options.count)[:, None] - np.arange(longest)).clip(0)]
        seconds = (stops - starts) / self.blocking.fps
        is_short = seconds < rhythm.shortest
        for shot in standing if self._firmness else ():
            step = np.searchsorted(edges, shot.stop) - 1
            is_short[step] &= (starts[step] != shot.start) | (seconds[step] < FLASH)
        # A reaction or a note may be brief whatever the pace, so all brief shots cost the same.
        off_pace = np.log(rhythm.clock[stops] - rhythm.clock[starts]).clip(min=-1) ** 2
        return WEIGHTS.off_pace * off_pace + WEIGHTS.too_short * is_short, seconds


def _firmness(shot: ChosenShot, standing: Sequence[ChosenShot], touched: Sequence[range]) -> float:
    """A change costs more the further it is from the frames that the user has touched."""

    def is_touched(one: ChosenShot) -> bool:
        return any(overlap(range(one.start, one.stop), frames) for frames in touched)

    if is_touched(shot):
        return WEIGHTS.touched
    beside = [one for one in standing if shot.start == one.stop or shot.stop == one.start]
    return WEIGHTS.beside_touched if any(map(is_touched, beside)) else WEIGHTS.approved
