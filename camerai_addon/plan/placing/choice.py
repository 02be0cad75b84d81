"""Sets up the mount that a shot asks for and finds its path, or tries them all from the stillest on."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...geometry.arrays import Floats, length
from ...geometry.polyline import Polyline
from ...goals.aim import AT_REST
from ...goals.score import has
from ...goals.weights import WEIGHTS
from ...support.progress import Work, finish, part
from ..costs.costs import Costs
from ..mounts.tripod import LockedOff, Tripod
from ..recovery.corrections import last_check
from ..recovery.loop import needs_a_route, recover, recover_flight
from ..recovery.trouble import Means
from ..search.path import Path
from ..search.search import coarse_path
from .cranes import LONGEST_ARM, Cranes
from .given import Given, MountConflictError
from .places import Lookout
from .scouting import Sketch, scout, sketch_of
from .stand import best_stand, is_safe, look_out, standing
from .tracks import StraightTracks, own_track, track_through

# These are costs a second, above what a camera could attain if it were anywhere.
_HOPELESS = 300.0  # for a mount's first places, which are then not worth polishing
_PASSABLE = 60.0  # for a mount that gets the shot, though not as well as another


@dataclass(frozen=True)
class Choice:
    """The paths that each mount offers for one stretch. `costs` are on the free mount."""

    costs: Costs
    means: Means
    given: Given
    track: Polyline | None

    def path_on(self, mount: str) -> Work[Path]:
        """The best path on a mount, however poor that is."""
        if mount == "auto":
            return self._stillest()
        if mount == "free":
            return self._free()
        if mount in ("dolly", "crane"):
            return self._moving(mount)
        return self._standing(mount, insists=True)

    def better_than(self, path: Path, name: str) -> str | None:
        """The stillest mount that promises to get the shot, where the one of that name keeps a path from it."""
        passable = self._seen.attainable + _PASSABLE
        if name == "free" or path.sample_costs.mean() < self._seen.attainable + WEIGHTS.moving:
            return None
        if name == "locked" and self.given.is_one_place and self._seen.at_best_stand < passable:
            return "tripod"
        for other in ("dolly", "crane") if name in ("locked", "tripod") else ():
            sketch = finish(self._sketch_if_any(other))
            if sketch and sketch.cost < passable:
                return other
        return "free"

    @property
    def _rng(self) -> np.random.Generator:
        return self.means.search.rng

    @cached_property
    def _on_tripod(self) -> Costs:
        return self.costs.on(Tripod(self.costs.mount.lens))

    @cached_property
    def _seen(self) -> Lookout:
        return look_out(self._on_tripod, self._rng)

    @property
    def _may_stand(self) -> bool:
        has_hope = self._seen.at_best_stand < self._seen.attainable + _HOPELESS
        return has_hope and self.given.is_one_place and not self.costs.goal.guidance.is_a_move

    def _stillest(self) -> Work[Path]:
        """A stiller mount is taken at once if no camera could be much better, and else if the free one is not."""
        enough = self._seen.attainable + WEIGHTS.moving
        paths = []
        if self._may_stand:
            paths.append((yield from part(self._standing("tripod", insists=False), 0, 0.1)))
            if is_safe(paths[-1]) and _cost_a_second(paths[-1]) < enough:
                return paths[-1]
        for mount in ("dolly", "crane"):
            sketch = yield from part(self._sketch_if_any(mount), 0.1, 0.1)
            if sketch and sketch.cost < enough + WEIGHTS.moving:
                paths.append((yield from part(self._path_from(sketch), 0.1, 0.4)))
                if is_safe(paths[-1]) and _cost_a_second(paths[-1]) < enough:
                    return min(filter(is_safe, paths), key=_handicapped)
                break
        free = yield from part(self._free(), 0.4, 1)
        return min([*filter(is_safe, paths), free], key=_handicapped)

    def _free(self) -> Work[Path]:
        path = yield from part(self._first_path(), 0, 0.72)
        path = yield from part(recover(path, self.means), 0.72, 0.95)
        yield from part(self.means.search.finish(path), 0.95, 1)
        return last_check(path)

    def _first_path(self) -> Work[Path]:
        if not self.costs.goal.guidance.is_flown:
            return (yield from self._routed())
        if not self.costs.fixed.spans:
            return (yield from self._flown())
        # A flight is bent to the frames that a partial bake keeps, where a route plans for them from the start.
        flown = yield from part(self._flown(), 0, 0.4)
        routed = yield from part(self._routed(), 0.4, 1)
        return min(flown, routed, key=Path.rank)

    def _flown(self) -> Work[Path]:
        """The network's flight, calmed. It knew nothing of the bounds or the fixed frames."""
        costs = self.costs
        flight = self._path_along(costs.goal.guidance.proposal)
        coarse = coarse_path(costs, flight.values)
        if needs_a_route(coarse):
            flight = yield from part(recover_flight(flight, self.means), 0, 0.3)
            coarse = coarse_path(costs, flight.values)
        path = yield from part(self.means.search.calmed(coarse), 0.3, 1)
        path.rerouted = flight.rerouted
        return path

    def _path_along(self, eyes: Floats) -> Path:
        """Eyes (n, 3), brought within the limits on height and bent through the fixed frames."""
        costs = self.costs
        return Path(costs, costs.frames, costs.fixed.met(costs.safety.levelled(eyes), costs.fixed_values))

    def _routed(self) -> Work[Path]:
        # The way round to a pin is partly luck, and no later stage changes it, so there are two tries at that.
        tries = 2 if len(self.costs.fixed.pins) else 1
        paths = []
        for done in range(tries):
            paths.append((yield from part(self.means.search.first_path(self.costs), done / tries, (done + 1) / tries)))
        return min(paths, key=Path.rank)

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
            return (yield from best_stand(costs, look_out(costs, self._rng), self._rng, insists))
        return (yield from best_stand(self._on_tripod, self._seen, self._rng, insists))

    def _moving(self, mount: str) -> Work[Path]:
        seen = self._seen
        is_at_rest = self.costs.smoothness.rest.mean() > AT_REST
        if is_at_rest and self._may_stand and not (self.track or len(self.given.frames)):
            stand = yield from part(self._standing("tripod", insists=False), 0, 0.2)
            seen = seen.with_first(stand.values[0])
        sketch = yield from part(self._sketch(mount, seen, np.inf), 0.2, 0.4)
        return (yield from part(self._path_from(sketch), 0.4, 1))

    def _sketch(self, mount: str, seen: Lookout, hopeless: float) -> Work[Sketch]:
        if mount == "crane":
            cranes = Cranes(self.costs, self.given)
            sketch = yield from scout(self.costs, cranes, seen, self._rng, hopeless)
            cranes.check(sketch.mount)
            return sketch
        if self.track:
            return sketch_of(self.costs.on(own_track(self.costs, self.track, self.given)), seen)
        if not self.given.is_one_place:
            return sketch_of(self.costs.on(track_through(self.costs, self.given)), seen)
        return (yield from scout(self.costs, StraightTracks(self.costs, self.given), seen, self._rng, hopeless))

    def _sketch_if_any(self, mount: str) -> Work[Sketch | None]:
        if mount == "crane" and length(np.ptp(self.costs.goal.guidance.centres, axis=0)) > LONGEST_ARM:
            return None
        try:
            return (yield from self._sketch(mount, self._seen, self._seen.attainable + _PASSABLE))
        except MountConflictError:
            return None

    def _path_from(self, sketch: Sketch) -> Work[Path]:
        costs = self.costs.on(sketch.mount)
        if sketch.is_parked and not costs.fixed.runs:
            parked = Path.parked(costs, sketch.values[0])
            if is_safe(parked) and _cost_a_second(parked) < self._seen.attainable + WEIGHTS.moving / 2:
                return parked
        search = self.means.search.narrowed(len(sketch.mount.play), sketch.cost > self._seen.attainable + _HOPELESS)
        means = replace(self.means, search=search, costs_for=lambda fixed: self.means.costs_for(fixed).on(sketch.mount))
        path = yield from part(search.first_path(costs, sketch.eyes(costs.frames)), 0, 0.8)
        if has(path.faults, search.faults).any():
            path = yield from part(recover(path, means), 0.8, 0.9)
            stand = costs.mount.nearest(self._seen.best_first[0], 0)
            path = path if costs.fixed.runs else min(path, Path.parked(costs, stand), key=Path.rank)
        yield from part(search.finish(path), 0.9, 1)
        return last_check(path)


def _cost_a_second(path: Path) -> float:
    return path.rank().cost / (len(path.frames) * path.dt)


def _handicapped(path: Path) -> tuple[int, int, float]:
    """Its rank, where each step towards a freer mount has a cost."""
    steps = {"tripod": 0, "dolly": 0.5, "crane": 0.75, "free": 1}[path.costs.mount.name]
    rank = path.rank()
    return rank.collisions, rank.frames_in_breach, _cost_a_second(path) + steps * WEIGHTS.moving
