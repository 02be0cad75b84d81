import bpy
import camerai
import pytest
import scenes


@pytest.fixture(scope="package", autouse=True)
def add_on():
    camerai.register()
    yield
    camerai.unregister()


@pytest.fixture(autouse=True)
def scene(add_on):
    bpy.ops.wm.read_homefile(use_empty=True)
    return bpy.context.scene


@pytest.fixture
def hero(scene):
    return scenes.hero_on_a_floor()
