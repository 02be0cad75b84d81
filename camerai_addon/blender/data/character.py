"""Which objects make up the character that was picked by any one of its parts."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile
from typing import Any

import numpy as np
from bpy.types import Depsgraph, Object, Scene
from mathutils import Matrix

from ...anatomy.assembly import heads_on_bodies, is_a_creature, is_headgear
from ...anatomy.skeleton import is_head, words_of
from ...geometry.arrays import Floats, transform
from ...geometry.obstacles import extent_of
from ...speech.names import is_telling
from ...speech.names import words_of as name_words
from .curves import TRANSFORM_PATHS, all_curves, is_animated, read_keys
from .vertex_animation import bodies_among, follows_a_cache, has_vertex_animation, meshes_now

_ATTACHING = {"CHILD_OF", "COPY_TRANSFORMS", "COPY_LOCATION", "ARMATURE"}
_CARRYING = {*_ATTACHING, "FOLLOW_PATH", "CLAMP_TO", "TRANSFORM_CACHE", "ACTION"}

DRAWINGS = {"GREASEPENCIL", "GPENCIL"}  # the second is its name before Blender 4.3
SHAPED = {"MESH", "CURVE", "SURFACE", "META", "FONT", *DRAWINGS}

_UPRIGHT = (1.4, 8.0)  # a passenger's height over their width, at least and at most
_ROOM_FOR_A_PASSENGER = 1.2  # the length of what carries them, over their height
_ROOM_FOR_A_PROP = 3.0  # the same, for any thing that lies on another
_JOINT = 0.15  # of a part's size: the widest gap between it and the rest of its figure
_WHOLE = 10.0  # how many times larger than one part a figure may be
_DRESSED = 1.5  # how many times larger a body may be with all that it wears
_PEER = 0.6  # of a body's size, from which another body is no part of it
_NECK = 0.25  # of a head's size: how far outside its skin its joint may be


@dataclass(frozen=True)
class Character:
    """The objects that make up one subject. `root` names it and gives its box its axes. `rig` is its main armature.

    `instancer` is the part that shows the rig, where that is in an instanced collection. With a `bone`, the subject is
    only that much of it. `head` is the bone or part that the user named as that. One that `is_part` is filmed apart
    from the whole that it belongs to. `head_rigs` are further armatures, whose skin is its head or is worn on that.
    """

    root: Object
    rig: Object | None
    parts: frozenset[Object]
    instancer: Object | None = None
    bone: str = ""
    head: str = ""
    is_part: bool = False
    head_rigs: tuple[Object, ...] = ()

    @property
    def name(self) -> str:
        return f"{self.root.name} ({self.bone})" if self.bone else self.root.name

    @cached_property
    def bones(self) -> set[int]:
        """The indices of its bone, and of the pose bones under that."""
        bones = self.rig.pose.bones
        return {bones.find(bone.name) for bone in [bones[self.bone], *bones[self.bone].children_recursive]}

    @property
    def has_body(self) -> bool:
        return any(part.type in SHAPED or part.instance_type != "NONE" for part in self.parts)

    @property
    def is_carried(self) -> bool:
        """Whether it only goes along with some other body that it is parented to."""
        carriers = _chain(self.root, past_rigs=True)[1:]
        return any(carrier.type in SHAPED - {"CURVE"} for carrier in carriers) or is_passenger(self.root)

    @property
    def parent(self) -> Object | None:
        """What it is parented or constrained to."""
        return next(iter(_chain(self.root, past_rigs=True)[1:]), None)

    @cached_property
    def own_parents(self) -> list[Object]:
        """The Empties above its root that hold no other rig or body, and no more than it could wear."""

        def is_its_alone(parent: Object) -> bool:
            others = set(parent.children_recursive) - self.parts
            if parent.type != "EMPTY" or any(obj.type == "ARMATURE" or has_vertex_animation(obj) for obj in others):
                return False
            if _extent(others) is None:
                return True
            return _extent(self.parts) is not None and _size(others | self.parts) < _DRESSED * _size(self.parts)

        return list(takewhile(is_its_alone, _chain(self.root, past_rigs=True)[1:]))

    def has(self, owner: Object, source: Object) -> bool:
        return owner in self.parts and source not in self._widgets

    def instance_matrix(self, graph: Depsgraph) -> Any:
        """The matrix that takes the rig from its own place to where it is shown."""
        if not self.instancer:
            return Matrix.Identity(4)
        return self.instancer.evaluated_get(graph).matrix_world @ self.instance_offset

    @property
    def instance_offset(self) -> Any:
        """The matrix that takes the origin of the instancer's collection to the instancer's own."""
        return Matrix.Translation(-self.instancer.instance_collection.instance_offset)

    @cached_property
    def _widgets(self) -> set[Object]:
        return _widgets_of([self.rig, *self.head_rigs] if self.rig else [])

    def describe(self) -> str:
        meshes = sum(part.type == "MESH" for part in self.parts)
        if self.bone or (self.instancer and not meshes):
            return self.name
        count = "1 mesh" if meshes == 1 else f"{meshes} meshes"
        if self.rig:
            return f"{self.root.name} (rig, {count})" if meshes else f"{self.root.name} (skeleton)"
        return f"{self.root.name} ({count})" if meshes > 1 else self.root.name


class Ties:
    """Which objects of a scene are fixed to which. The `ignored` objects are no part of any character.

    `creatures` keeps the answers of `is_a_creature`, which are slow to find. Given one, it starts from those.
    """

    def __init__(
        self, scene: Scene, ignored: Collection[Object] = (), creatures: dict[Hashable, bool] | None = None
    ) -> None:
        self._creatures = {} if creatures is None else creatures
        self._followers: dict[Object, list[Object]] = defaultdict(list)
        self._objects = [obj for obj in scene.objects if obj not in ignored]
        for obj in self._objects:
            for leader in _leaders(obj):
                self._followers[leader].append(obj)

    def character(self, picked: Object, part_only: bool = False) -> Character:
        """The whole that a part belongs to or, if `part_only`, just that part and what hangs from it."""
        if part_only:
            return replace(self._character_of(picked), is_part=True)
        return self.character_from(self.root_of(picked))

    def root_of(self, picked: Object) -> Object:
        """The object that stands for a picked part's whole character."""
        root = root_by_ties(picked)
        if root.type == "ARMATURE":
            return self._body_rigs.get(root, root)
        if has_vertex_animation(picked) and picked in self._bodies:
            return self._root_of_body(self._bodies[picked], root)
        if root == picked:
            return root
        # A group of such meshes may touch the next one under the same parent, and is still no part of that.
        bodies = [self._bodies[obj] for obj in self._under(picked) if has_vertex_animation(obj) and obj in self._bodies]
        if not bodies:
            return root
        own = self._root_of_body(max(bodies, key=_size), root)
        return own if own in _chain(picked) else picked

    def _root_of_body(self, body: Sequence[Object], root: Object) -> Object:
        """The object that stands for a body with vertex animation. The ties of one of its meshes lead to `root`.

        That is the nearest parent that is the body's alone and is not just called a group, else its main mesh.
        """
        holders = list(takewhile(lambda obj: not self._has_a_rival(obj, body), _common_parents(body)))
        jointed = [obj for obj in holders if root in _chain(obj)]
        if jointed and self._has_scenery(jointed[-1], body):
            return jointed[-1]  # it is a jointed figure, of which only some parts deform
        holders = list(takewhile(lambda obj: not self._has_scenery(obj, body), holders))
        named = [obj for obj in holders if obj not in body and any(map(is_telling, name_words(obj.name)))]
        return next(iter([*named, *({root} & {*holders}), *holders]), body[0])

    def character_from(self, root: Object) -> Character:
        if root.type == "ARMATURE":
            heads = tuple(head for head, body in self._body_rigs.items() if body == root)
            return replace(self._character_of(root, heads), head_rigs=heads)
        if has_vertex_animation(root) and (body := self._bodies.get(root)) and body[0] == root:
            return self._character_of(root, [*body, *_worn_by(body, self._moved_by_caches)])
        return self._character_of(root)

    def is_a_creature(self, meshes: Sequence[Any]) -> bool:
        """Whether some mesh objects have the shape of a person or an animal."""
        key = frozenset((obj.session_uid, len(obj.data.vertices)) for obj in meshes)
        if key not in self._creatures:
            self._creatures[key] = is_a_creature(meshes_now(meshes))
        return self._creatures[key]

    def _under(self, *tops: Object) -> set[Object]:
        return reachable(tops, lambda obj: self._followers[obj])

    @cached_property
    def _bodies(self) -> dict[Object, list[Object]]:
        """For each mesh with vertex animation, all those of its body, the main one first."""
        bodies = bodies_among(dict.fromkeys(filter(has_vertex_animation, self._objects)))
        return {obj: body for body in bodies for obj in body}

    @cached_property
    def _moved_by_caches(self) -> list[Object]:
        return [obj for obj in self._objects if obj.type == "MESH" and follows_a_cache(obj) and obj not in self._bodies]

    def _has_a_rival(self, holder: Object, body: Sequence[Object]) -> bool:
        """Whether a second body hangs from an object, beside one that does."""
        others = self._under(holder) - self._under(*body)
        rivals = (self._bodies[obj] for obj in others if obj in self._bodies and self._bodies[obj][0] == obj)
        return any(_size(one) > _PEER * _size(body) and self.is_a_creature(one) for one in rivals)

    def _has_scenery(self, holder: Object, body: Sequence[Object]) -> bool:
        """Whether more hangs from an object than a body could wear, of what never deforms."""
        others = self._under(holder) - self._under(*body)
        return _size([*body, *filter(_is_modelled, others)]) > _DRESSED * _size(body)

    @cached_property
    def _body_rigs(self) -> dict[Object, Object]:
        """For each rig whose skin is only the head of another's body, that other rig."""
        rigs = [obj for obj in self._objects if obj.type == "ARMATURE"]
        skins = {rig: [obj for obj in self._followers[rig] if obj.type == "MESH"] for rig in rigs}
        rigs = [rig for rig in rigs if skins[rig]]
        if len(rigs) < 2:
            return {}
        extents = np.array([_extent(skins[rig]) for rig in rigs])
        found: dict[Object, Object] = {}
        for head, body in heads_on_bodies(extents):
            if _goes_with(rigs[head], rigs[body]) and _is_at_neck(extents[head], rigs[body]):
                found.setdefault(rigs[head], rigs[body])
        return {head: found.get(body, body) for head, body in found.items()}  # hair may be tied to a face's rig

    def _character_of(self, root: Object, more: Sequence[Object] = ()) -> Character:
        parts = self._under(root, *more)
        rigs = [part for part in parts if part.type == "ARMATURE"]
        instancers = {} if rigs else {obj: part for part in parts for obj in instanced_by(part) if obj.pose}
        main = min(rigs or instancers, key=lambda rig: (rig != root, -len(rig.pose.bones), rig.name), default=None)
        return Character(root, main, frozenset(parts - _widgets_of(rigs)), instancers.get(main))


