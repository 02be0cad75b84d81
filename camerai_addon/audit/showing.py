"""How well each frame shows the subject: as a shot asks, or as a viewer expects of a camera with no such brief."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..geometry.arrays import Bools
from ..picture.picture import Picture
from ..shot.sizes import SIZES
from .faces import FaceView
from .findings import Findings

_NOTICED = 0.08  # the share of a body's outline that is missed, where all of it was asked for
_IN_THE_WAY = 0.35  # the share of what is framed of a thing that may be hidden


class Showing(NamedTuple):
    """The frames (n,) in which the subject is `cropped`, `outside` the picture, `covered` in part, or `hidden`.

    A crop or a cover is listed as a problem, but flaws a shot only where it `is_noticed`.
    """

    cropped: Bools
    outside: Bools
    covered: Bools
    hidden: Bools
    is_noticed: Bools

    @property
    def is_lost(self) -> Bools:
        return self.outside | self.hidden


def as_asked(findings: Findings, faces: Sequence[FaceView], is_composed: bool) -> Showing:
    """For a chase or a profile, whose subject is to be seen whole. In a profile, one whose face shows is not hidden."""
    shows_face = np.zeros(len(findings.rendered), bool)
    for face in faces:
        if face.leads and is_composed:
            shows_face[face.rows] = face.seen
    lacks_a_corner = findings.in_view & (findings.corners_seen < 8)
    is_much_missed = (findings.missed > _NOTICED) | ~findings.top_in_view
    return Showing(
        cropped=~findings.framed.all(axis=1),
        outside=~findings.in_frame,
        covered=findings.covered_in_part,
        hidden=(findings.mostly_hidden & ~shows_face) | (findings.in_frame & ~findings.in_view & findings.rendered),
        is_noticed=(lacks_a_corner & is_much_missed) | findings.mostly_hidden,
    )


def as_evident(findings: Findings, picture: Picture, has_head: bool, is_of_another: Bools) -> Showing:
    """For a camera whose shot may have any size. The picture is of its subject alone.

    A body is shown if its head is, and a thing if its middle is. Frames (n,) that are of another actor have no fault.
    """
    if has_head:
        is_framed = picture.face_framed[:, 0]
        is_clear = is_framed & ~picture.face_hidden[:, 0]
        shows_enough = is_clear & (picture.spans[:, 0] <= SIZES["wide"].span)
        covered = is_framed & ~is_clear
    else:
        is_framed = findings.body_framed[:, 1]
        shows_enough = findings.covered_in_frame < 0.5
        covered = findings.covered_in_frame > _IN_THE_WAY
    hidden = findings.in_frame & findings.rendered & (~findings.in_view | (findings.mostly_hidden & ~shows_enough))
    is_listed = covered | hidden | (findings.covered_in_part & findings.framed.all(axis=1))
    faults = (~is_framed, ~findings.in_frame, is_listed, hidden, ~is_framed | covered)
    return Showing(*(fault & ~is_of_another for fault in faults))
