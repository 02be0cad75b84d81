"""Smooth curves through and near points. Blender has no SciPy, so the one solver that they need is here."""

import numpy as np

from .arrays import Floats, Ints


def stiff_curve(wanted: Floats, weights: Floats, stiffness: float, drag: Floats | float = 0.0) -> Floats:
    """The x (n,) with the least sum of weights (x - wanted)², drag (its steps)² and stiffness (their changes)²."""
    count = len(wanted)
    if count < 3:
        return wanted.copy()
    bends, drag = np.full(count - 2, stiffness), np.broadcast_to(drag, count - 1)
    diagonal = weights + np.convolve(bends, [1, 4, 1]) + np.convolve(drag, [1, 1])
    beside = np.append(np.convolve(bends, [-2, -2]) - drag, 0)
    beyond = np.append(bends, [0, 0])

    # A banded LDLᵀ factorisation with its forward sweep, then the sweep back.
    rows, (d1, a1, b1, z1), (d2, _, b2, z2) = [], (0.0,) * 4, (0.0,) * 4
    for d, a, b, z in zip(
        diagonal.tolist(), beside.tolist(), beyond.tolist(), (weights * wanted).tolist(), strict=True
    ):
        d -= a1 * a1 * d1 + b2 * b2 * d2
        a, b, z = (a - a1 * b1 * d1) / d, b / d, z - a1 * z1 - b2 * z2
        rows.append((z / d, a, b))
        d1, a1, b1, z1, d2, b2, z2 = d, a, b, z, d1, b1, z1
    curve, x1, x2 = [], 0.0, 0.0
    for z, a, b in reversed(rows):
        x1, x2 = z - a * x1 - b * x2, x1
        curve.append(x1)
    return np.array(curve[::-1])


def spline(places: Floats, knots: Ints, count: int) -> Floats:
    """The least bent path (count, 3) through places (k, 3) at the indices `knots`."""
    weights, wanted = np.zeros(count), np.zeros((count, 3))
    weights[knots], wanted[knots] = 1, places
    return np.column_stack([stiff_curve(column, weights, 1e-3) for column in wanted.T])
