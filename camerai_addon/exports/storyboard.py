"""Lays out a storyboard: a captioned frame of each shot, over a plan of the set with its cameras and actors.

Places on the sheet are pixels from its top left corner.
"""

from collections.abc import Iterator, Mapping, Sequence
from colorsys import hsv_to_rgb
from itertools import pairwise
from math import ceil
from pathlib import Path
from string import ascii_uppercase
from textwrap import wrap
from typing import NamedTuple

import numpy as np

from ..audit.report import BAD, FLAWED
from ..geometry.arrays import Floats, length, split
from ..shot.sizes import SIZES
from .edit import Edit, Event

SQUARE = np.array([(0, 1), (1, 1), (1, 0), (0, 0)])  # in the order of a new UV map's corners

# Pixels.
_WIDTH = 1600
_PLAN = 560  # high
_GAP = 20  # between pictures, and from one line of text to the next
_MARGIN = 60  # above the pictures, and round all that is marked on the plan
_CAPTION = 96  # high
_TEXT = 18  # high; a letter is a third to a half as wide
_BADGE = 13  # in radius
_WEDGE = 55  # long

_GOLDEN = 0.618  # of the colour wheel, so that hues which follow each other differ most
_CIRCLE = np.array([(np.cos(angle), np.sin(angle)) for angle in np.linspace(0, 2 * np.pi)[1:]])

Colour = tuple[float, float, float]  # linear
_WHITE = (1, 1, 1)
_BLACK = (0, 0, 0)
_RED = (0.5, 0, 0)


class Shape(NamedTuple):
    """A polygon (n, 2), filled with a colour or with the picture in a file."""

    corners: Floats
    fill: Colour | Path


class Text(NamedTuple):
    """One line, whose middle is at the place. Given a `width` it starts there, and shrinks where it must."""

    words: str
    place: Floats
    size: float
    fill: Colour = _BLACK
    width: float = 0


class Sheet(NamedTuple):
    """What comes later among the `items` lies on top."""

    width: int
    height: int
    items: Sequence[Shape | Text]


class CameraMove(NamedTuple):
    """A camera in one shot: its places (n, 3), and at the shot's middle its place and its picture's sides (2, 3)."""

    path: Floats
    place: Floats
    sides: Floats


class FloorPlan(NamedTuple):
    """A move for each shot, each subject's place (3,) in its first shot, and the height of the plan's section."""

    moves: list[CameraMove]
    actors: dict[str, Floats]
    top: float


class TopView(NamedTuple):
    """A camera that looks down from a place (3,), turned by an angle about Z, with `scale` pixels to a unit."""

    place: Floats
    turn: float
    scale: float
    size: tuple[int, int] = (_WIDTH - 2 * _GAP, _PLAN)

    def from_middle(self, places: Floats) -> Floats:
        """How far right and down (..., 2) of the plan's middle some places (..., 3) are."""
        cos, sin = np.cos(self.turn), np.sin(self.turn)
        return self.scale * (places - self.place)[..., :2] @ np.array([[cos, sin], [sin, -cos]])


class _Badge(NamedTuple):
    """How a camera is marked on the plan, and under its shots."""

    letter: str
    colour: Colour

    def at(self, place: Floats) -> Iterator[Shape | Text]:
        yield Shape(place + (_BADGE + 1) * _CIRCLE, _WHITE)
        yield Shape(place + _BADGE * _CIRCLE, self.colour)
        yield Text(self.letter, place, _GAP / np.sqrt(len(self.letter)), _WHITE)


def still_width(aspect: float) -> int:
    """The width of each shot's picture. More of them fit in a row if they are upright."""
    columns = 4 if aspect > 1 else 6
    return (_WIDTH - _GAP) // columns - _GAP


def top_view(plan: FloorPlan) -> TopView:
    """The view that has all that is marked, with its longer way across the sheet."""
    points = np.vstack([*(move.path for move in plan.moves), *plan.actors.values()])[:, :2]
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    spread = np.ptp(points, axis=0)
    reaches = [length(move.place - place) for move in plan.moves for place in plan.actors.values()]
    least = np.median(reaches) if reaches else 10.0  # of the set to show, even if all stand in one place
    room = np.array([_WIDTH - 2 * _GAP, _PLAN]) - 2 * _MARGIN
    scale = (room / np.maximum(sorted(spread, reverse=True), least)).min()
    return TopView(np.append(middle, plan.top), np.pi / 2 if spread[1] > spread[0] else 0.0, float(scale))


