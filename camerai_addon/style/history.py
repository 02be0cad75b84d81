"""What a predictor knows on entering a zone. Recording, learning and baking all build it here."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

import numpy as np

from ..geometry.arrays import Floats
from ..scene.excerpt import Excerpt
from ..shot.schedule import NO_ZONE, Span
from .segments import COUNT, EVENT

ANYWHERE = "anywhere"  # the category of what is in no zone


def segments_of(excerpt: Excerpt, spans: Sequence[Span]) -> Iterator[tuple[Span, str, dict[str, float]]]:
    """The spans, cut again at the take's breaks. Each has its category, its events and what its zone holds."""
    breaks = np.array(excerpt.breaks, int)
    for span in spans:
        for start, stop in pairwise([span.start, *breaks[(breaks > span.start) & (breaks < span.stop)], span.stop]):
            inside = (
                np.ones(len(excerpt.subjects), bool) if span.zone == NO_ZONE else excerpt.zones[span.zone][:, start]
            )
            facts = {EVENT + name: float(counts[start:stop].sum()) for name, counts in excerpt.events.items()}
            for role, members in list(excerpt.roles.items())[1:]:
                facts[COUNT + role] = sum(bool(inside[one] and excerpt.subjects[one].present[start]) for one in members)
            yield span._replace(start=int(start), stop=int(stop)), span.stage.category or ANYWHERE, facts


def inputs_of(features: Sequence[str], columns: Mapping[str, Floats], count: int) -> Floats:
    """A predictor's inputs (count, i) for a take's segments of one category, in order. The first has no history.

    A count is the segment's own. An event gives two inputs: the last segment's, and the mean of all earlier ones.
    """
    inputs: list[Floats] = []
    for name in features:
        values = np.asarray(columns.get(name, np.zeros(count)))
        earlier = np.append(0, values[:-1])
        inputs += [values] if name.startswith(COUNT) else [earlier, earlier.cumsum() / np.arange(count).clip(1)]
    return np.reshape(inputs, (-1, count)).T.astype(np.float32)


def owners_of(features: Sequence[str]) -> list[str]:
    """The feature that each input belongs to."""
    return [name for name in features for _ in range(1 if name.startswith(COUNT) else 2)]
