"""What each named style means for sizes, lenses and mounts."""

from typing import NamedTuple


class DirectingStyle(NamedTuple):
    """The span that dialogue `opens` and `closes` on, in metres, and the share of action that is shown `wide`.

    Cameras stand `reach` times as far off as usual, on a lens to match.
    """

    opens: float
    closes: float
    wide: float
    reach: float = 1.0
    shake: float = 0.0


DIRECTING_STYLES = {
    "classic": DirectingStyle(opens=1.25, closes=0.46, wide=0.55),
    "intimate": DirectingStyle(opens=0.7, closes=0.4, wide=0.3, reach=1.2),
    "hand_held": DirectingStyle(opens=1.2, closes=0.6, wide=0.45, reach=0.72, shake=1.0),
}
