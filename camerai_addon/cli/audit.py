"""`camerai audit`: checks what a camera shows of its target, or checks a whole edit."""

from contextlib import ExitStack
from typing import Any

from ..audit.report import Report
from ..blender.bake import inspect
from ..blender.directing.cut_audit import audit_cut, is_cut
from ..blender.saved.film import load_treatment
from ..support.errors import CameraiError
from ..support.files import replacing
from ..support.progress import finish
from .delivering import check_labels, own_pictures, wants_data_set, write_data_set, write_results
from .flags import Arguments
from .reports import conclude
from .scenes import check_roles, open_scene, shot_on_film


def execute(arguments: Arguments) -> int:
    if arguments.plot:
        from ..audit.plot import check_plot_path

        check_plot_path(arguments.plot)
    is_of_one = bool(arguments.target or arguments.camera)
    if arguments.treatment and is_of_one:
        raise CameraiError(
            "--cast, --speech, --speech-offset and --voice are for an edit, and cannot go with --target or --camera"
        )
    scene = open_scene(arguments)
    is_of_an_edit = bool(arguments.treatment) or (is_cut(scene) and not is_of_one)
    with ExitStack() as outputs:
        if not is_of_an_edit or arguments.plot or wants_data_set(arguments):
            report = _audit_target(outputs, scene, arguments)
        if is_of_an_edit:
            report = _audit_edit(scene, arguments)
        write_results([report], arguments)
    return conclude([report], arguments)


def _audit_target(outputs: ExitStack, scene: Any, arguments: Arguments) -> Report:
    """Also writes the plot and the exports, which are about one target even where the report is not."""
    shot = shot_on_film(scene, arguments)
    if not shot.target:
        raise CameraiError("the shot has no target; name one with --target, or audit the whole cut with --cast")
    check_roles(shot, arguments)
    pictures = own_pictures(scene)
    check_labels(scene, pictures[0], arguments)
    found, footage, audit = finish(inspect(shot))
    if arguments.plot:
        from ..audit.plot import write_plot

        write_plot(outputs.enter_context(replacing(arguments.plot)), audit, found.excerpt, found.casters.bulk)
    if wants_data_set(arguments):
        write_data_set(outputs, arguments, shot, [(found, footage)], pictures)
    return audit.report


def _audit_edit(scene: Any, arguments: Arguments) -> Report:
    given = arguments.settings
    of_the_set = {name: given[name] for name in ("ignore", "see_through") if name in given}
    treatment = load_treatment(scene, **arguments.treatment, **of_the_set, frames=given.get("frames"), notes=[])
    return finish(audit_cut(treatment, **given))
