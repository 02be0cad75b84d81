"""What the director minds, and how much. A cost of 1 is about what an editor would just notice."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Weights:
    # Of a picture, for each second that it is shown.
    unusable: float = 300.0  # the camera touches something, or shows nobody
    hidden: float = 8.0  # an actor whom the setup is for
    turned_away: float = 5.0  # the same, in a close shot
    faceless: float = 6.0  # no face at all
    covered: float = 3.0  # all the corners of a whole body
    cropped: float = 3.0  # a head or a foot, in a shot that is meant to have it
    off_size: float = 6.0  # for each natural logarithm
    panning: float = 2.5  # at one width of the picture a second
    whipping: float = 9.0  # at one width a second squared, and with the square of that
    bobbing: float = 1.0  # a head that leaves its place as far as an operator would let it, and with the square
    surging: float = 0.8  # a camera that speeds up by 1 m/s², and with the square
    needless_move: float = 2.5  # a camera that travels, though its actors do not
    left_behind: float = 0.7  # a camera that stands, though its actors travel
    tilted: float = 4.0  # for each radian beyond a gentle tilt
    cluttered: float = 4.0  # a picture full of things that are nearer than the actors
    intruder: float = 2.5  # someone else, cut by the edge or in front
    distorted: float = 1.2  # for each natural logarithm by which a wall has forced the camera nearer
    offered: float = -1.5  # a camera of the user's own
    kept: float = 0.5  # any other that is there already, in place of what its composition would cost

    # Of a picture at a moment of the story, for each second.
    unattended: float = 10.0  # not showing the face that holds the attention
    wrong_size: float = 2.2  # for each natural logarithm
    not_established: float = 7.0
    against_a_note: float = 150.0  # which is more than any quota is worth
    whim: float = 0.12  # what a seed adds to each setup, at random

    # Of a cut.
    crossing: float = 200.0
    jump_cut: float = 200.0
    eye_lines: float = 3.0  # two singles in which both look the same way
    about_face: float = 20.0  # two singles of one actor, who looks left in one and right in the other
    unmatched: float = 2.2  # two singles of another size, and half as much each for the lens and the angle
    nothing_new: float = 3.0  # the same actors at the same size, from another side
    established_twice: float = 15.0  # from one master to another, while the place is being shown
    off_beat: float = 1.0  # at no turn of speech or action
    first_look: float = 0.6  # seconds more for which the first picture of a shot counts, and half that for its last
    loses_its_face: float = 45.0  # for each step of a close shot
    speaks_unseen: float = 30.0  # for each step of a line whose speaker is never shown
    short_sided: float = 100.0  # a close shot of someone who looks out of the nearer edge
    hidden_at_first: float = 14.0  # a shot that starts with its actor hidden or turned away, and half that for its end
    no_cut: float = 3.0  # staying on one setup for a second shot's length

    # Of a shot.
    off_pace: float = 2.2  # times the squared logarithm of its length over the length that was drawn
    too_short: float = 100.0
    new_camera: float = 4.0  # shared among the shots that use the camera

    # Of a whole edit.
    each_camera: float = 9.0
    wrong_pace: float = 12.0  # for each second, and each natural logarithm by which the mean length is off
    another_pace: float = 36.0  # on top of that, for what goes far beyond
    monotony: float = 40.0  # for each shot, and each unit by which the spread of the lengths falls short
    lacks_speakers: float = 120.0  # for each second that a quota lacks
    lacks_faces: float = 100.0
    lacks_reactions: float = 25.0
    lacks_an_actor: float = 25.0
    lacks_opening: float = 120.0
    lacks_entrances: float = 60.0
    lacks_masters: float = 25.0
    lacks_sizes: float = 12.0


WEIGHTS = Weights()
