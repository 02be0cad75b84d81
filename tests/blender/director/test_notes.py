"""The director takes notes, and keeps what the user has done."""

import bpy
import pytest
from camerai import api
from camerai.camerai_addon import cli
from camerai.camerai_addon.blender.directing.direct import direct
from camerai.camerai_addon.blender.directing.standing import settings_digest
from camerai.camerai_addon.blender.saved.shot import store_shot
from camerai.camerai_addon.shot.constraints import Constraint
from camerai.camerai_addon.shot.treatment import Treatment
from films import aimed, crossings, cut_by_hand, is_in_picture, marked, place_at, seen_at, talk
from scenes import keys_of


@pytest.fixture
def directed():
    talk()
    return api.direct()


def shot_at(frame):
    return next(shot for shot in marked() if shot.first <= frame <= shot.last)


def cut_at(frame):
    return next(marker for marker in bpy.context.scene.timeline_markers if marker.camera and marker.frame == frame)


def test_a_locked_shot_and_a_locked_cut_outlast_another_pace_and_saving(scene, directed, save):
    locked = shot_at(180)
    keys = keys_of(scene.objects[locked.camera])
    scene.frame_set(180)
    bpy.ops.camerai.add_note(kind="shot")
    scene.frame_set(480)
    bpy.ops.camerai.add_note(kind="cut")
    last_cut = marked()[-1].first
    save()
    bpy.ops.wm.open_mainfile(filepath=bpy.data.filepath)
    assert bpy.context.scene.camerai.film.version == 3
    report = api.direct(pace=1.5, seed=5)
    shots = marked()
    assert locked in shots and last_cut in [shot.first for shot in shots] and not crossings(shots)
    assert keys_of(bpy.data.objects[locked.camera]) == keys
    assert next(shot.why for shot in report.edit if shot.first == locked.first) == "it is locked"


def test_a_note_gets_an_actor_at_a_size_though_another_speaks():
    talk()
    report = api.direct(notes=[api.Note(frames=(230, 290), actor="ana", size="Close-Up")])
    assert all(is_in_picture(frame, "Ana") and seen_at(frame, "Ana")[2] < 0.65 for frame in (230, 260, 290))
    assert "unmet_note" not in {problem.kind for problem in report.problems}


def test_a_note_that_takes_most_of_anothers_speech_is_still_a_close_single(directed):
    api.direct(notes=[api.Note(frames=(160, 200), actor="Ben")])
    assert is_in_picture(180, "Ben") and seen_at(180, "Ben")[2] < 1.3


def test_a_later_note_overrides_an_earlier_and_one_that_a_lock_defeats_is_reported_with_its_frames():
    talk()
    aimed("Mine", (0, -4, 1.5), (0, 0, 1.2), lens=24)
    notes = [api.Note(frames=(100, 160), actor=name, size="close_up") for name in ("Ben", "Ana")]
    report = api.direct(notes=[*notes, api.Note(frames=(140, 200), camera="Mine")])
    assert is_in_picture(120, "Ana") and seen_at(120, "Ana")[2] < 0.65 and not is_in_picture(120, "Ben")
    assert [(one.first, one.last) for one in report.problems if one.kind == "unmet_note"] == [(140, 160)]
    assert report.notes == ("The shot at frames 140 to 200 is locked or kept, which overrides the note there.",)


def test_a_cut_inside_a_locked_shot_is_reported_as_not_met(directed):
    locked = shot_at(180)
    inside = locked.first + 20
    report = api.direct(notes=[api.Note(frames=locked[:2], camera=locked.camera), api.Note(frames=inside, cut=True)])
    assert [(one.first, one.last) for one in report.problems if one.kind == "unmet_note"] == [(inside, inside)]
    assert f"{locked.first} to {locked.last} is locked" in report.notes[0]


@pytest.mark.parametrize("seed", range(3))
def test_one_actor_at_one_size_for_the_whole_scene_is_one_shot(seed):
    talk()
    report = api.direct(notes=[api.Note(frames=(1, 480), actor="Ana", size="close_up")], seed=seed)
    assert [(shot.subject, shot.size) for shot in report.edit] == [("Ana", "close_up")]


def test_a_note_for_an_actor_is_not_met_with_a_wide_shot_of_both():
    talk()
    api.direct(notes=[api.Note(frames=(10, 30), actor="Ben"), api.Note(frames=(31, 70), actor="Ana")])
    assert is_in_picture(20, "Ben") and (seen_at(20, "Ben")[2] < 1.3 or not is_in_picture(20, "Ana"))


