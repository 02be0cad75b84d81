"""What an audit found."""

import json
from collections.abc import Collection, Iterable
from dataclasses import asdict, dataclass

from ..scene.subject import name_of_part

REPORT_FORMAT = 1
CLEAN = "clean"
FLAWED = "flawed"
BAD = "bad"
A_GUESS = 0.5  # what a frame counts for, if the face that it shows is a guess

# Each kind of problem, and how a report words it. The braces are for the name of what is to blame.
PROBLEM_WORDS = {
    "collision": "collides with {}",
    "clipping": "the near plane cuts {}",
    "hidden": "hidden by {}",
    "partly_hidden": "partly hidden by {}",
    "out_of_frame": "out of the picture",
    "cropped": "cropped",
    "head_cut_off": "the head is cut off",
    "beyond_clip_end": "beyond Clip End",
    "overturned": "the picture is upside down or on its side",
    "at_the_edge": "the subject is at the edge of the picture",
    "too_small": "the subject is too small to be read",
    "cluttered": "{} fills the foreground",
    "post_behind_head": "a post or the like grows out of the head",
    "out_of_focus": "the subject is out of focus",
    "hardly_moves": "the camera hardly makes its move",
    "not_rendered": "the subject does not render",
    "face_hidden": "the face is hidden by {}",
    "face_turned_away": "the face is turned away",
    "whip": "the camera whips",
    "too_tight": "too tight",
    "too_wide": "too wide",
    "wrong_height": "from the wrong height",
    "wrong_side": "from the wrong side",
    "left_out": "out of view",
    "intrusion": "in the picture",
    "missed_pin": "misses its pin",
    "out_of_bounds": "breaks {}",
    "too_fast": "over the speed limit",
    "crossing": "the cut crosses the line",
    "jump_cut": "a jump cut",
    "flash_frames": "too short to be read",
    "short_sided": "looks out of the nearer edge",
    "speaker_unseen": "speaks unseen",
    "unmet_note": "a note is not met",
}
OF_A_CUT = ("crossing", "jump_cut")  # the kinds of problem that lie between two shots
OF_THE_EDIT = (*OF_A_CUT, "flash_frames", "short_sided", "speaker_unseen", "unmet_note")
OFF_BRIEF = ("too_tight", "too_wide", "wrong_height", "wrong_side", "left_out", "intrusion")
OF_COMPOSITION = ("out_of_focus", "at_the_edge", "too_small", "cluttered", "post_behind_head", "hardly_moves")
BREACHES = ("missed_pin", "out_of_bounds", "too_fast")  # those that go against a direction
_MOSTLY = 50.0  # per cent
_PLAIN_KINDS = {"vantage": "angle", "span": "shot size"}
_ERRORS = {
    "degrees": "off by {:.1f}°",
    "metres": "off by {:.2f} m",
    "frame": "off by {:.3f} of the frame",
    "percent": "missed in {:.1f}% of frames",
}


@dataclass(frozen=True)
class Problem:
    """A span of frames, its kind of fault, and the name of the object that is most to blame, if any.

    `subject` names who it is about, where that is not the subject of the report.
    """

    first: int
    last: int
    kind: str
    obstacle: str | None
    subject: str | None = None

    def __str__(self) -> str:
        frames = f"frame {self.first}" if self.first == self.last else f"frames {self.first}–{self.last}"
        whose = f", {self.subject}" if self.subject else ""
        return f"{frames}{whose}: {self.words}"

    @property
    def words(self) -> str:
        return PROBLEM_WORDS[self.kind].format(self.obstacle or "the set")


@dataclass(frozen=True)
class ProfilePeriod:
    """A span of frames, and the profile in force there. Outside every zone, `zone` and `category` are empty.

    Where a style picked the profile, `choice` says why.
    """

    first: int
    last: int
    profile: str
    zone: str
    category: str
    choice: str = ""

    def __str__(self) -> str:
        text = f"frames {self.first}–{self.last}: {self.profile}"
        if self.zone:
            text += f" in {self.zone}"
        if self.category:
            text += f" ({self.category})"
        if self.choice:
            text += f", {self.choice}"
        return text


@dataclass(frozen=True)
class Outcome:
    """How a constraint fared, as means over its members and the frames in which it held. Satisfaction is 0 to 1."""

    profile: str
    kind: str
    subject: str
    part: str
    weight: float
    satisfaction: float
    error: float
    unit: str

    def __str__(self) -> str:
        return f"{label_of(self)}: {self.satisfaction:.2f}, {_ERRORS[self.unit].format(self.error)}"


