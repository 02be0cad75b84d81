"""The paper's Levels I to III, and a Level IV with the features of the game map that it used."""

import numpy as np

from ...camerai_addon.geometry.obstacles import Mesh
from .blocks import block, carved, ramp, wall, yard
from .level import OPEN_RADIUS, Level

_ARENA = (40.0, 40.0)
_ARENA_HEIGHT = 6.0


def level_1() -> Level:
    """A flat floor bordered by walls."""
    return _arena()


def level_2() -> Level:
    """Four plus-shaped obstacles."""
    return _arena(*(_plus(x, y) for x in (-10, 10) for y in (-10, 10)))


def level_3() -> Level:
    """Level II, with a roof, and a plateau between the obstacles that two ramps lead up to."""
    plateau = [block((0, 0), 10, 0, 2), *(ramp((13 * side, 0), (5 * side, 0), 4, 0, 2) for side in (-1, 1))]
    roof = block((0, 0), _ARENA, _ARENA_HEIGHT, _ARENA_HEIGHT + 0.3)
    return _arena(*(_plus(x, y) for x in (-10, 10) for y in (-10, 10)), *plateau, roof)


def _arena(*contents: Mesh) -> Level:
    return Level(Mesh.joined([yard(_ARENA, _ARENA_HEIGHT), *contents]), np.array([0.0, -15, 0]), OPEN_RADIUS)


def _plus(x: float, y: float) -> Mesh:
    return Mesh.joined([block((x, y), size, 0, 4) for size in ((7, 1), (1, 7))])


# North is up, and a character is 2.5 m. # is rock, . is open to the sky, t is a tunnel and c is a stack of crates.
_FORT = """
############################
#......#####......####.....#
#..c...#####...........c...#
#...............c.####.....#
#......#####......####..c..#
#c.....#######..######.....#
###t##########..####....#..#
###t##########..####..###..#
###t##########..####..###..#
##tttt########..####..###..#
##tttttt######........###..#
##tttt#t######...c....###..#
###t###tttttt....########..#
###t##########...########..#
###t##########...#####.....#
##....########...#####..c..#
##....########...#####.....#
##.c..######.......####t####
##....######..c....####t####
###..#######...........t####
###..#########..####....####
###...........t.####.c..####
###......c....t.........####
########........############
############################
"""
_FORT_CELL = 2.5
_FORT_SKY = 7.0
_TUNNEL_HEIGHT = 3.0


def level_4() -> Level:
    """A desert fort of 70 by 62 m: yards and lanes on broad slopes, narrow tunnels, and thin walls with gates."""
    plan = np.array([list(row) for row in _FORT.split()[::-1]]).T
    rock = carved(plan != "#", np.where(plan == "t", _TUNNEL_HEIGHT, _FORT_SKY), _FORT_SKY, _FORT_CELL)
    crates = [block((cell + 0.5) * _FORT_CELL, 1.8, 0, 2, cell.sum()) for cell in np.argwhere(plan == "c")]
    gates = [
        wall((35, 45), (40, 45), 0.15, 0, 5, (2.5, 2, 3)),
        wall((20, 52.5), (20, 55), 0.15, 0, 5, (1.25, 1.8, 2.8)),
        wall((62.5, 32.5), (67.5, 32.5), 0.15, 0, 5, (2, 2, 3)),
        wall((7.5, 12.5), (12.5, 12.5), 0.15, 0, 5, (3, 2, 3)),
    ]
    mesh = Mesh.joined([rock, *crates, *gates])
    x, y = mesh.vertices[:, 0], mesh.vertices[:, 1]
    mesh.vertices[:, 2] += np.interp(y, [15, 25, 35, 42.5], [3, 0, 0, 2]) + np.interp(x, [45, 55], [0, 2])
    return Level(mesh, np.array([25.0, 5, 3]))


NUMBERED = {"I": level_1, "II": level_2, "III": level_3, "IV": level_4}
