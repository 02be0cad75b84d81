"""Coloured solids."""

from typing import Any

import bmesh
import bpy
from mathutils import Matrix, Vector

Colour = tuple[float, float, float]
Point = tuple[float, float, float]


def box(name: str, low: Point, high: Point, colour: Colour) -> Any:
    solid = bmesh.new()
    bmesh.ops.create_cube(solid, size=1, matrix=_placed((Vector(low) + Vector(high)) / 2, Vector(high) - Vector(low)))
    bmesh.ops.bevel(solid, geom=list(solid.edges), offset=0.02, affect="EDGES")
    return add_object(name, solid, colour)


def drum(name: str, foot: Point, radius: float, height: float, colour: Colour) -> Any:
    solid = bmesh.new()
    place = Matrix.Translation(Vector(foot) + Vector((0, 0, height / 2)))
    bmesh.ops.create_cone(solid, cap_ends=True, segments=24, radius1=radius, radius2=radius, depth=height, matrix=place)
    return add_object(name, solid, colour)


def bush(name: str, middle: Point, radius: float, colour: Colour) -> Any:
    solid = bmesh.new()
    bmesh.ops.create_icosphere(solid, subdivisions=2, radius=radius, matrix=Matrix.Translation(middle))
    return add_object(name, solid, colour)


def add_object(name: str, solid: Any, colour: Colour) -> Any:
    _sort_faces(solid)
    mesh = bpy.data.meshes.new(name)
    solid.to_mesh(mesh)
    solid.free()
    mesh.materials.append(_paint(colour))
    return link(name, mesh)


def link(name: str, data: Any) -> Any:
    obj = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(obj)
    return obj


def _sort_faces(solid: Any) -> None:
    """Some of BMesh's operators leave the faces in another order each time, and a bake's samples follow that order."""
    solid.verts.index_update()
    faces = sorted(solid.faces, key=lambda face: sorted(vertex.index for vertex in face.verts))
    places = {face: place for place, face in enumerate(faces)}
    solid.faces.sort(key=places.get)


def _placed(middle: Vector, size: Vector) -> Matrix:
    return Matrix.LocRotScale(middle, None, size)


def _paint(colour: Colour) -> Any:
    name = "Paint #" + "".join(f"{round(255 * share):02x}" for share in colour)
    material: Any = bpy.data.materials.get(name)
    if not material:
        material = bpy.data.materials.new(name)
        material.diffuse_color = (*colour, 1)
        surface = shader_nodes(material)["Principled BSDF"].inputs
        surface["Base Color"].default_value = (*colour, 1)
        surface["Roughness"].default_value = 0.8
    return material


def shader_nodes(holder: Any) -> Any:
    if not holder.node_tree:  # from Blender 5 on, there always is one
        holder.use_nodes = True
    return holder.node_tree.nodes
