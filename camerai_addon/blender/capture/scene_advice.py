"""Where the scene that was captured may not be the one that renders."""

from collections.abc import Iterator
from typing import Any

import bpy
import numpy as np

from ...audit.report import Report
from ...scene.excerpt import Excerpt
from ..data.as_rendered import rendered_branches
from ..data.dependence import driven_by_python
from ..data.materials import has_textured_alpha

_JITTER = 0.003  # metres between one place that Blender can store and the next, from which on it shows


def scene_advice(excerpt: Excerpt) -> Iterator[str]:
    scene = bpy.context.scene
    yield from missing_data_advice()
    if bpy.app.autoexec_fail and (names := list(dict.fromkeys(block.name for block in driven_by_python()))):
        yield (
            f"Scripts in this file are not run, so drivers of {', '.join(names[:3])} were skipped and the motion may "
            "be wrong. If you trust the file, allow them in Blender or with --enable-autoexec."
        )
    physics = scene.rigidbody_world
    is_simulated = physics and physics.enabled and physics.collection and not physics.point_cache.is_baked
    if is_simulated and excerpt.first_frame > physics.point_cache.frame_start:
        yield "The rigid bodies start before this range and are not baked, so their motion may be wrong."
    own = _collections(bpy.context.view_layer)
    for layer in scene.view_layers:
        if layer.use and (missed := sorted(_collections(layer) - own)):
            yield f"Only the active view layer has obstacles, and {layer.name} also renders {', '.join(missed[:3])}."
    farthest = abs(excerpt.to_world[:3, 3]).max() + excerpt.unit * abs(excerpt.target.centres).max()
    if np.spacing(np.float32(farthest)) > _JITTER * excerpt.unit:
        yield f"{excerpt.target.name} is so far from the origin, for its size, that Blender's keys will jitter."


def alpha_advice(report: Report) -> Iterator[str]:
    """Notes what hides the subject, and may be a window whose alpha was not read."""
    for name in dict.fromkeys(one.obstacle for one in report.problems if one.kind in ("hidden", "face_hidden")):
        obj: Any = bpy.context.scene.objects.get(name or "")
        if obj and any(has_textured_alpha(slot.material) for slot in obj.material_slots):
            yield f"{name} has its alpha in a texture, and counts as opaque. If it is glass, add it to See Through."


def missing_data_advice() -> Iterator[str]:
    if missing := _missing_linked_data():
        more = f", and {len(missing) - 3} more" if len(missing) > 3 else ""
        yield f"Linked data is missing, so the scene may not be whole: {', '.join(missing[:3])}{more}."


def _missing_linked_data() -> list[str]:
    """The libraries that were not found, and then what was not found in the others."""
    if not bpy.data.libraries:
        return []
    lists = [getattr(bpy.data, one.identifier) for one in bpy.data.bl_rna.properties if one.type == "COLLECTION"]
    blocks = [block for blocks in lists for block in blocks if block.is_missing and block.library]
    libraries = [f"the library {block.library.filepath}" for block in blocks if block.library.is_missing]
    others = [f"{block.name} from {block.library.filepath}" for block in blocks if not block.library.is_missing]
    return list(dict.fromkeys([*libraries, *others]))


def _collections(layer: Any) -> set[str]:
    return {branch.name for branch, _ in rendered_branches(layer.layer_collection) if branch.collection.objects}
