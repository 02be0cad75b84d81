"""Turns the setups of an edit into ordinary shots with their mounts placed, and a saved shot back into its setup."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..geometry.arrays import Bools, Floats, Ints, length, steady_runs
from ..geometry.rays.tree import MISS
from ..keys.focus import FOCUS_EASE
from ..picture.rules import ON_THE_LINE, Lines, sides_of
from ..scene.excerpt import CLEARANCE, Excerpt
from ..scene.subject import TARGET
from ..shot.constraints import Constraint
from ..shot.directing_style import PARTNER
from ..shot.placement import Placement
from ..shot.shot import Shot, placing_digest
from .coverage.coverage import Coverage
from .coverage.setups import Framing, Setup
from .edit.options import ChosenShot
from .story.blocking import NOBODY
from .story.needs import Need, holder_of

_SAME_PLACE = 1e-4  # metres


class UsedSetup(NamedTuple):
    """All that one camera films: its setup, and the runs of frame indices in which the edit shows it."""

    setup: Setup
    runs: tuple[range, ...]

    @property
    def shown(self) -> Ints:
        return np.concatenate(self.runs)


def used_setups_of(shots: Sequence[ChosenShot]) -> dict[ChosenShot, UsedSetup]:
    """Each of the director's own shots, with all that share its camera. A move is made once, so it shares none."""
    used_setups = {}
    for shot in shots:
        if isinstance(shot.setup, Setup):
            together = [shot] if shot.setup.has_a_move else [one for one in shots if one.setup is shot.setup]
            used_setups[shot] = UsedSetup(shot.setup, tuple(range(one.start, one.stop) for one in together))
    return used_setups


def shot_of(used: UsedSetup, like: Shot, names: Sequence[str], needs: Sequence[Need]) -> tuple[Shot, Excerpt]:
    """The shot that films a used setup, and its excerpt. It has the settings of `like`. The cast has the `names`."""
    setup = used.setup
    framing = setup.framing
    roles, line = _with_its_line(used)
    profile = replace(
        framing.profile,
        constraints=(*framing.profile.constraints, *line),
        lens=float(setup.millimetres),
        mount=setup.mount,
    )
    others = {role: names[actor] for role, actor in roles.items() if role != TARGET}
    racks = _racks(used, needs) if like.focus else ()
    shot = replace(like, target=names[roles[TARGET]], profile=profile, roles=others, shown_only=True, racks=racks)

    # The location's excerpt starts so many spare frames before the blocking's.
    rows = np.unique(np.concatenate([range(run.start, run.stop + 2 * like.spare) for run in used.runs]))
    excerpt = _excerpt_of(framing, roles, rows)
    if setup.course is None:
        placement = Placement.standing(setup.places, excerpt, placing_digest(shot))
    else:
        course = np.pad(setup.course, [(like.spare, like.spare), (0, 0)], "reflect", reflect_type="odd")
        eyes = _stopping_short(course[rows] + setup.places, np.isin(rows, used.shown + like.spare), excerpt, framing)
        placement = Placement.travelling(eyes, excerpt, placing_digest(shot))
    return replace(shot, placement=placement), excerpt


def setup_of(shot: Shot, coverage: Coverage, names: Sequence[str]) -> Setup | None:
    """The coverage's own setup for a saved shot or, where it has none in that very place, a new one.

    There is none for a shot that the director did not make in this style, or of other actors.
    """
    if not (shot.placement and shot.profile and shot.profile.lens):
        return None
    constraints = tuple(one for one in shot.profile.constraints if one.kind != "line")
    players = {TARGET: shot.target, **shot.roles}
    framings = [
        framing
        for framing in coverage.framings
        if framing.profile.constraints == constraints
        and all(players.get(role) == names[actor] for role, actor in framing.roles.items())
    ]
    if not framings:
        return None
    alike = [
        setup
        for setup in coverage.setups
        if isinstance(setup, Setup) and setup.framing in framings
        if (setup.mount, setup.millimetres) == (shot.profile.mount, shot.profile.lens)
    ]
    if shot.placement.travels:
        return _nearest_travelling(shot.placement, alike)
    places = shot.placement.places(framings[0].blocking.excerpt)
    same = (setup for setup in alike if abs(setup.places - places).max() < _SAME_PLACE)
    return next(same, Setup(framings[0], shot.profile.mount, shot.profile.lens, places))


def _nearest_travelling(placement: Placement, setups: Sequence[Setup]) -> Setup | None:
    if not setups:
        return None
    framing = setups[0].framing
    rows = np.flatnonzero(np.isin(framing.blocking.frames, placement.frames))
    if not len(rows):
        return None
    eyes = placement.eyes(_excerpt_of(framing, {TARGET: framing.cast[0]}, rows + Shot.spare), np.zeros(len(rows)))
    return min(setups, key=lambda setup: np.median(length(setup.eyes(rows) - eyes)))


def _stopping_short(eyes: Floats, is_shown: Bools, excerpt: Excerpt, framing: Framing) -> Floats:
    """A travelling camera's eyes (n, 3). It stands still through any spare frames in which it would touch the set."""
    touches = framing.location.casters.bulk.clearance(eyes, CLEARANCE, excerpt.times).face != MISS
    shown = np.flatnonzero(is_shown)
    nearest = shown[abs(np.array(excerpt.frames)[~is_shown, None] - np.take(excerpt.frames, shown)).argmin(axis=1)]
    stops = np.isin(nearest, nearest[touches[~is_shown]])
    eyes = eyes.copy()
    eyes[np.flatnonzero(~is_shown)[stops]] = eyes[nearest[stops]]
    return eyes


def _excerpt_of(framing: Framing, roles: dict[str, int], rows: Ints) -> Excerpt:
    return framing.location.excerpt.recast(roles[TARGET], {role: [actor] for role, actor in roles.items()}).only(rows)


def _with_its_line(used: UsedSetup) -> tuple[dict[str, int], list[Constraint]]:
    """Its roles, and the side of the line that it keeps to, if any. A bake with other settings keeps to it too."""
    roles = used.setup.framing.roles
    blocking = used.setup.framing.blocking
    frames = used.shown
    target = roles[TARGET]
    partners = blocking.partners[target, blocking.sample_at(frames)]
    partner = roles.get(PARTNER, NOBODY if np.ptp(partners) else int(partners[0]))
    if partner == NOBODY:
        return roles, []
    ends = blocking.courses[[target, partner]][:, frames, None]
    sides = sides_of(used.setup.eyes(frames), Lines(ends[0], ends[1], np.ones((len(frames), 1), bool)), ON_THE_LINE)
    if not (sides.left.all() or sides.right.all()):
        return roles, []
    return roles | {PARTNER: partner}, [Constraint("line", other=PARTNER, side="left" if sides.left.all() else "right")]


def _racks(used: UsedSetup, needs: Sequence[Need]) -> tuple[tuple[int, str], ...]:
    """The focus goes to whichever of its actors holds the attention, and stays there until another does.

    A rack starts early, so that it is over by the first word.
    """
    framing = used.setup.framing
    if len(framing.actors) == 1:
        return ()
    roles = {actor: role for role, actor in framing.roles.items()}
    own = [need for need in needs if set(need.subjects) <= roles.keys()]
    holder = holder_of(own, framing.blocking.count)
    frames = used.shown[holder[used.shown] != NOBODY]
    starts = [frames[start] for start, _ in steady_runs(holder[frames])] if len(frames) else []
    early = round(2 * FOCUS_EASE * framing.blocking.fps)
    return tuple((framing.blocking.frames[frame] - early, roles[holder[frame]]) for frame in starts)
