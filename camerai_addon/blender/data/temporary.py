"""Data-blocks and handlers that are there only for a while."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import bpy


@contextmanager
def temporary(make: Callable[..., Any], *arguments: Any) -> Iterator[Any]:
    """The data-block that a function makes. It leaves nothing behind, not even the actions that come with a copy."""
    actions = set(bpy.data.actions)
    block = make(*arguments)
    made = [block, *(set(bpy.data.actions) - actions)]
    try:
        yield block
    finally:
        bpy.data.batch_remove(made)  # scenes.remove crashes Blender 4.3 under --command, which has no window


@contextmanager
def temporary_handler(handlers: Any, handler: Callable[..., None]) -> Iterator[None]:
    """Has a function in one of the lists of `bpy.app.handlers` until the block ends."""
    handlers.append(handler)
    try:
        yield
    finally:
        handlers.remove(handler)
