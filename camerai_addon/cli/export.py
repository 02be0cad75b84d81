"""`camerai export`: hands a scene's edit to editors. The scene is only read."""

from ..blender.capture.scene_advice import missing_data_advice
from ..blender.data.timeline import frame_range
from ..blender.editorial.edit import audited, handle_advice, read_edit, with_clips
from ..blender.editorial.storyboard import check_storyboard, draw_storyboard
from ..exports.edit import HANDLES
from ..exports.edit_files import writing_edit
from ..support.files import keeping_copies
from ..support.progress import finish
from . import DONE
from .flags import Arguments
from .renders import Renders
from .scenes import open_scene


def execute(arguments: Arguments) -> int:
    scene = open_scene(arguments)
    edit = read_edit(scene, frame_range(scene, arguments.settings.get("frames")))
    notes = [*arguments.file_notes, *missing_data_advice()]
    if arguments.storyboard:
        check_storyboard(arguments.storyboard, edit)
    renders = None
    if arguments.clips:
        handles = HANDLES if arguments.handles is None else arguments.handles
        edit = with_clips(scene, edit, arguments.clips, handles, arguments.preview)
        notes += handle_advice(scene, edit)
        renders = Renders.of_clips(scene, arguments, edit)
    elif arguments.render:
        renders = Renders.of_frames(scene, arguments, edit.frames)
    footage = renders.check() if renders else []
    written = [*arguments.edit, *filter(None, [arguments.storyboard])]
    if written:
        edit, remarks = finish(audited(scene, edit))
        notes += remarks

    # The edit takes its place last, so that it never names clips that are not there.
    with writing_edit(edit, arguments.edit), keeping_copies(footage) as kept:
        if arguments.storyboard:
            finish(draw_storyboard(scene, edit, arguments.storyboard))
        if renders:
            notes += renders.set_up()
            renders.render([event.camera for event in edit.events] if arguments.clips else [None])
    if written:
        print(f"Wrote {edit}, to {', '.join(map(str, written))}")
    for note in (*notes, *kept):
        print(f"Note: {note}")
    return DONE
