"""The corners of a subject's box, moved to where a camera could see them."""

from dataclasses import replace

import numpy as np

from ..geometry.arrays import Floats, split
from ..geometry.obstacles import NOBODY
from ..geometry.rays.caster import Number, RayCaster, Time
from ..scene.excerpt import Excerpt
from ..scene.subject import Subject
from .wading import above_the_surface

SKIN = 0.05  # metres that a corner is kept out of a floor or wall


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
