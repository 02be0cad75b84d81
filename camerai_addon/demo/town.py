"""What a sunny town is built from."""

from typing import Any

import bpy
import numpy as np

from .shapes import Colour, box, bush, drum, link, shader_nodes

OCHRE = (0.72, 0.45, 0.18)
ROSE = (0.62, 0.3, 0.22)
CHALK = (0.8, 0.76, 0.66)
TILE = (0.36, 0.1, 0.05)
WOOD = (0.13, 0.07, 0.03)
LEAF = (0.09, 0.25, 0.05)
_PAVING = (0.42, 0.37, 0.3)
_SHUTTER = (0.04, 0.17, 0.2)


def paving() -> None:
    box("Paving", (-40, -40, -0.3), (40, 40, 0), _PAVING)


def house(name: str, west: float, south: float, east: float, north: float, height: float, colour: Colour) -> None:
    box(name, (west, south, 0), (east, north, height), colour)
    box(f"{name} Roof", (west - 0.3, south - 0.3, height), (east + 0.3, north + 0.3, height + 0.25), TILE)
    for sill in np.arange(1.1, height - 1.5, 2.7):
        for x in np.arange(west + 1.1, east - 1.2, 2.6):
            box("Shutters", (x, south - 0.05, sill), (x + 0.8, north + 0.05, sill + 1.3), _SHUTTER)
        for y in np.arange(south + 1.1, north - 1.2, 2.6):
            box("Shutters", (west - 0.05, y, sill), (east + 0.05, y + 0.8, sill + 1.3), _SHUTTER)


def tree(x: float, y: float) -> None:
    drum("Planter", (x, y, 0), 0.6, 0.45, TILE)
    drum("Trunk", (x, y, 0), 0.12, 2.6, WOOD)
    bush("Crown", (x, y, 3.3), 1.25, LEAF)


def daylight(scene: Any) -> None:
    sun = link("Sun", bpy.data.lights.new("Sun", "SUN"))
    sun.data.energy = 3.5
    sun.data.color = (1, 0.93, 0.82)
    sun.rotation_euler = (0.65, 0, 0.5)
    scene.world = bpy.data.worlds.new("Sky")
    shader_nodes(scene.world)["Background"].inputs["Color"].default_value = (0.4, 0.6, 1, 1)
