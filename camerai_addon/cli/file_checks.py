"""Checks that a command can write all that it is asked to, and that none of it is a file that it reads."""

from argparse import Namespace
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from ..batch.flag_rules import RENDER_FLAGS, check_not_blend, files_read, homes_of
from ..batch.reserving import reserved
from ..shot.shot import Shot
from ..support.destinations import FileUse, check_apart, check_writable, footage_among, is_same_file
from .outputs import Render


def check_outputs(arguments: Namespace) -> None:
    """Refuses outputs that cannot be written or that clash, as far as is known before the scene is opened."""
    check_not_blend(vars(arguments))
    outputs = list(_outputs(arguments))
    for output in outputs:
        check_writable(output.path)
    check_apart(outputs)


def check_inputs_are_kept(arguments: Namespace, shots: Sequence[Shot], renders: Sequence[Render] = ()) -> list[Path]:
    """Refuses outputs that would replace a file that the open scene, its shots or its batch read.

    The scene alone may be saved over, and then leaves a backup, as it does in Blender. Returns the footage that
    the renders would replace, of which copies must be kept.
    """
    import bpy

    from ..blender.output.blend_file import backups_of
    from ..blender.output.used_files import files_used

    scene = Path(bpy.data.filepath)
    written = [use for use in _outputs(arguments) if use.label.removeprefix("--") not in RENDER_FLAGS]
    rendered = [use for render in renders for use in render.uses]
    batch = reserved()
    patterns = [FileUse(render.flag, render.files.path) for render in renders]
    check_apart(dict.fromkeys([*patterns, *rendered]), batch.written)
    if renders and not arguments.preview:
        from ..blender.output.compositor import passes_there

        passes = [path for one in renders for path in passes_there(bpy.context.scene, one.subfolder, one.frames)]
        rendered += [FileUse("a File Output node", path) for path in passes]
    read = [*batch.used, *files_used(), *_named_inputs(vars(arguments))]
    for shot in shots:
        read += files_read(model=shot.model, style=shot.style, events=shot.events)
    output = getattr(arguments, "output", None)
    saves_the_scene = False
    if output and output.suffix.lower() == ".blend" and output.exists():
        for backup in backups_of(output):
            check_writable(backup)
            written.append(FileUse("the backup of --output", backup))
        saves_the_scene = is_same_file(output, scene)
    if not saves_the_scene:
        read.append(FileUse("the scene", scene))
        read += [FileUse("the scene's backup", backup) for backup in backups_of(scene)]
    check_apart(written, read)
    check_apart([*written, *rendered])
    return footage_among(rendered, read)


def _outputs(arguments: Namespace) -> Iterator[FileUse]:
    for name, paths in homes_of(vars(arguments)).items():
        yield from (FileUse(f"--{name}", path) for path in paths)


def _named_inputs(given: Mapping[str, Any]) -> Iterator[FileUse]:
    """The profiles, the directing style and the speech that the flags name. A shot keeps no path of those."""
    profiles = [given.get("profile"), *(zone.get("profile") for zone in given.get("zones", ()))]
    return files_read(profiles, style=given.get("style"), speech=given.get("speech"))
