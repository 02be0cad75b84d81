"""Someone or something to be filmed, as a box at each frame."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from ..geometry.arrays import UP, Bools, Floats, Ints, dot, length, split
from ..geometry.obstacles import box_edges
from ..geometry.surface import spots_in_boxes
from .face import FACE_PARTS, Face

TARGET = "target"  # the role that is always bound
WHOLE = "whole"
HEAD = "head"
# A standing person's: the share of the height that each part takes from the top, and its share of the width.
PROPORTIONS = {"waist_up": (0.42, 1.0), "chest_up": (0.29, 0.9), HEAD: (0.135, 0.4)}
BODY_PARTS = (WHOLE, *PROPORTIONS)
PARTS = (*BODY_PARTS, *FACE_PARTS)  # Blender saves a part by its place, so new ones go at the end
_UPRIGHT = 1.3  # height over depth, from which a body with no head to be found is taken for a standing person
_ARMS_SPREAD = 0.7  # and the least height over width that such a person has
# The sines of a slope at which one lies, and at which one does not: of the line from the centre to the eyes, and of the
# head's up.
_BODY_SLOPES = (0.5, 0.8)
_HEAD_SLOPES = (0.6, 0.9)
_TO_THE_EARS = 0.5  # head sizes behind the eyes
_HEAD = 0.85  # of the way from a box's centre to its top
_BY_FRAME = ("box", "corners", "spots", "heading", "number", "present", "held_out")


@dataclass(frozen=True)
class Subject:
    """At each frame: its box (n, 8, 3), its unwrapped heading (n,), and whether it is there.

    A box's corners run back right, back left, front right, front left, each low then high. `corners` are the same,
    but kept out of floors and walls by `unburied`. `spots` (n, k, 3, 3) are on its surface. `number` (n,) is that of
    its own obstacles, which never hide it. It has a `known_face` where a head was found, or it has parts.
    The box of one that `is_bodiless`, such as an Empty, is a guess.
    """

    name: str
    box: Floats
    corners: Floats
    spots: Floats
    heading: Floats
    number: Ints
    present: Bools
    held_out: Bools
    parts: Mapping[str, "Subject"] = field(default_factory=dict)
    known_face: Face | None = None
    is_bodiless: bool = False

    @classmethod
    def of(
        cls,
        name: str,
        box: Floats,
        spots: Floats | None,
        heading: Floats,
        number: int = 0,
        present: Bools | bool = True,
    ) -> Self:
        """A subject with no parts. Without spots, the body is taken to fill its box."""
        spots = spots_in_boxes(box) if spots is None else spots
        spots = spots.astype(np.float32)
        count = len(box)
        return cls(
            name, box, box, spots, heading, np.full(count, number), np.full(count, present), np.full(count, False)
        )

    def with_parts(self, shapes: Mapping[str, tuple[Floats, Floats | None] | None], face: Face | None = None) -> Self:
        """The subject with its parts, from each one's box and spots. One that is None is cut from the whole box.

        Without a `face`, one is guessed wherever there are parts.
        """
        if not shapes:
            return replace(self, known_face=face)
        face = face or self._guessed_face(shapes.get(HEAD))
        off_the_pillow = UP * _TO_THE_EARS * face.size * replace(self, known_face=face).face_down[:, None]
        parts = {}
        for part, shape in shapes.items():
            if part in FACE_PARTS:
                box, spots = face.box(part) + off_the_pillow[:, None], None
            else:
                box, spots = shape or (_cut(self.box, *PROPORTIONS[part]), None)
            name = self.name if part in FACE_PARTS and not face.has_body else name_of_part(self.name, part)
            parts[part] = replace(
                self.of(name, box, spots, self.heading, self.number[0], self.present), known_face=face
            )
        return replace(self, parts=parts, known_face=face)

    def _guessed_face(self, head: tuple[Floats, Floats | None] | None) -> Face:
        """The face at the top of an upright body, or else on the front of the whole."""
        depth, width, height = np.median(length(box_edges(self.box)), axis=0)
        box = self.box
        is_upright = bool(height > max(_UPRIGHT * depth, _ARMS_SPREAD * width))
        if is_upright:
            box = head[0] if head else _cut(self.box, *PROPORTIONS[HEAD])
        return Face.on_box(box, self.heading, float(max(depth, height)), has_body=is_upright)

    def cast_as(self, number: int, present: Bools, is_held_out: bool) -> Self:
        count = len(self.box)
        return replace(
            self,
            number=np.full(count, number),
            present=np.broadcast_to(present, count),
            held_out=np.full(count, is_held_out),
            parts={name: part.cast_as(number, present, is_held_out) for name, part in self.parts.items()},
        )

    @classmethod
    def spliced(cls, subjects: Sequence["Subject"]) -> Self:
        """One subject with the frames of several, one after another. Its face is not known."""
        name = ", ".join(dict.fromkeys(subject.name for subject in subjects))
        return cls(name, **{key: np.concatenate([getattr(one, key) for one in subjects]) for key in _BY_FRAME})

    def __getitem__(self, frames: slice | Ints) -> "Subject":
        if isinstance(frames, slice) and range(len(self.box))[frames] == range(len(self.box)):
            return self  # with all that it has worked out
        by_frame = {key: getattr(self, key)[frames] for key in _BY_FRAME}
        return replace(self, **by_frame, parts={}, known_face=self.known_face[frames] if self.known_face else None)

    def only(self, rows: Ints) -> "Subject":
        """The subject at some frame indices. Unlike indexing, this keeps its parts."""
        return replace(self[rows], parts={name: part.only(rows) for name, part in self.parts.items()})

    def part(self, name: str) -> "Subject":
        return self if name == WHOLE else self.parts[name]

    @property
    def rendered(self) -> Bools:
        """Whether (n,) a render shows it. One that is `held_out` is there, but leaves only a hole or a shadow."""
        return self.present & ~self.held_out

    @cached_property
    def face(self) -> Face:
        return self.known_face or self._guessed_face(None)

    @property
    def has_face(self) -> bool:
        """Whether it has a face to report on. The `face` of a car or a ball is only where a close shot is aimed."""
        return bool(self.known_face and self.known_face.has_body)

    @cached_property
    def centres(self) -> Floats:
        return self.box.mean(axis=1)

    @cached_property
    def lying(self) -> Floats:
        """From 0 to 1 (n,): whether its body and its head are both laid flat. An animal's head is upright."""
        if not (self.known_face and self.known_face.head):
            return np.zeros(len(self.box))
        to_eyes, _ = split(self.known_face.eyes - self.centres)
        body = np.interp(abs(to_eyes[:, 2]), _BODY_SLOPES, [1, 0])
        return np.minimum(body, np.interp(abs(self.known_face.axes[:, 2, 2]), _HEAD_SLOPES, [1, 0]))

    @property
    def face_down(self) -> Floats:
        """From 0 to 1 (n,): whether it lies with its face to the ground. The side of its head then stands for that."""
        return self.lying * np.interp(-self.face.axes[:, 0, 2], _BODY_SLOPES, [0, 1])

    def level_fronts(self, fronts: Floats) -> Floats:
        """The level ways (n, 3), of any length, from which its face is seen, given the head's fronts or its gazes.

        One who lies on her back is the right way up from her feet. One who lies face down shows only her profile.
        """
        _, left, up = self.face.axes.swapaxes(0, 1)
        face_up = self.lying * np.maximum(fronts[:, 2], 0)
        return (fronts - face_up[:, None] * up + self.face_down[:, None] * left) * [1, 1, 0]

    @cached_property
    def body(self) -> Floats:
        """Points (n, 10, 3) inside the body: the head, the centre, and halfway from the centre to each corner."""
        centres = self.centres[:, None]
        crown = self.corners[:, 1::2].mean(axis=1, keepdims=True)
        head = centres + _HEAD * (crown - centres)
        if self.lying.any():
            ears = self.face.eyes - _TO_THE_EARS * self.face.size * self.face.axes[:, 0]
            head = head + self.lying[:, None, None] * (ears[:, None] - head)
        return np.concatenate([head, centres, (centres + self.corners) / 2], axis=1)

    @cached_property
    def landmarks(self) -> Floats:
        """The points (n, 10, 3) that a search watches: the corners, the head and the centre."""
        return np.concatenate([self.corners, self.body[:, :2]], axis=1)

    @cached_property
    def _edges(self) -> tuple[Floats, Floats]:
        return split(box_edges(self.box))

    def gap(self, eyes: Floats, frames: Ints | int) -> Floats:
        """How far eyes (..., 3) are outside the box, along the axis where that is most."""
        axes, lengths = self._edges
        beyond = abs(dot((eyes - self.centres[frames])[..., None, :], axes[frames])) - lengths[frames] / 2
        return np.maximum(np.maximum(beyond[..., 0], beyond[..., 1]), beyond[..., 2])


def name_of_part(subject: str, part: str) -> str:
    return subject if part == WHOLE else f"{subject} ({part.replace('_', ' ')})"


def _cut(box: Floats, height: float, width: float) -> Floats:
    """The top of a box (n, 8, 3): a share of its height, and of its width."""
    tops = box[:, 1::2].repeat(2, axis=1)
    cut = tops + height * (box - tops)
    spine = np.tile([cut[:, ::2].mean(axis=1), cut[:, 1::2].mean(axis=1)], (4, 1, 1)).swapaxes(0, 1)
    return spine + width * (cut - spine)
