import pytest
from real_window import install


@pytest.fixture(scope="session")
def home(tmp_path_factory):
    """Blender's user folder, with the zip installed, and the scenes that `install` leaves."""
    home = tmp_path_factory.mktemp("blender")
    install(home)
    return home
