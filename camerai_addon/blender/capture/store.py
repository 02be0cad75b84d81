"""What has been read of one state of the scene, under a cap on its memory."""

from collections import OrderedDict
from collections.abc import Hashable, Iterator
from typing import Any

MOST_BYTES = 1_000_000_000


class Capture:
    """Recordings and trees by their keys, for any shot to use. Those that were used longest ago make room."""

    def __init__(self) -> None:
        self._entries: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()

    @property
    def size(self) -> int:
        """The memory that the capture holds, roughly, in bytes."""
        return sum(size for _, size in self._entries.values())

    def __iter__(self) -> Iterator[Hashable]:
        return iter(list(self._entries))

    def get(self, key: Hashable) -> Any:
        """What is kept under a key, or None."""
        if key not in self._entries:
            return None
        self._entries.move_to_end(key)
        value, _ = self._entries[key]
        return value

    def put(self, key: Hashable, value: Any, size: int) -> None:
        """Something that is larger than the cap by itself is not kept."""
        if size > MOST_BYTES:
            return
        self._entries[key] = (value, size)
        excess = self.size - MOST_BYTES
        while excess > 0:
            _, (_, freed) = self._entries.popitem(last=False)
            excess -= freed
