"""How well each frame shows the subject: as a shot asks, or as a viewer expects of a camera with no such brief."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..geometry.arrays import Bools, length
from ..geometry.track import between_cuts
from ..picture.picture import Picture
from ..shot.sizes import SIZES
from .composition import Framed
from .faces import FaceView
from .findings import Findings

_NOTICED = 0.08  # the share of a body's outline that is missed, where all of it was asked for
_IN_THE_WAY = 0.35  # the share of what is framed of a thing that may be hidden
_LONGEST_ENTRANCE = 2.0  # seconds before an entrance, or after an exit
_MOST_EMPTY = 1 / 3  # the share of a shot that those may leave without its subject
_SETTLED = 0.5  # seconds after an entrance, or before an exit, for which the camera is still too
_STILL = 0.1  # metres, and widths of the picture, within which a camera is locked off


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


def entrances_and_exits(framed: Framed, showing: Showing, fps: float) -> Bools:
    """The frames (n,) at a shot's ends, before its subject travels into a locked-off picture or after it has left."""
    footage = framed.footage
    travels = framed.travels(fps)
    is_off = showing.outside | (travels & (abs(framed.places[:, 0]) > 1))
    found = np.zeros(len(travels), bool)
    for shot in between_cuts(footage.cuts, len(found)):
        if showing.outside[shot].mean() > _MOST_EMPTY:
            continue
        forwards = np.arange(shot.start, shot.stop)
        for rows in (forwards, forwards[::-1]):
            wait = int(showing.cropped[rows].argmin())
            held = rows[: wait + round(_SETTLED * fps) + 1]
            turn = length(np.ptp(footage.axes[held, 2], axis=0)) / (2 * footage.lens.half_size[held].max())
            is_still = max(turn, length(np.ptp(footage.eyes[held], axis=0))) < _STILL
            if is_still and is_off[rows[0]] and travels[rows[wait]] and wait <= _LONGEST_ENTRANCE * fps:
                found[rows[:wait]] = True
    return found
