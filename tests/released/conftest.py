import shutil

import bpy
import camerai
import pytest
from released.comparing import HERE


@pytest.fixture(scope="module", autouse=True)
def add_on():
    # The tests of another folder may have registered it for the whole run.
    if hasattr(bpy.types, "CAMERAI_OT_bake_chase"):
        yield
        return
    camerai.register()
    yield
    camerai.unregister()


@pytest.fixture
def release(request):
    """The name of the test's own folder. A test of several releases has this as a parameter."""
    return request.path.parent.name


@pytest.fixture
def project(release, tmp_path, monkeypatch):
    """A copy of the release's files, which is also the current folder."""
    copy = shutil.copytree(HERE / release / "project", tmp_path / "project")
    monkeypatch.chdir(copy)
    return copy


@pytest.fixture
def scene(project):
    """The scene of the release's shots.blend."""
    bpy.ops.wm.open_mainfile(filepath=str(project / "shots.blend"))
    return bpy.context.scene
