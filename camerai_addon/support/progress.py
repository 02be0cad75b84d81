"""Long work as generators: they yield how far they are, from 0 to 1, and return their result."""

from collections.abc import Callable, Generator
from contextlib import closing
from typing import TypeVar

Result = TypeVar("Result")
Work = Generator[float, None, Result]


def finish(work: Work[Result], show: Callable[[float], object] = lambda _: None) -> Result:
    """Does all the work without a break. `show` is told how far it is."""
    while True:
        try:
            show(next(work))
        except StopIteration as done:
            return done.value


def part(work: Work[Result], start: float, stop: float) -> Work[Result]:
    """The work, as the part from `start` to `stop` of something larger."""
    with closing(work):
        while True:
            try:
                share = next(work)
            except StopIteration as done:
                return done.value
            yield start + (stop - start) * share