def test_the_reverse_of_a_locked_single_matches_it(scene, directed):
    locked = next(shot for shot in directed.edit if shot.first <= 120 <= shot.last)
    lock = api.Note(frames=(locked.first, locked.last), camera=locked.camera)
    for seed in range(1, 4):
        reverse = next(shot for shot in api.direct(notes=[lock], seed=seed).edit if shot.first == locked.last + 1)
        assert (locked.subject, reverse.subject, reverse.size) == ("Ben", "Ana", locked.size)


def test_locking_a_shot_makes_no_second_camera_in_the_same_place(scene, directed):
    cameras = [shot.camera for shot in directed.edit]
    twice = next(shot for shot in directed.edit if cameras.count(shot.camera) > 1)
    report = api.direct(notes=[api.Note(frames=(twice.first, twice.last), camera=twice.camera)])
    places = {shot.camera: tuple(place_at(shot.first).round(2)) for shot in report.edit}
    assert len(set(places.values())) == len(places)


@pytest.mark.parametrize("has_a_setting", [False, True])
def test_a_kept_camera_can_be_cut_to_where_it_has_keys_but_no_marker(scene, directed, has_a_setting):
    cameras = [shot.camera for shot in directed.edit]
    kept, dropped, *_ = (shot for shot in directed.edit if shot.camera == max(cameras, key=cameras.count))
    scene.timeline_markers.remove(cut_at(dropped.first))
    if has_a_setting:
        scene.objects[kept.camera].camerai.spare = 5
    locks = [api.Note(frames=(shot.first, shot.last), camera=shot.camera) for shot in (kept, dropped)]
    assert (dropped.first, kept.camera) in [(shot.first, shot.camera) for shot in api.direct(notes=locks).edit]


def test_where_two_locks_cross_the_line_the_report_names_the_cut():
    talk()
    aimed("North", (0, 4, 1.5), (0, 0, 1.2))
    aimed("South", (0, -4, 1.5), (0, 0, 1.2))
    notes = [api.Note(frames=(100, 149), camera="North"), api.Note(frames=(150, 200), camera="South")]
    report = api.direct(notes=notes)
    assert [problem.first for problem in report.problems if problem.kind == "crossing"] == crossings(marked()) == [150]


def test_stepping_through_the_alternatives_changes_one_shot_and_comes_back(scene, directed):
    shots = marked()
    own = shot_at(180)
    places = [tuple(place_at(180))]
    for step in ("NEXT", "NEXT", "NEXT", "PREVIOUS"):
        scene.frame_set(180)
        assert bpy.ops.camerai.swap_shot(step=step) == {"FINISHED"}
        places.append(tuple(place_at(180)))
        now = marked()
        assert [shot[:2] for shot in now] == [shot[:2] for shot in shots] and not crossings(now)
        assert [shot for shot in now if shot.first != own.first] == [shot for shot in shots if shot != own]
    assert len(set(places[:4])) == 4 and places[4] == places[2]
    assert len(scene.camerai.film.notes) == 1
    api.direct(seed=3)
    assert tuple(place_at(180)) == places[-1]


def test_an_offered_camera_is_cut_to_and_never_keyed(scene):
    talk()
    mine = aimed("Mine", (0.8, -1.6, 1.65), (-0.55, 0, 1.55), lens=55)
    assert "Mine" in {shot.camera for shot in api.direct(offered=["Mine"]).edit}
    assert not mine.animation_data and mine.data.lens == 55 and not crossings(marked())
    assert "Mine" not in {shot.camera for shot in api.direct(offered=[]).edit} and "Mine" in scene.objects


def test_the_users_own_markers_and_cameras_stay(scene):
    talk()
    theirs = aimed("Master", (0, -4, 1.5), (0, 0, 1.2))
    cut_by_hand((200, theirs))
    before = {(marker.name, marker.frame, marker.camera) for marker in scene.timeline_markers}
    for seed in (0, 1):
        report = api.direct(seed=seed)
        assert before <= {(marker.name, marker.frame, marker.camera) for marker in scene.timeline_markers}
        assert shot_at(200) == (200, 295, "Master") and not theirs.animation_data
    assert "Your marker for Master was kept" in report.notes[0]


