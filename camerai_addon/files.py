"""Reading the text that users write, and writing files whole or not at all."""

import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, count
from pathlib import Path

from .errors import CameraiError


def read_text(path: Path, most_bytes: int) -> str:
    """Errors do not name the file."""
    try:
        if path.stat().st_size > most_bytes:
            raise CameraiError(f"it may have at most {most_bytes:,} bytes")
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise CameraiError("it is not UTF-8 text; save it with the encoding UTF-8") from error
    except OSError as error:
        raise CameraiError(str(error.strerror)) from error


def check_writable(path: Path) -> None:
    """Refuses, before any work is spent, a path that no file could be written to."""
    if path.is_dir():
        raise CameraiError(f"cannot write {path}: it is a folder")
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise CameraiError(f"cannot write {path}: {folder} is not a folder that can be written to")


def unused(path: Path) -> Path:
    """The path or, where that is taken, the same with the first number that is not."""
    others = (path.with_stem(f"{path.stem}_{number}") for number in count(2))
    return next(one for one in chain([path], others) if not one.exists())


def write_text(path: Path, text: str) -> None:
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch path beside `path`, which takes its place once the block has ended well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f"{_scratch_prefix(path)}{os.urandom(6).hex()}{path.suffix}")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def remove_scratch(path: Path) -> None:
    """What a writer that was killed has left beside the path."""
    for scratch in path.parent.glob(f"{_scratch_prefix(path)}*"):
        scratch.unlink(missing_ok=True)


def _scratch_prefix(path: Path) -> str:
    return f".camerai-{zlib.crc32(os.fsencode(path.name)):08x}-"
