"""F-curves, in any Blender version."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

import bpy
import numpy as np

from ...keys.key_tables import KeyTable

# All that a key holds, under Blender's own names.
_FIELDS: dict[str, Any] = {
    **dict.fromkeys(("co", "handle_left", "handle_right"), (np.float32, 2)),
    **dict.fromkeys(("interpolation", "handle_left_type", "handle_right_type", "easing", "type"), np.int32),
    **dict.fromkeys(("back", "amplitude", "period"), np.float32),
}
TRANSFORM_PATHS = ("location", "rotation", "scale", "delta_")  # how the paths of an object's own transform start
SHAPE_OF_KEYS = ("co", "handle_left", "handle_right", "interpolation")  # those of the fields that a digest needs


def fcurves_of(holder: Any) -> Any:
    """The F-curves that an ID's active action has for it."""
    animation = holder.animation_data
    return _played_by(animation) if animation else ()


def find_curve(holder: Any, path: str, index: int = 0) -> Any:
    """The F-curve of a property in an ID's active action, or None."""
    curves = fcurves_of(holder)
    return curves.find(path, index=index) if curves else None


def has_linked_action(holder: Any) -> bool:
    """Whether an ID's active action belongs to another file, so that no key can be written to it."""
    action = holder.animation_data.action if holder.animation_data else None
    return bool(action and (action.library or action.override_library))


def strips_of(holder: Any) -> list[Any]:
    """An ID's NLA strips, with those inside meta strips."""
    strips = [strip for track in holder.animation_data.nla_tracks for strip in track.strips]
    for strip in strips:
        strips += strip.strips
    return strips


def all_curves(holder: Any) -> Iterator[Any]:
    """Whatever animates an ID: its action's F-curves, those of its NLA strips, and drivers."""
    if animation := holder.animation_data:
        for curves in (*map(_played_by, [animation, *strips_of(holder)]), animation.drivers):
            yield from curves


def curves_on(holder: Any, path: str) -> Iterator[Any]:
    return (curve for curve in all_curves(holder) if curve.data_path == path)


def is_animated(holder: Any, name: str) -> bool:
    """Whether a property has keys or a driver. `holder` is an ID, or a part of one that has a path."""
    return bool(holder.id_data.animation_data) and any(curves_on(holder.id_data, holder.path_from_id(name)))


def new_curves(holder: Any, name: str, **how: Any) -> list[Any]:
    """Makes an F-curve for each of a property's numbers. Keying it lets any Blender version make the action's slot."""
    animation = holder.id_data.animation_data_create()
    # Left to itself, Blender 4.4 and later would key an object in the action of its data, which is the user's.
    animation.action = animation.action or bpy.data.actions.new(f"{holder.id_data.name}Action")
    holder.keyframe_insert(name, **how)
    return [curve for curve in fcurves_of(holder.id_data) if curve.data_path == holder.path_from_id(name)]


def key_times(scene: Any, frames: Any) -> Any:
    """The times of the keys that play at some frames. Under Time Stretching, the two differ."""
    return frames * (scene.render.frame_map_old / scene.render.frame_map_new)


def has_only_keys(block: Any) -> bool:
    """Whether nothing but its active action animates an ID, so that `played` holds for it."""
    animation = block.animation_data
    return not (animation and (animation.drivers or animation.nla_tracks))


def played(holder: Any, name: str, frames: Sequence[int]) -> list[Any]:
    """A property's value at some frames, by its F-curves. It is a float, an array of floats, or an enum."""
    path = holder.path_from_id(name)
    curves = [curve for curve in fcurves_of(holder.id_data) if curve.data_path == path and _plays(curve)]
    value = getattr(holder, name)
    if not curves:
        return [value] * len(frames)
    times = key_times(bpy.context.scene, np.array(frames)).tolist()
    setting = holder.bl_rna.properties[name]
    if setting.type == "ENUM":
        items = {item.value: item.identifier for item in setting.enum_items}
        return [items.get(int(curves[0].evaluate(time)), value) for time in times]
    values = np.array([np.ravel(value)] * len(times), float)
    for curve in curves:
        values[:, curve.array_index] = [curve.evaluate(time) for time in times]
    values = values.clip(setting.hard_min, setting.hard_max)
    return values.tolist() if setting.is_array else values[:, 0].tolist()


