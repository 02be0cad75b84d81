"""Reading the text that users write, and writing files whole or not at all."""

import io
import os
import re
import shutil
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from itertools import chain, count, pairwise
from pathlib import Path
from tempfile import mkdtemp

from .destinations import check_writable, real_path
from .errors import CameraiError

MOST_BYTES = 200_000_000  # in a file that is read whole
_SPARE_ROOM = 65_536  # bytes; more than a disk's last block has left
_COPIES = "replaced"  # the folder for old footage
_clearings: list[Callable[[], None]] = []  # one for each scratch file that is in use
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252", "cp932"]  # the last is Windows's Shift-JIS


def read_text(path: Path, most_bytes: int = MOST_BYTES) -> str:
    """The text of a UTF-8 file, as TOML and JSON are. Errors do not name the file: `within` adds that."""
    try:
        return io.StringIO(_content(path, most_bytes).decode("utf-8-sig"), newline=None).read()
    except UnicodeDecodeError as error:
        raise CameraiError("it is not UTF-8 text; save it with the encoding UTF-8") from error


def possible_texts(path: Path, most_bytes: int) -> list[str]:
    """As `read_text`, in each of `_ENCODINGS` that the file may have. UTF-8 comes first, and then the likeliest."""
    from charset_normalizer import from_bytes  # only here, so that a bake does not wait for it

    # At the usual threshold, a short file with a few accents counts as no text at all.
    found = from_bytes(_content(path, most_bytes), cp_isolation=_ENCODINGS, threshold=1.0, preemptive_behaviour=False)
    if not found:
        raise CameraiError("it is not text in UTF-8, UTF-16, Windows-1252 or Shift-JIS; save it as UTF-8")
    matches = sorted(found, key=lambda match: match.encoding != "utf_8")
    return [io.StringIO(str(match), newline=None).read() for match in matches]


def _content(path: Path, most_bytes: int) -> bytes:
    try:
        if path.stat().st_size > most_bytes:
            raise CameraiError(f"it may have at most {most_bytes:,} bytes")
        return path.read_bytes()
    except OSError as error:
        raise CameraiError(str(error.strerror)) from error


def utf8_text(key: str, value: str) -> str:
    """Refuses text with bytes that are not UTF-8. Python hands those on as surrogates, which no file can hold."""
    if re.search(r"[\x00\ud800-\udfff]", value):
        raise CameraiError(f"{key} is {value!r}, which is not UTF-8 text")
    return value


def unused(path: Path) -> Path:
    """The path or, if a file has it, the first free one of name_2, name_3 and so on."""
    others = (path.with_stem(f"{path.stem}_{number}") for number in count(2))
    return next(one for one in chain([path], others) if not one.exists())


def write_text(path: Path, text: str) -> None:
    with writing(path, text):
        pass


def move(file: Path, path: Path) -> None:
    """Puts a finished file at the path, which may be a link to another disk."""
    with replacing(path) as scratch:
        shutil.move(file, scratch)


@contextmanager
def writing(path: Path, text: str) -> Iterator[None]:
    """Writes the text now, and puts it at the path once the block has ended well."""
    with replacing(path) as scratch:
        # A path may have bytes that are not UTF-8, and this spells them as JSON does.
        scratch.write_text(text, encoding="utf-8", errors="backslashreplace", newline="\n")
        yield


@contextmanager
def replacing(path: Path, backups: Sequence[Path] = ()) -> Iterator[Path]:
    """A scratch path to write, which takes the path's place once the block has ended well.

    A symbolic link stays one, and a file keeps its permissions. The old file becomes the first of the `backups`, each
    of which replaces the next. Nest these to write several files, or none.
    """
    check_writable(path)
    real = real_path(path)
    with scratch_beside(path, real) as scratch:
        yield scratch
        with suppress(OSError):  # there may be no old file, and not every file system has permissions
            shutil.copymode(real, scratch)
        try:
            if real.exists():
                _rotate([real, *backups])
            scratch.replace(real)
        except PermissionError as error:  # on Windows, another program has opened it since it was checked
            kept = scratch.rename(unused(real))
            raise CameraiError(f"cannot replace {path}: {error.strerror}; the new file is {kept}") from error


