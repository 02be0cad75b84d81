"""From the segments table to a learned style: for each zone category, its profiles, their predictor and a plot."""

import json
import re
import zlib
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from ..geometry.arrays import TINY, Bools, Floats, steady_runs
from ..shot.profile import SPEEDS, Profile
from ..support.errors import CameraiError
from ..support.files import replacing, unused, writing
from ..support.progress import Work, part
from .adapting import STYLE_FORMAT, SUMMARY
from .clusters import FEWEST_ROWS, Clustering, cluster
from .predictor import Predictor, fit
from .profiles import profile_of_behaviour
from .recording import DISTANT
from .segments import COUNT, EVENT, LOOK, Segments, inputs_of

_LIGHTEST = 0.01  # the target's weight, even for someone who never looks at it
_LONGEST_STEM = 40


@dataclass(frozen=True)
class Lesson:
    """What was learned of one category. `means` (k, c) has each cluster's `columns`, the first of which is speed."""

    category: str
    dropped: int
    columns: list[str]
    means: Floats
    clustering: Clustering
    predictor: Predictor


def learn(segments: Segments, seed: int) -> Work[list[Lesson]]:
    """Learns each category of the table. One with no complete row is left out."""
    categories = sorted(set(segments.zones) - {""})
    lessons = []
    for done, category in enumerate(categories):
        own = segments.of(category)
        if (is_whole := np.isfinite([*own.numbers.values()]).all(axis=0)).any():
            lesson = _lesson(category, own, is_whole, seed)
            lessons.append((yield from part(lesson, done / len(categories), (done + 1) / len(categories))))
    if not lessons:
        raise CameraiError("every row has a blank cell, so there is nothing to learn from")
    return lessons


def profiles_of(lesson: Lesson, lessons: list[Lesson]) -> list[Profile]:
    most_distant = max(one.means[:, one.columns.index(LOOK + DISTANT)].max() for one in lessons)
    profiles = []
    for number, means in enumerate(lesson.means.round(3).tolist(), 1):
        looks = {name.removeprefix(LOOK): mean for name, mean in zip(lesson.columns[1:], means[1:], strict=True)}
        name = f"{lesson.category} {number}"
        speed = max(means[0], SPEEDS[0])
        target = max(looks.pop("target"), _LIGHTEST)
        distant = looks.pop(DISTANT)
        profiles.append(profile_of_behaviour(name, target, looks, distant, round(most_distant, 3), speed))
    return profiles


def write_style(folder: Path, lessons: list[Lesson], is_estimate: bool) -> list[Path]:
    """Writes all of a learned style's files or none. Returns where it put the edited profiles that were in the way."""
    files = dict[str, bytes]()
    zones = {}
    for lesson in lessons:
        stem = re.sub(r"\W+", "_", lesson.category)[:_LONGEST_STEM].strip("_") or "zone"
        while f"{stem}_predictor.onnx" in files:
            stem += "_"
        profiles = {f"{stem}_{n}.toml": one.to_toml().encode() for n, one in enumerate(profiles_of(lesson, lessons), 1)}
        files |= profiles | {f"{stem}_predictor.onnx": lesson.predictor.to_onnx(len(profiles))}
        zones[lesson.category] = {"profiles": list(profiles), "predictor": f"{stem}_predictor.onnx", **_figures(lesson)}
    profiles = {name: data for name, data in files.items() if name.endswith(".toml")}
    summary = {
        "version": STYLE_FORMAT,
        "attention": "estimate" if is_estimate else "gaze",
        "zones": zones,
        "checksums": {name: zlib.crc32(data) for name, data in profiles.items()},
    }
    with writing(folder / SUMMARY, json.dumps(summary, indent=2, ensure_ascii=False) + "\n"), ExitStack() as outputs:
        for name, data in files.items():
            outputs.enter_context(replacing(folder / name)).write_bytes(data)
        return _set_aside(folder, profiles)


def _set_aside(folder: Path, names: Iterable[str]) -> list[Path]:
    """Renames those of the files that are not just as they were last learned."""
    try:
        checksums = dict(json.loads((folder / SUMMARY).read_bytes())["checksums"])
    except (OSError, ValueError, KeyError, TypeError):
        checksums = {}
    kept = []
    for name in names:
        if (path := folder / name).exists() and zlib.crc32(path.read_bytes()) != checksums.get(name):
            kept.append(path.rename(unused(path.with_stem(f"{path.stem}_edited"))))
    return kept


