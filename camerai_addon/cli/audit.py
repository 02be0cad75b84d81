"""`camerai audit`: checks what a camera shows of its target, or checks a whole cut."""

from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from ..audit.report import Report
from ..shot.direction import KEYABLE_IN_A_PROFILE
from ..support.errors import CameraiError
from ..support.files import replacing
from ..support.progress import finish
from .direct import add_speaker_arguments, given_treatment
from .file_checks import check_inputs_are_kept
from .outputs import add_export_arguments, check_labels, export, own_pictures, wants_exports
from .reports import add_report_arguments, conclude, write_report
from .shots import (
    BOUNDS,
    SUBJECT_AND_SET,
    add_profile_arguments,
    add_shot_arguments,
    check_roles,
    given_settings,
    open_scene,
    shot_on_film,
)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--camera", metavar="NAME", help="The camera to audit (default: whichever the scene renders)")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="Draw the plan and a timeline, as PNG, SVG or PDF")
    add_shot_arguments(
        parser, [*SUBJECT_AND_SET, *BOUNDS, *KEYABLE_IN_A_PROFILE, "zone_delay", "style", "events", "segment"]
    )
    add_speaker_arguments(parser)
    add_report_arguments(parser)
    add_profile_arguments(parser)
    add_export_arguments(parser)
    parser.epilog = "With no --target or --camera, each shot of a cut is judged by its own subject and profile."


def execute(arguments: Namespace) -> int:
    if arguments.plot:
        from ..audit import plot

        plot.check_plot_path(arguments.plot)
    given = given_settings(arguments)
    of_the_cast = given_treatment(arguments, ("cast", "speech", "speech_offset"))
    is_of_one = bool(arguments.target or arguments.camera)
    if of_the_cast and is_of_one:
        raise CameraiError(
            "--cast, --speech, --speech-offset and --voice are for a whole cut, and cannot go with --target or --camera"
        )
    scene = open_scene(arguments)

    from ..blender.directing.cut_audit import is_cut

    is_of_a_cut = bool(of_the_cast) or (is_cut(scene) and not is_of_one)
    with ExitStack() as outputs:
        if not is_of_a_cut or arguments.plot or wants_exports(arguments):
            report = _audit_target(outputs, scene, given, arguments)
        if is_of_a_cut:
            report = _audit_cut(scene, given, of_the_cast, arguments)
        write_report(outputs, [report], arguments)
    return conclude([report], arguments)


def _audit_target(outputs: ExitStack, scene: Any, given: dict[str, Any], arguments: Namespace) -> Report:
    """Also writes the plot and the exports, which are about one target even where the report is not."""
    from ..blender.bake import inspect

    shot = shot_on_film(scene, given, arguments)
    check_roles(shot, arguments)
    check_inputs_are_kept(arguments, [shot])
    check_labels(scene, [], arguments)
    found, footage, audit = finish(inspect(shot))
    if arguments.plot:
        from ..audit import plot

        plot.write_plot(outputs.enter_context(replacing(arguments.plot)), audit, found.excerpt, found.casters.bulk)
    if wants_exports(arguments):
        export(outputs, arguments, shot, [(found, footage)], own_pictures(scene))
    return audit.report


def _audit_cut(scene: Any, given: dict[str, Any], of_the_cast: dict[str, Any], arguments: Namespace) -> Report:
    from ..blender.directing.cut_audit import audit_cut
    from ..blender.saved.film import load_treatment

    of_the_set = {name: given[name] for name in ("ignore", "see_through") if name in given}
    treatment = load_treatment(scene, **of_the_cast, **of_the_set, frames=given.get("frames"), notes=[])
    arguments.speech = treatment.speech
    check_inputs_are_kept(arguments, [])
    return finish(audit_cut(treatment, **given))
