"""Everything that the add-on puts into Blender, and takes out again."""

from contextlib import ExitStack
from functools import partial

import bpy

from . import operators, panels
from .camerai_addon import cli
from .camerai_addon.blender.camera import basis
from .camerai_addon.blender.data import cache
from .camerai_addon.blender.saved import properties
from .camerai_addon.blender.ui import following, live_preview
from .camerai_addon.support.process import end_threads
from .panels import session

_registered = ExitStack()


def register() -> None:
    _registered.callback(end_threads)
    _registered.callback(cache.stop_listening)
    if not properties.is_registered():  # a script may have used `camerai.api` first
        properties.register()
        _registered.callback(properties.unregister)
    for kind in (*operators.CLASSES, *panels.CLASSES):
        bpy.utils.register_class(kind)
        _registered.callback(bpy.utils.unregister_class, kind)
    command = bpy.utils.register_cli_command("camerai", partial(cli.main, inside_blender=True))
    _registered.callback(bpy.utils.unregister_cli_command, command)
    session.register()
    _registered.callback(session.unregister)
    _registered.callback(live_preview.switch_off)
    _registered.callback(following.show_cameras)
    for module in (live_preview, following):
        for event, handler in module.HANDLERS.items():
            getattr(bpy.app.handlers, event).append(handler)
            _registered.callback(getattr(bpy.app.handlers, event).remove, handler)
    if not bpy.app.background:
        _add_overlay()
        bpy.app.timers.register(following.tick, persistent=True)
        _registered.callback(_stop_following)
        basis.wait_for_pauses(True)
        _registered.callback(basis.wait_for_pauses, False)


def _stop_following() -> None:
    if bpy.app.timers.is_registered(following.tick):  # Blender drops a timer that has raised an error
        bpy.app.timers.unregister(following.tick)


def _add_overlay() -> None:
    from .camerai_addon.blender.ui import overlay

    for stage, draw in {"POST_VIEW": overlay.draw_in_scene, "POST_PIXEL": overlay.draw_on_screen}.items():
        handle = bpy.types.SpaceView3D.draw_handler_add(draw, (), "WINDOW", stage)
        _registered.callback(bpy.types.SpaceView3D.draw_handler_remove, handle, "WINDOW")


def unregister() -> None:
    _registered.close()
