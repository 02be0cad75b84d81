"""`camerai evaluate`: measures a chase policy as the paper does."""

import math
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..goals.chase.policy import PAPER_MODEL, Policy
from ..support.errors import CameraiError
from . import DONE
from .train import find_level

_MOST_HOURS = 1000


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--model", type=Path, default=PAPER_MODEL, metavar="FILE", help="default: the paper's network")
    parser.add_argument("--level", action="append", help="I, II, III, IV or a .blend file (default: the four)")
    parser.add_argument("--hours", type=float, default=10, help="game time a level, in 10-minute runs (default: 10)")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="chooses the bots' walks (default: 0)")


def execute(arguments: Namespace) -> int:
    from ...training.evaluation import RUN_SECONDS, evaluate
    from ...training.levels.numbered import NUMBERED

    if not 0 < arguments.hours <= _MOST_HOURS:
        raise CameraiError(f"--hours must be above 0 and at most {_MOST_HOURS}")
    if arguments.seed < 0:
        raise CameraiError("--seed must not be negative")
    policy = Policy(arguments.model)
    runs = math.ceil(arguments.hours * 3600 / RUN_SECONDS)
    levels = {Path(text).name: find_level(text, NUMBERED) for text in arguments.level or NUMBERED}
    width = max(len("Level"), *map(len, levels))
    print(f"Per cent of time steps in sight, over {runs} × {RUN_SECONDS / 60:g} minutes a level")
    print(f"{'Level':{width}}  Camera     Fully  Partly     Not", flush=True)
    for name, level in levels.items():
        sightings = evaluate(policy, NUMBERED[level]() if isinstance(level, str) else level, runs, arguments.seed)
        for camera, seen in sightings.items():
            print(f"{name:{width}}  {camera:8}{seen.fully:8.2f}{seen.partly:8.2f}{seen.not_at_all:8.2f}", flush=True)
    return DONE
