"""An audit as a picture: the plan view, over a timeline of visibility."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from ..geometry.arrays import Floats, length, transform
from ..geometry.pose import around
from ..geometry.rays.caster import RayCaster
from ..geometry.rays.tree import MISS
from ..scene.excerpt import Excerpt
from ..support.errors import CameraiError
from .judge import Audit
from .report import headline
from .trace import GRADES

_SUFFIXES = (".png", ".svg", ".pdf", ".jpg")
_COLOURS = np.array(list(GRADES.values()))
_SCANS = 150
_SCAN = around(np.linspace(0, 2 * np.pi, 240, endpoint=False), 1.0, 0.0)
_SCAN_REACH = 8.0  # metres
_LABELS = 12  # frame numbers along the path


def check_plot_path(path: Path) -> None:
    if path.suffix.lower() not in _SUFFIXES:
        raise CameraiError(f"the plot {path} must end in one of {', '.join(_SUFFIXES)}")


def write_plot(path: Path, audit: Audit, excerpt: Excerpt, rays: RayCaster) -> None:
    figure = Figure(figsize=(10, 10), layout="constrained")
    report = audit.report
    plan, timeline = figure.subplots(2, height_ratios=[4, 1])
    figure.suptitle(f"{report.camera} on {report.target}. {headline(report)}", parse_math=False)
    _draw_plan(plan, audit, excerpt, rays)
    _draw_timeline(timeline, audit.trace)
    keys = [*plan.get_lines(), *(Patch(color=colour, label=grade) for grade, colour in GRADES.items())]
    figure.legend(handles=keys, loc="outside lower center", ncols=len(keys), frameon=False)
    figure.savefig(path, dpi=110)


def _draw_plan(axes: Any, audit: Audit, excerpt: Excerpt, rays: RayCaster) -> None:
    trace = audit.trace
    subject = transform(excerpt.to_world, excerpt.target.centres)[:, :2]
    axes.scatter(*_walls(excerpt, rays)[:, :2].T, s=1.5, color="0.6", linewidths=0, rasterized=True)
    axes.plot(*subject.T, "k--", linewidth=0.8, label="subject")
    eyes = trace["eye"][:, :2]
    joined = ~np.isin(trace["frame"][1:], audit.report.cuts)
    steps = np.stack([eyes[:-1], eyes[1:]], axis=1)[joined]
    grades = trace["grade"][1:][joined]
    axes.add_collection(LineCollection(steps, colors=_COLOURS[grades], linewidths=2.5, capstyle="round"))
    faulty = np.flatnonzero(trace["grade"])
    axes.scatter(*eyes[faulty].T, s=22, color=_COLOURS[trace["grade"][faulty]], zorder=3)
    labelled = np.full(2, np.inf)
    for index in np.linspace(0, len(trace) - 1, _LABELS).astype(int):
        if length(eyes[index] - labelled) > excerpt.unit:
            axes.add_collection(LineCollection([[eyes[index], subject[index]]], colors="0.3", linewidths=0.5))
            axes.annotate(trace["frame"][index], eyes[index], (4, 4), textcoords="offset points", fontsize=8)
            labelled = eyes[index]
    axes.set(aspect="equal", adjustable="datalim", xlabel="X", ylabel="Y")


def _walls(excerpt: Excerpt, rays: RayCaster) -> Floats:
    """The points that level rays from the subject's head meet. Unlike a slice, they follow it from floor to floor."""
    frames = np.linspace(0, len(excerpt.times) - 1, _SCANS).astype(int)
    origins = excerpt.target.body[frames, :1]
    hits = rays.cast(origins, _SCAN, _SCAN_REACH, excerpt.times[frames, None], excerpt.target.number[0])
    return transform(excerpt.to_world, (origins + _SCAN * hits.distance[..., None])[hits.face != MISS])


def _draw_timeline(axes: Any, trace: np.ndarray) -> None:
    edges = np.arange(trace["frame"][0], trace["frame"][-1] + 2) - 0.5
    for grade, colour in enumerate(_COLOURS):
        ours = trace[trace["grade"] == grade]
        heights = np.full(len(edges) - 1, -1)
        heights[ours["frame"] - trace["frame"][0]] = ours["seen"]
        axes.stairs(heights, edges, baseline=-1, fill=True, color=colour)
    axes.set(xlim=edges[[0, -1]], ylim=(-1, 8.3), yticks=[0, 4, 8], xlabel="Frame", ylabel="Corners in view")