def _figures(lesson: Lesson) -> dict[str, Any]:
    predictor = lesson.predictor
    return {
        "features": list(predictor.features),
        "accuracy": None if predictor.accuracy is None else round(predictor.accuracy, 4),
        "majority": None if predictor.majority is None else round(predictor.majority, 4),
        "verdict": predictor.verdict,
        "hidden_layers": [len(biases) for _, biases in predictor.layers[:-1]],
        "rows": np.bincount(lesson.clustering.labels).tolist(),
        "dropped": lesson.dropped,
        "votes": lesson.clustering.votes,
    }


def _lesson(category: str, own: Segments, is_whole: Bools, seed: int) -> Work[Lesson]:
    columns = ["speed", *own.named(LOOK)]
    rows = np.column_stack([own.numbers[name] for name in columns])[is_whole]
    clustering = cluster(rows, seed)
    means = np.array([rows[clustering.labels == label].mean(axis=0) for label in range(clustering.k)])
    if clustering.k > 1:
        predictor = yield from _predictor(own, is_whole, clustering, seed)
    else:
        cause = f"too few rows, under {FEWEST_ROWS}" if len(rows) < FEWEST_ROWS else "its rows are all alike"
        predictor = Predictor(f"{cause}, so it has one average profile")
    return Lesson(category, int((~is_whole).sum()), columns, means, clustering, predictor)


def _predictor(own: Segments, is_whole: Bools, clustering: Clustering, seed: int) -> Work[Predictor]:
    """Fits a category's predictor. A segment without looks is still history, if its events are known."""
    features = own.named(EVENT, COUNT)
    known = np.flatnonzero(
        np.isfinite([np.zeros(len(is_whole)), *(own.numbers[name] for name in features)]).all(axis=0)
    )
    takes = np.unique(own.takes[known], return_inverse=True)[1]
    inputs = []
    for start, stop in steady_runs(takes):
        columns = {name: own.numbers[name][known[start:stop]] for name in features}
        inputs.append(inputs_of(features, columns, stop - start))
    is_used = is_whole[known] & np.append(False, takes[1:] == takes[:-1])
    labels = clustering.labels[(is_whole.cumsum() - 1)[known[is_used]]]
    return fit(features, np.concatenate(inputs)[is_used], labels, takes[is_used], clustering.k, seed)


def write_plot(path: Path, lessons: Sequence[Lesson]) -> None:
    figure = Figure(figsize=(14, 3.4 * len(lessons)), layout="constrained")
    for (rows, looks, vote), lesson in zip(figure.subplots(len(lessons), 3, squeeze=False), lessons, strict=True):
        _draw_rows(rows, lesson)
        _draw_looks(looks, lesson)
        _draw_vote(vote, lesson)
    figure.savefig(path, dpi=80)


def _draw_rows(axes: Any, lesson: Lesson) -> None:
    centred = lesson.clustering.scaled - lesson.clustering.scaled.mean(axis=0)
    flat = centred @ np.linalg.eigh(centred.T @ centred)[1][:, :-3:-1]
    axes.scatter(*flat.T, c=[f"C{label}" for label in lesson.clustering.labels], s=12)
    axes.set_title(f"{lesson.category}: {len(flat)} segments", parse_math=False)
    axes.set(xlabel="First principal component", ylabel="Second")


def _draw_looks(axes: Any, lesson: Lesson) -> None:
    places = np.arange(len(lesson.columns) - 1)
    width = 0.8 / len(lesson.means)
    for number, (speed, *shares) in enumerate(lesson.means):
        axes.bar(places - 0.4 + width * number, shares, width, align="edge", label=f"{number + 1}: {speed:.1f} m/s")
    axes.set_xticks(places, [name.removeprefix(LOOK) for name in lesson.columns[1:]], parse_math=False)
    axes.set(title="Each profile", ylabel="Share of time looked at", ylim=(0, 1))
    axes.legend()


def _draw_vote(axes: Any, lesson: Lesson) -> None:
    for index, scores in lesson.clustering.scores.items():
        values = np.array([*scores.values()])
        vote = lesson.clustering.votes[index]
        axes.plot([*scores], (values - values.min()) / (np.ptp(values) + TINY), ".-", label=f"{index}: {vote}")
    axes.axvline(lesson.clustering.k, color="0.5", linestyle=":", label=f"chosen: {lesson.clustering.k}")
    axes.set(title="The vote", xlabel="Clusters", ylabel="Worst to best")
    axes.xaxis.get_major_locator().set_params(integer=True)
    axes.legend(fontsize=8)
