"""A shot, resolved once into arrays over its frames. No stage of planning or auditing reads the shot itself."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import radians, tan

import numpy as np

from ..geometry.arrays import Bools, Floats, Ints
from ..geometry.bounds import Bounds
from ..geometry.curves import Polyline
from ..geometry.lens import Lens
from ..scene.carrier import Carriers
from ..scene.excerpt import Excerpt
from .angles import bearing_in, with_angles
from .direction import Direction
from .mounts import UNBOUND, ZOOMING, ramp_over
from .placement import Placement
from .profile import Profile
from .shot import Shot, mount_of, placing_digest
from .variations import AS_ASKED, Look
from .zones import NO_ZONE, Period, Zone, schedule

# It picks other profiles, as a style does.
Adapter = Callable[[Excerpt, Sequence[Zone], Sequence[Period]], Sequence[Period]]


@dataclass(frozen=True, kw_only=True)
class Intent:
    """What is asked of the camera at each of an excerpt's n frames, in the excerpt's space.

    A composed shot has `periods`, a repair has an `original`, and a chase has neither.
    """

    lens: Lens
    distance: Floats  # (n,)
    height: Floats  # (n,)
    side: np.ndarray  # (n,) of names
    bearing: float | None = None  # radians from the X axis, which a chase takes in place of the side
    screen_size: Floats  # (n,): a factor on every size in the profiles
    screen_x: Floats  # (n,): added to every position
    screen_y: Floats
    periods: Sequence[Period]  # which profile holds when
    zones: Sequence[Zone]  # those that the periods refer to
    zone_delay: float  # seconds
    ramp: Floats  # (n,): how far the ramps of the profile that holds have gone, from 0 to 1
    pins: Mapping[int, Floats]  # a pose for some frame indices
    bounds: Bounds
    smoothing: float
    refine: bool
    quality: str
    seed: int
    tolerance: float | None  # how far editable keys may stray, or None for a key at each frame
    focus: bool
    mount: str
    rails: Polyline | None  # the user's own, for a dolly
    carriers: Carriers | None  # None where the camera is not to ride along
    shake: Floats  # (n,): 1 for a real operator
    placement: Placement | None = None  # where the mount was set up, if that was for these settings
    in_focus: Ints | None = None  # (n,): the subject that is sharp, where that is not the lead throughout
    is_rough: bool = False  # whether a first guess will do, as for a live preview
    look: Look = AS_ASKED  # it is already in the ring and the periods
    original: Floats | None = None  # (n, 6): the poses that a repair stays close to
    existing: Floats | None = None  # (n, 6): the poses of a camera of which only a part is planned
    existing_shake: Floats | None = None  # (n, 6): what that camera's keys have on top of those
    free: Bools | None = None  # (n,): which of those may change

    @property
    def is_a_chase(self) -> bool:
        return not self.periods and self.original is None

    @property
    def is_mounted(self) -> bool:
        """Whether the camera may not go just anywhere."""
        return self.mount not in UNBOUND

    @property
    def prefers_rest(self) -> bool:
        """Whether the camera would rather stand and watch than follow. It would on every mount but Free, Auto too."""
        return self.mount != "free"

    @property
    def magnification(self) -> Floats:
        """How large (n,) a real zoom makes the subject. The size that is asked for holds at its longest lens."""
        millimetres = self.lens.millimetres
        return millimetres / millimetres.max() if self.mount in ZOOMING else np.ones(len(millimetres))


def resolve(
    shot: Shot,
    excerpt: Excerpt,
    direction: Direction,
    shown: range,
    look: Look = AS_ASKED,
    adapt: Adapter | None = None,
) -> Intent:
    """The intent of a shot. Its ramps run over the frames that are `shown`, and stand still in any spare ones."""

    def each_frame(name: str) -> np.ndarray:
        return np.broadcast_to(direction.keyed.get(name, getattr(shot, name)), len(excerpt.frames))

    periods: Sequence[Period] = schedule(excerpt, shot.zones, shot.profile, shot.zone_delay) if shot.profile else ()
    if adapt:
        periods = adapt(excerpt, shot.zones, periods)
    bearing = None if shot.bearing is None else bearing_in(excerpt, shot.bearing)
    periods = _with_profiles(periods, partial(with_angles, bearing=bearing, elevation=shot.elevation))
    mount = mount_of(shot)
    # A camera that only reacts cannot stay on a mount, meet a pin, keep to bounds or join a track that stays.
    is_bound = mount not in UNBOUND or direction.pins or direction.bounds or shot.rebake or shot.repair
    distance = each_frame("distance")
    height = each_frame("height") if shot.elevation is None else distance * tan(radians(shot.elevation))
    rides = (shot.ride or mount == "attached") and not shot.repair
    intent = Intent(
        lens=direction.lens,
        distance=distance,
        height=height,
        side=each_frame("side"),
        bearing=None if bearing is None else radians(bearing),
        screen_size=each_frame("screen_size"),
        screen_x=each_frame("screen_x"),
        screen_y=each_frame("screen_y"),
        periods=periods,
        zones=shot.zones,
        zone_delay=shot.zone_delay,
        ramp=_ramp(excerpt, shown, periods, mount),
        pins=direction.pins,
        bounds=direction.bounds,
        smoothing=shot.smoothing,
        refine=bool(shot.refine or is_bound or shot.bearing is not None),
        quality=shot.quality,
        seed=shot.seed,
        tolerance=shot.tolerance if shot.editable else None,
        focus=shot.focus,
        mount=mount,
        rails=direction.track if mount == "dolly" else None,
        carriers=direction.carriers if rides else None,
        shake=np.zeros(len(excerpt.frames)) if shot.repair else each_frame("shake"),
        placement=_placement(shot, direction) if look == AS_ASKED else None,
        in_focus=_in_focus(shot, excerpt),
    )
    return intent if look == AS_ASKED else _with_look(intent, look)


def _placement(shot: Shot, direction: Direction) -> Placement | None:
    """Pins, bounds and keyed settings all ask for a search, as does a bake of a part."""
    if not (shot.placement and shot.profile) or direction.pins or direction.bounds or shot.rebake:
        return None
    is_as_it_was = shot.placement.made_for == placing_digest(shot) and "screen_size" not in direction.keyed
    return shot.placement if is_as_it_was else None


def _in_focus(shot: Shot, excerpt: Excerpt) -> Ints | None:
    """A role that nothing plays any more takes no focus."""
    racks = [(frame, excerpt.roles[role][0]) for frame, role in shot.racks if excerpt.roles.get(role)]
    if not racks:
        return None
    frames, subjects = np.array(racks).T
    return subjects[np.maximum(np.searchsorted(frames, excerpt.frames, side="right") - 1, 0)]


def _ramp(excerpt: Excerpt, shown: range, periods: Sequence[Period], mount: str) -> Floats:
    """The shot's own ramps run from the first frame that is shown to the last, and a zone's over its own period."""
    ramp = ramp_over(excerpt.frames, shown[0], shown[-1], excerpt.fps, mount)
    for period in periods:
        if period.zone != NO_ZONE:
            own = excerpt.frames[period.start : period.stop]
            first = max(own[0], shown[0])
            last = min(own[-1], shown[-1])
            ramp[period.start : period.stop] = ramp_over(own, first, last, excerpt.fps, mount)
    return ramp


def _with_look(intent: Intent, look: Look) -> Intent:
    distance, height = look.ring(intent.distance, intent.height)
    side = np.array([look.side(side) for side in intent.side])
    bearing = None if intent.bearing is None else intent.bearing + radians(look.turn)
    periods = _with_profiles(intent.periods, look.profile)
    return replace(intent, distance=distance, height=height, side=side, bearing=bearing, periods=periods, look=look)


def _with_profiles(periods: Sequence[Period], changed: Callable[[Profile], Profile]) -> list[Period]:
    return [period._replace(stage=period.stage._replace(profile=changed(period.stage.profile))) for period in periods]
