"""Sets up the mount that a shot asks for and finds its path, or tries them all from the stillest on."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...geometry.arrays import length
from ...geometry.curves import Polyline
from ...goals.weights import WEIGHTS
from ...support.progress import Work, part
from ..costs import Costs
from ..mounts import LockedOff, Tripod
from ..recovery import last_check, needs_a_route, recover, recover_flight
from ..search.path import Path
from ..search.search import Effort, Search, coarse_path
from . import scouting
from .given import Given, MountConflictError
from .scouting import LONGEST_ARM, Sketch, best_sketch
from .stands import Stands, best_stand, is_safe, rate_stands, standing

_PASSABLE = 60.0  # the cost a second above what is attainable, of a mount that gets the shot though not well


# For a live preview.
_WIDTH = 10  # cameras in the beam
_KNOT_SECONDS = 1.0
_LOOKS = 8  # frames at which places to stand are rated


@dataclass(frozen=True)
class Choice:
    """The paths that each mount offers for one stretch. `costs` are on the free mount."""

    costs: Costs
    search: Search
    given: Given
    rails: Polyline | None

    def path_on(self, mount: str) -> Work[Path]:
        """The best path on a mount, however poor that is."""
        if mount == "auto":
            return self._stillest()
        if mount == "free":
            return self._free()
        if mount in ("dolly", "crane"):
            return self._path_from(self._sketch(mount))
        return self._standing(mount, insists=True)

    def better_than(self, path: Path, name: str) -> str | None:
        """The stillest mount that promises to get the shot, where the one of that name keeps a path from it."""
        passable = self._stands.attainable + _PASSABLE
        if name == "free" or path.sample_costs.mean() < self._stands.attainable + WEIGHTS.moving:
            return None
        if name == "locked" and self.given.is_one_place and self._stands.at_best_stand < passable:
            return "tripod"
        sketch = self._first_sketch(_PASSABLE) if name in ("locked", "tripod") else None
        return sketch.mount.name if sketch else "free"

    @cached_property
    def _on_tripod(self) -> Costs:
        return self.costs.on(Tripod(self.costs.mount.lens))

    @cached_property
    def _stands(self) -> Stands:
        return rate_stands(self._on_tripod, self.search.rng)

    @property
    def _may_stand(self) -> bool:
        has_hope = self._stands.at_best_stand < self._stands.attainable + _PASSABLE
        return has_hope and self.given.is_one_place and not self.costs.goal.guidance.is_a_move

    def _stillest(self) -> Work[Path]:
        """A stiller mount is taken at once if no camera could be much better, and else if the free one is not."""
        paths = []
        if self._may_stand:
            paths.append((yield from part(self._standing("tripod", insists=False), 0, 0)))
        if not any(map(self._is_enough, paths)) and (promising := self._first_sketch(2 * WEIGHTS.moving)):
            paths.append((yield from part(self._path_from(promising), 0, 0.5)))
        paths = list(filter(is_safe, paths))
        if not any(map(self._is_enough, paths)):
            paths.append((yield from part(self._free(), 0.5, 1)))
        return min(paths, key=_handicapped)

    def _is_enough(self, path: Path) -> bool:
        return is_safe(path) and _cost_a_second(path) < self._stands.attainable + WEIGHTS.moving

    def _free(self) -> Work[Path]:
        """A flight would have to be bent to the frames that a partial bake keeps, where a route plans for them."""
        is_flown = self.costs.goal.guidance.is_flown and not self.costs.fixed.margins
        path = yield from part(self._flown() if is_flown else self.search.first_path(self.costs), 0, 0.5)
        return (yield from part(_finished(path, self.search), 0.5, 1))

    def _flown(self) -> Work[Path]:
        """The network's flight, calmed. It knew nothing of the bounds or the fixed frames."""
        costs = self.costs
        flight = Path.along(costs, costs.safety.levelled(costs.goal.guidance.proposal))
        coarse = coarse_path(costs, flight.values)
        if needs_a_route(coarse):
            flight = yield from part(recover_flight(flight, self.search), 0, 0.5)
            coarse = coarse_path(costs, flight.values)
        path = yield from part(self.search.calmed(coarse), 0.5, 1)
        path.rerouted = flight.rerouted
        return path

    def _standing(self, mount: str, insists: bool) -> Work[Path]:
        given = self.given
        if not given.is_one_place:
            raise given.conflict("in different places, but this mount stands in one", "remove a pin, or use a dolly")
        if mount == "locked" and not given.is_one_aim:
            raise given.conflict("aimed differently, but the camera is locked off", "remove a pin, or use a tripod")
        if len(given.frames):
            return standing(self._on_tripod, given.eyes[0])
        if mount == "locked":
            costs = self.costs.on(LockedOff(self.costs.mount.lens))
            return (yield from best_stand(costs, rate_stands(costs, self.search.rng), self.search.rng, insists))
        return (yield from best_stand(self._on_tripod, self._stands, self.search.rng, insists))

    def _sketch(self, mount: str) -> Sketch:
        costs = self.costs
        if mount == "dolly" and self.rails:
            return best_sketch(costs, [scouting.own_rails(costs, self.rails, self.given)], self._stands)
        if mount == "dolly" and not self.given.is_one_place:
            return best_sketch(costs, [scouting.rails_through(costs, self.given)], self._stands)
        starts, ends = scouting.starts_and_ends(costs, self._stands, self.search.rng)
        mounts_between = scouting.cranes_between if mount == "crane" else scouting.dollies_between
        return best_sketch(costs, mounts_between(costs, self.given, starts, ends, self.search.rng), self._stands)

    def _first_sketch(self, margin: float) -> Sketch | None:
        """The sketch on a dolly, or else on a crane, that costs less than a margin above what is attainable."""
        is_in_reach = length(np.ptp(self.costs.goal.guidance.centres, axis=0)) <= LONGEST_ARM
        for mount in ("dolly", "crane") if is_in_reach else ("dolly",):
            with suppress(MountConflictError):
                sketch = self._sketch(mount)
                if sketch.cost < self._stands.attainable + margin:
                    return sketch
        return None

    def _path_from(self, sketch: Sketch) -> Work[Path]:
        costs = self.costs.on(sketch.mount)
        search = self.search.narrowed()
        path = yield from part(search.first_path(costs, sketch.eyes(costs.frames)), 0, 0.5)
        return (yield from part(_finished(path, search), 0.5, 1))


