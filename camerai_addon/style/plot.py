"""A picture of what was learned: for each category, its clusters, what sets them apart, and the vote."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from ..geometry.arrays import TINY
from .learning import Lesson
from .segments import LOOK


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
