"""Array types, and vector arithmetic along the last axis."""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

# These tell the reader what an array holds. NumPy's stubs lose track of that in plain arithmetic, so mypy is not told.
Floats = NDArray[Any]
Ints = NDArray[Any]
Bools = NDArray[np.bool_]

TINY = 1e-9
UP = np.array([0.0, 0.0, 1.0])


def dot(first: Floats, second: Floats) -> Floats:
    return np.einsum("...i,...i->...", first, second)


def length(vectors: Floats) -> Floats:
    return np.sqrt(dot(vectors, vectors))


def split(vectors: Floats) -> tuple[Floats, Floats]:
    """Unit directions (..., 3) and lengths (...). A zero vector has a zero direction."""
    lengths = length(vectors)
    return vectors / (lengths + TINY)[..., None], lengths


def transform(matrices: Floats, points: Floats) -> Floats:
    """Points (..., 3) through one affine matrix (4, 4), or through one each (..., 4, 4)."""
    if matrices.ndim == 2:
        return points @ matrices[:3, :3].T + matrices[:3, 3]
    return rotate(matrices, points) + matrices[..., :3, 3]


def rotate(matrices: Floats, vectors: Floats) -> Floats:
    """Vectors (..., 3) through the linear part of one matrix each."""
    return np.einsum("...ij,...j->...i", matrices[..., :3, :3], vectors)


def homogeneous(points: Floats) -> Floats:
    """Points (n, 3) with a fourth coordinate of 1."""
    return np.column_stack([points, np.ones(len(points))])


def inverses(matrices: Floats) -> Floats:
    """The inverses of affine matrices (n, 3, 4), far quicker than LAPACK's. One that has none gives zeros."""
    x, y, z, shift = matrices.transpose(2, 0, 1)
    rows = np.stack([np.cross(y, z), np.cross(z, x), np.cross(x, y)], axis=1)
    volumes = dot(rows[:, 0], x)
    rows /= np.where(abs(volumes) > 1e-30, volumes, np.inf)[:, None, None]
    return np.concatenate([rows, -rotate(rows, shift)[..., None]], axis=2)


def runs(flags: Bools) -> list[tuple[int, int]]:
    """The start and stop of each unbroken run of true values."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def steady_runs(values: Ints) -> list[tuple[int, int]]:
    """The start and stop of each run of equal values (n, ...)."""
    changes = (values[1:] != values[:-1]).any(axis=tuple(range(1, values.ndim)))
    return list(pairwise([0, *(np.flatnonzero(changes) + 1).tolist(), len(values)]))


def widened(flags: Bools, reach: int) -> Bools:
    """Flags (n,) that are true wherever one within `reach` places is."""
    totals = np.append(0, flags.cumsum())
    places = np.arange(len(flags))
    return totals[np.minimum(places + reach + 1, len(flags))] > totals[np.maximum(places - reach, 0)]


def running_most(values: Floats, reach: int) -> Floats:
    """For each of the values (n,), the greatest within `reach` places."""
    return np.lib.stride_tricks.sliding_window_view(np.pad(values, reach, "edge"), 2 * reach + 1).max(axis=1)


def ranges(starts: Ints, counts: Ints) -> tuple[Ints, Ints]:
    """All the indices of several ranges, and which range each belongs to."""
    entry = np.arange(len(counts)).repeat(counts)
    return np.arange(len(entry)) + (starts - counts.cumsum() + counts)[entry], entry


def ranks_within(groups: Ints, values: Floats) -> Ints:
    """For each of the values (n,), how many in the same one of the groups (n,) come before it, from the least on."""
    order = np.lexsort([values, groups])
    ranks = np.empty(len(values), int)
    ranks[order] = np.arange(len(values)) - np.searchsorted(groups[order], groups[order])
    return ranks


def batches(count: int, size: int) -> list[slice]:
    return [slice(first, first + size) for first in range(0, count, size)]


def resample(values: Floats, times: Floats, wanted: Floats) -> Floats:
    """Values (n, ...) known at `times`, interpolated linearly at `wanted` and held beyond the ends."""
    place = np.interp(wanted, times, np.arange(len(times)))
    before = place.astype(int)
    share = (place - before).reshape(place.shape + (1,) * (values.ndim - 1))
    return values[before] * (1 - share) + values[np.minimum(before + 1, len(times) - 1)] * share


def blurred(values: Floats, sigma: float) -> Floats:
    """Values (n, ...) under a Gaussian of `sigma` samples. A steady drift passes unchanged, even at the ends."""
    radius = int(np.ceil(3 * sigma))
    if not radius or len(values) < 2:
        return values
    kernel = np.exp(-0.5 * (np.arange(-radius, radius + 1) / sigma) ** 2)
    columns = np.pad(values.reshape(len(values), -1), [(radius, radius), (0, 0)], "reflect", reflect_type="odd").T
    smooth = [np.convolve(column, kernel / kernel.sum(), "valid") for column in columns]
    return np.stack(smooth, axis=1).reshape(values.shape)


def knots_for(count: int, spacing: float) -> Ints:
    """Indices from the first of `count` to the last, about `spacing` apart."""
    gaps = min(max(round((count - 1) / spacing), 1), count - 1)
    return np.rint(np.linspace(0, count - 1, gaps + 1)).astype(int)


def ease(shares: Floats) -> Floats:
    """A curve from 0 to 1 as shares go from 0 to 1, with no step in speed or acceleration at either end."""
    shares = np.minimum(np.maximum(shares, 0), 1)
    return shares * shares * shares * (10 + shares * (6 * shares - 15))
