"""One thing that a profile asks of the picture."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from ..scene.face import FACE_PARTS
from ..scene.subject import PARTS, TARGET, WHOLE
from ..support.entries import choice, flag, line, number, spelt, table_of
from ..support.errors import CameraiError

# Blender saves each of these by its place, so new ones go at the end.
SIDES = ("left", "right", "auto")
REFERENCES = ("body", "gaze", "line")
FIXED = "fixed"  # the reference of a shot's own bearing, which no file has: the excerpt's X axis
LEVELS = ("eye", "hip", "ground")
WEIGHTS = (0.0, 1000.0)

Ramp = tuple[float, float]  # a value at the start of the shot, and at its end


class Quantity(NamedTuple):
    limits: tuple[float, float]
    unit: str
    usual: float
    tip: str


_SHARE = " (a share of the frame, such as 0.3)"
_DEGREES = " degrees"
_METRES = " metres"
QUANTITIES = {
    "size": Quantity((0.005, 4), _SHARE, 0.4, "The share of the frame that the subject's width or height fills"),
    "horizontal": Quantity((-3600, 3600), _DEGREES, 0, "Degrees round the subject: 0 in front, 90 left, 180 behind"),
    "vertical": Quantity((-90, 90), _DEGREES, 10, "Degrees above the subject's horizon"),
    "x": Quantity((0, 1), _SHARE, 0.5, "Where the subject's middle is, from the left of the frame"),
    "y": Quantity((0, 1), _SHARE, 0.5, "Where the subject's middle is, from the bottom of the frame"),
    "room": Quantity((-0.5, 0.5), _SHARE, 0.1, "How far the subject stands back from the way that it looks or goes"),
    "span": Quantity(
        (0.02, 1000), _METRES, 1.1, "The picture's height at a person: 0.5 is a close-up, 2.4 a full shot"
    ),
    "above": Quantity((-100, 100), _METRES, 0, "Metres that the camera is above that level"),
}
# The keys of each kind, beside those that all have. Blender saves a kind by its place, so new ones go at the end.
KINDS = {
    "visibility": ("visible",),
    "size": ("size",),
    "vantage": ("horizontal", "vertical", "reference", "other", "either_side"),
    "position": ("x", "y", "room", "reference", "other"),
    "line": ("other", "side"),
    "span": ("span",),
    "height": ("level", "above"),
}
KIND_LABELS = {
    "visibility": "In View",
    "size": "Fill",
    "vantage": "Angle",
    "position": "Place",
    "line": "Side of Line",
    "span": "Shot Size",
    "height": "Height",
}
_CHOICES = {"part": PARTS, "side": SIDES, "level": LEVELS}
_FLAGS = ("optional", "extra", "visible", "either_side")
_COMMON_KEYS = ("kind", "subject", "part", "weight", "optional", "extra")


@dataclass(frozen=True)
class Constraint:
    """One requirement on a subject, with its weight.

    `subject` and `other` are roles. A quantity that `values` leaves out is free. An `extra` one counts only where
    the shot itself binds its roles.
    """

    kind: str
    subject: str = TARGET
    part: str = WHOLE
    weight: float = 1.0
    optional: bool = False
    values: Mapping[str, Ramp] = field(default_factory=dict, hash=False)
    visible: bool = True
    other: str = ""
    side: str = "left"
    reference: str = "body"
    either_side: bool = False
    level: str = "eye"
    extra: bool = False

    @classmethod
    def from_table(cls, table: Any) -> Self:
        every_key = [*_COMMON_KEYS, *(key for keys in KINDS.values() for key in keys)]
        kind = choice("kind", table_of(table, every_key).get("kind"), KINDS)
        entries = table_of(table, (*_COMMON_KEYS, *KINDS[kind]))
        quantities = [key for key in KINDS[kind] if key in QUANTITIES]
        if quantities and kind != "height" and not entries.keys() & quantities:
            raise CameraiError(f"a {kind} constraint needs {' or '.join(quantities)}")
        subject = _role("subject", entries.get("subject", TARGET))
        reference = choice("reference", entries.get("reference", "body"), REFERENCES)
        has_line = "line" in (kind, reference)
        other = _role("other", entries["other"]) if "other" in entries else ""
        if has_line and spelt(other) in ("", spelt(subject)):
            raise CameraiError(f"a {kind} constraint needs other, the role at the line's far end from its subject")
        if other and not has_line:
            raise CameraiError(
                f'other is the far end of a line, so a {kind} constraint with it needs reference = "line"'
            )
        if "room" in entries:
            entries.setdefault("x", 0.5)
        weight = number("weight", entries.get("weight", 1), WEIGHTS)
        values = {key: _ramp(key, entries[key]) for key in quantities if key in entries}
        given: dict[str, Any] = {key: flag(key, entries[key]) for key in _FLAGS if key in entries}
        given |= {key: choice(key, entries[key], allowed) for key, allowed in _CHOICES.items() if key in entries}
        return cls(kind, subject, weight=weight, values=values, other=other, reference=reference, **given)

    def to_table(self) -> dict[str, Any]:
        """The constraint as a TOML table, without the keys that have their default."""
        table: dict[str, Any] = {"kind": self.kind, "subject": self.subject}
        for key in ("part", "weight", "optional", "extra", "visible", "reference", "either_side", "other"):
            if getattr(self, key) != getattr(Constraint, key):
                table[key] = getattr(self, key)
        if self.kind == "line":
            table["side"] = self.side
        if self.kind == "height":
            table["level"] = self.level
        return table | {key: start if start == end else [start, end] for key, (start, end) in self.values.items()}

    @property
    def roles(self) -> tuple[str, ...]:
        return (self.subject, self.other) if self.other else (self.subject,)

    @property
    def needs_face(self) -> bool:
        """Whether it is measured from its subjects' faces, whatever its part."""
        return self.kind in ("span", "height") or self.reference == "gaze" or self.side == "auto"

    @property
    def shows(self) -> bool:
        return self.kind == "visibility" and self.visible

    @property
    def shows_face(self) -> bool:
        return self.shows and self.part in FACE_PARTS


def _role(key: str, value: Any) -> str:
    return TARGET if spelt(line(key, value)) == TARGET else value


def _ramp(key: str, value: Any) -> Ramp:
    ends = value if isinstance(value, list | tuple) else [value, value]
    if len(ends) != 2:
        raise CameraiError(f"{key} must be a number, or a start and an end such as [0.3, 0.6], not {value!r}")
    start, end = (number(key, one, *QUANTITIES[key][:2]) for one in ends)
    return start, end
