"""A framing says who is in a picture and how. A setup is one camera for that, and the edit cuts among setups."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, permutations

import numpy as np

from ...audit.footage import Footage
from ...geometry.arrays import Bools, Floats, Ints, widened
from ...geometry.lens import CameraStates, Lens
from ...geometry.pose import around
from ...goals.composition.objective import Objective
from ...scene.excerpt import PERSON
from ...scene.subject import TARGET, WHOLE
from ...shot.constraints import Constraint
from ...shot.directing_style import PARTNER, DirectingStyle, ShotType
from ...shot.direction import Direction
from ...shot.intent import resolve
from ...shot.placement import eyes_on
from ...shot.profile import Profile
from ...shot.shot import Shot
from ...support.entries import spelt
from ..story.blocking import INTERVAL, Blocking, Location

_BRIEFEST = round(2 / INTERVAL)  # samples for which some must be together to get a shot, and for which it may wait
_COMPASS = around(np.arange(8) * np.pi / 4, 1.0, 0.0)


@dataclass(frozen=True, eq=False)
class Framing:
    """A kind of shot of some actors, which is of use at the samples (s,) that are `wanted`.

    Its `cast` play the target, the partner and any further roles. `picture` (2,) is the half size of a 1 mm lens.
    """

    location: Location
    kind: ShotType
    cast: tuple[int, ...]
    wanted: Bools
    picture: Floats

    @property
    def blocking(self) -> Blocking:
        return self.location.blocking

    @property
    def actors(self) -> list[int]:
        """Those of the cast whom it is of. The partner in a single is only a shoulder."""
        return list(self.cast[:1] if self.kind.of == "one" else self.cast)

    @property
    def principals(self) -> list[int]:
        return [actor for actor in self.actors if actor < len(self.blocking.principals)]

    @property
    def is_indoors(self) -> bool:
        """Whether it has its kind's profile for actors who have settled in a room."""
        return self.kind.profile is self.kind.indoors

    @property
    def roles(self) -> dict[str, int]:
        names = [TARGET, PARTNER, *(f"actor_{place}" for place in range(3, len(self.cast) + 1))]
        return dict(zip(names, self.cast, strict=False))

    @property
    def title(self) -> str:
        """What a crew would call it, such as "Ana Close-Up"."""
        names = [self.blocking.excerpt.subjects[actor].name for actor in self.actors]
        if self.kind.of == "all" and len(self.principals) == len(self.blocking.principals):
            return self.kind.label
        if len(names) > 2:
            return f"{self.kind.label} of {len(names)}"
        return f"{' and '.join(names)} {self.kind.label}"

    @cached_property
    def profile(self) -> Profile:
        """The kind's profile, which asks of each further role what it asks of the partner. A crowd has no parts."""
        constraints = self.kind.profile.constraints
        of_the_partner = [one for one in constraints if PARTNER in map(spelt, one.roles)]
        own = [one for one in constraints if one not in of_the_partner]
        for role, actor in list(self.roles.items())[1:]:
            is_principal = actor < len(self.blocking.principals)
            own += [_for_role(one, role) for one in of_the_partner if is_principal or one.part == WHOLE]
        return Profile(self.title, tuple(own))

    @cached_property
    def objectives(self) -> list[Objective]:
        """What the profile asks for through the whole scene. One with a move has its start, and then its end."""
        whole = self.blocking.excerpt
        excerpt = whole.recast(self.cast[0], {role: [actor] for role, actor in self.roles.items()})
        count = self.blocking.count
        direction = Direction(self.lens(np.full(count, self.kind.lens)))
        intent = resolve(Shot(profile=self.profile, mount="tripod"), excerpt, direction, range(1))
        ramps = [np.full(count, end, np.float32) for end in range(1 + self.profile.has_ramps)]
        return [Objective(excerpt, replace(intent, ramp=ramp), self.location.casters.bulk) for ramp in ramps]

    def drop_objectives(self) -> None:
        """Frees their memory, which is far more than the ratings take. They are made again when they are asked for."""
        vars(self).pop("objectives", None)

    @cached_property
    def course(self) -> Floats:
        """The middle of the actors' eyes (n, 3), without footsteps."""
        courses = self.blocking.courses[self.actors]
        return (courses.min(axis=0) + courses.max(axis=0)) / 2

    @cached_property
    def speeds(self) -> Floats:
        """How fast (n,) the slowest of them travels."""
        return self.blocking.speeds[self.actors].min(axis=0)

    @cached_property
    def scale(self) -> float:
        """How large the actors are, where a person is 1."""
        return max(self.blocking.excerpt.subjects[actor].face.stature for actor in self.actors) / PERSON

    def lens(self, millimetres: Floats) -> Lens:
        """The pictures of some focal lengths (m,), in the scene's format."""
        return Lens(self.picture / millimetres[:, None], np.zeros((len(millimetres), 2)))


