"""The head, the trunk and the front of a body with no bones, from its skin in several poses.

The head and the trunk each move nearly as one piece, so a rigid motion that is fitted to them stands for a bone.
"""

from typing import NamedTuple

import numpy as np

from ..geometry.arrays import TINY, UP, Bools, Floats, Ints, length, rotate, runs, split, transform
from ..geometry.obstacles import extent_of
from ..geometry.pose import rigid_motions, yaw_matrices
from ..scene.subject import HEAD, PROPORTIONS
from .assembly import LYING, is_slender
from .parts import parts_by_height

# Lengths are shares of the body's size, which is its height or, for an animal, its length.
_STRAYS = 0.03  # the share of the skin that may stick out at each end, as a sword or a raised hand does
_UPRIGHT = 0.7  # height over length, from which a body has its head at the top
_PLAINLY_UPRIGHT = 1.3  # the same, from which it cannot be lying with a knee or an arm up
_TIPPED = np.cos(np.radians(25))  # a pose that leans further from the tallest is stood up again before it is read
_FACE_UP = np.cos(np.radians(45))  # a chest that is turned further from straight up is on its side
_RESTING = 0.5  # how far a body that lies may shift. One that goes further crawls
_TIP = 0.07  # the share of the skin that is surely head
_RIGID = 0.0005  # how far a spot may stray from a part's motion, beyond what that part's own spots do
_FEW = 0.15  # the share of a slice of the skin
_LARGEST_HEAD = 0.6
_LONGEST_HEAD = 1.7  # its height over its width
_SLICE = 0.02  # the thickness in which a neck is looked for
_NARROWINGS = (0.7, 0.9)  # a plain neck's width over that of the head and the shoulders, and a bearded one's
_CHEST = 0.2  # the share of the skin that the trunk is looked for in
_FIT_SPOTS = 64  # spots that a motion is fitted to

_YAWS = np.radians(np.arange(0, 360, 5))  # that are tried for a front
_MIRRORED = 100  # points that symmetry is measured at
_MATCHED = 1500  # points among which their mirror images are looked for
_INSTEP = 0.03
_ANKLES = (0.05, 0.09)  # from and to
_TOES = 0.015  # how far a foot sticks out from under its ankle, on average
_DETAIL = 0.15  # of a head's width: how far its features bring the middle of its vertices forward
_USUAL_FRONT = 0.5  # the weight of the object's own axis, beside 1 for each sign in the body
_AHEAD = 2.0  # the weight of the trunk's front in the choice of the head's


class RigidPart(NamedTuple):
    """The indices of some spots that move as one, and that part's front, left and up as rows (3, 3)."""

    fit_spots: Ints
    axes: Floats


class Build(NamedTuple):
    """A body in one `pose`, which is an index. `parts` says which spots (k,) each part has.

    A car or a ball has no `head`. It `is_guess` where nothing plainly shows which end has the head, where that
    ends, or which side is the front.
    """

    pose: int
    head: RigidPart | None
    trunk: RigidPart
    parts: dict[str, Bools]
    is_guess: bool = False


class Poses(NamedTuple):
    """Spots (s, k, 3) in poses that follow each other in time, and the vertices (v, 3) in the first of those.

    A spot (k,) that `is_prop` is on a rigid piece, such as a helmet or a shield. `named_head` (k,) has the spots of a
    mesh that is called the head.
    """

    spots: Floats
    vertices: Floats
    is_prop: Bools
    named_head: Bools | None


class Stance(NamedTuple):
    """The tallest `pose` of a body, the level direction (3,) that it is then longest `along`, and its sides."""

    pose: int
    along: Floats
    height: float
    length: float
    width: float


def build_of(poses: Poses, usual: Floats, is_told: bool) -> Build:
    """`usual` (3,) is the object's own front in the first pose. Unless that `is_told`, the body's shape comes first."""
    stance = _stance(poses)
    stays = np.ptp(poses.spots.mean(axis=1), axis=0).max() < _RESTING * stance.length
    may_lie = stays and not is_told and stance.height < _PLAINLY_UPRIGHT * stance.length
    lying = _lying(poses, stance) if may_lie else None
    return lying or _on_its_feet(poses, usual, is_told)


