"""`camerai style record` adds a take to a table of segments, and `camerai style learn` makes a learned style."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from ..style.adapting import SUMMARY
from ..support.destinations import FileUse, check_apart, check_writable
from ..support.errors import CameraiError
from ..support.files import replacing
from ..support.progress import Result, Work, finish
from . import DONE
from .file_checks import check_inputs_are_kept
from .shots import SUBJECT_AND_SET, add_cast_arguments, add_shot_arguments, given_settings, open_scene, shot_on_film

if TYPE_CHECKING:
    from ..style.learning import Lesson

PLOT = "clusters.png"


def add_arguments(parser: ArgumentParser) -> None:
    steps = parser.add_subparsers(title="steps", dest="step", required=True, metavar="STEP")
    record = steps.add_parser("record", help="Add a camera's segments to a table", allow_abbrev=False)
    record.set_defaults(inside_blender=parser.get_default("inside_blender"))
    record.add_argument(
        "--output", type=Path, required=True, metavar="SEGMENTS.csv", help="The table to make or add to"
    )
    record.add_argument("--camera", metavar="NAME", help="The camera to record (default: whichever the scene renders)")
    record.add_argument("--take", default="", metavar="NAME", help="The take's name (default: the file's and camera's)")
    record.add_argument("--cut", choices=("zone", "marker", "time"), help="default: the first of these that there is")
    record.add_argument("--gaze", type=Path, metavar="FILE", help="An eye tracker's table of time, x and y")
    record.add_argument(
        "--screen", type=_size, metavar="WxH", help="The picture's size, for gaze in pixels (default: the render's)"
    )
    record.add_argument("--from-bottom", action="store_true", help="The gaze's y counts from the bottom")
    add_shot_arguments(record, [*SUBJECT_AND_SET, "zone_delay", "segment", "events"])
    add_cast_arguments(record, zones_are="category")

    learn = steps.add_parser("learn", help="Find the profiles in a table, and their predictors", allow_abbrev=False)
    learn.add_argument("segments", type=Path, metavar="SEGMENTS.csv")
    learn.add_argument("--output", type=Path, required=True, metavar="DIR", help="The folder for the learned style")
    learn.add_argument("--seed", type=int, default=0, metavar="N", help="The same seed learns the same style")


def execute(arguments: Namespace) -> int:
    lines = _record(arguments) if arguments.step == "record" else _learn(arguments)
    print(*lines, *(f"Note: {note}" for note in arguments.file_notes), sep="\n")
    return DONE


def _record(arguments: Namespace) -> list[str]:
    given = given_settings(arguments)
    shot = shot_on_film(open_scene(arguments), given, arguments, composed=True)
    check_inputs_are_kept(arguments, [shot])

    from ..blender.styles import Recording, record

    gaze = (arguments.gaze, arguments.screen, arguments.from_bottom)
    return finish(record(shot, Recording(arguments.output, arguments.take, arguments.cut, *gaze)))


def _learn(arguments: Namespace) -> Iterator[str]:
    from ..style.segments import Segments

    if not 0 <= arguments.seed < 2**31:
        raise CameraiError(f"--seed must be from 0 to {2**31 - 1}")
    outputs = [FileUse("the learned style", arguments.output / name) for name in (PLOT, SUMMARY)]
    for output in outputs:
        check_writable(output.path)
    check_apart(outputs, [FileUse("the table", arguments.segments)])
    segments = Segments.read(arguments.segments)

    from ..style.learning import learn, write_plot, write_style

    lessons = _finish_with_bar(learn(segments, arguments.seed))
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


def _finish_with_bar(work: Work[Result]) -> Result:
    from tqdm import tqdm

    with tqdm(total=100, desc="Learning", bar_format="{l_bar}{bar}| {elapsed}") as bar:
        while True:
            try:
                bar.update(int(100 * next(work)) - bar.n)
            except StopIteration as done:
                bar.update(100 - bar.n)
                return done.value


def _describe(lesson: "Lesson") -> str:
    predictor = lesson.predictor
    count = lesson.clustering.k
    if count == 1:
        return f"{lesson.category}: {predictor.verdict}"
    if not predictor.features:
        return f"{lesson.category}: {count} profiles; {predictor.verdict}, so a bake uses the commonest"
    scores = f"{predictor.accuracy:.0%} right on unseen takes, against {predictor.majority:.0%} for the majority guess"
    return f"{lesson.category}: {count} profiles, {predictor.verdict}: {scores}"


def _size(text: str) -> tuple[int, int]:
    if not (found := re.fullmatch(r"\s*([1-9]\d{0,5})\s*[xX×]\s*([1-9]\d{0,5})\s*", text)):
        raise ArgumentTypeError(f"{text!r} is not a width and height such as 1920x1080")
    return int(found[1]), int(found[2])
