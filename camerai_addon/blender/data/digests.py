"""Numbers that stand for what objects are and how they move. They are the same at every frame, and under any name."""

import zlib
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from functools import cache
from operator import attrgetter
from typing import Any

import bpy
import numpy as np
from bpy.types import Object, Scene

from .as_rendered import ever_rendered, rendered_branches
from .character import SHAPED, movers_of
from .curves import all_curves, read_keys, strips_of
from .dependence import is_a_camera
from .materials import Materials, Surface
from .meshes import read_vertices

_PROBES = np.linspace(0.03, 0.97, 7)  # along a curve, where its interpolation and modifiers show
_TIMING = attrgetter("frame_start", "frame_end", "action_frame_start", "action_frame_end", "repeat", "mute")
_PLACEMENT = ("location", "rotation_euler", "rotation_quaternion", "scale")
_PLAIN = ("BOOLEAN", "INT", "FLOAT", "ENUM")
# Settings that change only what the viewport or an editor shows.
_ONLY_SHOWN = {"show_expanded", "show_viewport", "show_in_editmode", "show_on_cage", "is_active", "active", "levels"}


class Digests:
    """Keeps each object's digests until it is told to forget them, since reading a rig's keys or a mesh is slow.

    Those of cameras are never kept, since the add-on edits cameras without telling.
    """

    def __init__(self) -> None:
        self._known: dict[tuple[int, Callable[[Any], int]], int] = {}  # by session_uid and kind
        self.animated: set[int] = set()  # the objects that an edit to any action may have changed
        self._sums: dict[Hashable, int] = {}  # digests of many objects, which any edit drops
        self._materials = Materials()

    def forget(self, uids: set[int]) -> None:
        """Takes note that some data-blocks have been edited."""
        self._known = {key: digest for key, digest in self._known.items() if key[0] not in uids}
        self._sums.clear()
        self._materials = Materials()

    def motion(self, obj: Object) -> int:
        """Stands for an object's own keys, and for its place where that has none."""
        if obj.animation_data or getattr(obj.data, "animation_data", None):
            self.animated.add(obj.session_uid)
        return self._kept(obj, motion_digest)

    def whole(self, obj: Any) -> int:
        """Stands for its motion, its shape, and all that is set on it which could change those."""
        mesh = self._kept(obj.data, _mesh_digest) if obj.type == "MESH" else 0
        parent = self.motion(obj.parent) if obj.parent else None
        return digest_of_text((self.motion(obj), self._kept(obj, shaping_digest), mesh, parent))

    def of_subject(self, scene: Scene, target: Object) -> int:
        """Stands for the animation of all that moves a target."""
        if target not in self._sums:
            self._sums[target] = sum(map(self.motion, movers_of(scene, target)))
        return self._sums[target]

    def of_set(self, scene: Scene, ignored: Collection[Object] = ()) -> int:
        """Stands for all that renders in a scene, its actors too, and for what moves or shapes that."""
        key = (scene.session_uid, frozenset(ignored))
        if key not in self._sums:
            members = _set_of(scene) - key[1]
            self._sums[key] = sum(map(self.whole, members)) + self._of_glass(members)
        return self._sums[key]

    def _of_glass(self, objects: Collection[Any]) -> int:
        """Stands for which faces of some objects are glass. It is 0 where none are."""
        used = [self._materials.surface_of(material) for material in bpy.data.materials if material.users]
        if Surface.GLASS not in used:
            return 0
        digest = 0
        for obj in objects:
            if Surface.GLASS in (surfaces := self._materials.surfaces_of(obj)):
                slots = self._kept(obj.data, _slots_digest) if obj.type == "MESH" else 0
                digest += digest_of_text((self.whole(obj), list(map(int, surfaces)), slots))
        if any(modifier.type == "NODES" for obj in objects for modifier in obj.modifiers):  # they may set any material
            digest += used.count(Surface.GLASS)
        return digest

    def _kept(self, block: Any, digest_of: Callable[[Any], int]) -> int:
        key = (block.session_uid, digest_of)
        if key not in self._known or is_a_camera(block):
            self._known[key] = digest_of(block)
        return self._known[key]


def digest_of_text(facts: Any) -> int:
    """Stands for anything that is fully told by its `repr`."""
    return zlib.crc32(repr(facts).encode())


def motion_digest(obj: Any) -> int:
    curves = [*all_curves(obj), *(all_curves(obj.data) if obj.type == "CURVE" else ())]
    animated = {(curve.data_path, curve.array_index) for curve in curves}
    timing = [_TIMING(strip) for strip in strips_of(obj)] if obj.animation_data else ()
    rest = [one for path in _PLACEMENT for index, one in enumerate(getattr(obj, path)) if (path, index) not in animated]
    numbers = [*_key_numbers(curves), timing, rest]
    for spline in obj.data.splines if obj.type == "CURVE" else ():
        numbers.append([point.co[:] for point in spline.points])
        numbers.append([(*point.co, *point.handle_left, *point.handle_right) for point in spline.bezier_points])
    return _digest_of_numbers(numbers)


def shaping_digest(obj: Object) -> int:
    return digest_of_text(list(_shaping(obj)))


def keys_digest(holder: Any) -> int:
    """Stands for whatever animates a data-block."""
    return _digest_of_numbers(_key_numbers(all_curves(holder)))


