import bpy
import pytest


@pytest.fixture
def talk(project):
    """The scene that the release directed."""
    bpy.ops.wm.open_mainfile(filepath=str(project / "talk.blend"))
    return bpy.context.scene
