"""What scripts may use. Every other module of CamerAI is internal, and may change.

from camerai import api

report = api.bake(api.Shot(target="Hero", lens=35))
print(report.fully_in_view)
"""

from .camerai_addon.audit.report import Report
from .camerai_addon.blender import bake as _blender
from .camerai_addon.blender.data.names import respelt as _respelt
from .camerai_addon.blender.saved.properties import ensure_registered as _ensure_registered
from .camerai_addon.shot.profile import Profile
from .camerai_addon.shot.shot import Shot
from .camerai_addon.support.errors import CameraiError
from .camerai_addon.support.progress import finish as _finish

__all__ = ["CameraiError", "Profile", "Report", "Shot", "audit", "bake"]


def bake(shot: Shot) -> Report:
    """Bakes the shot in the current scene, makes it the scene's camera, and audits its keys."""
    _ensure_registered()
    return _finish(_blender.bake(_respelt(shot)))


def audit(shot: Shot) -> Report:
    """Judges the shot's camera as it is animated now, or the scene's where the shot names none."""
    return _finish(_blender.inspect(_respelt(shot))).audit.report
