"""A rig's bones and skin at rest, in the rig's own space, and what the name of a bone says that it is."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..geometry.arrays import Bools, Floats, Ints, length

NO_BONE = -1

# Bones whose joints lie to the left and right of the body, by the words in their names. The surest come first.
_HIPS = ("thigh", "upleg", "upperleg", "femur", "hip")
_PAIRED_BONES = (*_HIPS, "upperarm", "leg", "arm", "shoulder", "clavicle")
_LEAST_SPREAD = 0.01  # of the skeleton's size; some rigs start both hips at one point

Pair = tuple[int, int]  # a left and a right bone

LEFT = "left"
RIGHT = "right"

# A word in Latin letters, one of the Japanese signs for a side, or a run of other letters.
_WORD = re.compile(r"[A-Z]+(?![a-zà-ÿ])|[A-Z]?[a-zà-ÿ]+|[左右]|[^\W\d_A-Za-zà-ÿ左右]+")
_SPELLINGS = {
    LEFT: ("l", "左"),
    RIGHT: ("r", "右"),
    "head": ("頭", "头", "머리", "голова", "kopf", "tete", "tête", "cabeza", "cabeca", "cabeça", "testa", "skull"),
    "eye": ("目", "眼", "eyeball", "auge", "oeil", "ojo"),
    "thigh": ("足",),  # as in MikuMikuDance, whose leg bone starts at the hip
    "shoulder": ("肩",),
    "arm": ("腕",),
}
_IN_ENGLISH = {spelling: word for word, spellings in _SPELLINGS.items() for spelling in spellings}
_AIDS = {"ik", "pole", "target", "aim", "look", "track"}  # bones that others point at or reach for
_OF_A_CREATURE = {"hips", "pelvis", "spine", "torso", "tail", "jaw", "eye", "eyes", "tongue", "beak"}
_FEWEST_ENDS = 3  # chains of bones in a body with limbs: two of those, and a head
_WHEELS = {"wheel", "wheels", "tyre", "tyres", "tire", "tires"}
_NO_HEADS = {"light", "lights", "lamp", "lamps", "rest", "rests"}  # what a car has that is named after one
_HEADWEAR = {"hat", "cap", "helmet", "helm", "hood", "crown", "hair", "ponytail", "braid", "wig", "horn", "horns", "髪"}
_ROUND_THE_EYE = {"lid", "brow", "lash", "lashes", "highlight", "upper", "lower", "top", "bottom", "socket", "bag"}


class RestingSkin(NamedTuple):
    """Spots (k, 3) on a skin, and the bone (k,) that each follows most, or NO_BONE. A bare skeleton has none."""

    spots: Floats
    bones: Ints


@dataclass(frozen=True)
class Skeleton:
    """For each bone: its name, its parent or NO_BONE, the joint (3,) that it turns about, and whether it moves skin."""

    names: Sequence[str]
    parents: Sequence[int]
    joints: Floats
    deforms: Bools

    @cached_property
    def words(self) -> list[list[str]]:
        return [words_of(name) for name in self.names]

    @cached_property
    def ancestors(self) -> list[list[int]]:
        """For each bone: its parent, that one's parent, and so on."""
        return [list(self._ancestors_of(bone)) for bone in range(len(self.names))]

    @property
    def outline(self) -> list[int]:
        """The bones that outline a body: not its controls, and not a root that stays behind. One alone does not."""
        deforming = np.flatnonzero(self.deforms).tolist() or range(len(self.names))
        bones = [bone for bone in deforming if self.parents[bone] != NO_BONE or "root" not in self.words[bone]]
        return bones if len(bones) > 1 else []

    def branch(self, bone: int) -> list[int]:
        """A bone, and all those under it."""
        return [bone, *(other for other, ancestors in enumerate(self.ancestors) if bone in ancestors)]

    def pairs(self) -> dict[str, Pair]:
        """The bones that are named alike but for their side, by the rest of the name. Deforming ones come first."""
        sides: dict[str, dict[str, int]] = {}
        for bone in sorted(range(len(self.names)), key=lambda bone: (not self.deforms[bone], self.depth(bone))):
            words = self.words[bone]
            if (side := side_of(words)) and not is_aid(words):
                name = "".join(word for word in words if word not in (LEFT, RIGHT))
                sides.setdefault(name, {}).setdefault(side, bone)
        return {name: (bones[LEFT], bones[RIGHT]) for name, bones in sides.items() if len(bones) == 2}

    def depth(self, bone: int) -> int:
        return len(self.ancestors[bone])

    @cached_property
    def hips(self) -> Pair | None:
        return self._first_pair(_HIPS)

    @cached_property
    def left_and_right(self) -> Pair | None:
        """The hips or, failing those, other limbs."""
        return self._first_pair(_PAIRED_BONES)

    @property
    def has_wheels(self) -> bool:
        """Whether the names say that it is a vehicle."""
        return not self.left_and_right and any(not _WHEELS.isdisjoint(words) for words in self.words)

    @property
    def is_alive(self) -> bool:
        """Whether the names say that it is a person or an animal."""
        return not self.has_wheels and bool(self.left_and_right or any(map(is_head, self.words)))

    def up(self, skin: RestingSkin) -> Floats | None:
        """The axis (3,) from the legs to the hips, if the names tell which those are."""
        hips = list(self.hips or ())
        legs = self.joints[[bone for hip in hips for bone in self.branch(hip)[1:]]]
        if not len(legs):
            legs = skin.spots[np.isin(skin.bones, hips)]
        return nearest_axis(self.joints[hips].mean(axis=0) - legs.mean(axis=0)) if len(legs) else None

    def front(self, up: Floats) -> Floats | None:
        """The axis (3,) that the body faces along, if the names tell its left from its right."""
        if not self.left_and_right:
            return None
        left, right = self.joints[list(self.left_and_right)]
        return nearest_axis(np.cross(left - right, up))

    @property
    def is_named_as_a_creatures(self) -> bool:
        """Whether its bones have names that only a creature's have. A lamp's may be called arm, neck or head."""
        named = {word for words in self.words for word in words}
        return bool(self.left_and_right or named & _OF_A_CREATURE or {"head", "body"} <= named)

    @property
    def has_limbs(self) -> bool:
        """Whether the bones that move skin branch, as those of a vase, a lamp or a door do not."""
        ends = set(self.outline) - {above for bone in self.outline for above in self.ancestors[bone]}
        return len(ends) >= _FEWEST_ENDS

    def _first_pair(self, words: Sequence[str]) -> Pair | None:
        pairs = self.pairs()
        for word in words:
            for name, (left, right) in pairs.items():
                spread = length(self.joints[left] - self.joints[right])
                if word in name and spread > _LEAST_SPREAD * np.ptp(self.joints, axis=0).max():
                    return left, right
        return None

    def _ancestors_of(self, bone: int) -> Iterator[int]:
        while (bone := self.parents[bone]) != NO_BONE:
            yield bone


def nearest_axis(direction: Floats) -> Floats:
    """The one of the six directions (3,) along the axes that is nearest."""
    axis = abs(direction).argmax()
    return np.copysign(1, direction[axis]) * np.eye(3)[axis]


def words_of(name: str) -> list[str]:
    """The English words in a name, in any of the usual spellings, without a namespace such as Mixamo's."""
    _, _, own = unicodedata.normalize("NFKC", name).rpartition(":")
    words = [word.lower() for word in _WORD.findall(own)]
    return [_IN_ENGLISH.get(word, word) for word in words]


def side_of(words: list[str]) -> str | None:
    return next((word for word in words if word in (LEFT, RIGHT)), None)


def is_aid(words: list[str]) -> bool:
    return not _AIDS.isdisjoint(words)


def is_head(words: list[str]) -> bool:
    return "head" in words and not side_of(words) and not is_aid(words) and _NO_HEADS.isdisjoint(words)


def is_headwear(words: list[str]) -> bool:
    return not _HEADWEAR.isdisjoint(words)


def is_eye(words: list[str]) -> bool:
    return "eye" in words and not is_aid(words) and _ROUND_THE_EYE.isdisjoint(words)
