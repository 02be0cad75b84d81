"""The one error that users see."""

from collections.abc import Iterator
from contextlib import contextmanager


class CameraiError(Exception):
    """Bad input. The message is one line that names the cause, and nothing was changed."""


# The errors that a user can cause. Any other is a fault of the program.
USER_ERRORS = (CameraiError, OSError, UnicodeEncodeError)


def message_of(error: Exception) -> str:
    """What to tell the user of one of the `USER_ERRORS`."""
    if isinstance(error, UnicodeEncodeError):
        return f"this system's encoding, {error.encoding}, cannot spell {error.object!r}; set PYTHONUTF8=1"
    if isinstance(error, OSError) and error.filename:
        return f"{error.strerror}: {error.filename}"
    return str(error)


def first_line(error: Exception) -> str:
    """The first line of another program's error, without the word that Blender puts before its own."""
    return str(error).strip().removeprefix("Error: ").partition("\n")[0]


@contextmanager
def within(place: str) -> Iterator[None]:
    """Puts a file's or an entry's name before any error in it."""
    try:
        yield
    except CameraiError as error:
        raise CameraiError(f"{place}: {error}") from error
