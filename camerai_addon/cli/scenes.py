"""Opens the scene that a command works on, sees that no output replaces what it reads, and loads its saved shots."""

from pathlib import Path
from typing import Any

import bpy

from ..blender.capture.cast import wanted_by
from ..blender.data.names import find_camera, respelt
from ..blender.output.blend_file import backups_of, follow_link, open_blend
from ..blender.output.used_files import files_used
from ..blender.saved.properties import ensure_registered
from ..blender.saved.shot import load_shot, settings_of
from ..shot.shot import Shot
from ..support.destinations import FileUse, check_outputs, is_same_file
from ..support.entries import spelt
from ..support.errors import CameraiError
from .as_job import reserved
from .flags import RENDERS, Arguments, files_read, homes_of


def open_scene(arguments: Arguments) -> Any:
    """Adds what Blender says of the file to the `file_notes`, and spells the names in the `settings` as it does."""
    check_outputs([FileUse(f"--{name}", path) for name, paths in homes_of(vars(arguments)).items() for path in paths])
    ensure_registered()
    if not arguments.inside_blender:
        arguments.file_notes += open_blend(arguments.scene, arguments.enable_autoexec)
    elif bpy.data.filepath:
        arguments.file_notes += follow_link()
    else:  # Blender carries on with its default cube when it cannot open the file
        raise CameraiError("no .blend file is open: run blender -b FILE --command camerai ...")
    check_outputs(*files_of_run(arguments))
    shot = respelt(Shot(**arguments.settings))
    arguments.settings = {name: getattr(shot, name) for name in arguments.settings}
    return bpy.context.scene


def files_of_run(arguments: Arguments) -> tuple[list[FileUse], list[FileUse]]:
    """The files that a command writes, apart from its renders, and those that it, its scene or its batch read.

    The scene alone may be saved over, and then leaves a backup, as it does in Blender.
    """
    homes = {name: paths for name, paths in homes_of(vars(arguments)).items() if name not in RENDERS}
    written = [FileUse(f"--{name}", path) for name, paths in homes.items() for path in paths]
    read = [*reserved().used, *files_used(), *files_read(arguments)]
    scene = Path(bpy.data.filepath)
    replaces_a_blend = arguments.output and arguments.output.suffix.lower() == ".blend" and arguments.output.exists()
    if replaces_a_blend:
        written += [FileUse("the backup of --output", backup) for backup in backups_of(arguments.output)]
    if not (replaces_a_blend and is_same_file(arguments.output, scene)):
        read += [FileUse("the scene", scene), *(FileUse("the scene's backup", one) for one in backups_of(scene))]
    return written, read


def shot_on_film(scene: Any, arguments: Arguments, composed: bool = False) -> Shot:
    """The saved shot of a camera that is only read, with the given settings in place of its own.

    With `composed`, a chase gets the default profile, so that its saved zones and roles are loaded too.
    """
    given = {"camera": None} | arguments.settings
    camera = find_camera(scene, arguments.settings["camera"]) if arguments.camera else scene.camera
    if not arguments.camera and len({marker.camera for marker in scene.timeline_markers} - {None}) > 1:
        given.setdefault("frames", None)  # the whole edit, and not just one camera's own range
    if composed and not settings_of(scene, camera).use_profile:
        given["profile"] = "default"
    return load_shot(scene, camera, **given)


def check_roles(shot: Shot, arguments: Arguments) -> None:
    """Refuses a --role that the shot never uses, since it is most likely misspelt."""
    roles = wanted_by(shot)[1]
    for role, _ in arguments.role:
        if spelt(role) not in roles:
            has = f"its roles are {', '.join(roles.values())}" if roles else "it has only the target"
            raise CameraiError(f"--role {role}: the shot has no such role; {has}")
