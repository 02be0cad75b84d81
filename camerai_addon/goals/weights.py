"""What each thing that can be wrong with a camera costs. Every weight of the search stands here."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Weights:
    """Costs for one second. A cost of 1 is as bad as an acceleration of 1 m/s² at a Smoothing of 1.

    Where a fault has a size, such as a distance, its weight is for the square of that.
    """

    # Safety
    crossing: float = 400_000  # passing through a surface
    forbidden: float = 40_000  # too near a surface, out of bounds, or over the speed limit
    grazing: float = 4000  # a route that passes close by a surface
    near: float = 40  # just short of being forbidden
    overreach: float = 3000  # for each metre off the end of the rails, or of a crane's arm in a wall, not squared

    # What is seen
    lost: float = 8000  # the whole top of the subject is hidden
    flaw: float = 1200  # anything is hidden or cropped. A hidden head or centre each cost as much again.
    hidden_corner: float = 100
    tight: float = 40  # the subject only just fits
    crowding: float = 30_000  # the camera is against the subject's box
    overhead: float = 600  # it is straight above the subject, where a pan whirls
    climbing: float = 4000  # it is over the walls of the room, or far higher than was asked

    # Motion
    jerk: float = 0.12
    close_shot: float = 12  # how many times more acceleration costs on a mount, in a medium shot or closer
    whirling: float = 1350  # going over the fastest pan, as a share of that
    drift: float = 60  # moving while the subject rests, or half as much for straying from a ramp
    held_end: float = 600  # moving in the first or last moment of a shot on a mount
    moving: float = 8  # what may be given up to stand quite still, or to be on a stiller mount

    # A chase. Lengths are in radii of its ring.
    ring: float = 12
    chosen_side: float = 8
    bearing: float = 40  # heavier, or synchronised cameras would all take the easiest way
    behind: float = 2.5  # lighter than the other sides, since it is the default
    looking_down: float = 4000  # radians steeper than was asked, on a mount that the subject may pass close by

    # A composed shot
    profile: float = 25  # the heaviest constraint on composition, wholly unmet
    guarded: float = 80  # how many times more a visibility constraint counts, if none outweighs it
    off_brief: float = 0.36  # on a mount, a large error in a heavy constraint, in that one's weights and scales
    wrong_side: float = 12  # how many times more that counts once a vantage is missed by half a right angle
    too_high: float = 3  # how many times larger it is an error to be above a camera height that is on the ground
    locked_off: float = 100  # how many times more a light visibility counts, where no operator can pan to keep it
    kept_side: float = 6  # how many times more a line counts that chose its own side, so that shots cut together
    passing: float = 0.1  # on a mount, the share of the weights on what is seen that a passing thing costs
    turned_away: float = 10  # how many times more it counts that a face which is to be seen is turned away

    # The set, in a picture from a place that is chosen once. The director weighs these as they are.
    cluttered: float = 2.5  # it fills a corner of the picture, in front of the subjects
    behind_head: float = 2  # a trunk or a post stands right behind a head
    void: float = 12  # nothing is built in the picture. A part of that counts by its square root.
    off_set: float = 100  # the camera is outside the walls that the subjects are within

    # The solver's, as shares of that heaviest constraint. Lengths are in distances to the subject, and not squared.
    unsafe: float = 1000  # a place against a surface, in the subject's box, or for each metre out of bounds
    inertia: float = 0.3  # moving from the last solution
    pull: float = 0.5  # being short of the best place

    # A repair. Lengths are in distances to the subject.
    repair_aside: float = 15
    repair_nearer: float = 60

    # The way to and from a pin, in the same lengths
    pin_trip: float = 14
    pin_arrival: float = 150
    pin_short_cut: float = 6  # how many times more it costs to stray towards the subject, which makes a pan whirl

    rejoining: float = 100  # a new route that is a metre from the old path, where the two must meet


WEIGHTS = Weights()
