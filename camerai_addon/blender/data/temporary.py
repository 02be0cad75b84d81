"""Data-blocks, handlers and changes to properties that last only for a `with` block."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

import bpy

from .curves import curves_on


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


class Overrides(ExitStack):
    """Changes properties until its `with` block is left, and then puts everything back.

    Blender notices when a data-block that Python holds is deleted, but not a modifier or a curve, and touching one that
    is gone crashes it. So each is looked up afresh.
    """

    def put(self, holder: Any, name: str, value: Any) -> None:
        """Sets a property, and mutes any animation of it.

        `holder` is a data-block, or a part of one that has a path.
        """
        block = holder.id_data
        if getattr(block, "animation_data", None):
            self._mute(block, holder.path_from_id(name))
        before = getattr(holder, name)
        if isinstance(value, tuple):  # Blender's own array would change with the property
            before = tuple(before)
        if before != value:
            path = "" if holder == block else holder.path_from_id()
            self.afterwards(lambda: setattr(block.path_resolve(path) if path else block, name, before))
            setattr(holder, name, value)

    def mirror(self, holder: Any, name: str, source: str) -> None:
        """Makes a switch that has no animation follow the holder's `source`, which has."""
        block = holder.id_data
        path = holder.path_from_id(name)
        self.put(holder, name, not getattr(holder, name))  # so that its value is put back
        self.afterwards(lambda: block.driver_remove(path))
        driver = block.driver_add(path).driver
        driver.type = "SUM"  # an expression could need the file's scripts to be trusted
        target = driver.variables.new().targets[0]
        target.id = block
        target.data_path = holder.path_from_id(source)

    def afterwards(self, undo: Callable[[], Any]) -> None:
        def if_still_there() -> None:
            with suppress(ReferenceError, ValueError, KeyError):
                undo()

        self.callback(if_still_there)

    def _mute(self, block: Any, path: str) -> None:
        muted = [curve.mute for curve in curves_on(block, path)]

        def set_to(flags: list[bool]) -> None:
            for curve, flag in zip(curves_on(block, path), flags, strict=False):
                curve.mute = flag

        if not all(muted):
            self.afterwards(lambda: set_to(muted))
            set_to([True] * len(muted))