@dataclass(frozen=True)
class Rival:
    """One of several takes: its camera, how it differs from what was asked for, and its main figures."""

    camera: str
    look: str
    fully_in_view: float
    collisions: int
    acceleration: float
    verdict: str
    score: float

    def __str__(self) -> str:
        return f"{self.camera} ({self.look}): {self.verdict}, {self.score:.1f} points"


@dataclass(frozen=True, kw_only=True)
class CutShot:
    """One shot of a cut: what it shows, on what lens in millimetres, its own verdict, and why a director chose it."""

    first: int
    last: int
    camera: str
    subject: str
    size: str
    lens: float
    mount: str | None
    verdict: str
    reason: str
    why: str = ""

    def __str__(self) -> str:
        text = f"frames {self.first}–{self.last}: {self.camera}, {self.lens:.0f} mm"
        if self.why:
            text += f", as {self.why}"
        return text if self.verdict == CLEAN else f"{text}. {self.verdict.capitalize()}: {self.reason}"


@dataclass(frozen=True, kw_only=True)
class Report:
    """The figures and problems of one audited camera, or of a whole cut, which also has the shots of its `edit`.

    Shares are per cent. Lengths are metres for a subject of a person's size. docs/audit.md defines each figure.
    """

    camera: str
    target: str
    frames: tuple[int, int]
    verdict: str = CLEAN
    reason: str = ""
    mount: str | None = None
    carrier: str | None = None
    rerouted: float | None = None
    score: float = 100.0
    fully_in_view: float
    partly_in_view: float
    not_in_view: float
    body_hidden: float
    mostly_hidden: float
    collisions: int
    acceleration: float
    jerk: float
    turn_acceleration: float
    top_speed: float
    head: str | None = None
    face_in_view: float | None = None
    guessed: tuple[str, ...] = ()
    off_brief: float = 0.0
    whip: float = 0.0
    cuts: tuple[int, ...]
    problems: tuple[Problem, ...]
    profiles: tuple[ProfilePeriod, ...] = ()
    constraints: tuple[Outcome, ...] = ()
    takes: tuple[Rival, ...] = ()
    edit: tuple[CutShot, ...] = ()
    speech: str | None = None
    speaker_in_view: float | None = None
    notes: tuple[str, ...] = ()

    def to_json(self) -> str:
        return json.dumps({"version": REPORT_FORMAT, **asdict(self)}, indent=2, ensure_ascii=False)


def frames_with(problems: Iterable[Problem], kinds: Collection[str]) -> int:
    """How many frames have a problem of one of some kinds."""
    return len({frame for one in problems if one.kind in kinds for frame in range(one.first, one.last + 1)})


def label_of(outcome: Outcome) -> str:
    return f"{_PLAIN_KINDS.get(outcome.kind, outcome.kind)} of {name_of_part(outcome.subject, outcome.part)}"


def name_of(report: Report) -> str:
    """What a report is on: a camera, or a cut."""
    if not report.edit:
        return report.camera
    shots = _counted(len(report.edit), "shot")
    return f"The cut of {shots} from {_counted(len({shot.camera for shot in report.edit}), 'camera')}"


def _counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count or 'no'} {noun}s"


def headline(report: Report) -> str:
    """The verdict, with its reason or, for a clean shot, its main figures."""
    return f"{report.verdict.capitalize()}: {report.reason or main_figures(report)}"


def main_figures(report: Report) -> str:
    """A close shot is meant to leave some of its subject out, so there it is the face that counts."""
    seen = f"{percent(report.fully_in_view)} fully in view"
    if report.verdict == CLEAN and report.fully_in_view < min(report.face_in_view or 0, _MOSTLY):
        seen = f"face in view {percent(report.face_in_view or 0)}"
    return f"{seen}, {_counted(report.collisions, 'collision')}"


def mount_words(report: Report) -> str:
    """What carries the camera, for a report that knows."""
    return f"{report.mount}, riding on {report.carrier}" if report.carrier else f"{report.mount}"


def percent(share: float) -> str:
    """A percentage as text, to a tenth. It is never rounded to all or to nothing."""
    if 0 < share < 100:
        share = min(max(share, 0.1), 99.9)
    return f"{share:.1f}%"
