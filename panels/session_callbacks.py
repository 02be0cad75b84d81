"""What the session's properties call back.

Blender 4.2 never lets go of these functions. If their module imported bpy, Blender as a module would crash at exit.
"""

from typing import Any


def row(_: Any) -> int:
    from .shot_list import shown_row

    return shown_row()


def go_to_row(_: Any, row: int) -> None:
    from .shot_list import show_row

    show_row(row)


def presets(_session: Any, _context: Any) -> list[Any]:
    from .thumbnails import items

    return items()


def preset(_: Any) -> int:
    from .thumbnails import chosen

    return chosen()


def choose_preset(_: Any, number: int) -> None:
    from .thumbnails import choose

    choose(number)
