"""Where a run will write: names for its files, and checks on those that are made before any work is spent."""

import os
import re
import sys
import unicodedata
from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from .errors import CameraiError

_LONGEST_NAME = 255  # bytes, or on Windows characters
_LONGEST_WORD = 60
_WRITE_BITS = 0o222
_DEVICE = re.compile(r"^(con|prn|aux|nul|(com|lpt)[1-9¹²³])(?= *(\.|$))", re.IGNORECASE)
_NOT_ON_WINDOWS = re.compile(r'[<>:"|?*\x00-\x1f]|[. ]$')


class FileUse(NamedTuple):
    """A file that a run reads or writes, and what a message calls it, such as "--report" or "the profile".

    Footage is the picture of a sequencer strip. No run reads that, so a render may replace it if it keeps a copy.
    """

    label: str
    path: Path
    is_footage: bool = False


def check_writable(path: Path) -> None:
    """Refuses a path that no file could be written to, or whose file must not be replaced."""
    try:
        fault = _fault_in_name(path) or _fault_in_file(path) or _fault_in_folder(real_path(path))
    except OSError as error:
        fault = error.strerror
    if fault:
        raise CameraiError(f"cannot write {path}: {fault}")


def check_apart(written: Iterable[FileUse], read: Iterable[FileUse] = ()) -> None:
    """Refuses to write a file that is also read, to write one twice, or to use one as another's folder."""
    readers = {identity(use.path): use for use in read}
    writers: dict[Hashable, FileUse] = {}
    folders: dict[Path, FileUse] = {}
    for use in written:
        key = identity(use.path)
        if key in readers:
            raise CameraiError(f"{use.label} would replace {use.path}, which is {readers[key].label}")
        if key in writers:
            raise CameraiError(f"{writers[key].label} and {use.label} are both {use.path}")
        writers[key] = use
        folders.setdefault(use.path.absolute().parent, use)
    for folder, use in folders.items():
        for parent in (folder, *folder.parents):
            if other := writers.get(identity(parent)):
                raise CameraiError(f"{other.label} is the file {other.path}, and {use.label} needs a folder there")


def check_outputs(written: Sequence[FileUse], read: Iterable[FileUse] = ()) -> None:
    for use in written:
        check_writable(use.path)
    check_apart(written, read)


def footage_among(rendered: Sequence[FileUse], used: Sequence[FileUse]) -> list[Path]:
    """The footage that a render would replace. It is refused if it would replace any other file that is used."""
    check_apart(rendered, [use for use in used if not use.is_footage])
    footage = {identity(use.path) for use in used if use.is_footage and use.path.exists()}
    return [use.path for use in rendered if footage and identity(use.path) in footage]


def is_same_file(one: Path, other: Path) -> bool:
    return identity(one) == identity(other)


def real_path(path: Path) -> Path:
    """Where a path's symbolic links lead. The file need not exist."""
    return Path(os.path.realpath(path))


def unreserved(name: str) -> str:
    """A file's name, with an underscore added where Windows would take it for a device, as it does aux.json."""
    return _DEVICE.sub(r"\g<0>_", name)


def safe_name(word: str, longest: int = _LONGEST_WORD) -> str:
    """A word with only the characters that a file's name may have on any system."""
    return re.sub(r"[^\w.-]+", "_", word)[:longest].strip("._") or "_"


def seen_from(folder: Path, file: Path) -> str:
    """A file's path relative to a folder, with forward slashes. On another drive, it is absolute."""
    folder = folder.absolute()
    file = file.absolute()
    return Path(os.path.relpath(file, folder) if file.anchor == folder.anchor else file).as_posix()


def identity(path: Path) -> Hashable:
    """A value that is the same for every spelling of one file's path."""
    with suppress(OSError):
        status = path.stat()
        if status.st_ino:  # some network drives number every file 0
            return status.st_dev, status.st_ino
    name = str(real_path(path))
    if sys.platform == "linux":
        return name
    return unicodedata.normalize("NFC", name).casefold()


def _fault_in_name(path: Path) -> str | None:
    names = [name for name in path.parts if name not in (path.anchor, "..")]
    for name in names:
        size = len(name) if sys.platform == "win32" else len(os.fsencode(name))
        if size > _LONGEST_NAME:
            return "a name in it is too long"
        if sys.platform == "win32" and (_DEVICE.match(name) or _NOT_ON_WINDOWS.search(name)):
            return f"Windows allows no file or folder to be called {name!r}"
    return None


def _fault_in_file(path: Path) -> str | None:
    if not path.exists():
        return "it is a link that leads back to itself" if real_path(path).is_symlink() else None
    if path.is_dir():
        return "it is a folder"
    if not path.is_file():
        return "it is a device or a pipe, and no file"
    if not (os.access(path, os.W_OK) and path.stat().st_mode & _WRITE_BITS):  # root has access to any file
        return "it is read-only"
    if sys.platform == "win32":
        try:
            real_path(path).replace(real_path(path))
        except PermissionError:
            return "it is open in another program"
    return None


def _fault_in_folder(path: Path) -> str | None:
    """Tries to make a file in the path's folder, since permissions do not tell on Windows or a network."""
    folder = next((parent for parent in path.parents if parent.exists()), Path(path.anchor))
    trial = folder / f".camerai-{os.urandom(6).hex()}"
    try:
        trial.touch()
    except OSError as error:
        return f"{folder} is not a folder that can be written to ({error.strerror})"
    trial.unlink()
    return None
