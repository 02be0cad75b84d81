import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_wheel_would_have_every_module_of_every_package():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["setuptools"]
    packed = {path for pattern in settings["package-data"]["camerai"] for path in ROOT.glob(pattern)}
    packages = [marker.parent for marker in ROOT.glob("*/__init__.py")]
    modules = {path for package in packages for path in package.rglob("*.py")}
    assert ROOT / "camerai_addon/plan/placing/choice.py" in modules
    assert modules - packed == set()
