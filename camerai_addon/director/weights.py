"""What the director minds in any style, and how much. A cost of 1 is about what an editor would just notice."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Weights:
    # Of a picture, for each second that it is shown.
    unusable: float = 300.0  # the camera touches something, or shows nobody
    flaws: float = 4.0  # times the objective's own measure of how far the picture is from its profile
    faceless: float = 6.0  # no face at all
    panning: float = 3.0  # at one width of the picture a second
    jerking: float = 2.0  # a pan that speeds up by one width a second squared, or a camera by 1 m/s², and squared
    wrong_mount: float = 2.0  # a camera that travels while its actors stand. The other way round is half as bad.
    backstage: float = 100.0  # a camera that goes with an actor into the wings
    in_the_wings: float = 10.0  # one that sees an actor there
    distorted: float = 100.0  # times the logarithm by which a wall has made the lens shorter than a wide one
    intruder: float = 2.5  # someone else who is cut by the edge, or in the way
    cramped: float = 10.0  # times the squared logarithm by which a wall has shortened the lens
    offered: float = -1.5  # a camera of the user's own
    chance: float = 0.12  # the deviation of what a seed adds to each setup

    # Of a cut.
    broken_rule: float = 200.0  # it crosses the line, or jumps
    about_face: float = 20.0  # two singles of one actor, who looks left in one and right in the other
    mismatch: float = 3.0  # singles of two who differ in size or look the same way, or a cut to the same framing
    off_beat: float = 1.0  # where no need starts
    empty_set: float = 60.0  # where nobody is there, or has only just come

    # Of a shot.
    off_pace: float = 4.0  # times the squared logarithm of its length over the length that was drawn
    too_short: float = 100.0
    new_camera: float = 4.0  # shared among the shots that use the camera
    flawed: float = 30.0  # for each step in which the audit has found a problem

    # Of a change to the edit that stands, for each second and for each cut.
    touched: float = 0.5  # in a shot that a note or a problem is about
    beside_touched: float = 6.0
    approved: float = 40.0  # in any other, which is more than any need of the story is worth
    adjusted: float = 3.0  # the most for a setup that is nearly the same


WEIGHTS = Weights()
