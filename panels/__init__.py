"""The CamerAI tab in the 3D Viewport's sidebar. Panels draw, and do nothing else."""

from .adjusting import CAMERAI_PT_adjust, CAMERAI_UL_pins, CAMERAI_UL_takes
from .composition import CAMERAI_PT_composition, CAMERAI_UL_constraints
from .director import CAMERAI_PT_director, CAMERAI_UL_notes, CAMERAI_UL_objects
from .main import CAMERAI_PT_camera
from .menus import CAMERAI_MT_zone_profiles
from .problems import CAMERAI_PT_problems
from .settings import CAMERAI_PT_settings, CAMERAI_UL_collections, CAMERAI_UL_volumes
from .shot_list import CAMERAI_UL_shots
from .zones import CAMERAI_UL_zones

CLASSES = (
    CAMERAI_MT_zone_profiles,
    CAMERAI_UL_constraints,
    CAMERAI_UL_zones,
    CAMERAI_UL_collections,
    CAMERAI_UL_pins,
    CAMERAI_UL_volumes,
    CAMERAI_UL_takes,
    CAMERAI_UL_shots,
    CAMERAI_UL_objects,
    CAMERAI_UL_notes,
    CAMERAI_PT_camera,
    CAMERAI_PT_settings,
    CAMERAI_PT_composition,
    CAMERAI_PT_adjust,
    CAMERAI_PT_director,
    CAMERAI_PT_problems,  # last, since its length changes with each bake
)