def storyboard_sheet(edit: Edit, stills: Sequence[Path], aspect: float, plan: FloorPlan, above: Path) -> Sheet:
    """`stills` has a picture of each shot, and `above` is one of the plan's `top_view`."""
    badges = _badges_of(edit)
    width = still_width(aspect)
    size = np.array([width, ceil(width / aspect)])
    cell = np.add(size, [_GAP, _CAPTION + _GAP])
    heading = f"{edit.title}: frames {edit.frames[0]} to {edit.frames[-1]}, {len(edit.frames) / edit.rate.fps:.1f} s"
    items: list[Shape | Text] = [Text(heading, np.array([_GAP, _MARGIN / 2]), _MARGIN / 2, width=_WIDTH - 2 * _GAP)]
    for number, (event, still) in enumerate(zip(edit.events, stills, strict=True)):
        row, column = divmod(number, _WIDTH // cell[0])
        corner = np.array([_GAP, _MARGIN]) + cell * [column, row]
        items.append(Shape(corner + SQUARE * size, still))
        items += _caption(event, badges[event.camera], corner + size * [0, 1], width)
    view = top_view(plan)
    plan_corner = np.array([_GAP, corner[1] + cell[1]])
    items.append(Shape(plan_corner + SQUARE * view.size, above))
    items += _marks(plan, view, plan_corner + np.divide(view.size, 2), [badges[one.camera] for one in edit.events])
    return Sheet(_WIDTH, int(plan_corner[1]) + _PLAN + _GAP, items)


def _badges_of(edit: Edit) -> Mapping[str, _Badge]:
    """By the camera's name. They are lettered in order, and after Z comes A2."""
    badges = {}
    for number, camera in enumerate(dict.fromkeys(event.camera for event in edit.events)):
        round_number, letter = divmod(number, len(ascii_uppercase))
        name = ascii_uppercase[letter] + (str(round_number + 1) if round_number else "")
        badges[camera] = _Badge(name, hsv_to_rgb((number + 1) * _GOLDEN % 1, 0.97, 0.36))
    return badges


def _caption(event: Event, badge: _Badge, corner: Floats, width: int) -> Iterator[Shape | Text]:
    yield from badge.at(np.add(corner, [_BADGE, _GAP]))
    size = SIZES[event.size].label if event.size else ""
    facts = [event.subject, size, f"{event.lens:.0f} mm" if event.lens else "", event.mount]
    frames = f"Frames {event.frames[0]} to {event.frames[-1]}" if len(event.frames) > 1 else f"Frame {event.frames[0]}"
    colour = _RED if event.verdict in (FLAWED, BAD) else _BLACK
    paragraphs = [
        (f"{event.number}. {event.camera}", 1, _BLACK),
        (", ".join(filter(None, facts)), 1, _BLACK),
        (f"{frames}, {event.verdict}", 1, colour),
        (event.reason, 2, colour),
    ]
    indent = _BADGE + _GAP
    place = np.add(corner, [indent, 0])
    for words, most_lines, ink in paragraphs:
        for line in wrap(words, 3 * (width - indent) // _TEXT, max_lines=most_lines, placeholder="…"):
            place = np.add(place, [0, _GAP])
            yield Text(line, place, _TEXT, ink, width - indent)


def _marks(plan: FloorPlan, view: TopView, middle: Floats, badges: Sequence[_Badge]) -> Iterator[Shape | Text]:
    """The actors' names, and each move with its camera's badge, on a plan whose middle is at a place on the sheet."""
    cameras = middle + view.from_middle(np.mean([move.place for move in plan.moves], axis=0))
    for name, stands in plan.actors.items():
        place = middle + view.from_middle(stands)
        place[1] += np.copysign(2 * _GAP, place[1] - cameras[1])  # on the side away from the cameras
        yield Shape(place + (SQUARE - 0.5) * [_TEXT * (len(name) / 2 + 1), _GAP], _WHITE)
        yield Text(name, place, _TEXT)
    placed: list[tuple[Floats, _Badge]] = []
    for move, badge in zip(plan.moves, badges, strict=True):
        path = middle + view.from_middle(move.path)
        place = middle + view.from_middle(move.place)
        yield Shape(path[0] + _BADGE / 3 * _CIRCLE, badge.colour)
        yield from _stroke(path, badge.colour)
        if not any(other == badge and length(there - place) < _WEDGE for there, other in placed):
            left, right = place + _WEDGE * split(view.from_middle(view.place + move.sides))[0]
            yield from _stroke(np.array([place, left, right, place]), badge.colour)
            placed.append((_clear_of(placed, place, place - (left + right) / 2), badge))
    for place, badge in placed:
        yield from badge.at(place)


def _clear_of(placed: list[tuple[Floats, _Badge]], place: Floats, backwards: Floats) -> Floats:
    """A place for a badge, as far behind its camera as it must be to cover no other."""
    step = _BADGE * split(backwards)[0] if length(backwards) > 1 else np.array([_BADGE, 0])
    while any(length(there - place) < 2 * _BADGE for there, _ in placed):
        place = place + step
    return place


def _stroke(points: Floats, colour: Colour) -> Iterator[Shape]:
    for start, end in pairwise(points):
        if length(end - start) > 1:
            x, y = split(end - start)[0]
            aside = np.array([-y, x])
            yield Shape(np.array([start - aside, end - aside, end + aside, start + aside]), colour)
