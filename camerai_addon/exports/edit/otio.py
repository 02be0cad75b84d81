"""An OpenTimelineIO timeline. Each object is in the first version of its schema, which every reader upgrades."""

import json
from pathlib import Path
from typing import Any

from .edit import Clip, Edit, Event

METADATA_FORMAT = 1


def otio_text(edit: Edit, _path: Path) -> str:
    """The text of an OpenTimelineIO timeline with one video track. Its time is the scene's frame.

    Each object is in the first version of its schema, which every reader upgrades.
    """
    clips = [_clip(edit, event) for event in edit.events]
    track = _schema("Track", name="V1", kind="Video", children=clips)
    timeline = _schema(
        "Timeline",
        name=edit.title,
        metadata={"camerai": {"version": METADATA_FORMAT}},
        global_start_time=_time(edit.frames.start, edit.rate.fps),
        tracks=_schema("Stack", name="tracks", children=[track]),
    )
    return json.dumps(timeline, indent=4, ensure_ascii=False) + "\n"


def _clip(edit: Edit, event: Event) -> dict[str, Any]:
    fps = edit.rate.fps
    facts = {name: getattr(event, name) for name in ("camera", "subject", "size", "lens", "mount", "verdict", "reason")}
    return _schema(
        "Clip",
        name=event.camera,
        metadata={"camerai": {"first": event.frames[0], "last": event.frames[-1], **facts}},
        source_range=_range(edit.source_of(event), fps),
        media_reference=_media(event.clip, fps) if event.clip else _schema("MissingReference", name=event.camera),
    )


def _media(clip: Clip, fps: float) -> dict[str, Any]:
    path = clip.files.path.absolute()
    available = _range(range(clip.start, clip.start + len(clip.frames)), fps)
    if clip.files.is_movie:
        return _schema("ExternalReference", name=path.name, target_url=path.as_uri(), available_range=available)
    prefix, digits, suffix = clip.files.numbering
    return _schema(
        "ImageSequenceReference",
        name=path.name,
        target_url_base=f"{path.parent.as_uri()}/",
        name_prefix=prefix,
        name_suffix=suffix,
        start_frame=clip.start,
        frame_step=1,
        rate=fps,
        frame_zero_padding=digits,
        missing_frame_policy="error",
        available_range=available,
    )


def _range(frames: range, fps: float) -> dict[str, Any]:
    return _schema("TimeRange", start_time=_time(frames.start, fps), duration=_time(len(frames), fps))


def _time(frames: int, fps: float) -> dict[str, Any]:
    return _schema("RationalTime", rate=fps, value=float(frames))


def _schema(schema: str, **fields: Any) -> dict[str, Any]:
    return {"OTIO_SCHEMA": f"{schema}.1", **fields}