@dataclass(frozen=True, eq=False)
class Setup:
    """A camera on a mount, at the `places` (k, 3) of `eyes_on`. With a `course` (n, 3), those are offsets from it."""

    framing: Framing
    mount: str
    millimetres: float
    places: Floats
    course: Floats | None = None

    @property
    def has_a_move(self) -> bool:
        return self.framing.profile.has_ramps

    def eyes(self, frames: Ints, ramp: float = 0.0) -> Floats:
        """Its eyes (m, 3) at some frames, with any move as far as the ramp."""
        eyes = eyes_on(self.places, np.full(len(frames), ramp))
        return eyes if self.course is None else eyes + self.course[frames]


@dataclass(frozen=True, eq=False)
class OwnCamera:
    """A camera that is in the scene already, with its footage at some ascending `frames`. It is never keyed.

    The edit may use it at just those frames, and prefers one that `is_offered`.
    """

    footage: Footage
    frames: Ints
    is_offered: bool

    def at(self, frames: Ints) -> CameraStates:
        """The camera at some frames. Where it has no footage, it is as it is next."""
        rows = np.searchsorted(self.frames, frames).clip(max=len(self.frames) - 1)
        return CameraStates(self.footage.eyes[rows], self.footage.lens[rows], self.footage.axes[rows])

    def eyes(self, frames: Ints, ramp: float = 0.0) -> Floats:
        return self.at(frames).eyes


AnySetup = Setup | OwnCamera


def eyes_of(setups: Sequence[AnySetup], chosen: Ints, frames: Ints, ramp: float = 0.0) -> Floats:
    """The eye (m, 3) of a chosen setup (m,) at each of some frames (m,)."""
    eyes = np.empty((len(frames), 3))
    order = chosen.argsort(kind="stable")
    distinct, starts = np.unique(chosen[order], return_index=True)
    for index, rows in zip(distinct.tolist(), np.split(order, starts[1:]), strict=False):
        eyes[rows] = setups[index].eyes(frames[rows], ramp)
    return eyes


def framings_of(location: Location, style: DirectingStyle, picture: Floats) -> Iterator[Framing]:
    """Each of the style's kinds of shot, of everyone whom it could be of."""
    blocking = location.blocking
    for kind in style.shots.values():
        for cast, there in _casts(blocking, kind).items():
            for form, wanted in _forms(blocking, kind, cast, there):
                if len(cast) > 1 and wanted.sum() >= min(_BRIEFEST, len(wanted)):
                    yield Framing(location, form, cast, widened(wanted, _BRIEFEST), picture)
                elif len(cast) == 1 and wanted.any():
                    yield Framing(location, form, cast, wanted, picture)


def _forms(blocking: Blocking, kind: ShotType, cast: Sequence[int], wanted: Bools) -> list[tuple[ShotType, Bools]]:
    """A kind of shot of several may have another profile for the samples (s,) at which they have settled in a room."""
    if not kind.indoors or len(cast) == 1:
        return [(kind, wanted)]
    is_indoors = blocking.is_settled_indoors([actor for actor in cast if actor < len(blocking.principals)])
    return [(kind, wanted & ~is_indoors), (replace(kind, profile=kind.indoors), wanted & is_indoors)]


def _casts(blocking: Blocking, kind: ShotType) -> dict[tuple[int, ...], Bools]:
    """Who could play a kind of shot, and at which samples (s,)."""
    principals = range(len(blocking.principals))
    partners = blocking.partners
    if kind.of == "pair":
        return {
            (one, other): (partners[one] == other) | (partners[other] == one)
            for one, other in combinations(principals, 2)
        }
    if kind.of == "one" and PARTNER in map(spelt, kind.profile.roles):
        return {(one, other): partners[one] == other for one, other in permutations(principals, 2)}
    if kind.of == "one":
        return {(one,): blocking.present[one, blocking.samples] for one in principals}

    casts: dict[tuple[int, ...], Bools] = {}
    awaited = blocking.sample_at(blocking.played[blocking.samples])  # a master may wait on an empty set
    companies = blocking.together[awaited][:, principals]
    for company in np.unique(companies.reshape(-1, companies.shape[-1]), axis=0):
        if company.any():
            wanted = (companies == company).all(axis=2).any(axis=1)
            cast = _outline_of(np.flatnonzero(company), blocking, blocking.samples[wanted])
            casts[cast] = casts.get(cast, False) | wanted
    return casts


def _outline_of(company: Ints, blocking: Blocking, frames: Ints) -> tuple[int, ...]:
    """A company's principals, and those of its crowd who stand furthest out. A picture of these has all the rest."""
    places = blocking.courses[company][:, frames].mean(axis=1)
    outermost = company[(places @ _COMPASS.T).argmax(axis=0)]
    return tuple(np.union1d(company[company < len(blocking.principals)], outermost).tolist())


def _for_role(constraint: Constraint, role: str) -> Constraint:
    """The constraint with a role in the partner's place."""
    subject, other = (role if spelt(one) == PARTNER else one for one in (constraint.subject, constraint.other))
    return replace(constraint, subject=subject, other=other)
