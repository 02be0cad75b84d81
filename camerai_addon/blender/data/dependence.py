"""What the scene's motion depends on, beside its own keys."""

from collections.abc import Iterator
from typing import Any

import bpy
from bpy.types import Camera, Object

_DRIVEN = (
    *("objects", "armatures", "shape_keys", "curves", "meshes", "lattices", "metaballs"),
    *("node_groups", "particles", "textures", "cameras", "scenes"),
)
_OWN_MODULES = __name__.rpartition(".data.")[0]
_MOVED_BY_OTHERS = ("OBJECT", "NODETREE", "ARMATURE", "KEY", "CURVE", "MESH", "LATTICE", "META", "PARTICLE", "TEXTURE")


def drivers() -> Iterator[tuple[Any, Any]]:
    """Each driver that could move or shape something, with the data-block that has it."""
    for kind in _DRIVEN:
        for block in getattr(bpy.data, kind):
            if block.animation_data:
                for curve in block.animation_data.drivers:
                    yield block, curve.driver


def targets_of(driver: Any) -> list[Any]:
    """What the variables of a driver read."""
    return [target for variable in driver.variables for target in variable.targets]


def driven_by_python() -> list[Any]:
    """The data-blocks with a driver that runs Python code at each frame, which may give anything."""
    return [block for block, driver in drivers() if driver.type == "SCRIPTED" and not driver.is_simple_expression]


def frame_handlers() -> list[Any]:
    """The functions of other add-ons and scripts that run at each change of frame."""
    handlers = [*bpy.app.handlers.frame_change_pre, *bpy.app.handlers.frame_change_post]
    return [one for one in handlers if not str(getattr(one, "__module__", "")).startswith(_OWN_MODULES)]


def is_a_camera(block: Any) -> bool:
    return isinstance(block, Camera) or (isinstance(block, Object) and block.type == "CAMERA")


def follows_a_camera() -> bool:
    """Whether anything but a camera could change when a camera does, or when another one becomes the scene's."""
    cameras: set[Any] = {*bpy.data.cameras, *(obj for obj in bpy.data.objects if obj.type == "CAMERA")}
    users: Any = bpy.data.user_map(subset=list(cameras), value_types=set(_MOVED_BY_OTHERS))
    if any(some - cameras for some in users.values()):
        return True
    if any(node.bl_idname == "GeometryNodeInputActiveCamera" for tree in bpy.data.node_groups for node in tree.nodes):
        return True
    targets = [target for block, driver in drivers() if block not in cameras for target in targets_of(driver)]
    # A driver can also reach a camera by way of the scene.
    return any(one.id in cameras or "camera" in one.data_path or "objects" in one.data_path for one in targets)


def follows_the_scene() -> bool:
    """Whether an object could change when one of the scene's own settings does, such as its camera."""
    variables = [variable for _, driver in drivers() for variable in driver.variables]
    has_drivers = any(one.type == "CONTEXT_PROP" or one.targets[0].id_type == "SCENE" for one in variables)
    return has_drivers or follows_a_camera()


def followers_of(camera: Object) -> set[Object]:
    """The objects that track a camera, hang from it or are driven by it, and all that hangs from those."""
    users: Any = bpy.data.user_map(subset=[camera], value_types={"OBJECT"})[camera]
    return {obj for user in users if user.type != "CAMERA" for obj in (user, *user.children_recursive)}


def driven_by_name(obj: Object) -> Iterator[Any]:
    """The data-blocks with a driver that names an object in a path or an expression, and so has no pointer to it."""
    for block, driver in drivers():
        paths = [target.data_path for target in targets_of(driver)]
        if any(f"[{quote}{obj.name}{quote}]" in text for text in [driver.expression, *paths] for quote in "\"'"):
            yield block