def _digest_of_numbers(arrays: Iterable[Any]) -> int:
    digest = 0
    for numbers in arrays:
        digest = zlib.crc32(np.asarray(numbers, np.float32).tobytes(), digest)
    return digest


def _key_numbers(curves: Iterable[Any]) -> Iterator[Any]:
    for curve in curves:
        first, last = curve.range()
        yield from read_keys(curve, ("co", "handle_left", "handle_right")).values()
        yield [curve.mute, *(curve.evaluate(first + share * (last - first)) for share in _PROBES if not curve.driver)]
        yield list(curve.driver.expression.encode()) if curve.driver else ()


def _mesh_digest(mesh: Any) -> int:
    return _digest_of_numbers([read_vertices(mesh), (len(mesh.polygons), len(mesh.loops))])


def _slots_digest(mesh: Any) -> int:
    slots = np.empty(len(mesh.polygons), np.int32)
    mesh.polygons.foreach_get("material_index", slots)
    return _digest_of_numbers([slots])


def _set_of(scene: Any) -> set[Object]:
    layer = bpy.context.view_layer if scene == bpy.context.scene else scene.view_layers[0]
    branches = rendered_branches(layer.layer_collection)
    shown = {obj for branch, _ in branches for obj in branch.collection.objects if ever_rendered(obj)}
    members = {obj for obj in shown if obj.type in SHAPED or obj.instance_type != "NONE"}
    for obj in list(members):
        if obj.instance_collection:
            members.update(obj.instance_collection.all_objects)
    users: Any = bpy.data.user_map(subset=bpy.data.objects, value_types={"OBJECT", "NODETREE"})
    elsewhere = {obj for other in bpy.data.scenes if other != scene for obj in other.objects}
    elsewhere.difference_update(scene.objects, members)
    members.update(obj for obj, some in users.items() if not all(map(is_a_camera, some - elsewhere)))
    return {obj for obj in members if not is_a_camera(obj)}


def _shaping(obj: Any) -> Iterator[Any]:
    """What is set on an object, apart from its keys, its place and its mesh."""
    animated = {curve.data_path for curve in all_curves(obj)}
    bones = obj.pose.bones if obj.pose else ()
    yield obj.instance_type, obj.parent_bone, _plain(obj.matrix_parent_inverse)
    yield _unkeyed(
        obj, ("visible_camera", "delta_location", "delta_rotation_euler", "delta_scale", "rotation_mode"), animated
    )
    for bone in bones:
        yield bone.bone.head_local[:], bone.bone.tail_local[:], _unkeyed(bone, _PLACEMENT, animated)
    for part in [*obj.modifiers, *obj.constraints, *(one for bone in bones for one in bone.constraints)]:
        yield changed_settings(part, animated)
        if getattr(part, "node_group", None):
            yield list(_node_inputs(part))
    if obj.type in SHAPED - {"MESH"}:
        yield changed_settings(obj.data, {curve.data_path for curve in all_curves(obj.data)})
    if shape_keys := getattr(obj.data, "shape_keys", None):
        keyed = {curve.data_path for curve in all_curves(shape_keys)}
        yield keys_digest(shape_keys), [_unkeyed(block, ["value"], keyed) for block in shape_keys.key_blocks]


def _unkeyed(holder: Any, names: Iterable[str], animated: Collection[str]) -> dict[str, Any]:
    free = [name for name in names if not animated or holder.path_from_id(name) not in animated]
    return {name: _plain(getattr(holder, name)) for name in free}


def changed_settings(holder: Any, animated: Collection[str]) -> dict[str, Any]:
    """The unkeyed settings that are off their defaults, so that one which a later Blender adds changes nothing."""
    defaults = _defaults_of(holder.__class__)
    return {name: value for name, value in _unkeyed(holder, defaults, animated).items() if value != defaults[name]}


@cache
def _defaults_of(kind: Any) -> dict[str, Any]:
    left_out = {*_ONLY_SHOWN, *bpy.types.ID.bl_rna.properties.keys()}
    return {
        one.identifier: _plain(one.default_array if getattr(one, "is_array", False) else one.default)
        for one in kind.bl_rna.properties
        if one.type in _PLAIN and not one.is_readonly and one.identifier not in left_out
    }


def _node_inputs(modifier: Any) -> Iterator[Any]:
    """What is typed into a Geometry Nodes modifier and into its nodes, unless any of that has keys."""
    tree = modifier.node_group
    yield len(tree.nodes), len(tree.links), keys_digest(tree)
    if not tree.animation_data:
        yield [_plain(getattr(socket, "default_value", None)) for node in tree.nodes for socket in node.inputs]
    path = modifier.path_from_id()
    if not any(curve.data_path.startswith(path) for curve in all_curves(modifier.id_data)):
        yield [_plain(value) for value in _modifier_inputs(modifier)]


def _modifier_inputs(modifier: Any) -> list[Any]:
    if not hasattr(modifier, "properties"):  # they are custom properties up to Blender 5.0 at least
        return list(modifier.values())
    inputs = modifier.properties.inputs
    return [getattr(getattr(inputs, one.identifier), "value", None) for one in inputs.bl_rna.properties]


def _plain(value: Any) -> Any:
    """A value as numbers and text, with no address or name of a data-block in its `repr`."""
    if value is None or isinstance(value, int | float | str):
        return value
    if isinstance(value, set):
        return sorted(value)
    return [_plain(one) for one in value] if hasattr(value, "__len__") else None
