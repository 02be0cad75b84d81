"""The demo's set: a lane, a gateway, a courtyard with a fountain, and a colonnade."""

from typing import Any

import bpy
import numpy as np

from .figure import build_figure, walk
from .shapes import box, bush, drum, link, shader_nodes

FIGURE = "Walker"
_WAYPOINTS = [(-13, -9), (-13, 0), (-6.5, 0), (-3.5, -2.6), (1.5, -3), (4, 0), (4, 3), (4, 7.4), (-6, 7.4)]

_PAVING, _OCHRE, _ROSE, _CHALK = (0.42, 0.37, 0.3), (0.72, 0.45, 0.18), (0.62, 0.3, 0.22), (0.8, 0.76, 0.66)
_TILE, _WOOD, _LEAF, _WATER = (0.36, 0.1, 0.05), (0.13, 0.07, 0.03), (0.09, 0.25, 0.05), (0.05, 0.3, 0.42)
_SHUTTER = (0.04, 0.17, 0.2)


def build_demo() -> None:
    """Replaces the open file with the set and its walker."""
    bpy.ops.wm.read_homefile(use_empty=True)
    scene = bpy.context.scene
    box("Paving", (-40, -40, -0.3), (40, 40, 0), _PAVING)
    _houses()
    _garden()
    _colonnade()
    _daylight(scene)
    scene.frame_end = walk(build_figure(FIGURE), np.pad(_WAYPOINTS, [(0, 0), (0, 1)]) * 1.0, scene.render.fps)
    scene.frame_set(1)


def _houses() -> None:
    plans = {
        "West House": (-19, -16, -15, 6, 5.5, _ROSE),
        "Corner House": (-15, 2.2, -8, 12, 6.5, _CHALK),
        "Gate House": (-11, -12, -8, -1.3, 4.6, _OCHRE),
        "South House": (-8, -12, 9, -8, 4, _ROSE),
        "East House": (9, -12, 13, 12, 5.5, _CHALK),
        "North House": (-8, 9, 9, 12, 6, _OCHRE),
    }
    for name, (west, south, east, north, height, colour) in plans.items():
        box(name, (west, south, 0), (east, north, height), colour)
        box(f"{name} Roof", (west - 0.3, south - 0.3, height), (east + 0.3, north + 0.3, height + 0.25), _TILE)
        for sill in np.arange(1.1, height - 1.5, 2.7):
            for x in np.arange(west + 1.1, east - 1.2, 2.6):
                box("Shutters", (x, south - 0.05, sill), (x + 0.8, north + 0.05, sill + 1.3), _SHUTTER)
            for y in np.arange(south + 1.1, north - 1.2, 2.6):
                box("Shutters", (west - 0.05, y, sill), (east + 0.05, y + 0.8, sill + 1.3), _SHUTTER)
    box("Gateway", (-10.6, -1.3, 3), (-8.4, 2.2, 4.2), _OCHRE)


def _garden() -> None:
    drum("Fountain Basin", (0, 0.4, 0), 1.7, 0.5, _CHALK)
    drum("Fountain Water", (0, 0.4, 0), 1.5, 0.52, _WATER)
    drum("Fountain Stem", (0, 0.4, 0), 0.22, 1.7, _CHALK)
    drum("Fountain Bowl", (0, 0.4, 1.4), 0.7, 0.15, _CHALK)
    for x, y in [(-5, -5.6), (5.6, -4.8), (-4.6, 3.2), (7, 2.5)]:
        drum("Planter", (x, y, 0), 0.6, 0.45, _TILE)
        drum("Trunk", (x, y, 0), 0.12, 2.6, _WOOD)
        bush("Crown", (x, y, 3.3), 1.25, _LEAF)
    for x, y in [(-14.4, -4), (-11.6, -6.5), (-14.3, 1.4), (-7.3, 8.4)]:
        drum("Pot", (x, y, 0), 0.28, 0.5, _TILE)
        bush("Shrub", (x, y, 0.8), 0.42, _LEAF)


def _colonnade() -> None:
    for x in np.arange(-7.5, 9, 2.55):
        drum("Pillar", (x, 5.7, 0), 0.2, 3.2, _CHALK)
        box("Plinth", (x - 0.28, 5.42, 0), (x + 0.28, 5.98, 0.25), _CHALK)
    box("Architrave", (-8, 5.45, 3.2), (9, 5.95, 3.5), _CHALK)
    for x in np.arange(-7.5, 9, 0.85):
        box("Rafter", (x - 0.07, 5.1, 3.5), (x + 0.07, 9, 3.7), _WOOD)


def _daylight(scene: Any) -> None:
    sun = link("Sun", bpy.data.lights.new("Sun", "SUN"))
    sun.data.energy, sun.data.color, sun.rotation_euler = 3.5, (1, 0.93, 0.82), (0.65, 0, 0.5)
    scene.world = bpy.data.worlds.new("Sky")
    shader_nodes(scene.world)["Background"].inputs["Color"].default_value = (0.4, 0.6, 1, 1)