def test_a_cut_that_was_dragged_stays_there(scene, directed):
    marker = cut_at(marked()[2].first)
    marker.frame += 7
    moved = marker.frame
    for seed in (1, 2):
        assert moved in [shot.first for shot in api.direct(seed=seed).edit]


def test_a_cut_that_is_dragged_again_does_not_come_back(scene, directed):
    first = directed.edit[2].first
    for frame in (first, first + 7):
        cut_at(frame).frame += 7
        report = api.direct()
    assert first + 14 in report.cuts and first + 7 not in report.cuts
    assert [note.first for note in scene.camerai.film.notes] == [first + 14]


def test_a_kept_shot_that_is_dragged_beyond_its_keys_is_reported(scene, directed):
    shot = directed.edit[2]
    scene.objects[shot.camera].name = "Keeper"
    cut_at(shot.first).frame -= 20
    advice = f"Markers show Keeper from frame {shot.first - 20} to {shot.last}, which is beyond its bake."
    assert f"{advice} Bake it again." in api.audit_cut().notes
    assert f"{advice} Bake it again." in api.direct().notes


def test_a_cut_that_the_user_named_after_an_actor_never_becomes_speech(scene):
    talk(seconds=10)
    scene.timeline_markers.clear()
    first = api.direct()
    cut_at(first.edit[1].first).name = "Ben"
    reports = [api.direct(), api.direct()]
    assert "Ben" in scene.timeline_markers and first.speech != "markers"
    assert [(report.speech, report.cuts) for report in reports] == [(first.speech, first.cuts)] * 2


@pytest.mark.parametrize("end", ["frame_start", "frame_end"])
def test_directing_a_shortened_scene_leaves_the_edit_outside_it(scene, directed, end):
    middle = directed.edit[2].first + 15
    outside = range(1, middle, 6) if end == "frame_start" else range(middle + 1, 481, 6)
    before = [tuple(place_at(frame)) for frame in outside]
    setattr(scene, end, middle)
    api.direct(seed=1, style="intimate")
    assert [tuple(place_at(frame)) for frame in outside] == before


@pytest.mark.parametrize("change", ["pin", "key", "lens", "name", "own keys", "picture"])
def test_a_camera_that_the_user_has_worked_on_keeps_its_shots(scene, directed, change):
    own = [shot for shot in marked() if shot.camera == shot_at(180).camera]
    camera = scene.camerai.camera = scene.objects[own[0].camera]
    scene.frame_set(180)
    if change == "pin":
        camera.location.z += 0.2
        bpy.context.view_layer.update()
        bpy.ops.camerai.pin(source="CAMERA")
        bpy.ops.camerai.bake_profile()
    elif change == "key":
        camera.location.z += 0.2
        camera.keyframe_insert("location")
    elif change == "lens":
        camera.data.lens += 5
    elif change == "own keys":
        bpy.ops.camerai.delete_bake()
        camera.keyframe_insert("location")
    elif change == "name":
        camera.name = "Keeper"
        own = [shot._replace(camera="Keeper") for shot in own]
    else:
        camera.data.background_images.new()
    keys = keys_of(camera)
    report = api.direct(pace=2)
    assert set(own) <= set(marked()) and keys_of(camera) == keys and "has been changed" in report.notes[0]


def test_the_digest_that_tells_a_changed_camera_stays_as_saved_files_have_it(scene):
    """With another digest, every camera in a saved edit would count as the user's own work."""
    talk(seconds=1)
    camera = aimed("Saved", (0, -4, 1.5), (0, 0, 1.2))
    camera.data.clip_end = 100
    profile = api.Profile("Saved", (Constraint("visibility", part="face"),), mount="tripod")
    store_shot(scene, camera, api.Shot(target="Ana", camera="Saved", profile=profile, shown_only=True))
    assert settings_digest(scene, camera) == "0ffa84334850fe79"


def test_a_locked_shot_goes_with_its_marker_and_a_cut_to_another_camera_stays(scene, directed):
    shots = marked()
    markers = {marker.frame: marker for marker in scene.timeline_markers if marker.camera}
    scene.frame_set(shots[2].first)
    bpy.ops.camerai.add_note(kind="shot")
    markers[shots[2].first].frame += 6
    markers[shots[-1].first].camera = scene.objects["Master"]
    api.direct(seed=1)
    assert {shots[2]._replace(first=shots[2].first + 6), shots[-1]._replace(camera="Master")} <= set(marked())


