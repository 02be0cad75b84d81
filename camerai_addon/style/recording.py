"""From a filmed take to rows of the segments table."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..audit.footage import Footage
from ..composition.schedule import Span
from ..geometry.rays import RayCaster
from ..take import Take
from .attention import estimated, gazed
from .gaze import Gaze
from .history import segments_of
from .segments import ESTIMATE, LOOK, Row

_GLANCES = 8.0  # a second, for an estimate
_TRACKED = 0.5  # the share of a segment that needs gaze, or its row is left incomplete


def rows_of(
    name: str, take: Take, spans: Sequence[Span], footage: Footage, rays: RayCaster, gaze: Gaze | None
) -> Iterator[Row]:
    segments, speeds = list(segments_of(take, spans)), footage.speeds_about_target(take)
    if gaze:
        frames = np.minimum((gaze.times * take.fps + 1e-6).astype(int), len(take.times) - 1)
        looks = gazed(take, footage, rays, frames, gaze)
    else:
        glances = np.arange(0, len(take.times), max(round(take.fps / _GLANCES), 1))
        frames = np.union1d(glances, [span.start for span, _, _ in segments])
        looks = estimated(take, footage, rays, frames)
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
            "first_frame": take.first_frame + span.start,
            "last_frame": take.first_frame + span.stop - 1,
        }


def _share(shares: np.ndarray) -> float:
    known = shares[~np.isnan(shares)]
    return float(known.mean()) if len(known) > _TRACKED * len(shares) else np.nan
