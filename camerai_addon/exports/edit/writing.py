"""Writes an edit in the format that each file's name asks for."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from ...support.errors import CameraiError
from ...support.files import writing
from .edit import Edit
from .edl import edl_text
from .otio import otio_text
from .shot_list import shot_table_text

FORMATS = {".otio": otio_text, ".edl": edl_text, ".csv": shot_table_text}


def check_edit_path(path: Path) -> None:
    if path.suffix.lower() not in FORMATS:
        raise CameraiError(f"cannot export an edit to {path}: end it in {', '.join(FORMATS)}")


@contextmanager
def writing_edit(edit: Edit, paths: Sequence[Path]) -> Iterator[None]:
    """Writes the files now, and puts them at their paths once the block has ended well."""
    with ExitStack() as files:
        for path in paths:
            check_edit_path(path)
            files.enter_context(writing(path, FORMATS[path.suffix.lower()](edit, path)))
        yield