def _stance(poses: Poses) -> Stance:
    bare = poses.spots[:, ~poses.is_prop]
    pose = int(_spread(bare[..., 2]).argmax())
    along = _long_axis(bare[pose])
    return Stance(pose, along, *_spread(np.array([UP, along, np.cross(UP, along)]) @ bare[pose].T))


def _on_its_feet(poses: Poses, usual: Floats, is_told: bool) -> Build:
    """A body that stands in at least one pose, on two legs or on four."""
    pose, along, height, long, _ = _stance(poses)
    spots = poses.spots[pose]
    is_upright = bool(height > _UPRIGHT * long)
    size = float(np.ptp(spots[~poses.is_prop] @ (UP if is_upright else along)))
    standing, stands = _stood_up(poses, pose) if is_upright else (poses, np.arange(len(poses.spots)))
    headward = None if is_upright else _head_end(spots, along, poses.named_head)
    shown_head = _head_of(standing, pose, size, headward)
    on_head = _head_by_proportions(spots) if shown_head is None and is_upright else shown_head
    if on_head is None or on_head[~poses.is_prop].all():
        return _headless(poses.spots, pose, np.flatnonzero(~poses.is_prop), size, usual, is_told)

    poses = standing
    below = np.flatnonzero(~on_head & ~poses.is_prop)
    chin = np.append(spots[on_head, :2].mean(axis=0), spots[on_head, 2].min())
    chest = (np.median(spots[below], axis=0) + chin) / 2 if is_upright else spots[below].mean(axis=0)
    trunk = _steadiest(poses.spots, pose, _nearest(spots, below, chest))
    head = _steadiest(poses.spots, pose, np.flatnonzero(on_head))
    head_motions = rigid_motions(spots[head], poses.spots[:, head])
    trunk_motions = rigid_motions(spots[trunk], poses.spots[:, trunk])

    # Each yaw of the head is rated by the head's own shape, and by how near that is to each yaw of the trunk.
    head_yaws = _level_axes(head_motions[stands])
    trunk_yaws = _level_axes(trunk_motions[stands])
    fronts = trunk_yaws[:, 0]
    looks = np.mean(head_yaws[:, 0] @ head_motions[:, :3, :3].swapaxes(1, 2) @ trunk_motions[:, :3, :3], axis=0)
    vertices = transform(np.linalg.inv(head_motions[0]), poses.vertices)
    of_head = _likeness_to_a_face(spots[on_head], vertices, head_yaws) + _AHEAD * fronts @ split(looks)[0].T
    own = usual @ trunk_motions[0, :3, :3]
    travel = _travel(trunk_motions, chest, size)
    if is_told or headward is not None:
        of_trunk = fronts @ (own if is_told else headward)
    else:
        signs = _toes(poses.spots[:, ~poses.is_prop], trunk_motions, size) + travel
        shoulders = poses.spots[:, _nearest(spots, below, chin)]
        of_trunk = fronts @ signs + _breadth(shoulders, trunk_motions, trunk_yaws) + of_head.max(axis=1)
        of_trunk += _USUAL_FRONT * fronts @ own
    yaw = of_trunk.argmax()
    lead = of_trunk[yaw] - of_trunk[yaw - len(_YAWS) // 2] - 2 * _USUAL_FRONT * fronts[yaw] @ own
    if is_upright:
        is_plain = height > _PLAINLY_UPRIGHT * long and (is_told or lead >= 2 * _USUAL_FRONT)
    else:
        is_plain = poses.named_head is not None or travel @ headward > _USUAL_FRONT
    return Build(
        pose,
        RigidPart(_some(head), head_yaws[of_head[yaw].argmax()]),
        RigidPart(_some(trunk), trunk_yaws[yaw]),
        parts_by_height(spots, on_head),
        is_guess=shown_head is None or not is_plain,
    )


def _stood_up(poses: Poses, tallest: int) -> tuple[Poses, Ints]:
    """The poses with each fallen one moved to where the nearest in time stands, and the indices of the others."""
    bare = poses.spots[:, ~poses.is_prop]
    motions = rigid_motions(bare[tallest], bare)
    standing = np.flatnonzero(motions[:, 2, 2] > _TIPPED)
    nearest = standing[abs(standing - np.arange(len(bare))[:, None]).argmin(axis=1)]
    lifts = motions[nearest] @ np.linalg.inv(motions)
    spots = transform(lifts[:, None], poses.spots)
    return poses._replace(spots=spots, vertices=transform(lifts[0], poses.vertices)), standing


def _lying(poses: Poses, stance: Stance) -> Build | None:
    """A body that lies throughout, read as if it stood. Its head is narrower than its two feet, and likely faces up.

    One that is not flat may be an animal on its legs. It lies only if it plainly reads as a person on their back.
    """
    spots = poses.spots[stance.pose]

    def merit(way: Floats) -> float:
        if poses.named_head is not None:
            return float(spots[poses.named_head].mean(axis=0) @ way)
        bare = spots[~poses.is_prop]
        end = bare[bare @ way >= np.quantile(bare @ way, 1 - _TIP)]
        return -float(np.std(end @ np.cross(UP, way)))

    def read(headward: Floats) -> Build:
        axes = np.array([UP, np.cross(headward, UP), headward])
        stood = poses._replace(spots=poses.spots @ axes.T, vertices=poses.vertices @ axes.T)
        build = _on_its_feet(stood, axes @ UP, False)
        head = build.head._replace(axes=build.head.axes @ axes) if build.head else None
        return build._replace(head=head, trunk=build.trunk._replace(axes=build.trunk.axes @ axes))

    builds = [read(way) for way in sorted([stance.along, -stance.along], key=merit, reverse=True)]
    plain = [one for one in builds if one.head and not one.is_guess and one.trunk.axes[0] @ UP > _FACE_UP]
    is_wide = poses.named_head is not None and stance.height < stance.width
    is_flat = stance.height < LYING * np.ptp(spots @ stance.along) or is_wide
    return [*plain, *builds][0]._replace(is_guess=True) if plain or is_flat else None


def _headless(poses: Floats, pose: int, bare: Ints, size: float, usual: Floats, is_told: bool) -> Build:
    """A body that is all trunk. It faces the way that it goes, or else the usual way."""
    trunk = _some(_steadiest(poses, pose, bare))
    motions = rigid_motions(poses[pose, trunk], poses[:, trunk])
    front = usual @ motions[0, :3, :3]
    travel = _travel(motions, poses[pose, trunk].mean(axis=0), size)
    if length(travel) > _USUAL_FRONT and not is_told:
        front = travel
    yaws = yaw_matrices(-_YAWS)
    return Build(pose, None, RigidPart(trunk, yaws[(yaws[:, 0] @ front).argmax()]), parts_by_height(poses[pose]))


def _nearest(spots: Floats, among: Ints, point: Floats) -> Ints:
    """Those of some spots that are nearest to a point, as many as a chest has."""
    return among[np.argsort(length(spots[among] - point))[: 1 + int(_CHEST * len(among))]]


def _spread(values: Floats) -> Floats:
    low, high = np.quantile(values, [_STRAYS, 1 - _STRAYS], axis=-1)
    return high - low


def _long_axis(spots: Floats) -> Floats:
    """The level direction (3,) in which spots (k, 3) are most spread."""
    return np.append(np.linalg.eigh(np.cov(spots[:, :2].T))[1][:, 1], 0)


def _head_end(spots: Floats, along: Floats, named_head: Bools | None) -> Floats:
    """The direction (3,) along an animal's body towards its head: the named, or the higher and thicker, end."""
    if named_head is not None:
        return along if (spots[named_head].mean(axis=0) - spots.mean(axis=0)) @ along > 0 else -along

    def merit(front: Floats) -> float:
        end = spots[np.argsort(-spots @ (front + UP))[: int(_TIP * len(spots))]]
        return float(end[:, 2].mean() + 2 * np.ptp(end @ np.cross(UP, front)))

    return max(along, -along, key=merit)


def _straying(poses: Floats, pose: int, fit_spots: Ints) -> Floats:
    """How far (k,) each spot gets, on average, from where the motion of the fit spots would take it."""
    motions = rigid_motions(poses[pose, fit_spots], poses[:, fit_spots])
    return length(transform(motions[:, None], poses[pose]) - poses).mean(axis=0)


def _steadiest(poses: Floats, pose: int, spots: Ints) -> Ints:
    """The half of some spots that move most as one piece, without any hair, jaw or arm."""
    own = poses[:, spots]
    tolerance = _RIGID * np.ptp(poses[pose], axis=0).max()
    kept = np.arange(len(spots))
    for _ in range(4):
        straying = _straying(own, pose, kept)
        kept = np.flatnonzero(straying <= max(np.median(straying), tolerance))
    return spots[kept]


def _head_of(poses: Poses, pose: int, size: float, headward: Floats | None) -> Bools | None:
    """The spots (k,) that move with the top of a body, as far as any neck, or with the `headward` end of a long one.

    Where the head never turns, so that this is too much for one, it goes by a name, or is None.
    """
    spots = poses.spots[pose]
    if headward is None:
        from_middle = poses.spots - np.median(poses.spots, axis=1, keepdims=True)
        merits = np.median(from_middle[..., 2] - length(from_middle[..., :2]) / 2, axis=0)
    else:
        merits = spots @ (headward + UP)
    likely = np.flatnonzero(~poses.is_prop if poses.named_head is None else poses.named_head)
    tip = _steadiest(poses.spots, pose, likely[np.argsort(-merits[likely])[: 1 + int(_TIP * (~poses.is_prop).sum())]])
    straying = _straying(poses.spots, pose, tip)
    is_rigid = straying <= 2 * straying[tip].max() + _RIGID * size
    if poses.named_head is not None:
        is_rigid &= poses.named_head | (spots[:, 2] > spots[poses.named_head, 2].min() + _SLICE * size)
    if headward is None:
        is_rigid &= spots[:, 2] >= _end_of_run(spots[:, 2], is_rigid, spots[tip, 2].min(), _SLICE * size)
    chins = [_neck(spots[is_rigid], _SLICE * size, narrowing) for narrowing in _NARROWINGS if headward is None]
    heads = [is_rigid & (spots[:, 2] >= chin) for chin in chins or [-np.inf]]
    heads = [head if _is_of_a_heads_size(spots[head], size) else None for head in heads]
    on_head = next((head for head in (heads[0], poses.named_head, heads[-1]) if head is not None), None)
    if on_head is None:
        return None
    low, high = extent_of(spots[on_head])
    is_over = ((spots[:, :2] > low[:2]) & (spots[:, :2] < high[:2])).all(axis=1) & (spots[:, 2] > (low + high)[2] / 2)
    return on_head | (is_over & (straying < _SLICE * size))  # with hair or a hat that sways a little


def _head_by_proportions(spots: Floats) -> Bools | None:
    """The top (k,) of an upright body that is slender or has a cartoon's neck. Any other has no head."""
    on_head = parts_by_height(spots)[HEAD]
    has_neck = np.ptp(spots[on_head, 2]) > PROPORTIONS[HEAD][0] * np.ptp(spots[:, 2])
    return on_head if has_neck or is_slender(spots) else None


def _end_of_run(heights: Floats, is_rigid: Bools, top: float, thickness: float) -> float:
    """The height below `top` at which few spots (k,) still move with the head. Any further down do so by chance."""
    slices = ((top - heights) // thickness).astype(int)
    is_below = slices >= 0
    rigid = np.bincount(slices[is_below], is_rigid[is_below])
    ends = np.flatnonzero(rigid < _FEW * np.bincount(slices[is_below]))
    return top - (ends[0] + 1) * thickness if len(ends) else -np.inf


def _is_of_a_heads_size(spots: Floats, size: float) -> bool:
    *plan, height = _spread(spots.T)
    return bool(height < _LONGEST_HEAD * max(plan) and max(*plan, height) < _LARGEST_HEAD * size)


def _neck(spots: Floats, thickness: float, narrowing: float) -> float:
    """The height at which spots (k, 3) narrow most between a head and shoulders, or else minus infinity."""
    top = spots[:, 2].max()
    slices = ((top - spots[:, 2]) // thickness).astype(int)
    plans = [spots[slices == one, :2] for one in range(slices.max() + 1)]
    widths = np.array([length(plan.std(axis=0)) if len(plan) else 0 for plan in plans])
    either_side = np.minimum(np.maximum.accumulate(widths), np.maximum.accumulate(widths[::-1])[::-1])
    shares = (widths + TINY) / (either_side + TINY)
    narrow = runs(shares < narrowing)
    if not narrow:
        return -np.inf
    start, stop = max(narrow, key=lambda run: (1 - shares[slice(*run)]).sum())
    return top - (start + shares[start:stop].argmin() + 0.5) * thickness


def _likeness_to_a_face(spots: Floats, vertices: Floats, yaws: Floats) -> Floats:
    """For each of the axes (y, 3, 3), how like a face a head is from there: symmetrical, and with the finer detail."""
    low, high = extent_of(spots)
    margin = _SLICE * (high - low)
    own = vertices[((vertices > low - margin) & (vertices < high + margin)).all(axis=1)]
    if len(own) < _FIT_SPOTS:  # too coarse to have features
        return _symmetry(spots, yaws)
    detail = (own.mean(axis=0) - spots.mean(axis=0)) / (_DETAIL * (high - low).min() + TINY)
    return _symmetry(own, yaws) + yaws[:, 0] @ _at_most_one(detail)


def _level_axes(motions: Floats) -> Floats:
    """A part's front, left and up (y, 3, 3) for each yaw. Its up is the one that its motions (s, 4, 4) keep nearest."""
    up = split(motions[:, 2, :3].mean(axis=0))[0]
    left = split(np.cross(up, np.eye(3)[abs(up).argmin()]))[0]
    return yaw_matrices(-_YAWS) @ np.array([np.cross(left, up), left, up])


def _symmetry(points: Floats, yaws: Floats) -> Floats:
    """For each of the axes (y, 3, 3), how much better than usual points (k, 3) match their mirror image, up to 1."""
    points = (_some(points, _MATCHED) - points.mean(axis=0)).astype(np.float32)
    some = _some(points, _MIRRORED)
    squares = (points**2).sum(axis=1)
    gaps = []
    for left in yaws[: len(yaws) // 2, 1].astype(np.float32):
        mirrored = some - 2 * np.outer(some @ left, left)
        nearest = (squares - 2 * mirrored @ points.T).argmin(axis=1)
        gaps.append(length(mirrored - points[nearest]).mean())
    return np.tile(1 - np.array(gaps) / (np.median(gaps) + TINY), 2).clip(min=0)


def _breadth(shoulders: Floats, motions: Floats, yaws: Floats) -> Floats:
    """For each of the trunk's axes (y, 3, 3), how much wider than deep some spots (s, k, 3) then are, from -2 to 2."""
    mean_pose = transform(np.linalg.inv(motions)[:, None], shoulders).mean(axis=0)
    depths, widths = np.var(yaws[:, :2] @ mean_pose.T, axis=2).T
    return 2 * (widths - depths) / (widths + depths + TINY)


def _toes(poses: Floats, motions: Floats, size: float) -> Floats:
    """The way (3,) that the feet stick out from the ankles, in the trunk's space. It is shorter than 1 if slight."""
    ahead = np.zeros((len(poses), 3))
    for row, spots in enumerate(poses):
        heights = (spots[:, 2] - spots[:, 2].min()) / size
        feet = spots[heights < _INSTEP, :2]
        ankles = spots[(heights > _ANKLES[0]) & (heights < _ANKLES[1]), :2]
        if len(ankles):
            ahead[row, :2] = (feet - ankles[length(feet[:, None] - ankles).argmin(axis=1)]).mean(axis=0)
    return _at_most_one(rotate(motions.swapaxes(1, 2), ahead).mean(axis=0) / (_TOES * size))


def _travel(motions: Floats, centre: Floats, size: float) -> Floats:
    """The way (3,) that a trunk goes, in its own space. It is shorter than 1 where that goes little or any way."""
    steps = np.diff(transform(motions, centre), axis=0) * [1, 1, 0]
    return rotate(motions[1:].swapaxes(1, 2), steps).sum(axis=0) / max(length(steps).sum(), size)


def _at_most_one(vector: Floats) -> Floats:
    return vector / max(length(vector), 1)


def _some(rows: np.ndarray, most: int = _FIT_SPOTS) -> np.ndarray:
    return rows[:: 1 + len(rows) // most]
