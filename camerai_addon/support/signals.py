"""The signals that ask a program to end."""

import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from types import FrameType

if sys.platform == "win32":  # which ends a program without asking
    ENDING_SIGNALS: tuple[signal.Signals, ...] = ()
else:
    ENDING_SIGNALS = (signal.SIGTERM, signal.SIGHUP)


@contextmanager
def handling(numbers: Iterable[int], handler: Callable[[int, FrameType | None], None]) -> Iterator[None]:
    """Gives some signals another handler until the block ends."""
    with ExitStack() as undo:
        for number in numbers:
            undo.callback(signal.signal, number, signal.signal(number, handler))
        yield
