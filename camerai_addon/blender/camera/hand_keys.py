"""Keys that the user has set or changed among those of a bake. They are copied to an action before any are replaced."""

from typing import Any

import bpy

from ..data.curves import curves_in, fcurves_of, kept_copy, put_keys, read_keys
from ..data.digests import keys_digest
from .keys import BAKED_PATHS, baked_curves, has_bake, has_whole_bake, key_digest, renew_curves
from .optic_keys import focus_is_the_users, has_unknown_focus, lens_is_the_users


def has_hand_keys(camera: Any) -> bool:
    return _is_edited(camera) or (has_bake(camera) and camera.camerai.spares_hand_keys)


def keep_hand_keys(camera: Any, replaces_all: bool = True, heir: Any = None) -> list[str]:
    """To be called before a camera's baked keys are replaced or removed. Returns notes for the user.

    Where the camera itself is about to go, its `heir` is the one that the keys can be restored on.
    """
    settings = camera.camerai
    notes = []
    if has_unknown_focus(camera) or (heir and has_other_lens_keys(camera, heir)):
        notes.append(keep_lens_keys(camera))
    had_hand_keys = has_hand_keys(camera)
    if had_hand_keys and (replaces_all or _is_edited(camera)):  # those that a bake of a part spared have a copy
        keeper = (heir or camera).camerai
        keeper.kept_action = kept_copy(camera, f"{camera.name} Hand Keys")
        keeper.kept_gaps = settings.gaps
        notes.append(
            f"The keys of {camera.name} {'had' if settings.key_digest else 'may have'} been changed by hand, so they "
            f"are kept in the action {keeper.kept_action.name}. "
            "To bring them back, press Restore Keys, in Adjust."
        )
    settings.spares_hand_keys = had_hand_keys and not replaces_all
    return notes


def has_other_lens_keys(camera: Any, other: Any) -> bool:
    """Whether a camera's lens or focus has keys of the user's, which differ from another camera's."""
    has_own = bool(fcurves_of(camera.data)) and (lens_is_the_users(camera) or focus_is_the_users(camera))
    return has_own and keys_digest(camera.data) != keys_digest(other.data)


def keep_lens_keys(camera: Any) -> str:
    """Copies the keys on a camera's data to an action of their own. Returns a note for the user."""
    action = kept_copy(camera.data, f"{camera.name} Lens Keys")
    return (
        f"The keys on the lens and focus of {camera.name} may be yours, so they are kept in the action {action.name}."
    )


def restore_hand_keys(camera: Any) -> list[str]:
    """Puts the kept keys in place of the bake's. Other channels stay as they are now. Returns notes for the user."""
    settings = camera.camerai
    action = settings.kept_action
    gaps = settings.kept_gaps
    settings.kept_action = None
    notes = keep_hand_keys(camera) if _is_edited(camera) else []
    kept = {(curve.data_path, curve.array_index): curve for curve in curves_in(action)}
    renew_curves(camera)
    for curve in baked_curves(camera):
        if old := kept.get((curve.data_path, curve.array_index)):
            if old.sampled_points:
                first, last = old.range()
                old.convert_to_keyframes(round(first), round(last) + 1)
            put_keys(curve, read_keys(old))
        else:
            fcurves_of(camera).remove(curve)
    settings.action = camera.animation_data.action
    settings.gaps = gaps
    camera.update_tag(refresh={"TIME"})
    real_users = action.users - int(action.use_fake_user)
    if not real_users and not action.library:
        bpy.data.actions.remove(action)
    return notes


def forget_hand_keys(copy: Any) -> None:
    """Lets a bake replace the keys on a copy of a camera, since its original keeps the user's."""
    copy.camerai.key_digest = key_digest(copy) if has_whole_bake(copy) else ""
    copy.camerai.spares_hand_keys = False
    copy.camerai.kept_action = None


def _is_edited(camera: Any) -> bool:
    """Whether the keys differ from those last baked. Version 1 of the settings has no digest, so there they may."""
    if has_whole_bake(camera):
        return bool(camera.camerai.key_digest != key_digest(camera))
    curves = [curve for curve in fcurves_of(camera) if curve.data_path in BAKED_PATHS]
    return has_bake(camera) and any(curve.keyframe_points or curve.sampled_points for curve in curves)
