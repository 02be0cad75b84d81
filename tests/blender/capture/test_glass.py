"""What a render sees through hides nothing, and still stops the camera. A camera looks north at a statue."""

import bpy
import numpy as np
import pytest
from camerai import api
from camerai.camerai_addon.blender.camera.basis import why_outdated
from camerai.camerai_addon.blender.data.materials import Materials, Surface
from camerai.camerai_addon.demo.shapes import shader_nodes
from films import aimed
from rigs import Bone, rigged
from scenes import camera, captured, collection_of, cuboid, instance_of, key


def node(tree, kind, inputs=(), output=0, **settings):
    """The output of a new shader node. Its inputs are values, or functions from the tree to an output."""
    made = tree.nodes.new(f"ShaderNode{kind}")
    for name, value in settings.items():
        setattr(made, name, value)
    for name, value in dict(inputs).items():
        if callable(value):
            tree.links.new(value(tree), made.inputs[name])
        else:
            made.inputs[name].default_value = value
    return made.outputs[output]


def of(kind, inputs=(), output=0, **settings):
    return lambda tree: node(tree, kind, inputs, output, **settings)


def principled(**inputs):
    return of("BsdfPrincipled", {name.replace("_", " "): value for name, value in inputs.items()})


def mixed(factor, first, second):
    return of("MixShader", {0: factor, 1: first, 2: second})


def grouped(alpha):
    def make(tree):
        group = bpy.data.node_groups.new("Pane", "ShaderNodeTree")
        group.interface.new_socket("Alpha", in_out="INPUT", socket_type="NodeSocketFloat")
        group.interface.new_socket("Shader", in_out="OUTPUT", socket_type="NodeSocketShader")
        shader = principled(Alpha=lambda _: group.nodes.new("NodeGroupInput").outputs[0])(group)
        group.links.new(shader, group.nodes.new("NodeGroupOutput").inputs[0])
        return node(tree, "Group", {0: alpha}, node_tree=group)

    return make


def texture(*alphas):
    def make(tree):
        image = bpy.data.images.new("Pane", len(alphas), 1, alpha=True)
        image.pixels = [channel for alpha in alphas for channel in (1, 1, 1, alpha)]
        image.pack()
        return node(tree, "TexImage", output="Alpha", image=image)

    return make


def even_texture(is_packed):
    def make(tree):
        image = bpy.data.images.new("Pane", 2048, 1024, alpha=True)
        image.generated_color = (1, 1, 1, 0.15)
        if is_packed:
            image.pixels[0] = 0
            image.pack()
        return node(tree, "TexImage", output="Alpha", image=image)

    return make


def material_of(shader):
    material = bpy.data.materials.new("Pane")
    nodes = shader_nodes(material)
    nodes.remove(nodes["Principled BSDF"])
    material.node_tree.links.new(shader(material.node_tree), nodes["Material Output"].inputs["Surface"])
    return material


CLEAR = of("BsdfTransparent")
MATT = of("BsdfDiffuse")
SEEN_THROUGH = {
    "alpha": principled(Alpha=0.3),
    "transmission": principled(Transmission_Weight=1, Roughness=0.05),
    "glass": of("BsdfGlass", {"Roughness": 0}),
    "refraction": of("BsdfRefraction"),
    "mix": mixed(0.2, CLEAR, MATT),
    "fresnel": mixed(of("Fresnel"), CLEAR, MATT),
    "clear to the camera": mixed(of("LightPath", output="Is Camera Ray"), MATT, CLEAR),
    "group": grouped(0.2),
    "even texture": principled(Alpha=texture(0.2, 0.3)),
    "large texture": principled(Alpha=even_texture(is_packed=True)),
    "generated texture": principled(Alpha=even_texture(is_packed=False)),
    "texture with a factor": principled(Alpha=of("Math", {0: texture(0, 1), 1: 0.3}, operation="MULTIPLY")),
}
HIDING = {
    "nearly opaque": principled(Alpha=0.9),
    "frosted": principled(Transmission_Weight=1, Roughness=0.5),
    "metal": principled(Transmission_Weight=1, Roughness=0, Metallic=1),
    "black": of("BsdfTransparent", {"Color": (0, 0, 0, 1)}),
    "casts no shadow": mixed(of("LightPath", output="Is Shadow Ray"), MATT, CLEAR),
    "opaque group": grouped(1),
    "cut-out": principled(Alpha=texture(0, 1)),
    "mixed cut-out": mixed(of("TexChecker", output=1), CLEAR, MATT),
}


def test_a_shader_is_glass_where_a_picture_comes_through_it():
    surfaces = {name: Materials().surface_of(material_of(one)) for name, one in (SEEN_THROUGH | HIDING).items()}
    assert {name for name, surface in surfaces.items() if surface == Surface.GLASS} == set(SEEN_THROUGH)


