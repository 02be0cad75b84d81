"""The demo's set: a lane, a gateway, a courtyard with a fountain, and a colonnade."""

from typing import Any

import bpy
import numpy as np

from .conversation import build_conversation
from .figure import build_figure, walk
from .shapes import box, bush, drum
from .town import CHALK, LEAF, OCHRE, ROSE, TILE, WOOD, daylight, house, paving, tree

FIGURE = "Walker"
SPEAKERS = ("Ana", "Ben")
_TALK = 27  # seconds
_MEETING_PLACE = (0, -3, 0)
_WAYPOINTS = [(-13, -9), (-13, 0), (-6.5, 0), (-3.5, -2.6), (1.5, -3), (4, 0), (4, 3), (4, 7.4), (-6, 7.4)]
_WATER = (0.05, 0.3, 0.42)


def build_demo() -> None:
    """Replaces the open file with the set and its walker."""
    scene = _build_set()
    scene.frame_end = walk(build_figure(FIGURE), np.pad(_WAYPOINTS, [(0, 0), (0, 1)]) * 1.0, scene.render.fps)
    scene.frame_set(1)


def build_talk() -> None:
    """Replaces the open file with the set, and two figures who talk by its fountain."""
    scene = _build_set()
    scene.frame_end = _TALK * scene.render.fps
    for rig in build_conversation(SPEAKERS, scene.frame_end, scene.render.fps, _MEETING_PLACE):
        rig.select_set(False)
    scene.frame_set(1)


def _build_set() -> Any:
    bpy.ops.wm.read_homefile(use_empty=True)
    scene = bpy.context.scene
    paving()
    _houses()
    _garden()
    _colonnade()
    daylight(scene)
    return scene


def _houses() -> None:
    plans = {
        "West House": (-19, -16, -15, 6, 5.5, ROSE),
        "Corner House": (-15, 2.2, -8, 12, 6.5, CHALK),
        "Gate House": (-11, -12, -8, -1.3, 4.6, OCHRE),
        "South House": (-8, -12, 9, -8, 4, ROSE),
        "East House": (9, -12, 13, 12, 5.5, CHALK),
        "North House": (-8, 9, 9, 12, 6, OCHRE),
    }
    for name, plan in plans.items():
        house(name, *plan)
    box("Gateway", (-10.6, -1.3, 3), (-8.4, 2.2, 4.2), OCHRE)


def _garden() -> None:
    drum("Fountain Basin", (0, 0.4, 0), 1.7, 0.5, CHALK)
    drum("Fountain Water", (0, 0.4, 0), 1.5, 0.52, _WATER)
    drum("Fountain Stem", (0, 0.4, 0), 0.22, 1.7, CHALK)
    drum("Fountain Bowl", (0, 0.4, 1.4), 0.7, 0.15, CHALK)
    for x, y in [(-5, -5.6), (5.6, -4.8), (-4.6, 3.2), (7, 2.5)]:
        tree(x, y)
    for x, y in [(-14.4, -4), (-11.6, -6.5), (-14.3, 1.4), (-7.3, 8.4)]:
        drum("Pot", (x, y, 0), 0.28, 0.5, TILE)
        bush("Shrub", (x, y, 0.8), 0.42, LEAF)


def _colonnade() -> None:
    for x in np.arange(-7.5, 9, 2.55):
        drum("Pillar", (x, 5.7, 0), 0.2, 3.2, CHALK)
        box("Plinth", (x - 0.28, 5.42, 0), (x + 0.28, 5.98, 0.25), CHALK)
    box("Architrave", (-8, 5.45, 3.2), (9, 5.95, 3.5), CHALK)
    for x in np.arange(-7.5, 9, 0.85):
        box("Rafter", (x - 0.07, 5.1, 3.5), (x + 0.07, 9, 3.7), WOOD)
