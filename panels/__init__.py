"""The CamerAI tab in the 3D Viewport's sidebar. Panels draw, and do nothing else."""

from .audit import CAMERAI_PT_audit, CAMERAI_UL_problems
from .chase import CAMERAI_PT_chase
from .settings import CAMERAI_PT_advanced, CAMERAI_PT_shot

CLASSES = (CAMERAI_PT_chase, CAMERAI_PT_shot, CAMERAI_UL_problems, CAMERAI_PT_audit, CAMERAI_PT_advanced)
