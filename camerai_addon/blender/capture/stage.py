"""The scene at a shot's first frame, as the recorders need to know it."""

from typing import NamedTuple, Self

import bpy
from bpy.types import Depsgraph, Object

from ..data.presence import blinks
from ..data.timeline import Changing, go_to_start
from .pieces import PieceFilter, in_renders


class Stage(NamedTuple):
    """`renders` passes the pieces that a render can show. The `blinking` objects have keys on whether it does."""

    graph: Depsgraph
    frames: range
    renders: PieceFilter
    changing: Changing
    blinking: frozenset[Object]

    @classmethod
    def at_start_of(cls, frames: range) -> Self:
        """Goes to the first frame. The timeline must be being visited."""
        changing = go_to_start(bpy.context.scene, frames[0])
        renders = in_renders(bpy.context.view_layer)
        blinking = frozenset(filter(blinks, bpy.data.objects))
        return cls(bpy.context.evaluated_depsgraph_get(), frames, renders, changing, blinking)
