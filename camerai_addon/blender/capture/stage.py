"""The scene at a shot's first frame, as the recorders need to know it."""

from typing import NamedTuple, Self

import bpy
from bpy.types import Depsgraph

from ..data.presence import PresenceRecorder
from ..data.timeline import Changing, go_to_start
from .pieces import Sieve, in_renders


class Stage(NamedTuple):
    graph: Depsgraph
    frames: range
    renders: Sieve
    changing: Changing
    presence: PresenceRecorder

    @classmethod
    def at_start_of(cls, frames: range) -> Self:
        """While the timeline is being visited."""
        changing, renders = go_to_start(bpy.context.scene, frames[0]), in_renders(bpy.context.view_layer)
        presence = PresenceRecorder(bpy.data.objects)
        return cls(bpy.context.evaluated_depsgraph_get(), frames, renders, changing, presence)
