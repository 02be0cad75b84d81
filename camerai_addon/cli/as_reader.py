"""The program with which a batch finds out which files its scenes use. None of their scripts is run."""

import json
import sys
from contextlib import suppress
from pathlib import Path

from ..support.destinations import real_path
from ..support.errors import CameraiError
from ..support.files import write_text
from .as_job import end_with_the_batch
from .interrupts import exit_at_once


def _read_scenes(listed: Path) -> None:
    """Writes a `SceneFiles` for each scene beside the list. It is empty while the scene is being opened."""
    import bpy

    from ..blender.output.blend_file import open_blend
    from ..blender.output.passes import pass_folders
    from ..blender.output.used_files import files_used
    from ..blender.saved.properties import ensure_registered

    ensure_registered()
    for row, (name, scene) in enumerate(json.loads(listed.read_bytes())):
        result = listed.with_name(f"{row:06}.files")
        write_text(result, json.dumps([[], []]))
        with suppress(CameraiError):  # the scene's own job will report that
            open_blend(Path(scene))
            used = list(files_used(f"the scene of the job {name}"))
            folders = [real_path(folder) for folder in pass_folders(bpy.context.scene)]
            write_text(result, json.dumps([used, folders], default=str))


if __name__ == "__main__":
    end_with_the_batch()
    _read_scenes(Path(sys.argv[1]))
    exit_at_once(0)
