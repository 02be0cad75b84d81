"""What Blender renders, as pixels."""

import wave
from pathlib import Path
from tempfile import TemporaryDirectory

import bpy
import numpy as np
import pytest
from camerai.camerai_addon.blender.data.strips import strips_in
from camerai.camerai_addon.demo.shapes import shader_nodes

with_audio = pytest.mark.skipif(not bpy.app.build_options.audaspace, reason="this build of Blender has no sound")


def glow(obj):
    """Makes it the only light in the scene."""
    material = bpy.data.materials.new("Glow")
    surface = shader_nodes(material)["Principled BSDF"].inputs
    surface["Emission Color"].default_value = (1, 1, 1, 1)
    surface["Emission Strength"].default_value = 1
    obj.data.materials.clear()
    obj.data.materials.append(material)
    material.cycles.emission_sampling = "NONE"


def glowing_pixels(size=64):
    return glowing(size).sum()


def glowing(size):
    """How much of each pixel of the scene's camera shows what glows, bottom row first."""
    scene = bpy.context.scene
    scene.render.engine = "CYCLES"
    scene.cycles.samples = 4
    scene.cycles.use_denoising = False
    scene.render.resolution_x = scene.render.resolution_y = size
    scene.cycles.max_bounces = 0
    scene.render.image_settings.file_format = "OPEN_EXR"
    with TemporaryDirectory() as folder:
        scene.render.filepath = str(Path(folder, "mask.exr"))
        bpy.ops.render.render(write_still=True)
        image = bpy.data.images.load(scene.render.filepath)
        light = np.array(image.pixels)[::4]
    bpy.data.images.remove(image)
    return np.where(light > 0.2, light.clip(0, 1), 0).reshape(size, size)


def composite(scene, kind):
    """Puts one node between the render and the compositor's output, and returns it."""
    if bpy.app.version < (5, 0):
        scene.use_nodes = True
        tree = scene.node_tree
        tree.nodes.clear()
        output = tree.nodes.new("CompositorNodeComposite")
    else:
        tree = scene.compositing_node_group = bpy.data.node_groups.new("Compositor", "CompositorNodeTree")
        tree.interface.new_socket("Image", in_out="OUTPUT", socket_type="NodeSocketColor")
        output = tree.nodes.new("NodeGroupOutput")
    node = tree.nodes.new(kind)
    if kind == "CompositorNodeGroup":
        node.node_tree = _group_that_flips()
    picture = next(socket for socket in node.inputs if socket.type == "RGBA")
    tree.links.new(tree.nodes.new("CompositorNodeRLayers").outputs["Image"], picture)
    tree.links.new(node.outputs[0], output.inputs[0])
    return node


def _group_that_flips():
    group = bpy.data.node_groups.new("Mirror", "CompositorNodeTree")
    for side in ("INPUT", "OUTPUT"):
        group.interface.new_socket("Image", in_out=side, socket_type="NodeSocketColor")
    start, flip, end = (group.nodes.new(kind) for kind in ("NodeGroupInput", "CompositorNodeFlip", "NodeGroupOutput"))
    group.links.new(start.outputs[0], flip.inputs[0])
    group.links.new(flip.outputs[0], end.inputs[0])
    return group


def pixels_of(path):
    """A picture's red, green and blue, bottom row first."""
    image = bpy.data.images.load(str(path))
    pixels = np.reshape(image.pixels[:], (image.size[1], image.size[0], 4))[..., :3]
    bpy.data.images.remove(image)
    return pixels


def frames_of(movie, folder, fps=24, fps_base=1):
    """Each frame of a movie, as Blender's sequencer reads it."""
    clip = bpy.data.movieclips.load(str(movie))
    reader = bpy.data.scenes.new("Reader")
    reader.render.fps = fps
    reader.render.fps_base = fps_base
    strips_in(reader.sequence_editor_create()).new_movie("Movie", str(movie), 1, 1)
    reader.frame_end = clip.frame_duration
    reader.render.engine = "CYCLES"
    reader.render.resolution_x, reader.render.resolution_y = clip.size
    reader.view_settings.view_transform = "Standard"
    return rendered(reader, folder / f"read_{movie.stem}")


def rendered(scene, folder):
    """Each frame of Blender's own render of a scene."""
    scene.render.filepath = str(folder / "####.png")
    bpy.ops.render.render(animation=True, scene=scene.name)
    return [pixels_of(path) for path in sorted(folder.iterdir())]


def tone_in(folder):
    """The path of a new sound, one second long."""
    with wave.open(str(folder / "tone.wav"), "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes((9000 * np.sin(np.arange(8000) / 3)).astype("<i2").tobytes())
    return str(folder / "tone.wav")


def write_passes(scene, folder, name="depth_", is_multilayer=False):
    """Has the compositor write the render to a folder, as PNG or in a multilayer EXR."""
    tree = composite(scene, "CompositorNodeInvert").id_data
    scene.render.compositor_device = "CPU"
    node = tree.nodes.new("CompositorNodeOutputFile")
    if bpy.app.version >= (5, 0):
        node.directory = folder
        node.file_name = name
        node.file_output_items.new("RGBA", "Layer" if is_multilayer else "pass")
        node.format.media_type = "MULTI_LAYER_IMAGE" if is_multilayer else "IMAGE"
    else:
        node.base_path = f"{folder}/{name}" if is_multilayer else folder
        node.file_slots[0].path = f"{name}pass"
    node.format.file_format = "OPEN_EXR_MULTILAYER" if is_multilayer else "PNG"
    tree.links.new(tree.nodes["Render Layers"].outputs["Image"], node.inputs[0])
