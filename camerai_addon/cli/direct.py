"""`camerai direct`: covers a scene and cuts it, and writes, exports or renders the result."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from typing import Any

from ..batch.direct_flags import notes_from, voices_from
from ..batch.flag_rules import check_flags
from ..shot.directing_style import STYLES
from ..shot.shot import Shot
from ..shot.sizes import SIZES
from ..shot.treatment import TREATMENT_SETTINGS, Note, Treatment
from ..support.errors import CameraiError
from .delivering import add_delivery_arguments, deliver, settle_outputs
from .outputs import add_edit_argument
from .shots import add_output_argument, add_shot_arguments, open_scene

TIPS = {name: setting.tip for name, setting in TREATMENT_SETTINGS.items()}


def add_arguments(parser: ArgumentParser) -> None:
    add_speaker_arguments(parser)
    parser.add_argument("--pace", type=float, metavar="SECONDS", help=f"{TIPS['pace']} (default: {Treatment.pace:g})")
    parser.add_argument(
        "--style", metavar="|".join([*STYLES, "FILE"]), help=f"{TIPS['style']} (default: {Treatment.style})"
    )
    parser.add_argument("--focus", action=BooleanOptionalAction, help=TIPS["focus"])
    parser.add_argument("--seed", type=int, metavar="N", help=TIPS["seed"])
    add_shot_arguments(parser, ["frames", "ignore", "see_through"])
    notes = parser.add_argument_group("notes", "These are saved, and added to the ones that the scene has.")
    notes.add_argument("--show", action="append", metavar="A:B=ACTOR", help="Show an actor over some frames")
    notes.add_argument("--size", action="append", metavar="A:B=SIZE", help=f"Ask for a size: {', '.join(SIZES)}")
    notes.add_argument("--lock-shot", action="append", type=int, metavar="FRAME", help="Keep the shot at this frame")
    notes.add_argument("--lock-cut", action="append", type=int, metavar="FRAME", help="Have a cut at this frame")
    notes.add_argument("--offer", dest="offered", action="append", metavar="CAMERA", help=TIPS["offered"])
    notes.add_argument("--clear-notes", action="store_true", help="Drop the saved notes and offered cameras first")
    notes.add_argument(
        "--swap", type=int, metavar="FRAME", help="Only swap the shot at this frame for its next alternative"
    )
    add_output_argument(parser, required=False)
    add_edit_argument(parser)
    add_delivery_arguments(parser)
    parser.epilog = "A setting that is not given comes from the scene, if it has been directed before."
    parser.set_defaults(follows_markers=True)


def add_speaker_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--cast", action="append", metavar="NAME", help=TIPS["cast"])
    parser.add_argument("--speech", metavar="FILE", help=f"{TIPS['speech']}; an empty name drops the saved file")
    parser.add_argument("--speech-offset", type=float, metavar="SECONDS", help=TIPS["speech_offset"])
    parser.add_argument("--voice", action="append", metavar="NAME=ACTOR", help="Who speaks under a name in the speech")


def execute(arguments: Namespace) -> int:
    settle_outputs(arguments)
    check_flags(vars(arguments))
    given = given_treatment(arguments, tuple(TREATMENT_SETTINGS))
    notes = notes_from(vars(arguments))
    scene = open_scene(arguments)

    from ..blender.data.timeline import frame_range
    from ..blender.directing.direct import direct, swap_shot

    treatment = _with_saved(scene, given, notes, arguments)
    arguments.speech = treatment.speech
    work = direct(treatment) if arguments.swap is None else swap_shot(treatment, arguments.swap)
    return deliver(work, frame_range(scene, treatment.frames), [], lambda: _of_the_cast(scene), arguments)


def given_treatment(arguments: Namespace, names: tuple[str, ...]) -> dict[str, Any]:
    """Those of some settings that have a flag on this command line, and any voices, checked."""
    given = {name: getattr(arguments, name) for name in names if getattr(arguments, name) is not None}
    if arguments.voice:
        given["voices"] = voices_from(arguments.voice)
    Treatment(**given)
    return given


def _with_saved(scene: Any, given: dict[str, Any], notes: list[Note], arguments: Namespace) -> Treatment:
    """Voices, offered cameras and notes add to the saved ones. Any other flag takes its setting's place."""
    from ..blender.directing.standing import lock_on, shot_at
    from ..blender.saved.film import load_treatment

    saved = load_treatment(scene, **({"notes": [], "offered": []} if arguments.clear_notes else {}))
    if arguments.swap is not None and given.keys() & {"cast", "pace", "frames"}:
        raise CameraiError("--swap changes one shot, and cannot go with --cast, --pace or --frames")
    locks = [lock_on(shot_at(scene, frame)) for frame in arguments.lock_shot or ()]
    added = {
        "voices": {**({} if "cast" in given else saved.voices), **given.get("voices", {})},
        "offered": [*saved.offered, *given.get("offered", ())],
        "notes": [*saved.notes, *notes, *locks],
    }
    return load_treatment(scene, **given | added)


def _of_the_cast(scene: Any) -> Shot:
    """A shot whose subjects are the cast, for an export's labels."""
    from ..blender.directing.cast import cast_of
    from ..blender.directing.location import shot_of_cast
    from ..blender.saved.film import load_treatment

    treatment = load_treatment(scene)
    return shot_of_cast(cast_of(scene, treatment.cast, treatment.ignore), treatment)
