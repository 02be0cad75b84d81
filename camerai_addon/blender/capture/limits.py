"""How much geometry a shot may have. Past these, a bake would take more memory than a workstation has."""

from collections import Counter

from ...support.errors import CameraiError

MOST_TRIANGLES = 20_000_000  # within reach; a mesh counts once, however many instances it has
MOST_INSTANCES = 500_000  # still objects and instances within reach
MOST_POSES = 20_000_000  # moving objects, instances and bones, times frames


def check_poses(poses: Counter[str]) -> None:
    check_limit(poses, MOST_POSES, "poses of moving things (their number times the frames)")


def check_limit(weights: Counter[str], limit: int, what: str) -> None:
    """Refuses a shot with more than `limit` of `what`. `weights` has how many of them each object has."""
    if weights.total() > limit:
        heaviest = ", ".join(f"{name!r} ({weight:,})" for name, weight in weights.most_common(3))
        raise CameraiError(
            f"the shot has more than {limit:,} {what}. The heaviest objects are {heaviest}: "
            "put what the camera need not avoid in a collection to ignore, simplify it, or bake a shorter range"
        )
