"""Everything that the add-on puts into Blender, and takes out again."""

from contextlib import ExitStack
from functools import partial

import bpy

from . import operators, panels
from .camerai_addon import cli
from .camerai_addon.blender import properties

_registered = ExitStack()


def register() -> None:
    if not properties.is_registered():  # a script may have used `camerai.api` first
        properties.register()
        _registered.callback(properties.unregister)
    for kind in (*operators.CLASSES, *panels.CLASSES):
        bpy.utils.register_class(kind)
        _registered.callback(bpy.utils.unregister_class, kind)
    command = bpy.utils.register_cli_command("camerai", partial(cli.main, inside_blender=True))
    _registered.callback(bpy.utils.unregister_cli_command, command)


def unregister() -> None:
    _registered.close()
