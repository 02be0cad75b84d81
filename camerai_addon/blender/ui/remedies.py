"""The likeliest way to be rid of each kind of problem, which the panel offers as a button beside it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import bpy

from ...audit.report import OF_COMPOSITION, Problem, Report
from ...scene.frame_runs import overlap
from ...shot.mounts import UNBOUND
from ...shot.shot import Shot, lens_of, mount_of
from ...shot.treatment import Note
from ...support.errors import CameraiError
from ...support.progress import Work
from ..bake import bake, bake_if_better, fix_span
from ..camera.choice import lens_is_kept, repair_of
from ..camera.keys import has_bake
from ..camera.markers import remove_cut
from ..capture.cameras import keyed_cuts
from ..directing.direct import direct, swap_shot
from ..directing.standing import directors_cameras, shot_at
from ..saved.film import load_treatment
from ..saved.shot import check_editable, load_shot

_SHORTER = 0.7  # times the lens
_OF_THE_LENS = ("cropped", "too_tight")
_OF_THE_PLACE = ("face_turned_away", "wrong_side", "wrong_height", "too_wide", "left_out", "intrusion", *OF_COMPOSITION)
_REPAIRED = ("collision", "clipping", "hidden", "partly_hidden", "face_hidden", "missed_pin", "out_of_bounds")

Outcome = Report | list[str]


class Remedy(NamedTuple):
    """A button beside a problem. Its `work` is given the shot on the camera that has the problem."""

    label: str
    tip: str
    work: Callable[[Shot, Problem], Work[Outcome]]


def remedy_for(scene: Any, camera: Any, shot: Shot, kind: str) -> Remedy:
    if kind in _BY_KIND:
        return _BY_KIND[kind]
    if camera in directors_cameras(scene) and kind != "missed_pin":
        return _SWAP
    if not has_bake(camera):
        return _REPAIR if kind in _REPAIRED else _BAKE
    if kind == "missed_pin":
        return _UNPIN
    if kind == "out_of_focus":
        return _FOCUS
    if mount_of(shot) not in UNBOUND:
        return _UNMOUNT
    if kind in _OF_THE_LENS and not (shot.repair or lens_is_kept(camera, shot)):
        return _WIDEN
    return _TAKES if kind in _OF_THE_PLACE else _FIX


def _fix(shot: Shot, problem: Problem) -> Work[Outcome]:
    return fix_span(shot, problem.first, problem.last)


def _widen(shot: Shot, _: Problem) -> Work[Outcome]:
    camera: Any = bpy.context.scene.objects[shot.camera]
    lens = max(round(_SHORTER * (lens_of(shot) or camera.data.lens)), 1)
    return bake_if_better(shot, replace(shot, lens=lens), f"a lens of {lens} mm")


def _unmount(shot: Shot, _: Problem) -> Work[Outcome]:
    mount = "auto" if shot.profile else "free"
    return bake_if_better(shot, replace(shot, mount=mount, track=None), f"the mount {mount.title()}")


def _unpin(shot: Shot, problem: Problem) -> Work[Outcome]:
    return bake(replace(shot, pins=[pin for pin in shot.pins if pin.frame != problem.first]))


def _follow_focus(shot: Shot, _: Problem) -> Work[Outcome]:
    return bake(replace(shot, focus=True))


def _bake_takes(shot: Shot, _: Problem) -> Work[Outcome]:
    scene: Any = bpy.context.scene
    return bake(replace(shot, takes=max(scene.camerai.takes, 2)))


def _repair(shot: Shot, _: Problem) -> Work[Outcome]:
    scene = bpy.context.scene
    source = scene.objects[shot.camera]
    return bake(load_shot(scene, repair_of(scene, source), target=shot.target, repair=source.name))


def _bake_anew(shot: Shot, _: Problem) -> Work[Outcome]:
    return bake(shot)


def _swap(_: Shot, problem: Problem) -> Work[Outcome]:
    return swap_shot(load_treatment(bpy.context.scene), problem.first)


def _remove_cut(_: Shot, problem: Problem) -> Work[Outcome]:
    scene = bpy.context.scene
    check_editable(scene)
    shot = shot_at(scene, problem.first)
    if (yield from keyed_cuts(shot.camera, shot.frames)):
        raise CameraiError(f"{shot.camera.name} makes this cut by its own keys; move or delete those")
    yield 1.0
    remove_cut(scene, shot.marker)
    return [f"Removed the cut at frame {shot.first}"]


def _show_speaker(_: Shot, problem: Problem) -> Work[Outcome]:
    treatment = load_treatment(bpy.context.scene)
    note = Note(frames=(problem.first, problem.last), actor=problem.subject)
    return direct(replace(treatment, notes=[*treatment.notes, note]))


def _drop_note(_: Shot, problem: Problem) -> Work[Outcome]:
    """Directs again without the earliest of the notes at the problem's frames, which a later one overrides."""
    treatment = load_treatment(bpy.context.scene)
    frames = range(problem.first, problem.last + 1)
    there = [note for note in treatment.notes if overlap(note.run, frames) and not note.camera]
    return direct(replace(treatment, notes=[note for note in treatment.notes if note not in there[:1]]))


def _select_subject(shot: Shot, problem: Problem) -> Work[Outcome]:
    scene = bpy.context.scene
    subject: Any = scene.objects.get(shot.target)
    if not (subject and subject.visible_get()):
        raise CameraiError("the subject is hidden; find it in the Outliner, and enable it in renders")
    yield 1.0
    for obj in list(bpy.context.view_layer.objects.selected):
        obj.select_set(False)
    subject.select_set(True)
    bpy.context.view_layer.objects.active = subject
    scene.frame_set(problem.first)
    return [f"{subject.name} does not render here: see Visibility, in its Object properties"]


_FIX = Remedy("Find a Better Way", "Search again through these frames, and two seconds on either side", _fix)
_WIDEN = Remedy("Try a Shorter Lens", "Bake with a shorter lens, and keep that if it is better", _widen)
_UNMOUNT = Remedy("Let the Camera Move", "Bake on a freer mount, and keep that if it is better", _unmount)
_UNPIN = Remedy("Remove the Pin", "Bake without this pin", _unpin)
_FOCUS = Remedy("Follow Focus", "Bake with the focus keyed on the subject", _follow_focus)
_TAKES = Remedy("Try Other Takes", "Bake the shot from other sides, heights and distances", _bake_takes)
_REPAIR = Remedy("Repair Camera", "Make a copy of your camera that differs only where it has to", _repair)
_BAKE = Remedy("Bake a Shot Instead", "Bake these settings. A camera that you animated is left alone", _bake_anew)
_SWAP = Remedy("Swap This Shot", "Put another setup in its place, which cuts with its neighbours", _swap)
_BY_KIND = {
    "crossing": _SWAP,
    "jump_cut": _SWAP,
    "short_sided": _SWAP,
    "flash_frames": Remedy("Remove This Cut", "Let the shot beside it take these frames", _remove_cut),
    "speaker_unseen": Remedy("Show the Speaker", "Ask for this actor here, and direct again", _show_speaker),
    "unmet_note": Remedy("Drop the Note", "Direct again without this note", _drop_note),
    "not_rendered": Remedy("Select the Subject", "Go to this frame with the subject selected", _select_subject),
}
