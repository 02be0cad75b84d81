"""Exported edits, as other people's readers understand them."""

import csv
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

import opentimelineio as otio
import pycmx


def timeline_in(path):
    return otio.core.deserialize_json_from_string(Path(path).read_text(encoding="utf-8"))


def otio_cuts(path):
    """The first frame of each clip, and then the frame after the last."""
    timeline = timeline_in(path)
    ranges = [clip.range_in_parent() for clip in timeline.find_clips()]
    times = [*(one.start_time for one in ranges), ranges[-1].end_time_exclusive()]
    return [round((timeline.global_start_time + time).value) for time in times]


def edl_events(path):
    with Path(path).open(encoding="utf-8") as file:
        edl = pycmx.parse_cmx3600(file)
    assert [one.content for one in edl.unrecognized_statements if one.content] == []
    return [edit for event in edl.events for edit in event.edits]


def frame_at(timecode, fps):
    exact = fps if fps == round(fps) else round(fps) * 1000 / 1001  # it takes no other spelling of an NTSC rate
    return otio.opentime.from_timecode(timecode, exact).to_frames()


def edl_cuts(path, fps):
    events = edl_events(path)
    assert [one.record_out for one in events[:-1]] == [one.record_in for one in events[1:]]
    return [frame_at(timecode, fps) for timecode in (*(one.record_in for one in events), events[-1].record_out)]


def rows_in(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def path_of(url):
    return Path(url2pathname(urlparse(url).path))
