"""The buttons: each reads the settings, runs the work, and reports."""

from .audit_camera import CAMERAI_OT_audit
from .bake_chase import CAMERAI_OT_bake_chase
from .bake_profile import CAMERAI_OT_bake_profile, CAMERAI_OT_frame_shot
from .delete_bake import CAMERAI_OT_delete_bake
from .editing import CAMERAI_OT_edit_list
from .profiles import CAMERAI_OT_choose_profile, CAMERAI_OT_load_profile, CAMERAI_OT_save_profile

CLASSES = (
    CAMERAI_OT_bake_chase,
    CAMERAI_OT_bake_profile,
    CAMERAI_OT_frame_shot,
    CAMERAI_OT_delete_bake,
    CAMERAI_OT_audit,
    CAMERAI_OT_choose_profile,
    CAMERAI_OT_load_profile,
    CAMERAI_OT_save_profile,
    CAMERAI_OT_edit_list,
)
