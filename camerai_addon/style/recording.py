"""Turns a recording into rows of the segments table, with what was looked at: from a gaze, or else by an estimate."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..audit.footage import Footage
from ..geometry.arrays import TINY, Floats, Ints, dot, length, rotate, split
from ..geometry.obstacles import box_edges
from ..geometry.rays.boxes import passage
from ..geometry.rays.caster import RayCaster
from ..geometry.rays.tree import MISS
from ..picture import visibility
from ..scene.excerpt import Excerpt
from ..scene.subject import Subject
from ..shot.zones import Period
from .gaze import SCREEN_WIDTH, Gaze
from .segments import ESTIMATE, LOOK, Row, segments_of

_GLANCES = 8.0  # a second, for an estimate
_TRACKED = 0.5  # the share of a segment that needs gaze, or its row is left incomplete

DISTANT = "distant"
_FAR = 20.0  # metres from the camera, beyond which the set is in the distance
_GAZE_ERROR = 1.0 / (SCREEN_WIDTH / 2)  # a degree, as a share of half the picture
_CENTRALITY = 0.6  # of half the picture: the spread of where people look
_BACKDROP = 0.15  # how much an expanse of distance draws the eye, beside a subject of the same size
_GRID = np.array([(x, y) for x in np.linspace(-0.8, 0.8, 5) for y in np.linspace(-0.85, 0.85, 7)])

Looks = dict[str, Floats]  # for each role, and the distance: the share (m,) of attention at each of some moments


def rows_of(
    name: str, excerpt: Excerpt, periods: Sequence[Period], footage: Footage, rays: RayCaster, gaze: Gaze | None
) -> Iterator[Row]:
    segments = list(segments_of(excerpt, periods))
    speeds = footage.speeds_about_target(excerpt)
    if gaze:
        frames = np.minimum((gaze.times * excerpt.fps + 1e-6).astype(int), len(excerpt.times) - 1)
        looks = gazed(excerpt, footage, rays, frames, gaze)
    else:
        glances = np.arange(0, len(excerpt.times), max(round(excerpt.fps / _GLANCES), 1))
        frames = np.union1d(glances, [period.start for period, _, _ in segments])
        looks = estimated(excerpt, footage, rays, frames)
    for number, (period, category, facts) in enumerate(segments, 1):
        during = slice(*np.searchsorted(frames, [period.start, period.stop]))
        yield {
            "take": name,
            "segment": number,
            "zone": category,
            "speed": float(speeds[max(period.start, 1) : period.stop].mean()) if period.stop > 1 else 0.0,
            **{LOOK + role: _share(shares[during]) for role, shares in looks.items()},
            **facts,
            "attention": "gaze" if gaze else ESTIMATE,
            "first_frame": excerpt.frames[period.start],
            "last_frame": excerpt.frames[period.stop - 1],
        }


def _share(shares: np.ndarray) -> float:
    known = shares[~np.isnan(shares)]
    return float(known.mean()) if len(known) > _TRACKED * len(shares) else np.nan


def estimated(excerpt: Excerpt, footage: Footage, rays: RayCaster, frames: Ints) -> Looks:
    """Attention without a gaze: each role draws the eye by how large, how central and how unhidden it is."""
    draws = [_prominence(excerpt, subject, footage, rays, frames) for subject in excerpt.subjects]
    looks = {
        role: sum((draws[one] for one in members), np.zeros(len(frames))) for role, members in excerpt.roles.items()
    }
    weights = _central(_GRID) / _central(_GRID).sum()
    at = frames.repeat(len(_GRID))
    is_far = _is_far(excerpt, footage, rays, at, footage.sights(at, np.tile(_GRID, (len(frames), 1))))
    looks[DISTANT] = _BACKDROP * is_far.reshape(-1, len(_GRID)) @ weights
    total = sum(looks.values()) + TINY
    return {name: draw / total for name, draw in looks.items()}


def gazed(excerpt: Excerpt, footage: Footage, rays: RayCaster, frames: Ints, gaze: Gaze) -> Looks:
    """Attention from a gaze, whose samples are at `frames`. A look that meets several boxes is for the smallest."""
    eyes = footage.eyes[frames]
    sights = footage.sights(frames, gaze.places)
    error = _GAZE_ERROR * footage.lens.half_size[frames, 0]
    seen = np.full(len(frames), -1)
    smallest = np.full(len(frames), np.inf)
    for index, subject in enumerate(excerpt.subjects):
        axes, sides = split(box_edges(subject.box[frames]))
        offsets = eyes - subject.centres[frames]
        away = length(offsets)
        halves = sides / 2 + (error * away)[:, None]
        size = length(sides) / (away + TINY)
        enters, leaves = passage(rotate(axes, offsets).T, rotate(axes, sights).T, -halves.T, halves.T)
        met = np.flatnonzero((enters <= leaves) & (leaves > 0) & (size < smallest) & subject.present[frames])
        at = frames[met]
        reach = np.maximum(enters[met], 0)
        met = met[rays.cast(eyes[met], sights[met], reach, excerpt.times[at], subject.number[at]).face == MISS]
        seen[met] = index
        smallest[met] = size[met]
    looks = {role: np.isin(seen, members) for role, members in excerpt.roles.items()}
    looks[DISTANT] = (seen < 0) & _is_far(excerpt, footage, rays, frames, sights)
    return {name: np.where(gaze.is_tracked, flags & gaze.is_looking, np.nan) for name, flags in looks.items()}


def _prominence(excerpt: Excerpt, subject: Subject, footage: Footage, rays: RayCaster, frames: Ints) -> Floats:
    low, high = footage.outline(subject.box[frames], frames).clip(-1, 1)
    draws = np.sqrt((high - low).prod(axis=1)) / 2 * _central((low + high) / 2) * subject.present[frames]
    shown = frames[draws > 0]
    hidden = visibility.hidden_landmarks(rays, footage.eyes[shown], subject[shown], excerpt.times[shown])
    draws[draws > 0] *= 1 - hidden.mean(axis=1)
    return draws


def _central(places: Floats) -> Floats:
    return np.exp(-dot(places, places) / (2 * _CENTRALITY**2))


def _is_far(excerpt: Excerpt, footage: Footage, rays: RayCaster, frames: Ints, sights: Floats) -> np.ndarray:
    return rays.cast(footage.eyes[frames], sights, _FAR, excerpt.times[frames], 0).face == MISS
