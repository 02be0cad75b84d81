"""Changes to the user's data that last only as long as a capture."""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Any

from .curves import curves_on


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
        if (before := getattr(holder, name)) != value:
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
