"""What a camera makes of each material: a solid, glass, fog or a holdout.

Shader nodes are followed for a camera ray that meets the front of a face. A value that differs from place to place or
from frame to frame, as a texture's does, is known only by its range.
"""

import operator
from collections.abc import Callable
from contextlib import suppress
from enum import IntEnum
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import bpy
import numpy as np

from .curves import is_animated

WORKBENCH = "BLENDER_WORKBENCH"  # the engine that heeds neither holdouts nor the visibility to rays

_CLEAR_ENOUGH = 1 / 3  # the share of a picture that must come through a surface, for a face behind that to read
_FROSTED = 0.25  # the roughness above which glass blurs a face
_WINDOW_IOR = 1.5  # the index of refraction at which that holds
_GAMMA = 2.2  # a tint dims a picture by less than it dims the light
_SHEEN = 0.1  # what a Fresnel or a Layer Weight node gives on most of a pane
_SMALL_FILE = 1_000_000  # bytes. An image of even alpha compresses well, and a larger one is not worth loading.
_SMALL_IMAGE = 4096 * 4096  # pixels

_OPERATIONS: dict[str, Callable[[float, float], float]] = {
    "ADD": operator.add,
    "SUBTRACT": operator.sub,
    "MULTIPLY": operator.mul,
    "MINIMUM": min,
    "MAXIMUM": max,
    "LESS_THAN": operator.lt,
    "GREATER_THAN": operator.gt,
}


class Surface(IntEnum):
    """A camera sees through GLASS and cannot pass it. FOG is only a volume, and a HOLDOUT only leaves a hole."""

    SOLID = 0
    GLASS = 1
    FOG = 2
    HOLDOUT = 3


class Materials:
    """Reads each material once. It is out of date after any edit."""

    def __init__(self) -> None:
        self._known: dict[int, Surface] = {}

    def surface_of(self, material: Any) -> Surface:
        if not material:
            return Surface.SOLID
        original = material.original
        if original.session_uid not in self._known:
            self._known[original.session_uid] = _surface_of(original)
        return self._known[original.session_uid]

    def surfaces_of(self, obj: Any) -> tuple[Surface, ...]:
        """The surface of each of an object's material slots. It is empty where all are solid."""
        surfaces = tuple(self.surface_of(slot.material) for slot in obj.material_slots)
        return surfaces if any(surfaces) else ()


def has_textured_alpha(material: Any) -> bool:
    """Whether an image sets the Alpha of one of a material's own shaders."""
    nodes = material.node_tree.nodes if material and material.node_tree else ()
    alphas = [_Socket(node.inputs["Alpha"]).source().socket for node in nodes if node.type == "BSDF_PRINCIPLED"]
    return any(alpha.node.type == "TEX_IMAGE" for alpha in alphas)


def _surface_of(material: Any) -> Surface:
    engine = bpy.context.engine
    if engine == WORKBENCH and 1 - material.diffuse_color[3] >= _CLEAR_ENOUGH:
        return Surface.GLASS
    if not material.node_tree or (bpy.app.version < (5, 0) and not material.use_nodes):
        return Surface.SOLID
    output = material.node_tree.get_output_node("CYCLES" if engine == "CYCLES" else "EEVEE")
    if not output:
        return Surface.SOLID
    if output.inputs["Volume"].is_linked and not output.inputs["Surface"].is_linked:
        return Surface.FOG
    shader = _Socket(output.inputs["Surface"]).source()
    if shader.socket.is_output and shader.socket.node.type == "HOLDOUT":
        return Surface.HOLDOUT
    return Surface.GLASS if _clearness(shader) >= _CLEAR_ENOUGH else Surface.SOLID


class _Socket(NamedTuple):
    """A node's socket, and the group nodes that it is inside of, the innermost last."""

    socket: Any
    groups: tuple[Any, ...] = ()

    def input(self, key: str | int) -> "_Socket":
        """The source of one of its node's inputs."""
        return _Socket(self.socket.node.inputs[key], self.groups).source()

    def source(self) -> "_Socket":
        """The output that feeds an input, past reroutes, muted nodes and groups, or else the input with the value."""
        link = self.socket.links[0] if self.socket.is_linked else None
        if not link or link.is_muted or not link.is_valid:
            return self
        output = link.from_socket
        node = output.node
        groups = self.groups
        if node.mute:
            inputs = [link.from_socket for link in node.internal_links if link.to_socket == output]
        elif node.type == "REROUTE":
            inputs = list(node.inputs)
        elif node.type == "GROUP" and node.node_tree:
            ends = [one for one in node.node_tree.nodes if one.type == "GROUP_OUTPUT" and one.is_active_output]
            inputs = [one for end in ends for one in end.inputs if one.identifier == output.identifier]
            groups = (*groups, node)
        elif node.type == "GROUP_INPUT" and groups:
            inputs = [one for one in groups[-1].inputs if one.identifier == output.identifier]
            groups = groups[:-1]
        else:
            return _Socket(output, groups)
        return _Socket(inputs[0], groups).source() if inputs else self


