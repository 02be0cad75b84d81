"""Runs inside Blender: installs the zip, disables and enables it, updates it and removes it."""

import sys
from pathlib import Path

import bpy

MODULE = "bl_ext.user_default.camerai"


def traces():
    lists = [getattr(bpy.app.handlers, name) for name in dir(bpy.app.handlers)]
    handlers = [one for some in lists if isinstance(some, list) for one in some if "camerai" in one.__module__]
    types = [name for name in dir(bpy.types) if name.startswith("CAMERAI")]
    return len(handlers), len(types), hasattr(bpy.types.Object, "camerai")


def install():
    bpy.ops.extensions.package_install_files(filepath=sys.argv[-1], repo="user_default", enable_on_install=True)


install()
enabled = traces()
assert all(enabled)
bpy.ops.camerai.profile_from_camera()
bpy.ops.camerai.bake_profile()
(preset,) = Path(bpy.utils.user_resource("SCRIPTS", path="presets/camerai")).iterdir()

bpy.ops.preferences.addon_disable(module=MODULE)
assert not any(traces())
bpy.ops.preferences.addon_enable(module=MODULE)
install()
assert traces() == enabled
assert bpy.context.scene.camera.camerai.target.name == "Cube"
bpy.ops.camerai.choose_profile(profile=str(preset))
bpy.ops.camerai.bake_chase()

repository = next(one for one in bpy.context.preferences.extensions.repos if one.module == "user_default")
bpy.ops.extensions.package_uninstall(repo_directory=repository.directory, pkg_id="camerai")
assert not any(traces())
assert preset.is_file()
