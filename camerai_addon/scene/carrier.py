"""What a camera can ride on."""

from typing import NamedTuple

from ..geometry.arrays import Floats, Ints


class Carrier(NamedTuple):
    """Something that moves, with its matrix (n, 4, 4) at each frame."""

    name: str
    matrices: Floats

    def only(self, rows: Ints) -> "Carrier":
        return Carrier(self.name, self.matrices[rows])


class Carriers(NamedTuple):
    """The carrier that the user named, the target's parent, and the target's own root.

    `holders` names the objects of people and animals, where the target is a thing that they may hold.
    """

    named: Carrier | None = None
    parent: Carrier | None = None
    own: Carrier | None = None
    holders: frozenset[str] = frozenset()

    def only(self, rows: Ints) -> "Carriers":
        named, parent, own = (one.only(rows) if one else None for one in (self.named, self.parent, self.own))
        return Carriers(named, parent, own, self.holders)
