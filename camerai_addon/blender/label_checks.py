"""Refuses labels that would not match the picture. They are for one whole view, just as the camera sees it."""

from typing import Any

from ..errors import CameraiError
from .compositor import compositor_trees, moving_nodes


def check_compositor(scene: Any) -> None:
    for tree in compositor_trees(scene):
        for node in moving_nodes(tree):
            raise CameraiError(
                f"the compositor's node {node.name!r} moves or crops the picture, so the labels would not match it; "
                "mute the node, or turn compositing off"
            )


def check_own_output(scene: Any) -> None:
    """For labels of the pictures that the scene renders with its own settings."""
    render = scene.render
    region = (render.border_min_x, render.border_min_y, render.border_max_x, render.border_max_y)
    settings = {
        "a render region": render.use_border and region != (0, 0, 1, 1),
        "stereoscopy": render.use_multiview,
        "the sequencer": render.use_sequencer and _has_picture_strips(scene),
    }
    for name, is_used in settings.items():
        if is_used:
            raise CameraiError(
                f"the scene renders with {name}, so the labels would not match its pictures; "
                "turn that off, or bake with --render, which leaves it out"
            )


def _has_picture_strips(scene: Any) -> bool:
    if not (editor := scene.sequence_editor):
        return False
    strips = editor.strips if hasattr(editor, "strips") else editor.sequences  # its name before Blender 4.4
    return any(strip.type != "SOUND" and not strip.mute for strip in strips)