def keyed_values(curve: Any, times: Iterable[float]) -> list[float]:
    """The values that a curve's keys alone give at some times, without a modifier such as Noise."""
    playing = [modifier for modifier in curve.modifiers if not modifier.mute]
    for modifier in playing:
        modifier.mute = True
    values = [curve.evaluate(time) for time in times]
    for modifier in playing:
        modifier.mute = False
    return values


def read_keys(curve: Any, names: Any = _FIELDS) -> KeyTable:
    table = {name: np.empty(len(curve.keyframe_points), _FIELDS[name]) for name in names}
    for name, values in table.items():
        curve.keyframe_points.foreach_get(name, values.ravel())
    return table


def put_keys(curve: Any, table: KeyTable) -> None:
    """Replaces all of a curve's keys. Handles stay just as they are given."""
    curve.keyframe_points.clear()
    curve.keyframe_points.add(len(table["co"]))
    for name, values in table.items():
        curve.keyframe_points.foreach_set(name, values.astype(np.dtype(_FIELDS[name]).base).ravel())
    curve.id_data.update_tag()


def remove_curves(holder: Any, camera: Any, paths: Collection[str], but_modified: bool = False) -> None:
    """Removes some curves of a camera or its data, and their action if that is then of no use."""
    is_alone = unshare(holder, camera)
    curves = fcurves_of(holder)
    for curve in [curve for curve in curves if curve.data_path in paths and not (but_modified and curve.modifiers)]:
        curves.remove(curve)
    if is_alone and not len(curves):
        bpy.data.actions.remove(holder.animation_data.action)


def unshare(holder: Any, camera: Any) -> bool:
    """Gives the holder its own copy of an action that a duplicate plays too, or that the user has given a fake user.

    Says whether it is now the only user. From Blender 4.4 on, a camera and its data may have a slot each in one action.
    """
    action = holder.animation_data.action if holder.animation_data else None
    players = bpy.data.user_map(subset=[action])[action] - {holder} if action else set()
    if players - {camera, camera.data} or (action and action.use_fake_user):
        holder.animation_data.action = action.copy()
        holder.animation_data.action.use_fake_user = False
        return True
    return not players


def kept_copy(holder: Any, name: str) -> Any:
    """A copy of an ID's action that is saved with the file though nothing plays it. It has no other ID's slot."""
    animation = holder.animation_data
    action = animation.action.copy()
    action.name = name
    action.use_fake_user = True
    if bpy.app.version >= (4, 4):
        for slot in [slot for slot in action.slots if slot.handle != animation.action_slot_handle]:
            action.slots.remove(slot)
    return action


def curves_in(action: Any) -> list[Any]:
    """The F-curves of all of an action's slots."""
    if bpy.app.version < (4, 4):
        return list(action.fcurves)
    bags = [bag for layer in action.layers for strip in layer.strips for bag in strip.channelbags]
    return [curve for bag in bags for curve in bag.fcurves]


def _plays(curve: Any) -> bool:
    return not (curve.mute or curve.is_empty or (curve.group and curve.group.mute))


def _played_by(player: Any) -> Any:
    """The F-curves of animation data, or of an NLA strip."""
    if not player.action:
        return ()
    if bpy.app.version < (4, 4):
        return player.action.fcurves
    strips = [strip for layer in player.action.layers for strip in layer.strips] if player.action_slot else []
    return next((bag.fcurves for strip in strips if (bag := strip.channelbag(player.action_slot))), ())
