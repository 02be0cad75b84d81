"""Smooth curves through and near points. Blender has no SciPy, so the one solver that they need is here."""

import numpy as np

from .arrays import Floats, Ints


def stiff_curve(wanted: Floats, weights: Floats, stiffness: float, drag: Floats | float = 0.0) -> Floats:
    """The x (n,) with the least sum of weights (x - wanted)², drag (its steps)² and stiffness (their changes)²."""
    count = len(wanted)
    if count < 3:
        return wanted.copy()
    bends = np.full(count - 2, stiffness)
    drag = np.broadcast_to(drag, count - 1)
    diagonal = weights + np.convolve(bends, [1, 4, 1]) + np.convolve(drag, [1, 1])
    first_band = np.append(np.convolve(bends, [-2, -2]) - drag, 0)
    second_band = np.append(bends, [0, 0])
    return _solve_banded(diagonal, first_band, second_band, weights * wanted)


def spline(places: Floats, knots: Ints, count: int) -> Floats:
    """The least bent path (count, k) through places (m, k) at the indices `knots`."""
    weights = np.zeros(count)
    weights[knots] = 1
    wanted = np.zeros((count, places.shape[1]))
    wanted[knots] = places
    return np.column_stack([stiff_curve(column, weights, 1e-3) for column in wanted.T])


def _solve_banded(diagonal: Floats, first_band: Floats, second_band: Floats, right_side: Floats) -> Floats:
    """Solves a symmetric system with two bands on each side of its diagonal, by an LDLᵀ factorisation.

    In the usual letters, d is the pivot, a and b are the factors of the two bands, and z is the right side. A 1 or a 2
    after a letter means so many rows earlier.
    """
    rows = []
    d1 = a1 = b1 = z1 = d2 = b2 = z2 = 0.0
    for d, a, b, z in np.column_stack([diagonal, first_band, second_band, right_side]).tolist():
        d -= a1 * a1 * d1 + b2 * b2 * d2
        a = (a - a1 * b1 * d1) / d
        b /= d
        z -= a1 * z1 + b2 * z2
        rows.append((z / d, a, b))
        d2 = d1
        b2 = b1
        z2 = z1
        d1 = d
        a1 = a
        b1 = b
        z1 = z

    solution = []
    x1 = x2 = 0.0
    for z, a, b in reversed(rows):
        x = z - a * x1 - b * x2
        solution.append(x)
        x2 = x1
        x1 = x
    return np.array(solution[::-1])
