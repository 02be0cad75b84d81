"""A shot's pins, to and from the properties that Blender saves."""

from collections.abc import Mapping, Sequence
from typing import Any

from mathutils import Euler, Matrix

from ...shot.pin import Pin
from .row_properties import add_row


def load_pins(settings: Any) -> list[Pin]:
    return [
        Pin(frame=row.frame, location=row.location[:], rotation=row.rotation[:], relative=row.relative)
        for row in settings.pins
    ]


def store_pins(settings: Any, pins: Sequence[Pin]) -> None:
    anchors = {row.frame: row.anchor[:] for row in settings.pins}
    settings.pins.clear()
    for pin in pins:
        add_row(settings.pins, **vars(pin), anchor=anchors.get(pin.frame, place_and_turn(Matrix())))


def put_pin(settings: Any, frame: int, matrix: Any, anchor: Any) -> None:
    """Adds a pin, or replaces the one at that frame. `matrix` is in the world. With an `anchor`, it is relative."""
    before = [row.frame for row in settings.pins if row.frame < frame]
    if not (row := next((row for row in settings.pins if row.frame == frame), None)):
        settings.pins.add().frame = frame
        settings.pins.move(len(settings.pins) - 1, len(before))
        row = settings.pins[len(before)]
    if anchor:
        matrix = anchor.inverted() @ matrix
    row.location, turn, _ = matrix.decompose()
    row.rotation = turn.to_euler()
    row.relative = anchor is not None
    row.anchor = place_and_turn(anchor or Matrix())
    settings.pin = settings.pins[:].index(row)


def hand_over_pins(settings: Any, heir: Any, first: int, last: int) -> None:
    """Moves the pins of some frames to another shot's settings."""
    for row in [row for row in settings.pins if first <= row.frame <= last]:
        values = {name: getattr(row, name) for name in ("frame", "location", "rotation", "relative", "anchor")}
        add_row(heir.pins, **values)
    for index in reversed([index for index, row in enumerate(settings.pins) if first <= row.frame <= last]):
        settings.pins.remove(index)


def place_and_turn(anchor: Any) -> tuple[float, ...]:
    return (*anchor.translation, anchor.to_euler().z)


def follow_anchors(settings: Any, anchors: Mapping[int, Any]) -> None:
    for row in settings.pins:
        row.anchor = anchors.get(row.frame, row.anchor)


def last_seen(row: Any) -> Any:
    """A pin's matrix in the world, as it was when it was made or last baked."""
    anchor = Matrix.LocRotScale(row.anchor[:3], Euler((0, 0, row.anchor[3])), None)
    return (anchor if row.relative else Matrix()) @ Matrix.LocRotScale(row.location, row.rotation, None)