def test_a_shot_that_has_lost_its_actor_can_still_be_swapped(scene, directed):
    scene.objects[shot_at(180).camera].data.lens = 2000
    scene.objects["Ana"].location.x += 1
    scene.frame_set(180)
    assert bpy.ops.camerai.swap_shot() == {"FINISHED"} and is_in_picture(180, "Ana")


def test_directing_a_linked_copy_leaves_the_first_scenes_edit(scene, directed):
    before = [(marker.frame, marker.camera) for marker in scene.timeline_markers]
    bpy.ops.scene.new(type="LINK_COPY")
    report = api.direct(seed=3, style="intimate")
    assert [(marker.frame, marker.camera) for marker in scene.timeline_markers] == before
    assert {shot.camera for shot in directed.edit} <= set(scene.objects.keys())
    assert marked() == [(shot.first, shot.last, shot.camera) for shot in report.edit]


def test_a_deleted_camera_leaves_no_marker_and_its_lock_is_reported_gone(scene, directed):
    scene.frame_set(directed.edit[1].first)
    bpy.ops.camerai.add_note(kind="shot")
    bpy.data.objects.remove(scene.objects[directed.edit[1].camera])
    report = api.direct()
    assert report.edit == directed.edit and "the lock is gone" in report.notes[0]
    assert len([marker for marker in scene.timeline_markers if marker.name not in ("Ana", "Ben")]) == len(report.edit)


def delete(scene, shot):
    """Deletes a shot's camera as the viewport does, which leaves it on its marker."""
    scene.collection.objects.unlink(scene.objects[shot.camera])


@pytest.mark.parametrize("work", ["audit", "swap", "direct beside it", "direct with its marker moved"])
def test_work_that_needs_a_deleted_camera_names_its_marker(scene, directed, work):
    shot = directed.edit[2]
    (marker,) = [one for one in scene.timeline_markers if one.camera and one.frame == shot.first]
    marker.frame += 5 if work == "direct with its marker moved" else 0
    delete(scene, shot)
    works = {
        "audit": bpy.ops.camerai.audit_cut,
        "swap": bpy.ops.camerai.swap_shot,
        "direct beside it": lambda: api.direct(frames=(directed.edit[1].first, shot.first - 1)),
        "direct with its marker moved": api.direct,
    }
    with pytest.raises((RuntimeError, api.CameraiError), match=f"shows {shot.camera}, which is no longer in the scene"):
        works[work]()


def test_directing_again_replaces_a_camera_that_was_deleted_in_the_viewport(scene, directed):
    delete(scene, directed.edit[2])
    assert api.direct().cuts == directed.cuts
    assert all(shot.camera in scene.objects for shot in marked())


@pytest.mark.parametrize("seed", range(3))
def test_directing_a_part_leaves_the_rest_and_cuts_with_it(scene, directed, seed):
    first = directed.edit[1].first + 4
    last = directed.edit[-1].first - 5
    outside = [1, 60, first - 1, last + 1, 480]
    before = [tuple(place_at(frame)) for frame in outside]
    report = api.direct(frames=(first, last), pace=2, seed=seed)
    shots = marked()
    assert [tuple(place_at(frame)) for frame in outside] == before
    assert {shot.first for shot in shots} >= set(report.cuts)
    assert not crossings(shots) and min(shot.last - shot.first for shot in shots) > 12


def test_stopping_at_any_step_changes_nothing(scene, directed):
    before = marked()
    objects = set(scene.objects)
    work = direct(Treatment(cast=["Ana", "Ben"], pace=2))
    while next(work) < 0.9:
        pass
    work.close()
    assert marked() == before and set(scene.objects) == objects


def test_the_flags_add_to_the_saved_notes_until_they_are_cleared(run):
    talk(seconds=10)
    assert run("direct", "--output scene.blend --lock-cut 60 --show=100:150=Ana") == 0
    again = ["direct", "scene.blend", "--output", "scene.blend"]
    assert cli.main([*again, "--size", "200:240=medium", "--lock-shot", "5", "--pace", "3"]) == 0
    assert cli.main([*again, "--swap", "120"]) == 0
    film = bpy.context.scene.camerai.film
    assert [note.kind for note in film.notes] == ["cut", "ask", "ask", "shot", "shot"] and film.pace == 3
    assert is_in_picture(120, "Ana") and 60 in [shot.first for shot in marked()]
    assert cli.main([*again, "--clear-notes"]) == 0
    assert not bpy.context.scene.camerai.film.notes