def skinning_rig(obj: Object) -> Object | None:
    modifiers: Any = obj.modifiers
    return next((modifier.object for modifier in modifiers if modifier.type == "ARMATURE" and modifier.object), None)


def root_by_ties(picked: Object) -> Object:
    """The object that stands for a picked part's character, by what that is parented, skinned or constrained to.

    That is the nearest rig that carries the part, else the nearest thing that travels or is a passenger, else the top
    of the jointed figure that the part is in.
    """
    chain = _chain(picked)
    if chain[-1].type == "ARMATURE":
        return chain[-1]
    travellers = [obj for obj in chain if _travels(obj)]
    going = [obj for obj in travellers if not (obj.parent and only_bobs(obj))]
    if going:
        return next(obj for obj in chain if obj == going[0] or is_passenger(obj))
    root = travellers[-1] if travellers else picked
    while is_jointed_to_parent(root):
        root = root.parent
    return root


def _is_modelled(obj: Object) -> bool:
    """Whether an object has a shape that neither deforms nor is moved by a cache."""
    return obj.type in SHAPED and not (has_vertex_animation(obj) or follows_a_cache(obj))


def _common_parents(objects: Sequence[Object]) -> list[Object]:
    """What all of some objects hang from, the nearest first. One of their own may be that."""
    first, *others = map(_chain, objects)
    return [obj for obj in first if all(obj in chain for chain in others)]


