"""What a level is."""

from dataclasses import dataclass

from ...camerai_addon.geometry.arrays import Floats
from ...camerai_addon.geometry.obstacles import Mesh

OPEN_RADIUS = 1.0  # the paper's collision sphere
TIGHT_RADIUS = 0.4  # one that fits through a door
ELBOW_ROOM = 0.42  # metres


@dataclass(frozen=True)
class Level:
    """Bots walk the floor nearest to `entrance`, and keep `elbow_room` from what stands on it.

    A camera within `collision_radius` of a surface is penalised.
    """

    mesh: Mesh
    entrance: Floats
    collision_radius: float = TIGHT_RADIUS
    elbow_room: float = ELBOW_ROOM
