"""Times the solver on one frame with ten subjects in the demo's courtyard, once the scene is in its trees."""

import time

import bpy
import numpy as np
from camerai.camerai_addon import pipeline
from camerai.camerai_addon.blender.optics import Optics
from camerai.camerai_addon.blender.survey import survey
from camerai.camerai_addon.composition.objective import Objective
from camerai.camerai_addon.demo.courtyard import FIGURE, build_demo
from camerai.camerai_addon.demo.figure import build_figure
from camerai.camerai_addon.progress import finish
from camerai.camerai_addon.shot import Shot

FRAME, OTHERS, ROUNDS = 330, 9, 10

if __name__ == "__main__":
    build_demo()
    bpy.context.scene.collection.children.link(group := bpy.data.collections.new("Group"))
    for angle in np.linspace(0, 2 * np.pi, OTHERS, endpoint=False):
        group.objects.link(extra := build_figure("Extra"))
        extra.location.xy = 4 * np.cos(angle), 3.6 * np.sin(angle)
    seconds = []
    for seed in range(ROUNDS):
        shot = Shot(target=FIGURE, profile="group", frames=(FRAME, FRAME), seed=seed)
        take, rays, bulk, *_ = finish(survey(shot, lambda _: Optics(28)))
        began = time.perf_counter()
        pipeline.frame(shot, rays, bulk, Objective(take, shot.profile))
        seconds.append(time.perf_counter() - began)
    print(f"{len(take.subjects)} subjects: median {np.median(seconds):.3f} s, longest {max(seconds):.3f} s")
