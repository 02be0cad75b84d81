"""What b0ba1e3 wrote for other programs to read, of a cut and of synchronised cameras."""

import shlex

import bpy
import pytest
from camerai.camerai_addon.cli import main
from released.comparing import MEASURED, differences, layout, read_json, read_rows, without


def camerai(line):
    return main(shlex.split(line))


def lines_of(path):
    return path.read_text(encoding="utf-8").splitlines()


def colmap_rows(path):
    return [line.split() for line in lines_of(path) if line and not line.startswith("#")]


def pose_of(image):
    return [float(number) for number in image[1:8]]


def test_an_audit_of_the_saved_cut_reports_the_same_figures_and_shots(project):
    assert camerai("audit talk.blend --report today.json") == 0
    released = read_json(project / "reports/cut.json")
    today = read_json(project / "today.json")
    figures = without(released, "version", "notes", "reason")
    figures["edit"] = [without(shot, "reason", "why") for shot in released["edit"]]
    assert differences(figures, today, MEASURED) == []
    assert layout(released | {"notes": []}) <= layout(today)


def test_the_saved_cut_gives_the_same_timeline_edl_and_shot_list(project):
    assert camerai("export talk.blend --edit today.otio --edit today.edl --edit today.csv") == 0
    timeline = read_json(project / "cut.otio")
    del timeline["metadata"]["camerai"]["version"]
    today = read_json(project / "today.otio")
    assert differences(timeline, today) == []
    assert today["metadata"]["camerai"]["version"] >= 1
    assert [line for line in lines_of(project / "cut.edl") if line not in lines_of(project / "today.edl")] == []
    assert differences(read_rows(project / "shots.csv"), read_rows(project / "today.csv")) == []


def test_the_export_button_writes_the_format_of_the_files_ending(project, talk):
    talk.frame_end = 61
    bpy.ops.camerai.export(filepath=str(project / "today.csv"))
    assert differences(read_rows(project / "shots.csv")[:2], read_rows(project / "today.csv")) == []


def test_a_saved_view_has_the_same_poses_intrinsics_and_labels(project):
    assert camerai("audit shots.blend --camera 'View 01' --frames=1:2 --transforms today.json --colmap today") == 0
    frames = read_json(project / "transforms.json")["frames"]
    released = [without(frame, "file_path", "camera") for frame in frames if frame["camera"] == "View 01"]
    assert differences(released, read_json(project / "today.json")["frames"], MEASURED) == []

    assert colmap_rows(project / "today/cameras.txt") == colmap_rows(project / "colmap/cameras.txt")[:1]
    images = colmap_rows(project / "colmap/images.txt")[:2]
    for image, today in zip(images, colmap_rows(project / "today/images.txt"), strict=True):
        assert pose_of(today) == pytest.approx(pose_of(image), abs=1e-4)


def test_synchronised_cameras_have_the_same_keys_names_and_order(project):
    outputs = "--report views.json --transforms today.json --colmap today"
    assert camerai(f"bake shots.blend --cameras 2 --bearing 20 {outputs}") == 0
    reports = [report | {"notes": []} for report in read_json(project / "reports/views.json")]
    assert layout(reports) <= layout(read_json(project / "views.json"))

    released = read_json(project / "transforms.json")
    today = read_json(project / "today.json")
    assert layout(released) <= layout(today)
    order = [{key: frame[key] for key in ("camera", "frame", "file_path")} for frame in released["frames"]]
    assert differences(order, today["frames"]) == []

    cameras_and_names = [image[8:] for image in colmap_rows(project / "colmap/images.txt")]
    assert [image[8:] for image in colmap_rows(project / "today/images.txt")] == cameras_and_names


@pytest.mark.parametrize(("name", "shard"), [("ring", "2/5"), ("talk_hand_held", "3/5")])
def test_a_job_writes_a_report_with_the_same_keys(project, name, shard):
    path = project / f"jobs_reports/{name}.json"
    released = read_json(path)
    path.unlink()
    assert camerai(f"batch jobs.toml --shard {shard}") == 0
    keys = {line for line in layout(released) if ".notes[]" not in line and ".problems[]" not in line}
    assert keys <= layout(read_json(path))