@contextmanager
def scratch_beside(path: Path, place: Path | None = None) -> Iterator[Path]:
    """An unused, hidden path with the same suffix, beside `place` or else beside the path.

    Whatever is left there is removed afterwards, and so is each folder that was made for it and is empty. An error
    from the system is reported as one in writing the path.
    """
    place = (place or path).absolute()
    scratch = place.with_name(f"{_scratch_prefix(place)}{os.urandom(6).hex()}{path.suffix}")
    new_folders = [folder for folder in place.parents if not folder.exists()]

    def clear() -> None:
        _remove(scratch)
        with suppress(OSError):
            for folder in new_folders:
                folder.rmdir()

    with clearing(clear), _as_failure_to_write(path):
        place.parent.mkdir(parents=True, exist_ok=True)
        yield scratch


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A new folder among the system's temporary files, which is removed afterwards as far as it can be."""
    folder = Path(mkdtemp())
    with clearing(partial(_remove, folder)):
        yield folder


@contextmanager
def clearing(clear: Callable[[], None]) -> Iterator[None]:
    """Calls a function that removes scratch files when the block ends, or when the process must end before that."""
    _clearings.append(clear)
    try:
        yield
    finally:
        clear()
        _clearings.remove(clear)


def clear_all_scratch() -> None:
    """Removes the scratch files that are in use. It is for another thread, which then ends the process."""
    for clear in reversed(_clearings.copy()):
        clear()


@contextmanager
def keeping_copies(footage: Sequence[Path]) -> Iterator[list[str]]:
    """Copies the footage that the block is to replace to a new folder beside it. Gives notes for the user.

    The copy of a file that the block leaves as it was is removed again.
    """
    stamps = {real_path(file): stamp(file) for file in footage}
    folders = {parent: unused(parent / _COPIES) for parent in dict.fromkeys(file.parent for file in stamps)}
    copies = {file: folders[file.parent] / file.name for file in stamps}
    try:
        for file, copy in copies.items():
            with replacing(copy) as scratch:
                shutil.copy2(file, scratch)
        yield [f"The render replaces a strip's footage, and keeps the old in {folder}." for folder in folders.values()]
    finally:
        for file, copy in copies.items():
            with suppress(OSError):
                if stamp(file) == stamps[file]:
                    copy.unlink()
                    copy.parent.rmdir()


def stamp(file: Path) -> tuple[int, int]:
    """A file's size and time, by which it is known to be unchanged."""
    status = file.stat()
    return status.st_size, status.st_mtime_ns


def check_room_after(file: Path, path: Path) -> None:
    """Refuses a scratch file if the disk is full, since it may then have been truncated. The message names `path`.

    Blender ignores some failed writes, and a file that lacks only its end can still be opened.
    """
    with _as_failure_to_write(path), file.open("ab") as end:
        size = end.tell()
        end.write(os.urandom(_SPARE_ROOM))  # zeros take no room on a disk that compresses
        end.truncate(size)


def remove_scratch(path: Path) -> None:
    """Removes what a writer that was killed has left beside the path."""
    for place in {path, real_path(path)}:
        for scratch in place.parent.glob(f"{_scratch_prefix(place)}*"):
            _remove(scratch)


def _rotate(versions: Sequence[Path]) -> None:
    for older, newer in pairwise(reversed(versions)):
        if newer.exists():
            newer.replace(older)


@contextmanager
def _as_failure_to_write(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CameraiError(f"cannot write {path}: {error.strerror or error}") from error


def _remove(scratch: Path) -> None:
    shutil.rmtree(scratch, ignore_errors=True)
    with suppress(OSError):
        scratch.unlink()


def _scratch_prefix(path: Path) -> str:
    return f".camerai-{zlib.crc32(os.fsencode(path.name)):08x}-"
