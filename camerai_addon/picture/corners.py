"""The corners of a subject's box, moved out of floors, walls and water to where a camera could see them."""

from dataclasses import replace

import numpy as np

from ..geometry.arrays import UP, Floats, blurred, ease, runs, split
from ..geometry.obstacles import NOBODY
from ..geometry.rays.caster import Number, RayCaster, Time
from ..geometry.rays.tree import MISS
from ..scene.excerpt import Excerpt
from ..scene.subject import Subject

SKIN = 0.05  # metres that a corner is kept out of a floor or wall

_BESIDE = 1.3  # times as far from the middle of the box as its corners are, where the surface is sounded
_EVEN = 0.25  # metres by which the soundings round one body may differ
_SHALLOW = 0.15  # the share of the body's height that is no more than a floor's unevenness
_DEEPEST = 0.92
_LASTING = 0.5  # seconds
_WAVES = 0.2  # seconds over which the surface is smoothed


def unburied(rays: RayCaster, corners: Floats, time: Time = 0.0, past: Number = NOBODY) -> Floats:
    """Corners (n, 8, 3), each drawn towards its box's centre until it is clear of floors and walls.

    Feet rest on the ground and shoulders brush walls, and no camera could see a corner that is inside those.
    """
    centres = corners.mean(axis=-2, keepdims=True)
    spokes, lengths = split(corners - centres)
    room = rays.cast(centres, spokes, lengths + SKIN, np.expand_dims(time, -1), np.expand_dims(past, -1)).distance
    return centres + spokes * np.maximum(room - SKIN, 0)[..., None]


def with_corners_unburied(excerpt: Excerpt, rays: RayCaster) -> Excerpt:
    """The excerpt with its subjects' corners drawn out of floors, walls and water, to where they can be seen."""

    def drawn_out(subject: Subject) -> Subject:
        parts = {name: drawn_out(part) for name, part in subject.parts.items()}
        return replace(subject, corners=unburied(rays, subject.box, excerpt.times, subject.number), parts=parts)

    dry = [above_the_surface(subject, excerpt.times, excerpt.fps, rays) for subject in excerpt.subjects]
    return replace(excerpt, subjects=[drawn_out(subject) for subject in dry])


def above_the_surface(subject: Subject, times: Floats, fps: float, rays: RayCaster) -> Subject:
    """The subject and its parts, with their boxes cut off at the surface that it wades in."""
    surface = _surface(subject, times, fps, rays)
    if surface is None:
        return subject

    def cut(one: Subject) -> Subject:
        bottoms = one.box[:, ::2]
        tops = one.box[:, 1::2]
        sunk = (surface[:, None] - bottoms[..., 2]) / np.maximum(tops[..., 2] - bottoms[..., 2], 1e-6)
        box = one.box.copy()
        box[:, ::2] += sunk.min(axis=1).clip(0, _DEEPEST)[:, None, None] * (tops - bottoms)
        return replace(one, box=box, corners=box, parts={name: cut(part) for name, part in one.parts.items()})

    return cut(subject)


def _surface(subject: Subject, times: Floats, fps: float, rays: RayCaster) -> Floats | None:
    """The surface's height (n,), which is that of the soles where there is none. None if there never is one."""
    soles = subject.box[..., 2].min(axis=1)
    heights = subject.box[..., 2].max(axis=1) - soles
    tops = subject.box[:, 1::2]
    middles = tops.mean(axis=1, keepdims=True)
    starts = middles + _BESIDE * (tops - middles)
    reach = heights * (1 - _SHALLOW)
    frames = np.flatnonzero(rays.cast(starts[:, 0], -UP, reach, times).face != MISS)
    if len(frames) < min(_LASTING * fps, len(times)):
        return None

    hits = rays.cast(starts[frames], -UP, reach[frames, None], times[frames, None])
    levels = starts[frames, :, 2] - hits.distance
    is_in_it = np.zeros(len(times), bool)
    is_in_it[frames] = (hits.face != MISS).all(axis=1) & (np.ptp(levels, axis=1) < _EVEN)
    depths = np.zeros(len(times))
    depths[frames] = levels.max(axis=1) - soles[frames]
    for start, stop in runs(is_in_it):
        is_in_it[start:stop] = stop - start >= min(_LASTING * fps, len(times))
    if not is_in_it.any():
        return None
    depths = np.where(is_in_it, depths * ease(depths / heights / _SHALLOW - 1), 0)
    return soles + blurred(depths, _WAVES * fps)
