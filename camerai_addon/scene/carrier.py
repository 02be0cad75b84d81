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
    """The carrier that the user named, the target's parent, and the target's own root."""

    named: Carrier | None = None
    parent: Carrier | None = None
    own: Carrier | None = None

    def only(self, rows: Ints) -> "Carriers":
        return Carriers(*(carrier.only(rows) if carrier else None for carrier in self))