def _worn_by(body: Sequence[Object], loose: Sequence[Object]) -> list[Object]:
    """Those of some loose objects that are on the head of a body, such as eyes or a helmet."""
    extent = _extent(body)
    return [obj for obj in loose if is_headgear(_extent([obj]), extent)]


def _goes_with(rig: Object, other: Object) -> bool:
    """Whether a rig or its bones are parented or constrained to another rig, or the two have one parent."""
    return other in with_leaders([rig]) or not {*_chain(rig, past_rigs=True)}.isdisjoint(_chain(other, past_rigs=True))


def _is_at_neck(extent: Floats, rig: Any) -> bool:
    """Whether a box (2, 3) takes in the joint of a rig's head or, where no bone is called that, its highest bone."""
    bones = list(rig.pose.bones)
    joints = [bone.head for bone in bones if is_head(words_of(bone.name))]
    if bones and not joints:
        joints = [max(bones, key=lambda bone: (rig.matrix_world @ bone.bone.tail_local).z).tail]
    places = transform(np.array(rig.matrix_world), np.reshape(joints, (-1, 3)))
    margin = _NECK * np.ptp(extent, axis=0).max()
    return bool(((places > extent[0] - margin) & (places < extent[1] + margin)).all(axis=1).any())


def _chain(picked: Object, past_rigs: bool = False) -> list[Object]:
    """An object, what that is fixed to, and so on, as far as the first rig."""
    chain = [picked]
    while leaders := [obj for obj in _leaders(chain[-1]) if obj not in chain]:
        if chain[-1].type == "ARMATURE" and not past_rigs:
            break
        chain.append(leaders[0])
    return chain