def glazed():
    """One mesh across the view: a box whose north and south faces are windows."""
    made = cuboid("Cabin", (-1, -3.2, -1), (1, -3, 1))
    made.data.materials.clear()
    made.data.materials.append(material_of(MATT))
    made.data.materials.append(material_of(SEEN_THROUGH["alpha"]))
    for face in made.data.polygons:
        face.material_index = int(abs(face.normal.y) > 0.5)
    return made


def test_a_note_suggests_see_through_for_a_cut_out_that_hides(scene, hero):
    cuboid("Pane", (-3, -3.1, -3), (3, -3, 3)).data.materials.append(material_of(HIDING["cut-out"]))
    scene.camera = aimed("Mine", (0, -6, 1), (0, 0, 1), 50)
    notes = api.audit(api.Shot(target="Hero", frames=(1, 2))).notes
    assert any(note.startswith("Pane") and "See Through" in note for note in notes)


def linked_to_the_object():
    slot = glazed().material_slots[1]
    glass = slot.material
    slot.material = None
    slot.link = "OBJECT"
    slot.material = glass


def deforming():
    cabin = glazed()
    cabin.shape_key_add()
    shape = cabin.shape_key_add()
    shape.data[0].co.x -= 1
    key(shape, "value", [0, 1])


def skinned():
    rig = rigged([Bone(-1, (0, 0, 5))], ["Door"])
    cabin = glazed()
    cabin.scale = (0.4, 1, 0.4)  # so that a box would stand for it
    cabin.vertex_groups.new(name="Door").add(range(8), 1, "REPLACE")
    cabin.modifiers.new("Armature", "ARMATURE").object = rig
    key(rig.pose.bones[0], "location", [(0, 0, 0), (0.05, 0, 0)])


def imported(kind):
    cabin = glazed()
    path = f"{bpy.app.tempdir}/cabin.{'glb' if kind == 'gltf' else kind}"
    cabin.select_set(True)
    getattr(bpy.ops.export_scene, kind)(filepath=path, use_selection=True)
    bpy.data.objects.remove(cabin)
    getattr(bpy.ops.import_scene, kind)(filepath=path)


WINDOWS = {
    "still": glazed,
    "moving": lambda: key(glazed(), "location", [(0, 0, 0), (0.1, 0, 0)]),
    "instanced": lambda: instance_of(collection_of("Prop", glazed(), linked=False)),
    "linked to the object": linked_to_the_object,
    "deforming": deforming,
    "skinned": skinned,
    "glTF": lambda: imported("gltf"),
    "FBX": lambda: imported("fbx"),
}


@pytest.fixture
def statue(scene):
    scene.camera = camera("Camera", (0, -6, 0))
    scene.frame_end = 2
    cuboid("Statue", (-0.3, -0.3, -0.6), (0.3, 0.3, 0.6)).select_set(False)


def audited():
    return api.audit(api.Shot(target="Statue"))


@pytest.mark.parametrize("kind", WINDOWS)
def test_a_window_hides_nothing_and_stops_the_camera(scene, statue, kind):
    WINDOWS[kind]()
    assert audited().body_hidden == 0
    key(scene.camera, "location", [(0, -3.6, 0), (0, -2.6, 0)])
    assert audited().collisions


def test_the_rest_of_a_mesh_with_windows_still_hides(statue):
    for face in glazed().data.polygons:
        face.material_index = 1 - face.material_index
    assert audited().body_hidden == 100


def test_a_subjects_own_windows_are_glass_and_stay_its_own(statue):
    obstacles = captured(bpy.data.objects["Statue"], profile="two_shot", roles={"partner": glazed().name}).obstacles
    own = [(one.is_glass, len(one.mesh.triangles)) for one in obstacles if one.subject == 1]
    assert own == [(False, 8), (True, 4)]


def test_making_glass_opaque_outdates_the_verdict_and_what_was_captured(scene, statue):
    shader = glazed().data.materials[1].node_tree.nodes["Principled BSDF"]
    api.bake(api.Shot(target="Statue"))
    shader.inputs["Base Color"].default_value = (1, 0, 0, 1)
    bpy.context.view_layer.update()
    assert why_outdated(scene, scene.camera) is None
    shader.inputs["Alpha"].default_value = 1
    bpy.context.view_layer.update()
    assert why_outdated(scene, scene.camera) == "The set or an actor has changed."
    assert not any(one.is_glass for one in captured(bpy.data.objects["Statue"]).obstacles)


def test_a_glass_lift_carries_the_camera(scene, hero):
    bpy.data.objects.remove(bpy.data.objects["Floor"])
    lift = cuboid("Lift", (-3, -8, -0.1), (3, 8, 3))
    lift.data.materials.clear()
    lift.data.materials.append(material_of(SEEN_THROUGH["glass"]))
    key(lift, "location", np.outer(np.linspace(0, 1, 48), [1, 0, 0]))
    assert api.bake(api.Shot(target="Hero")).carrier == "Lift"