class _Range(NamedTuple):
    low: float
    high: float

    @classmethod
    def of(cls, *values: float) -> "_Range":
        return cls(float(min(values)), float(max(values)))

    def clamped(self) -> "_Range":
        return _Range.of(*(min(max(value, 0), 1) for value in self))


_ANY = _Range(0.0, 1.0)


def _clearness(shader: _Socket) -> float:
    """The share of a sharp picture that comes through a shader. Where that varies, as in a cut-out, it is the least."""
    kind = shader.socket.node.type if shader.socket.is_output else None
    if kind == "BSDF_TRANSPARENT":
        return _tint(shader.input("Color"))
    if kind in ("BSDF_GLASS", "BSDF_REFRACTION"):
        return _tint(shader.input("Color")) if _is_polished(shader) else 0.0
    if kind == "BSDF_PRINCIPLED":
        transmitted = _share(shader.input("Transmission Weight")).low
        if transmitted and _is_polished(shader):
            transmitted *= (1 - _share(shader.input("Metallic")).low) * _tint(shader.input("Base Color"))
        else:
            transmitted = 0.0
        return 1 - _share(shader.input("Alpha")).high * (1 - transmitted)
    if kind == "MIX_SHADER":
        first = _clearness(shader.input(1))
        second = _clearness(shader.input(2))
        return min(first + share * (second - first) for share in _share(shader.input(0)))
    if kind == "ADD_SHADER":
        return min(_clearness(shader.input(0)) + _clearness(shader.input(1)), 1)
    return 0.0


def _tint(colour: _Socket) -> float:
    return float(_share(colour).high ** (1 / _GAMMA))


def _is_polished(shader: _Socket) -> bool:
    """Whether a shader refracts with little blur. A map of roughness is taken for smudges on clear glass."""
    bending = abs(_range(shader.input("IOR")).high - 1) / (_WINDOW_IOR - 1)
    return _share(shader.input("Roughness")).low ** 2 * bending <= _FROSTED**2


def _share(value: _Socket) -> _Range:
    return _range(value).clamped()


def _range(value: _Socket) -> _Range:
    """The least and the most that a value can be. A colour counts as its mean, and what is unknown as 0 to 1."""
    socket = value.socket
    node = socket.node
    if not socket.is_output or node.type in ("VALUE", "RGB"):
        if socket.type not in ("VALUE", "INT", "BOOLEAN", "RGBA") or is_animated(socket, "default_value"):
            return _ANY
        return _Range.of(sum(socket.default_value[:3]) / 3 if socket.type == "RGBA" else socket.default_value)
    if node.type in ("FRESNEL", "LAYER_WEIGHT"):
        return _Range.of(_SHEEN)
    if node.type == "LIGHT_PATH" and socket.identifier != "Ray Length":
        return _Range.of(socket.identifier == "Is Camera Ray")
    if node.type == "TEX_IMAGE" and node.image and socket.identifier == "Alpha":
        return _alpha_of(node.image)
    if node.type == "MATH" and node.operation in _OPERATIONS:
        seconds = _range(value.input(1))
        operation = _OPERATIONS[node.operation]
        found = _Range.of(*(operation(first, second) for first in _range(value.input(0)) for second in seconds))
        return found.clamped() if node.use_clamp else found
    if node.type == "INVERT":
        ends = _range(value.input(1))
        return _Range.of(*(end + share * (1 - 2 * end) for end in ends for share in _share(value.input(0))))
    if node.type == "VALTORGB":
        colours = np.array([node.color_ramp.evaluate(at) for at in np.linspace(*_share(value.input(0)), 16)])
        return _Range.of(*(colours[:, 3] if socket.identifier == "Alpha" else colours[:, :3].mean(axis=1)))
    return _ANY


def _alpha_of(image: Any) -> _Range:
    """The range of a small image's alpha. Importers bring a window's transparency in such a texture."""
    if image.source == "GENERATED" and image.generated_type == "BLANK" and not image.is_dirty:
        return _Range.of(image.generated_color[3])
    with suppress(OSError):
        if image.source == "FILE" and not image.is_dirty and image.alpha_mode != "NONE":
            path = Path(bpy.path.abspath(image.filepath, library=image.library))
            size = image.packed_file.size if image.packed_file else path.stat().st_size
            if size <= _SMALL_FILE:
                return _read_alpha(image.session_uid, path, size)
    return _ANY


@lru_cache
def _read_alpha(uid: int, _path: Path, _size: int) -> _Range:
    """The file's path and size are only there to make it read another file again."""
    image: Any = next(image for image in bpy.data.images if image.session_uid == uid)
    width, height = image.size
    if not 0 < width * height <= _SMALL_IMAGE or image.channels != 4:
        return _ANY
    pixels = np.empty(4 * width * height, np.float32)
    image.pixels.foreach_get(pixels)
    return _Range.of(pixels[3::4].min(), pixels[3::4].max())