def mover_of(part: Object) -> Object:
    """The object whose own motion moves a part: itself, or the nearest one that it hangs from."""
    return next((obj for obj in _chain(part) if moves_itself(obj)), part)


def movers_of(scene: Scene, target: Object) -> set[Object]:
    """The objects that move a target: its root and rig, and what leads those."""
    character = Ties(scene).character(target)
    return with_leaders([character.root, character.rig])


def with_leaders(objects: Iterable[Object | None]) -> set[Object]:
    """Some objects, and all that they hang from or are constrained to."""
    return reachable(objects, _parent_and_targets)


def _parent_and_targets(obj: Object) -> list[Object | None]:
    holders: list[Any] = [obj, *(obj.pose.bones if obj.pose else ())]
    return [obj.parent, *(getattr(tie, "target", None) for holder in holders for tie in holder.constraints)]


def reachable(starts: Iterable[Any], neighbours: Callable[[Any], Iterable[Any]]) -> set[Any]:
    """Some objects or bones, their neighbours, the neighbours of those, and so on. None is passed over."""
    found = set()
    waiting = list(starts)
    while waiting:
        if (one := waiting.pop()) and one not in found:
            found.add(one)
            waiting += neighbours(one)
    return found


def moves_itself(obj: Any) -> bool:
    """Whether anything but its parent can move an object."""
    is_keyed = any(curve.data_path.startswith(TRANSFORM_PATHS) for curve in all_curves(obj))
    return is_keyed or bool(obj.constraints) or bool(obj.rigid_body)


def instanced_by(obj: Object) -> list[Object]:
    """The objects in the collection that an object is an instance of, if it is one."""
    is_instance = obj.instance_type == "COLLECTION" and obj.instance_collection
    return list(obj.instance_collection.all_objects) if is_instance else []


def _widgets_of(rigs: Sequence[Object]) -> set[Object]:
    """The objects that only give bones their looks."""
    shapes = {bone.custom_shape for rig in rigs for bone in rig.pose.bones}
    return {shape for shape in shapes if shape and not skinning_rig(shape)}


def _travels(obj: Any) -> bool:
    on_path = any(constraint.type in _CARRYING for constraint in obj.constraints)
    on_path |= bool(obj.parent and obj.parent.type == "CURVE" and is_animated(obj.parent.data, "eval_time"))
    is_keyed = is_animated(obj, "location") or is_animated(obj, "delta_location")
    return on_path or is_keyed or bool(obj.rigid_body and obj.rigid_body.type == "ACTIVE")


def _attaches(constraint: Any) -> bool:
    """Whether a constraint makes its object part of a body.

    A prop that is picked up or let go is no such part, and nor is a sky or rain that only keeps up with the body.
    """
    turns_too = any(one.type == "COPY_ROTATION" for one in constraint.id_data.constraints)
    if constraint.type == "COPY_LOCATION" and not turns_too:
        return False
    is_lasting = constraint.enabled and constraint.influence and not is_animated(constraint, "influence")
    return constraint.type in _ATTACHING and bool(is_lasting)


