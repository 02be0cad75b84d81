"""The files that a shot's settings have it read."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..goals.chase.policy import LOOK_AHEAD_MODEL, PAPER_MODEL
from ..shot.presets import path_of
from ..style.adapting import style_files
from ..support.destinations import FileUse

Source = str | os.PathLike[str]


def files_read(
    profiles: Iterable[Source | None] = (),
    model: Source | None = None,
    style: Source | None = None,
    events: Source | None = None,
    speech: Source | None = None,
) -> Iterator[FileUse]:
    """The files that these settings name. A profile may be a preset's name, and a style learned or for directing."""
    for profile in filter(None, profiles):
        if (path := path_of(profile)).is_file():
            yield FileUse("the profile", path)
    models = [Path(model)] if model else [LOOK_AHEAD_MODEL, PAPER_MODEL]
    yield from (FileUse("the model", file) for file in models)
    if style:
        yield from (FileUse("a file of the style", file) for file in style_files(Path(style)))
    if events:
        yield FileUse("the table of events", Path(events))
    if speech:
        yield FileUse("the speech", Path(speech))
