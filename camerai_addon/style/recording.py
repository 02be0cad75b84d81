"""Turns a filmed take into rows of the segments table."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..audit.footage import Footage
from ..geometry.rays.caster import RayCaster
from ..scene.excerpt import Excerpt
from ..shot.schedule import Span
from .attention import estimated, gazed
from .gaze import Gaze
from .history import segments_of
from .segments import ESTIMATE, LOOK, Row

_GLANCES = 8.0  # a second, for an estimate
_TRACKED = 0.5  # the share of a segment that needs gaze, or its row is left incomplete


def rows_of(
    name: str, excerpt: Excerpt, spans: Sequence[Span], footage: Footage, rays: RayCaster, gaze: Gaze | None
) -> Iterator[Row]:
    segments = list(segments_of(excerpt, spans))
    speeds = footage.speeds_about_target(excerpt)
    if gaze:
        frames = np.minimum((gaze.times * excerpt.fps + 1e-6).astype(int), len(excerpt.times) - 1)
        looks = gazed(excerpt, footage, rays, frames, gaze)
    else:
        glances = np.arange(0, len(excerpt.times), max(round(excerpt.fps / _GLANCES), 1))
        frames = np.union1d(glances, [span.start for span, _, _ in segments])
        looks = estimated(excerpt, footage, rays, frames)
    for number, (span, category, facts) in enumerate(segments, 1):
        during = slice(*np.searchsorted(frames, [span.start, span.stop]))
        yield {
            "take": name,
            "segment": number,
            "zone": category,
            "speed": float(speeds[max(span.start, 1) : span.stop].mean()) if span.stop > 1 else 0.0,
            **{LOOK + role: _share(shares[during]) for role, shares in looks.items()},
            **facts,
            "attention": "gaze" if gaze else ESTIMATE,
            "first_frame": excerpt.frames[span.start],
            "last_frame": excerpt.frames[span.stop - 1],
        }


def _share(shares: np.ndarray) -> float:
    known = shares[~np.isnan(shares)]
    return float(known.mean()) if len(known) > _TRACKED * len(shares) else np.nan
