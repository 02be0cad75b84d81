"""The CamerAI tab in the 3D Viewport's sidebar. Panels draw, and do nothing else."""

from .adjusting import CAMERAI_PT_bounds, CAMERAI_PT_direct, CAMERAI_UL_pins, CAMERAI_UL_volumes
from .audit import CAMERAI_PT_audit, CAMERAI_UL_problems
from .cameras import CAMERAI_PT_shots, CAMERAI_PT_takes, CAMERAI_UL_shots, CAMERAI_UL_takes
from .director import CAMERAI_PT_cast, CAMERAI_PT_director, CAMERAI_PT_notes, CAMERAI_UL_notes, CAMERAI_UL_objects
from .first_screen import CAMERAI_PT_camera
from .menus import CAMERAI_MT_shots, CAMERAI_MT_zone_profiles
from .obstacles import CAMERAI_PT_obstacles, CAMERAI_UL_collections
from .profile import CAMERAI_PT_profile, CAMERAI_UL_constraints
from .settings import CAMERAI_PT_advanced, CAMERAI_PT_settings
from .style import CAMERAI_PT_style
from .zones import CAMERAI_PT_zones, CAMERAI_UL_zones

CLASSES = (
    CAMERAI_MT_shots,
    CAMERAI_MT_zone_profiles,
    CAMERAI_UL_constraints,
    CAMERAI_UL_zones,
    CAMERAI_UL_problems,
    CAMERAI_UL_collections,
    CAMERAI_UL_pins,
    CAMERAI_UL_volumes,
    CAMERAI_UL_takes,
    CAMERAI_UL_shots,
    CAMERAI_UL_objects,
    CAMERAI_UL_notes,
    CAMERAI_PT_camera,
    CAMERAI_PT_director,
    CAMERAI_PT_cast,
    CAMERAI_PT_notes,
    CAMERAI_PT_settings,
    CAMERAI_PT_profile,
    CAMERAI_PT_zones,
    CAMERAI_PT_audit,
    CAMERAI_PT_direct,
    CAMERAI_PT_takes,
    CAMERAI_PT_shots,
    CAMERAI_PT_bounds,
    CAMERAI_PT_obstacles,
    CAMERAI_PT_style,
    CAMERAI_PT_advanced,
)
