"""Times the solver on one frame with ten subjects in the demo's courtyard, once the scene is in its trees."""

import time
from functools import partial

import bpy
import numpy as np
from camerai.camerai_addon.blender.camera.timing import Timing
from camerai.camerai_addon.blender.saved.properties import ensure_registered
from camerai.camerai_addon.blender.survey import reach_for, reader_for_bake, resolved, survey
from camerai.camerai_addon.demo.courtyard import FIGURE, build_demo
from camerai.camerai_addon.demo.figure import build_figure
from camerai.camerai_addon.goals.composition.proposer import Composition
from camerai.camerai_addon.shot.shot import Shot
from camerai.camerai_addon.shot.variations import AS_ASKED
from camerai.camerai_addon.support.progress import finish

FRAMES = range(330, 331)
OTHERS = 9
ROUNDS = 10

if __name__ == "__main__":
    build_demo()
    ensure_registered()
    group = bpy.data.collections.new("Group")
    bpy.context.scene.collection.children.link(group)
    for angle in np.linspace(0, 2 * np.pi, OTHERS, endpoint=False):
        extra = build_figure("Extra")
        group.objects.link(extra)
        extra.location.xy = 4 * np.cos(angle), 3.6 * np.sin(angle)
    seconds = []
    for seed in range(ROUNDS):
        shot = Shot(target=FIGURE, profile="group", lens=28, seed=seed)
        reach = partial(reach_for, shot, AS_ASKED)
        surveyed = finish(survey(shot, Timing(FRAMES, FRAMES), reader_for_bake(shot, None), reach))
        began = time.perf_counter()
        found = resolved(shot, surveyed)
        Composition(found.objective, found.intent, found.casters).best_pose()
        seconds.append(time.perf_counter() - began)
    print(f"{len(found.excerpt.subjects)} subjects: median {np.median(seconds):.3f} s, longest {max(seconds):.3f} s")
