"""From where people looked to a profile, as in section 6.1 of Burelli and Yannakakis."""

from collections.abc import Mapping
from dataclasses import replace

from ..shot.constraints import Constraint
from ..shot.profile import Profile

_NOISE = 0.05  # a role that was looked at for no more than this share of the time is left out
_STEEPEST = 45.0  # degrees above the horizon, for someone who never looks into the distance


def profile_of_behaviour(
    name: str, target: float, roles: Mapping[str, float], distant: float, most_distant: float, speed: float
) -> Profile:
    """The profile for a way of looking.

    `target`, `roles` and `distant` are shares of the time spent looking at each.

    `most_distant` is the largest such share of all the behaviours that this one was found among.
    """
    vertical = round(_STEEPEST * (1 - distant / most_distant if most_distant else 1), 1)
    on_target = [
        replace(one, weight=target, values={**one.values, "vertical": (vertical, vertical)})
        if one.kind == "vantage"
        else replace(one, weight=target)
        for one in Profile.load("default").constraints
    ]
    watched = {role: share for role, share in roles.items() if share > _NOISE}
    on_roles = [Constraint("visibility", role, weight=share, optional=True) for role, share in watched.items()]
    return Profile(name, (*on_target, *on_roles), speed)
