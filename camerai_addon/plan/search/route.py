"""Route: which way the camera goes round things.

Dynamic programming over a beam of moving cameras. At each knot every camera tries several accelerations, and the
cheapest arrivals in each neighbourhood survive. Keeping the best of every neighbourhood, and not just the best, is
what lets a camera take the dear side of a pillar now for the sake of a door that comes later.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Floats, Ints, dot, length
from ...geometry.pose import around
from ...goals.fixed_frames import EYES
from ...support.progress import Work
from ..costs.costs import Costs

_JOLTS = np.array([0.0, 0.0, 0.5, 0.8, 1.3, 1.3, 2.2, 3.8])  # m/s²: the spread of each of a camera's tries
_JOLT_SHAPE = np.array([1, 1, 0.6])
_INERTIA = 0.4  # the share of its acceleration that a camera carries on to the next knot
_FORESIGHT = 0.5  # seconds: cameras are compared by where they are heading
# The sizes of the neighbourhoods in metres, and the handicap for not being the best in one.
_NEIGHBOURHOODS = ((1.5, 600.0), (0.6, 60.0))
_BUCKETS = 1 << 13
_OPENING = 0.3  # seconds that the first frame counts for


class Beam(NamedTuple):
    """Cameras in motion, each (n, 3), and what each has cost so far (n,)."""

    places: Floats
    velocities: Floats
    accelerations: Floats
    totals: Floats

    def chosen(self, indices: Ints) -> "Beam":
        return Beam(*(values[indices] for values in self))


@dataclass(frozen=True)
class Router:
    """Keeps `width` cameras, each of which also tries steering for the tracks in `guides` (k, n, 3).

    A `careful` one takes exact clearances at every frame, which is many times slower.
    """

    costs: Costs
    width: int
    rng: np.random.Generator
    guides: Floats
    careful: bool = False

    @cached_property
    def _carried(self) -> Floats:
        """The velocities (n, 3) of the motion that costs nothing."""
        return np.gradient(self.costs.calm.carrier, axis=0) * self.costs.fps

    def opening(self) -> Beam:
        """Cameras all round the subject at the first frame, the guides among them, unless that frame is fixed."""
        wish, count, uniform = self.costs.wish, self.width * len(_JOLTS), self.rng.uniform
        offsets = around(uniform(0, 2 * np.pi, count), uniform(0.2, 1.3, count), uniform(-0.1, 0.8, count))
        places = wish.centres[0] + wish.radius * offsets * uniform(0.1, 3, (count, 1)).clip(max=1)
        velocities = wish.velocities[0] * uniform(0, 1.5, (count, 1)).clip(max=1)
        guides, later = self.guides, min(round(_FORESIGHT * self.costs.fps), len(wish.centres) - 1) or 1
        places[: len(guides)] = guides[:, 0]
        velocities[: len(guides)] = (guides[:, later] - guides[:, 0]) * self.costs.fps / later
        frames, fixed = np.zeros(count, int), self.costs.fixed
        places = self.costs.safety.in_bounds(places, frames)
        if fixed.at[0]:
            places[:], frames = fixed.poses[0, EYES], frames[:1]  # one place stands for all
        if fixed.at[:2].all():
            velocities[:] = (fixed.poses[1, EYES] - places) * self.costs.fps
        costs = self.costs.of_rays(places[: len(frames)], places[: len(frames)], frames)
        beam = Beam(places, velocities, np.zeros_like(places), np.resize(_OPENING * costs, count))
        return self._survivors(beam, 0, _OPENING)[0]

    def route(self, beam: Beam, knots: Ints, toll: Callable[[Floats, int], Floats] | None = None) -> Work[Floats]:
        """The cheapest chain of places (k, 3) at the frames `knots`, from a beam at the first.

        `toll` adds a cost to places at a frame.
        """
        noise = self.rng.normal(size=(3 * self.width * len(_JOLTS), 3)) * _JOLT_SHAPE
        places, parents = [beam.places], []
        for last, frame in zip(knots[:-1].tolist(), knots[1:].tolist(), strict=True):
            tries = self._branch(beam, last, frame, noise)
            if toll:
                tries.totals[:] += toll(tries.places, frame)
            beam, kept = self._survivors(tries, frame, (frame - last) / self.costs.fps)
            parents.append(kept // len(_JOLTS))
            beam.totals[:] += self._passage(beam, last, frame)
            places.append(beam.places)
            yield len(places) / len(knots)
        chain = [beam.totals.argmin()]
        for parent in reversed(parents):
            chain.append(parent[chain[-1]])
        return np.array([choices[link] for choices, link in zip(places, reversed(chain), strict=True)])

    def _branch(self, beam: Beam, last: int, frame: int, noise: Floats) -> Beam:
        """Every camera's tries, with the cost of their motion."""
        wish, calm, dt = self.costs.wish, self.costs.calm, (frame - last) / self.costs.fps
        count, first = len(beam.totals), self.rng.integers(len(noise) - len(beam.totals) * len(_JOLTS))
        places, velocities, accelerations = (values[:, None] for values in beam[:3])
        surge = (wish.velocities[frame] - wish.velocities[last]) / dt
        jolts = noise[first : first + count * len(_JOLTS)].reshape(count, -1, 3) * _JOLTS[:, None]
        tried = _INERTIA * accelerations + jolts * (1 + length(surge) / 8)
        tried[:, 3:5] += (1 - _INERTIA) * surge
        # The first tries steer for the guides, as far ahead again.
        later = min(2 * frame - last, len(wish.centres) - 1)
        lead = (later - last) / self.costs.fps
        tried[:, : len(self.guides)] = (self.guides[:, later] - places - velocities * lead) / (lead * (lead + dt) / 2)
        if self.costs.fixed.at[frame] or self.costs.safety.fence:
            coasting = places + velocities * dt
            tried = (self._allowed(places, coasting + tried * dt**2, last, frame) - coasting) / dt**2

        jerks, velocities = ((tried - accelerations) / dt).reshape(-1, 3), velocities + tried * dt
        places, velocities, tried = (values.reshape(-1, 3) for values in (places + velocities * dt, velocities, tried))
        felt = tried - (self._carried[frame] - self._carried[last]) / dt
        motion = calm.acceleration * dot(felt, felt) + calm.jerk * dot(jerks, jerks)
        motion += calm.drift[frame] * dot(velocities, velocities) + calm.speeding(velocities * dt, frame, frame - last)
        if self.costs.fixed.at[frame]:  # all of a camera's tries are then the same
            motion.reshape(count, -1)[:, 1:] = np.inf
        return Beam(places, velocities, tried, beam.totals.repeat(len(_JOLTS)) + dt * motion)

    def _allowed(self, starts: Floats, ends: Floats, last: int, frame: int) -> Floats:
        """Where cameras that head for `ends` must go instead."""
        if self.costs.fixed.at[frame]:
            return np.broadcast_to(self.costs.fixed.poses[frame, EYES], ends.shape)
        return self.costs.safety.reined_in(starts, ends, frame - last)

    def _survivors(self, beam: Beam, frame: int, seconds: float) -> tuple[Beam, Ints]:
        """The cameras that are worth casting rays for, charged for so long at their places, and their indices."""
        wish, fps = self.costs.wish, self.costs.fps
        later = min(frame + round(_FORESIGHT * fps), len(wish.centres) - 1)
        heading_for = beam.places + beam.velocities * (later - frame) / fps
        here, ahead = self.costs.here_and_ahead(beam.places, frame, heading_for, later)
        beam = beam._replace(totals=beam.totals + seconds * here)
        if len(beam.totals) <= self.width:
            return beam, np.arange(len(beam.totals))
        ranks = beam.totals + _FORESIGHT * ahead
        order = ranks.argsort()
        ranks, heading_for, positions = ranks[order], heading_for[order], np.arange(len(order))
        for size, handicap in _NEIGHBOURHOODS:
            buckets = (np.floor(heading_for / size) @ [1, 37, 1201]).astype(int) % _BUCKETS
            best = np.empty(_BUCKETS, int)
            best[buckets[::-1]] = positions[::-1]  # the last write stays, and that is the cheapest
            ranks += handicap * (best[buckets] != positions)
        kept = order[ranks.argpartition(self.width)[: self.width]]
        return beam.chosen(kept), kept

    def _passage(self, beam: Beam, last: int, frame: int) -> Floats:
        """What the rays say of each camera's way from the last knot to this one."""
        costs, dt = self.costs, (frame - last) / self.costs.fps

        def at(frames: Ints) -> Floats:
            early = (frames.ravel() - frame) / costs.fps
            shares = np.stack([np.ones_like(early), early, early * (early + dt) / 2], axis=1)
            return (shares @ np.stack(beam[:3], axis=1)).reshape(-1, *frames.shape, 3)

        if self.careful:
            frames = np.arange(last, frame + 1)
            way = at(frames)
            return costs.of_rays(way[:, :-1], way[:, 1:], frames[1:]).sum(axis=1) / costs.fps
        stops = np.unique([last, (last + frame) // 2, frame])
        watched = np.array([costs.view.hardest(start + 1, stop + 1) for start, stop in pairwise(stops)])
        way = at(stops)
        halves = costs.view.hiding_each(at(watched), watched) + costs.wish.hindrance(way[:, 1:], stops[1:])
        halves += costs.safety.squeezing(way[:, :-1], way[:, 1:], stops[1:])
        return dt * halves.mean(axis=1)
