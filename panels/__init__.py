"""The CamerAI tab in the 3D Viewport's sidebar. Panels draw, and do nothing else."""

from .audit import CAMERAI_PT_audit, CAMERAI_UL_problems
from .first_screen import CAMERAI_PT_camera
from .menus import CAMERAI_MT_shots, CAMERAI_MT_zone_profiles
from .obstacles import CAMERAI_PT_obstacles, CAMERAI_UL_collections
from .profile import CAMERAI_PT_profile, CAMERAI_UL_constraints
from .settings import CAMERAI_PT_advanced, CAMERAI_PT_settings
from .zones import CAMERAI_PT_zones, CAMERAI_UL_zones

CLASSES = (
    CAMERAI_MT_shots,
    CAMERAI_MT_zone_profiles,
    CAMERAI_UL_constraints,
    CAMERAI_UL_zones,
    CAMERAI_UL_problems,
    CAMERAI_UL_collections,
    CAMERAI_PT_camera,
    CAMERAI_PT_settings,
    CAMERAI_PT_profile,
    CAMERAI_PT_zones,
    CAMERAI_PT_obstacles,
    CAMERAI_PT_audit,
    CAMERAI_PT_advanced,
)
