"""Which way a camera looks.

An aim is (yaw, pitch) in radians: yaw runs anticlockwise from +X, and pitch rises from the horizon. It is level, and
only a pose that an animator made has a third angle.
"""

import numpy as np

from .arrays import Floats, length

PITCH_LIMIT = np.radians(85)
BEARING, RISE, DISTANCE = range(3)  # the columns of an orbit
_ON_ITS_SIDE = 1e-5  # the cosine of such a bank


def wrap(angles: Floats) -> Floats:
    """The same angles, between -π and π."""
    return (angles + np.pi) % (2 * np.pi) - np.pi


def whole_turns(angles: Floats) -> Floats:
    """The nearest multiples of 2π."""
    return 2 * np.pi * np.rint(angles / (2 * np.pi))


def unbanked(aims: Floats) -> Floats:
    """Aims (n, 2) as angles (n, 3) with no bank."""
    return np.column_stack([aims, np.zeros(len(aims))])


def aim_along(vectors: Floats) -> Floats:
    """The aims (..., 2) that look along vectors (..., 3)."""
    # On AVX-512, the last bit of NumPy 1's arctan2 of a strided view depends on where in memory the view happens to be.
    x, y, z = vectors[..., 0].copy(), vectors[..., 1].copy(), vectors[..., 2].copy()
    return np.stack([np.arctan2(y, x), np.arctan2(z, np.hypot(x, y))], axis=-1)


def orbits_of(offsets: Floats) -> Floats:
    """The bearing, rise and distance (..., 3) of offsets (..., 3) from a subject."""
    return np.concatenate([aim_along(offsets), length(offsets)[..., None]], axis=-1)


def from_orbits(orbits: Floats) -> Floats:
    bearings, rises, distances = np.moveaxis(orbits, -1, 0)
    return around(bearings, distances * np.cos(rises), distances * np.sin(rises))


def axes_of(aims: Floats) -> Floats:
    """Camera axes (..., 3, 3) for aims (..., 2). The rows point right, up and forward."""
    cos, sin = np.cos(aims), np.sin(aims)
    cos_yaw = cos[..., 0]
    cos_pitch = cos[..., 1]
    sin_yaw = sin[..., 0]
    sin_pitch = sin[..., 1]
    axes = np.zeros((*aims.shape[:-1], 3, 3), aims.dtype)
    axes[..., 0, 0] = sin_yaw
    axes[..., 0, 1] = -cos_yaw
    axes[..., 1, 0] = -cos_yaw * sin_pitch
    axes[..., 1, 1] = -sin_yaw * sin_pitch
    axes[..., 1, 2] = cos_pitch
    axes[..., 2, 0] = cos_yaw * cos_pitch
    axes[..., 2, 1] = sin_yaw * cos_pitch
    axes[..., 2, 2] = sin_pitch
    return axes


def banked_axes(angles: Floats) -> Floats:
    """Camera axes (n, 3, 3) for a yaw, a pitch and a bank (n, 3), which is a turn about the level line of sight.

    But for quarter turns, these are the Z, X and Y of an XYZ Euler rotation.
    """
    yaw, pitch, bank = angles.T
    axes = axes_of(np.column_stack([np.zeros(len(angles)), pitch]))
    axes[..., 1:] = axes[..., 1:] @ yaw_matrices(-bank)[:, :2, :2]
    return axes @ yaw_matrices(-yaw)


def angles_of(axes: Floats) -> Floats:
    """The inverse of `banked_axes`, unwrapped. For a camera on its side, pitch and yaw are one, and pitch is left 0."""
    right, up, forward = axes.swapaxes(0, 1)
    level = np.hypot(right[:, 0], right[:, 1])
    yaw = np.where(level > _ON_ITS_SIDE, np.arctan2(right[:, 0], -right[:, 1]), aim_along(forward)[:, 0])
    pitch = np.where(level > _ON_ITS_SIDE, np.arctan2(forward[:, 2], up[:, 2]), 0)
    return np.unwrap(np.column_stack([yaw, pitch, np.arctan2(-right[:, 2], level)]), axis=0)


def in_camera(axes: Floats, offsets: Floats) -> Floats:
    """Offsets from the eye (..., k, 3), as right, up and depth."""
    return offsets @ axes.swapaxes(-1, -2)


def yaw_matrices(yaws: Floats) -> Floats:
    """Rotations (..., 3, 3) about Z."""
    cos, sin = np.cos(yaws), np.sin(yaws)
    matrices = np.zeros((*np.shape(yaws), 3, 3), cos.dtype)
    matrices[..., 0, 0] = cos
    matrices[..., 0, 1] = -sin
    matrices[..., 2, 2] = 1
    matrices[..., 1, 0] = sin
    matrices[..., 1, 1] = cos
    return matrices


def around(bearings: Floats | float, radii: Floats | float, heights: Floats | float) -> Floats:
    """Offsets (..., 3) from cylindrical coordinates."""
    return np.stack(np.broadcast_arrays(radii * np.cos(bearings), radii * np.sin(bearings), heights), axis=-1)


def rotations_of(matrices: Floats) -> Floats:
    """The rotations (n, 3, 3) of matrices (n, 4, 4) that may also scale, mirror and shear."""
    linear = matrices[:, :3, :3]
    scales = length(linear.swapaxes(1, 2))[:, None]
    rotations = np.where(scales > 0, linear / np.where(scales > 0, scales, 1), np.eye(3))
    rotations[np.linalg.det(rotations) < 0] *= -1
    return quaternion_matrices(quaternions_of(rotations))


def rigid_motions(points: Floats, moved: Floats) -> Floats:
    """The rigid motions (n, 4, 4) that best take points (k, 3) to their places (n, k, 3), by Kabsch's method."""
    centre = points.mean(axis=0)
    centres = moved.mean(axis=1)
    left, _, right = np.linalg.svd((moved - centres[:, None]).swapaxes(1, 2) @ (points - centre))
    left[..., 2] *= np.linalg.det(left @ right)[:, None]
    motions = np.tile(np.eye(4), (len(moved), 1, 1))
    motions[:, :3, :3] = left @ right
    motions[:, :3, 3] = centres - motions[:, :3, :3] @ centre
    return motions


def quaternion_matrices(quaternions: Floats) -> Floats:
    """Rotations (n, 3, 3) for quaternions (n, 4), given as w, x, y, z."""
    quaternions = quaternions / np.linalg.norm(quaternions, axis=1, keepdims=True)
    w = quaternions[:, :1, None]
    axis = quaternions[:, None, 1:]
    twice_cross = 2 * np.cross(axis, np.eye(3))
    return (np.eye(3) + w * twice_cross + np.cross(axis, twice_cross)).swapaxes(1, 2)


def quaternions_of(rotations: Floats) -> Floats:
    """The inverse of `quaternion_matrices`, with signs that never flip from one to the next."""
    turn = rotations - rotations.swapaxes(1, 2)
    trace = np.trace(rotations, axis1=1, axis2=2)[:, None, None]
    axis = turn[:, [2, 0, 1], [1, 2, 0]]
    products = np.block(
        [[1 + trace, axis[:, None]], [axis[..., None], rotations + rotations.swapaxes(1, 2) + (1 - trace) * np.eye(3)]]
    )
    largest = products[np.arange(len(products)), np.einsum("nii->ni", products).argmax(axis=1)]
    quaternions = largest / length(largest)[:, None]
    flips = np.append(quaternions[0, 0], np.einsum("ni,ni->n", quaternions[1:], quaternions[:-1])) < 0
    return quaternions * (-1) ** flips.cumsum()[:, None]
