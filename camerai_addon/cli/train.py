"""`camerai train`: trains a chase policy."""

from argparse import ArgumentParser, Namespace
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ..goals.chase.policy import Policy
from ..support.destinations import check_writable
from ..support.errors import CameraiError
from . import DONE

if TYPE_CHECKING:
    from ...training.levels.level import Level

_STEPS = 50_000_000
_MOST_STEPS = 10**12


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--output", type=Path, required=True, metavar="DIR", help="the folder for the run and its model"
    )
    parser.add_argument(
        "--look-ahead",
        action="store_true",
        help="train the kind that looks ahead, which a chase uses (default: the paper's kind, or that of --model)",
    )
    parser.add_argument(
        "--level",
        action="append",
        help="I, II, III, IV, town, interior, tunnels, flat, hall, terraces or a .blend file; may be repeated",
    )
    parser.add_argument("--steps", type=int, metavar="N", help=f"decisions to learn from (default: {_STEPS})")
    parser.add_argument("--seed", type=int, metavar="N", help="the same seed trains the same model (default: 0)")
    parser.add_argument("--no-normalise", action="store_true", help="feed the paper's network raw metres and degrees")
    parser.add_argument("--model", type=Path, metavar="FILE", help="an ONNX policy to start from (default: a new one)")
    parser.add_argument("--resume", action="store_true", help="go on from the folder's checkpoint, with its settings")


def execute(arguments: Namespace) -> int:
    from ...training.levels.generated import GENERATED
    from ...training.levels.numbered import NUMBERED
    from ...training.run import CHECKPOINT, CURVE, MODEL, RECORD, Run
    from ...training.trainer import train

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
        levels = [str(Path(text).absolute()) if Path(text).suffix else text for text in arguments.level or []]
        run = Run(levels, _STEPS, arguments.seed or 0, not arguments.no_normalise, _looks_ahead(arguments))
    if arguments.steps is not None:
        run = replace(run, steps=arguments.steps)
    done = run.curve[-1].steps if run.curve else 0
    if run.steps <= done:
        raise CameraiError(f"--steps must be more than the {done} that the run has done")
    if run.steps > _MOST_STEPS:
        raise CameraiError(f"--steps must be at most {_MOST_STEPS:,}")
    if not 0 <= run.seed < 2**31:
        raise CameraiError(f"--seed must be from 0 to {2**31 - 1}")

    train(run, [find_level(text, [*NUMBERED, *GENERATED]) for text in run.levels], folder, arguments.model)
    print(f"Wrote {folder / MODEL} and {folder / CURVE}")
    return DONE


def _looks_ahead(arguments: Namespace) -> bool:
    """Whether a new run is of the kind that looks ahead. A model to start from settles that."""
    looks_ahead = Policy(arguments.model).looks_ahead if arguments.model else arguments.look_ahead
    if arguments.look_ahead and not looks_ahead:
        raise CameraiError(f"{arguments.model} is of the paper's kind, so a --look-ahead run cannot start from it")
    if looks_ahead and arguments.no_normalise:
        raise CameraiError("--no-normalise is only for the paper's kind of network")
    return looks_ahead


def find_level(text: str, names: Collection[str]) -> "str | Level":
    """One of `names`, in any letter case, or the level in a .blend file."""
    for name in names:
        if name.casefold() == text.casefold():
            return name
    if Path(text).suffix.lower() != ".blend":
        raise CameraiError(f"unknown level {text!r}: choose from {', '.join(names)}, or give a .blend file")

    from ...training.levels.level import Level
    from ..blender.capture.scenery import whole_set
    from ..blender.output.blend_file import open_blend

    open_blend(Path(text))
    return Level(*whole_set())
