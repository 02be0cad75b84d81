"""The buttons: each reads the settings, runs the work, and reports."""

from .audit_camera import CAMERAI_OT_audit
from .bake_chase import CAMERAI_OT_bake_chase
from .bake_profile import CAMERAI_OT_bake_profile, CAMERAI_OT_frame_shot
from .corrections import CAMERAI_OT_fix_span, CAMERAI_OT_rebake_range, CAMERAI_OT_repair_camera
from .delete_bake import CAMERAI_OT_delete_bake, CAMERAI_OT_restore_keys
from .directing import (
    CAMERAI_OT_add_note,
    CAMERAI_OT_audit_cut,
    CAMERAI_OT_cast_selected,
    CAMERAI_OT_direct,
    CAMERAI_OT_swap_shot,
)
from .editing import CAMERAI_OT_edit_list
from .editorial import CAMERAI_OT_export, CAMERAI_OT_to_sequencer
from .pins import CAMERAI_OT_pin, CAMERAI_OT_switch_pin
from .previews import CAMERAI_OT_live_preview, CAMERAI_OT_preview_movie
from .profiles import CAMERAI_OT_choose_profile, CAMERAI_OT_load_profile, CAMERAI_OT_save_profile
from .remedy import CAMERAI_OT_go_to_frame, CAMERAI_OT_remedy
from .shot_list import CAMERAI_OT_add_shot, CAMERAI_OT_bind_shot, CAMERAI_OT_cut_to_shot, CAMERAI_OT_rebake_all
from .styles import CAMERAI_OT_profile_from_camera, CAMERAI_OT_record_take
from .takes import CAMERAI_OT_bake_takes, CAMERAI_OT_keep_take

CLASSES = (
    CAMERAI_OT_bake_chase,
    CAMERAI_OT_bake_profile,
    CAMERAI_OT_frame_shot,
    CAMERAI_OT_delete_bake,
    CAMERAI_OT_restore_keys,
    CAMERAI_OT_audit,
    CAMERAI_OT_choose_profile,
    CAMERAI_OT_load_profile,
    CAMERAI_OT_save_profile,
    CAMERAI_OT_edit_list,
    CAMERAI_OT_pin,
    CAMERAI_OT_switch_pin,
    CAMERAI_OT_rebake_range,
    CAMERAI_OT_fix_span,
    CAMERAI_OT_repair_camera,
    CAMERAI_OT_bake_takes,
    CAMERAI_OT_keep_take,
    CAMERAI_OT_add_shot,
    CAMERAI_OT_cut_to_shot,
    CAMERAI_OT_bind_shot,
    CAMERAI_OT_rebake_all,
    CAMERAI_OT_direct,
    CAMERAI_OT_cast_selected,
    CAMERAI_OT_add_note,
    CAMERAI_OT_swap_shot,
    CAMERAI_OT_audit_cut,
    CAMERAI_OT_remedy,
    CAMERAI_OT_go_to_frame,
    CAMERAI_OT_live_preview,
    CAMERAI_OT_preview_movie,
    CAMERAI_OT_export,
    CAMERAI_OT_to_sequencer,
    CAMERAI_OT_record_take,
    CAMERAI_OT_profile_from_camera,
)