def _leaders(obj: Object) -> list[Object]:
    """What an object is fixed to, the closest tie first."""
    constraints: Any = [one for one in obj.constraints if _attaches(one)]
    ties = [tie for one in constraints for tie in (one.targets if one.type == "ARMATURE" else [one])]
    return [leader for leader in (skinning_rig(obj), obj.parent, *(tie.target for tie in ties)) if leader]


def only_bobs(obj: Object) -> bool:
    """Whether the keys on an object's location move it by less than its own size, and nothing else moves it."""
    curves = [curve for curve in all_curves(obj) if curve.data_path in ("location", "delta_location")]
    extent = _extent([obj, *obj.children_recursive], obj.parent)
    if extent is None or not curves or obj.constraints or any(curve.driver or curve.modifiers for curve in curves):
        return False
    ranges = [np.ptp(read_keys(curve, ["co"])["co"][:, 1]) for curve in curves if curve.keyframe_points]
    return bool(max(ranges, default=0) < np.ptp(extent, axis=0).max())


def is_passenger(obj: Object) -> bool:
    """Whether an object, with all that hangs from it, stands upright in or on some larger piece of its parent's."""
    extent = _extent([obj, *obj.children_recursive])
    if extent is None:
        return False
    *plan, height = np.ptp(extent, axis=0)
    is_upright = _UPRIGHT[0] * max(plan) <= height <= _UPRIGHT[1] * max(plan)
    return is_upright and _is_carried(obj, _ROOM_FOR_A_PASSENGER * height)


def is_jointed_to_parent(obj: Object) -> bool:
    """Whether an object touches the rest of its parent's assembly, which is about the size of a figure beside it."""
    own = _extent([obj, *obj.children_recursive])
    if own is None or not obj.parent:
        return False
    size = np.ptp(own, axis=0).max()
    others = [_extent([other]) for other in _rest_of_assembly(obj)]
    if not others or np.ptp(extent_of(np.vstack([own, *others])), axis=0).max() > _WHOLE * size:
        return False
    touches = any((np.maximum(other[0] - own[1], own[0] - other[1]) < _JOINT * size).all() for other in others)
    return touches and not is_passenger(obj) and not _is_carried(obj, _ROOM_FOR_A_PROP * size)


def _is_carried(obj: Object, least_length: float) -> bool:
    """Whether an object's feet are over one piece of its parent's assembly that is so long, and reaches as low."""
    low, high = _extent([obj, *obj.children_recursive])
    feet = np.append((low + high)[:2] / 2, low[2] + _JOINT * (high - low)[2])
    for other in _rest_of_assembly(obj):
        corners = _corners(other)
        under = np.append(feet[:2], corners[:, 2].mean())
        in_own_space = transform(np.linalg.pinv(np.nan_to_num(np.array(other.matrix_world))), under)
        is_over = np.allclose(in_own_space.clip(*extent_of(np.array(other.bound_box))), in_own_space, atol=1e-6)
        if is_over and corners[:, 2].min() <= feet[2] and np.ptp(corners[:, :2], axis=0).max() >= least_length:
            return True
    return False


def _rest_of_assembly(obj: Object) -> list[Object]:
    if not obj.parent:
        return []
    own = {obj, *obj.children_recursive}
    return [
        other for other in [obj.parent, *obj.parent.children_recursive] if other.type in SHAPED and other not in own
    ]


def _extent(objects: Iterable[Object], space: Object | None = None) -> Floats | None:
    """The low and high corner (2, 3) round those objects that have a shape, in the world or in an object's space."""
    corners = [_corners(obj) for obj in objects if obj.type in SHAPED]
    if not corners:
        return None
    to_space = np.linalg.pinv(np.nan_to_num(np.array(space.matrix_world))) if space else np.eye(4)
    return extent_of(transform(to_space, np.vstack(corners)))


def _size(objects: Iterable[Object]) -> float:
    """The longest side of the box round some objects that have a shape."""
    return float(np.ptp(_extent(objects), axis=0).max())


def _corners(obj: Object) -> Floats:
    return transform(np.array(obj.matrix_world), np.array(obj.bound_box))
