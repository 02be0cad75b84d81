"""Finding objects by the names that users type."""

from bpy.types import Object, Scene

from ..errors import CameraiError


def find_object(scene: Scene, name: str, role: str) -> Object:
    if name in scene.objects:
        return scene.objects[name]
    import difflib

    by_spelling = {obj.name.casefold(): obj.name for obj in scene.objects}
    nearest = difflib.get_close_matches(name.casefold(), by_spelling, cutoff=0.3)
    offer = f"; the nearest names are {', '.join(repr(by_spelling[key]) for key in nearest)}" if nearest else ""
    raise CameraiError(f"unknown {role} {name!r} in the scene {scene.name!r}{offer}")
