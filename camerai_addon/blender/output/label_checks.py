"""Refuses labels that would not match the picture. They are for one whole view, just as the camera sees it."""

from typing import Any

from ...support.errors import CameraiError
from ..data.strips import strips_in
from .compositor import compositor_trees, moving_nodes, shows_the_render


def check_view_layer(layer: Any) -> None:
    if not (layer.use or layer.id_data.render.use_single_layer):
        raise CameraiError(
            f"the labels are measured in the view layer {layer.name!r}, which is not rendered; "
            "make one that is the active layer"
        )


def check_compositor(scene: Any) -> None:
    for tree in compositor_trees(scene):
        if not shows_the_render(tree, scene):
            raise CameraiError(
                "the compositor's output is not made from this scene's render, so the labels would not match it; "
                "turn compositing off"
            )
        for node in moving_nodes(tree):
            raise CameraiError(
                f"the compositor's node {node.name!r} moves or crops the picture, so the labels would not match it; "
                "mute the node, or turn compositing off"
            )


def check_own_output(scene: Any) -> None:
    """Refuses labels for pictures that the scene renders with a region, in stereo or through the sequencer."""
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
    return any(strip.type != "SOUND" and not strip.mute for strip in strips_in(editor))
