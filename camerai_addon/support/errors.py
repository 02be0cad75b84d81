"""The one error that users see."""

from collections.abc import Iterator
from contextlib import contextmanager


class CameraiError(Exception):
    """Bad input. The message is one line that names the cause, and nothing was changed."""


def system_failure(error: OSError) -> str:
    """The message for an error from the system, with the file that it is about, if any."""
    return f"{error.strerror}: {error.filename}" if error.filename else str(error)


def unspellable(error: UnicodeEncodeError) -> str:
    """The message for a path or an argument with a letter that the system's encoding lacks."""
    return f"this system's encoding, {error.encoding}, cannot spell {error.object!r}; set PYTHONUTF8=1"


@contextmanager
def within(place: str) -> Iterator[None]:
    """Puts a file's or an entry's name before any error in it."""
    try:
        yield
    except CameraiError as error:
        raise CameraiError(f"{place}: {error}") from error
