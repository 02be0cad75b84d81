"""Things that the animator may not have noticed about a shot."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..geometry.arrays import Floats, length
from ..geometry.bounds import KEPT_FROM_VOLUMES, Fence
from ..geometry.pose import around
from ..geometry.rays.caster import RayCaster
from ..geometry.rays.tree import MISS
from ..geometry.rays.walls import walls_round
from ..geometry.track import EYES
from ..goals.composition.objective import Objective
from ..scene.excerpt import CLEARANCE, PERSON, Excerpt
from ..shot.intent import Intent
from ..shot.sizes import PRIMES
from .footage import Footage
from .problems import SPEEDING, Case, missed_pins
from .report import Outcome, Report, label_of

_TRAVEL = 0.5  # metres: a subject that stays within this of one place is not travelling
_BRIEF = 0.9  # seconds in which even a walker may not get that far
_LONG_WAIT = 3.0  # seconds
_LONG_WAIT_SHARE = 0.25  # of the range
_MISSED = 0.6  # mean satisfaction: about 40° of vantage, or a third of the size
_OFTEN = 0.01  # share of frames
_SAMPLES = 100  # cropped frames at which the room is measured
_LOOKOUTS = around(np.arange(32) * np.pi / 16, np.cos(0.15), np.sin(0.15))
_FARTHEST = 500.0  # metres
_ELBOW_ROOM = 0.6  # metres: the camera's clearance, and half the body's depth
_ROOMIEST = 0.8  # the quantile of directions that a camera can count on reaching


def travel_advice(excerpt: Excerpt) -> Iterator[str]:
    """Notes that the target does not travel, or that it stops long before the range ends."""
    centres = excerpt.target.centres
    name = excerpt.target.name
    away = np.flatnonzero(length(centres - centres[-1]) > _TRAVEL)
    if not len(away):
        if excerpt.times[-1] >= _BRIEF:
            yield f"{name} does not travel in this range."
        return
    steps = length(np.diff(centres[away[-1] :], axis=0))
    stop = away[-1] + min(np.flatnonzero(steps < 0.05 * steps[0]), default=len(steps))
    if excerpt.times[-1] - excerpt.times[stop] > max(_LONG_WAIT, _LONG_WAIT_SHARE * excerpt.times[-1]):
        yield f"{name} stops at frame {excerpt.frames[stop]}, long before the range ends at {excerpt.frames[-1]}."


def composition_advice(objective: Objective, report: Report, speeds: Floats) -> Iterator[str]:
    """Notes on a composed shot's zones, constraints and speed. `speeds` (n,) are relative to the target."""
    excerpt = objective.excerpt
    in_force = {period.zone for period in objective.periods}
    for index, zone in enumerate(objective.zones):
        if index not in in_force and len(excerpt.times) > 1 and (zone.volume or not excerpt.breaks):
            yield f"The zone {zone.name} has no effect: the target is not in it long enough, or another comes first."
    yield from _missed_constraints(report.constraints)
    if any(problem.kind == "too_tight" for problem in report.problems):
        yield "The shot is tighter than its preset asks. If there is no room to go further back, try a shorter lens."
    if any(problem.kind == "hardly_moves" for problem in report.problems):
        yield "The camera may lack the room or the time for its move. Try a longer range, or a smaller move."
    excess = speeds / (objective.strides * excerpt.fps)
    if excess.max() > SPEEDING:
        frame = excerpt.frames[int(excess.argmax())]
        yield f"The camera is {excess.max() - 1:.0%} over the preset's speed at frame {frame}."


def _missed_constraints(outcomes: Sequence[Outcome]) -> Iterator[str]:
    """Notes each heavy constraint that is missed for much of the time. A light one is meant to give way."""
    for profile in dict.fromkeys(outcome.profile for outcome in outcomes):
        own = [outcome for outcome in outcomes if outcome.profile == profile and outcome.kind != "visibility"]
        heavy = [outcome for outcome in own if 2 * outcome.weight >= max(one.weight for one in own)]
        if missed := [label_of(outcome) for outcome in heavy if outcome.satisfaction < _MISSED]:
            yield (
                f"{profile} misses its {', '.join(missed)} for much of the time. "
                "The camera may lack the room, or the time to get there, or another rule may be against it."
            )


def lens_advice(case: Case) -> Iterator[str]:
    """Suggests the longest usual lens that fits the room, where the subject is often cropped."""
    footage = case.footage
    cropped = np.flatnonzero(case.findings.framed.any(axis=1) & ~case.findings.framed.all(axis=1))
    if len(cropped) <= _OFTEN * len(footage.eyes):
        return
    frames = cropped[:: 1 + len(cropped) // _SAMPLES]
    centres = case.excerpt.target.centres[frames, None]
    times = case.excerpt.times[frames, None]
    room = np.quantile(case.casters.bulk.cast(centres, _LOOKOUTS, _FARTHEST, times).distance, _ROOMIEST, axis=1)
    tightness = footage.lens.half_size[frames].min(axis=1) * footage.millimetres[frames]
    fitting = np.quantile(tightness * (room - _ELBOW_ROOM) / (PERSON / 2), 1 - _ROOMIEST)
    if fitting < footage.millimetres[frames].min():
        lens = max((prime for prime in PRIMES if prime <= fitting), default=PRIMES[0])
        yield f"The lens is too long for the room that there is: {lens:.0f} mm would hold the whole subject."


def guess_advice(report: Report) -> Iterator[str]:
    if report.guessed and report.face_in_view is None:
        yield f"{', '.join(report.guessed)} has no body, so its box is a guess from Body Height."
    elif report.guessed:
        yield f"The face of {', '.join(report.guessed)} is a guess, so a frame that shows it counts for half."


def pin_advice(excerpt: Excerpt, intent: Intent, footage: Footage, rays: RayCaster) -> Iterator[str]:
    """A note for each pin that a bake left out, with the reason."""
    for frame in missed_pins(excerpt, intent, footage):
        if intent.free is None or intent.free[frame]:
            why = _why_left_out(intent, frame, excerpt.times[frame], footage.eyes[frame], rays)
            yield f"The pin at frame {excerpt.frames[frame]} {why}, so it was left out."


def _why_left_out(intent: Intent, frame: int, time: float, eye: Floats, rays: RayCaster) -> str:
    pin = intent.pins[frame][EYES]
    between = int(rays.between(pin, eye, time).face)
    if between != MISS and _is_inside(rays.name_of(between), pin, time, rays):
        return f"is inside {rays.name_of(between)}"
    near = int(rays.clearance(pin, CLEARANCE, time).face)
    if near != MISS:
        return f"is in or too close to {rays.name_of(near)}"
    if intent.bounds:
        fence = Fence(intent.bounds, rays)
        for name, is_broken in fence.broken(pin[None], time, -KEPT_FROM_VOLUMES).items():
            if is_broken[0]:
                return f"breaks {name}"
    if between != MISS:
        return f"cannot be reached past {rays.name_of(between)}"
    return "cannot be reached in time"


def _is_inside(name: str, point: Floats, time: float, rays: RayCaster) -> bool:
    """Whether a point is walled in on every side, and on most of them by the obstacle with that name."""
    faces = walls_round(rays, point, time)
    if faces is None:
        return False
    return 2 * [rays.name_of(face) for face in faces].count(name) > len(faces)
