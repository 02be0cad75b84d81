"""Times the solver on one frame with ten subjects in the demo's courtyard, once the scene is in its trees."""

import time
from functools import partial

import bpy
import numpy as np
from camerai.camerai_addon.blender.resolving import reach_for, resolved
from camerai.camerai_addon.blender.survey import survey_for_bake
from camerai.camerai_addon.demo.courtyard import FIGURE, build_demo
from camerai.camerai_addon.demo.figure import build_figure
from camerai.camerai_addon.plan import plan as pipeline
from camerai.camerai_addon.shot.shot import Shot
from camerai.camerai_addon.support.progress import finish

FRAME = 330
OTHERS = 9
ROUNDS = 10

if __name__ == "__main__":
    build_demo()
    bpy.context.scene.collection.children.link(group := bpy.data.collections.new("Group"))
    for angle in np.linspace(0, 2 * np.pi, OTHERS, endpoint=False):
        group.objects.link(extra := build_figure("Extra"))
        extra.location.xy = 4 * np.cos(angle), 3.6 * np.sin(angle)
    seconds = []
    for seed in range(ROUNDS):
        shot = Shot(target=FIGURE, profile="group", lens=28, seed=seed)
        survey = finish(survey_for_bake(shot, range(FRAME, FRAME + 1), None, partial(reach_for, shot)))
        began = time.perf_counter()
        found = resolved(shot, survey)
        pipeline.frame(found.intent, found.rays, found.bulk, found.objective)
        seconds.append(time.perf_counter() - began)
    print(f"{len(found.excerpt.subjects)} subjects: median {np.median(seconds):.3f} s, longest {max(seconds):.3f} s")
