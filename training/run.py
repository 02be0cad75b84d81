"""A training run and its folder: run.json, checkpoint.zip, curve.png and model.onnx."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from matplotlib.figure import Figure

from ..camerai_addon.support.errors import CameraiError
from ..camerai_addon.support.files import replacing

RUN_FORMAT = 2
RECORD = "run.json"
CHECKPOINT = "checkpoint.zip"
CURVE = "curve.png"
MODEL = "model.onnx"


class Point(NamedTuple):
    """One rollout: the decisions and seconds spent so far, its mean reward, and its share fully in sight."""

    steps: int
    seconds: float
    reward: float
    fully_in_sight: float


@dataclass(frozen=True)
class Run:
    """What was asked for, and the learning curve so far. `levels` are names or paths; none means the standard mix."""

    levels: list[str]
    steps: int
    seed: int
    normalise: bool
    looks_ahead: bool = False
    curve: list[Point] = field(default_factory=list)

    @classmethod
    def load(cls, folder: Path) -> Self:
        if not (folder / RECORD).is_file() or not (folder / CHECKPOINT).is_file():
            raise CameraiError(f"{folder} holds no training run to resume")
        try:
            record = json.loads((folder / RECORD).read_bytes())
            if (version := record.pop("version")) not in range(1, RUN_FORMAT + 1):
                raise CameraiError(f"{folder / RECORD} has version {version}, and the latest known is {RUN_FORMAT}")
            return cls(**record | {"curve": [Point(*point) for point in record["curve"]]})
        except (ValueError, KeyError, TypeError) as error:
            raise CameraiError(f"{folder / RECORD} is damaged: {error}") from error

    def save(self, folder: Path) -> None:
        with replacing(folder / RECORD) as path:
            path.write_text(json.dumps({"version": RUN_FORMAT, **asdict(self)}))
        with replacing(folder / CURVE) as path:
            plot_curves({"": self}).savefig(path)


def plot_curves(runs: dict[str, Run]) -> Figure:
    """Learning curves side by side, each labelled by its key."""
    figure = Figure(figsize=(9, 3.4), layout="constrained")
    rewards, sightings = figure.subplots(1, 2)
    for label, run in runs.items():
        steps, _, reward, in_sight = np.reshape(run.curve, (-1, len(Point._fields))).T
        rewards.plot(steps / 1e6, reward, label=label)
        sightings.plot(steps / 1e6, 100 * in_sight)
    for axes, name in ((rewards, "Mean reward (at most 0.5)"), (sightings, "Fully in sight, while exploring (%)")):
        axes.set(xlabel="Decisions (millions)", ylabel=name)
        axes.grid(alpha=0.3)
    if len(runs) > 1:
        rewards.legend()
    return figure
