"""`camerai train` trains a chase policy, and `camerai evaluate` measures one as the paper does."""

import math
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from ...training import evaluation
from ...training.levels.generated import GENERATED
from ...training.levels.level import Level
from ...training.levels.numbered import NUMBERED
from ...training.run import CHECKPOINT, CURVE, MODEL, RECORD, Run
from ..goals.chase.policy import PAPER_MODEL, Policy
from ..support.destinations import check_writable
from ..support.errors import CameraiError
from . import DONE
from .flags import Arguments
from .parser import TRAINING_STEPS

_MOST_STEPS = 10**12
_MOST_HOURS = 1000


def train(arguments: Arguments) -> int:
    from ...training import trainer  # which takes seconds to load

    folder = arguments.output
    for name in (RECORD, CHECKPOINT, CURVE, MODEL):
        check_writable(folder / name)
    if arguments.resume:
        flags = [arguments.level, arguments.look_ahead, arguments.no_normalise, arguments.model]
        if any(flags) or arguments.seed is not None:
            raise CameraiError("--resume keeps the run's own settings; only --steps may change")
        run = Run.load(folder)
    elif (folder / CHECKPOINT).exists():
        raise CameraiError(f"{folder} already holds a run: add --resume, or choose another folder")
    else:
        levels = [str(Path(text).absolute()) if Path(text).suffix else text for text in arguments.level]
        run = Run(levels, TRAINING_STEPS, arguments.seed or 0, not arguments.no_normalise, _looks_ahead(arguments))
    if arguments.steps is not None:
        run = replace(run, steps=arguments.steps)
    done = run.curve[-1].steps if run.curve else 0
    if run.steps <= done:
        raise CameraiError(f"--steps must be more than the {done} that the run has done")
    if run.steps > _MOST_STEPS:
        raise CameraiError(f"--steps must be at most {_MOST_STEPS:,}")

    trainer.train(run, [_find_level(text, [*NUMBERED, *GENERATED]) for text in run.levels], folder, arguments.model)
    print(f"Wrote {folder / MODEL} and {folder / CURVE}")
    return DONE


def evaluate(arguments: Arguments) -> int:
    if not 0 < arguments.hours <= _MOST_HOURS:
        raise CameraiError(f"--hours must be above 0 and at most {_MOST_HOURS}")
    policy = Policy(arguments.model or PAPER_MODEL)
    runs = math.ceil(arguments.hours * 3600 / evaluation.RUN_SECONDS)
    levels = {Path(text).name: _find_level(text, NUMBERED) for text in arguments.level or NUMBERED}
    width = max(len("Level"), *map(len, levels))
    print(f"Per cent of time steps in sight, over {runs} × {evaluation.RUN_SECONDS / 60:g} minutes a level")
    print(f"{'Level':{width}}  Camera     Fully  Partly     Not", flush=True)
    for name, level in levels.items():
        built = NUMBERED[level]() if isinstance(level, str) else level
        for camera, seen in evaluation.evaluate(policy, built, runs, arguments.seed).items():
            print(f"{name:{width}}  {camera:8}{seen.fully:8.2f}{seen.partly:8.2f}{seen.not_at_all:8.2f}", flush=True)
    return DONE


def _looks_ahead(arguments: Arguments) -> bool:
    """Whether a new run is of the kind that looks ahead. A model to start from settles that."""
    looks_ahead = Policy(arguments.model).looks_ahead if arguments.model else arguments.look_ahead
    if arguments.look_ahead and not looks_ahead:
        raise CameraiError(f"{arguments.model} is of the paper's kind, so a --look-ahead run cannot start from it")
    if looks_ahead and arguments.no_normalise:
        raise CameraiError("--no-normalise is only for the paper's kind of network")
    return looks_ahead


def _find_level(text: str, names: Collection[str]) -> str | Level:
    """One of `names`, in any letter case, or the level in a .blend file."""
    for name in names:
        if name.casefold() == text.casefold():
            return name
    if Path(text).suffix.lower() != ".blend":
        raise CameraiError(f"unknown level {text!r}: choose from {', '.join(names)}, or give a .blend file")

    from ..blender.capture.scenery import whole_set
    from ..blender.output.blend_file import open_blend

    open_blend(Path(text))
    return Level(*whole_set())