def _finished(path: Path, search: Search) -> Work[Path]:
    path = yield from part(recover(path, search), 0, 0.5)
    yield from part(search.finish(path), 0.5, 1)
    return last_check(path)


def _cost_a_second(path: Path) -> float:
    return path.rank().cost / (len(path.frames) * path.dt)


def _handicapped(path: Path) -> tuple[int, int, float]:
    """Its rank, where each step towards a freer mount has a cost."""
    steps = {"tripod": 0, "dolly": 0.5, "crane": 0.5, "free": 1}[path.costs.mount.name]
    rank = path.rank()
    return rank.collisions, rank.frames_in_breach, _cost_a_second(path) + steps * WEIGHTS.moving


class RoughChoice(Choice):
    """A first guess at the path on each mount, for a live preview: the search's costs without its polish."""

    def path_on(self, mount: str) -> Work[Path]:
        if mount == "auto":
            is_enough = self._may_stand and self._stands.at_best_stand < self._stands.attainable + WEIGHTS.moving
            mount = "tripod" if is_enough else "free"
        if mount == "free":
            return (yield from self._flown() if self.costs.goal.guidance.is_flown else self._routed())
        if mount in ("dolly", "crane"):
            sketch = self._sketch(mount)
            return Path.along(self.costs.on(sketch.mount), sketch.eyes(self.costs.frames))
        if len(self.given.frames):
            return (yield from self._standing(mount, insists=False))
        if mount == "locked":
            costs = self.costs.on(LockedOff(self.costs.mount.lens))
            return standing(costs, rate_stands(costs, self.search.rng, _LOOKS).values[0])
        return standing(self._on_tripod, self._stands.values[0])

    @cached_property
    def _stands(self) -> Stands:
        return rate_stands(self._on_tripod, self.search.rng, _LOOKS)

    def _flown(self) -> Work[Path]:
        """The flight or, in the open, the ideal track that a bake would swing it over to.

        As in a bake, a grave fault calls for a route.
        """
        guidance = self.costs.goal.guidance
        tracks = self.costs.safety.levelled(np.stack([guidance.proposal, guidance.ideal]))
        path = min((Path.along(self.costs, eyes) for eyes in tracks), key=Path.rank)
        if not needs_a_route(path):
            return path
        routed = yield from self._routed()
        return min(path, routed, key=Path.rank)

    def _routed(self) -> Work[Path]:
        costs = self.costs
        search = Search(Effort(_WIDTH, calming=0, clearing=0), self.search.rng)
        values = yield from search.route(costs, costs.goal.guidance.proposal, _KNOT_SECONDS)
        return Path(costs, costs.frames, values)
