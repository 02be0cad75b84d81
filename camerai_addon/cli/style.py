"""`camerai style record` adds a take to a table of segments, and `camerai style learn` makes a learned style."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..style.adapting import SUMMARY
from ..style.segments import Segments
from ..support.destinations import FileUse, check_outputs
from ..support.files import replacing
from ..support.progress import finish
from . import DONE
from .flags import Arguments

if TYPE_CHECKING:
    from ..style.learning import Lesson

PLOT = "clusters.png"


def execute(arguments: Arguments) -> int:
    lines = _record(arguments) if arguments.step == "record" else _learn(arguments)
    print(*lines, *(f"Note: {note}" for note in arguments.file_notes), sep="\n")
    return DONE


def _record(arguments: Arguments) -> list[str]:
    from ..blender.styles import record
    from .scenes import open_scene, shot_on_film

    shot = shot_on_film(open_scene(arguments), arguments, composed=True)
    gaze = (arguments.gaze, arguments.screen, arguments.from_bottom)
    return finish(record(shot, arguments.output, arguments.take, arguments.cut, *gaze))


def _learn(arguments: Arguments) -> Iterator[str]:
    outputs = [FileUse("the learned style", arguments.output / name) for name in (PLOT, SUMMARY)]
    check_outputs(outputs, [FileUse("the table", arguments.segments)])
    segments = Segments.read(arguments.segments)

    from tqdm import tqdm

    from ..style.learning import learn, write_plot, write_style

    with tqdm(total=100, desc="Learning", bar_format="{l_bar}{bar}| {elapsed}") as bar:
        lessons = finish(learn(segments, arguments.seed), lambda share: bar.update(int(100 * share) - bar.n))
        bar.update(100 - bar.n)
    with replacing(arguments.output / PLOT) as scratch:
        write_plot(scratch, lessons)
        edited = write_style(arguments.output, lessons, segments.is_estimate)
    for path in edited:
        yield f"A profile that had been edited is kept as {path}"
    kept = sum(len(lesson.clustering.labels) for lesson in lessons)
    yield f"Learned from {kept} rows, and dropped {len(segments.takes) - kept} that were incomplete."
    yield from map(_describe, lessons)
    for category in sorted(set(segments.zones) - {"", *(lesson.category for lesson in lessons)}):
        yield f"{category}: no row is complete, so it has no profile"
    if segments.is_estimate:
        yield "Attention in this table is an estimate, and not a gaze."
    yield f"Wrote the learned style, and {PLOT}, to {arguments.output}"


def _describe(lesson: "Lesson") -> str:
    predictor = lesson.predictor
    count = lesson.clustering.k
    if count == 1:
        return f"{lesson.category}: {predictor.verdict}"
    if not predictor.features:
        return f"{lesson.category}: {count} profiles; {predictor.verdict}, so a bake uses the commonest"
    scores = f"{predictor.accuracy:.0%} right on unseen takes, against {predictor.majority:.0%} for the majority guess"
    return f"{lesson.category}: {count} profiles, {predictor.verdict}: {scores}"
