"""The buttons: each reads the settings, runs the work, and reports."""

from .audit_camera import CAMERAI_OT_audit
from .bake_chase import CAMERAI_OT_bake_chase
from .delete_bake import CAMERAI_OT_delete_bake

CLASSES = (CAMERAI_OT_bake_chase, CAMERAI_OT_delete_bake, CAMERAI_OT_audit)
