"""Renders into a scratch folder, and puts each file in its place only once it is known to be whole."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import bpy
import imbuf

from ...exports.render_paths import RenderFiles
from ...support.errors import CameraiError, first_line, within
from ...support.files import check_room_after, move, scratch_beside, scratch_folder
from ...support.process import ENDING_SIGNALS, handling, hushed
from ..camera.markers import marked_shots, switch_keys
from ..data.temporary import temporary_handler
from .render_settings import fit_to_preview, set_output_format

_SIZE_AND_RATE = ("resolution_x", "resolution_y", "resolution_percentage", "fps", "fps_base")
_REGION = ("use_border", "use_crop_to_border", "border_min_x", "border_max_x", "border_min_y", "border_max_y")
_VIDEO = ("format", "codec", "ffmpeg_prores_profile")
_AUDIO = ("audio_codec", "audio_channels", "audio_mixrate", "audio_bitrate")
_SCRATCH_MOVIE = "movie"
_LEAST_LENGTH = 0.9  # of its frames, since Blender only estimates a movie's length from its duration and rate


def render(
    scene: Any, frames: range, files: RenderFiles, home: Path, on_frame: Callable[[int], None] | None = None
) -> None:
    """Renders a scene that has been set up. The scratch folder goes beside `home`.

    `on_frame` is told the number of each frame that is done. Frames are put in place one by one, so a render that is
    stopped keeps those that it finished.
    """
    scene.frame_end = frames[-1]
    scene.frame_start = frames[0]
    failures: list[BaseException] = []
    done: list[int] = []

    def after_frame(*_: Any) -> None:
        """Puts a frame in place. Errors are kept for later, since Blender would only print them, and go on."""
        done.append(scene.frame_current)
        if on_frame:
            on_frame(scene.frame_current)
        try:
            if not files.is_movie:
                _place_frame(scene, folder, files)
        except CameraiError as error:
            failures.append(error)
        if failures:
            look_through(scene, None)  # a script cannot cancel a render, but Blender stops where it has no camera

    with (
        scratch_beside(home) as folder,
        temporary_handler(bpy.app.handlers.render_write, after_frame),
        _noting_interrupts(failures),
    ):
        folder.mkdir()
        name = _SCRATCH_MOVIE if files.is_movie else "####"
        try:
            render_straight_to(scene, folder / f"{name}{files.path.suffix}")
        except CameraiError:
            if not failures:
                for file in folder.iterdir():  # Blender's own message seldom names a full disk
                    check_room_after(file, files.path)
                raise
        if failures:
            raise failures[0]
        if len(done) < (wanted := len(frames[:: scene.frame_step])):
            raise CameraiError(f"the render stopped after {len(done)} of its {wanted} frames")
        if files.is_movie:
            _place_movies(folder, files, wanted)


def render_straight_to(scene: Any, path: Path) -> None:
    """Renders the scene's range, with no check on what is written."""
    scene.render.filepath = str(path)
    if bpy.app.version >= (4, 5):  # from here on, a brace starts a template
        scene.render.filepath = str(path).replace("{", "{{").replace("}", "}}")
    try:
        with hushed(), _cutting_as_played(scene):
            bpy.ops.render.render(animation=True, scene=scene.name)
    except RuntimeError as error:
        raise CameraiError(f"the render failed: {first_line(error)}") from error


def look_through(scene: Any, camera: Any) -> None:
    """Has a scene render through one camera. Its markers lose theirs for good."""
    for marker in scene.timeline_markers:
        marker.camera = None
    scene.camera = camera


def check_encoder(scene: Any, files: RenderFiles, is_preview: bool, is_whole: bool) -> None:
    """Tries a movie's settings on one empty frame, since only FFmpeg knows which of them go together."""
    with bare_scene(samples=1) as trial, scratch_folder() as folder:
        _copy(scene.render, trial.render, _SIZE_AND_RATE if is_whole else _SIZE_AND_RATE + _REGION)
        # Each of these decides which values the next can have.
        _copy(scene.render.image_settings, trial.render.image_settings, ("media_type", "file_format"))
        _copy(scene.render.ffmpeg, trial.render.ffmpeg, _VIDEO + _AUDIO)
        _copy(scene.render.image_settings, trial.render.image_settings, ("color_mode", "color_depth"))
        if is_preview:
            fit_to_preview(trial.render)
        set_output_format(trial.render, files)
        trial.frame_end = trial.frame_start
        ffmpeg = trial.render.ffmpeg
        with within(f"{files.path}, with the video codec {ffmpeg.codec} and the audio codec {ffmpeg.audio_codec}"):
            render_straight_to(trial, folder / f"trial{files.path.suffix}")


@contextmanager
def bare_scene(samples: int) -> Iterator[Any]:
    """A new scene with only a camera, for Cycles. It is removed afterwards, with all that the block has made."""
    kinds = ("scenes", "objects", "cameras", "meshes", "curves", "materials", "images")
    before = {block for kind in kinds for block in getattr(bpy.data, kind)}
    try:
        scene: Any = bpy.data.scenes.new("CamerAI")
        scene.camera = bpy.data.objects.new("CamerAI", bpy.data.cameras.new("CamerAI"))
        scene.collection.objects.link(scene.camera)
        scene.render.engine = "CYCLES"
        scene.cycles.samples = samples
        scene.cycles.use_denoising = False
        yield scene
    finally:
        bpy.data.batch_remove([block for kind in kinds for block in getattr(bpy.data, kind) if block not in before])


def _copy(source: Any, copy: Any, names: tuple[str, ...]) -> None:
    """Copies settings, but for any that this version of Blender lacks, or that the format has no value for."""
    for name in names:
        if getattr(source, name, "") != "":
            setattr(copy, name, getattr(source, name))


@contextmanager
def _cutting_as_played(scene: Any) -> Iterator[None]:
    """Has a render cut as playback does, where keys switch a marker's camera on and off.

    Blender's render ignores such keys. So the markers give up their cameras for a while, and a handler makes the cuts.
    """
    bound = [(marker, marker.camera) for marker in scene.timeline_markers if marker.camera]
    if not any(switch_keys(camera) for _, camera in bound):
        yield
        return
    cameras = {frame: shot.camera for shot in marked_shots(scene) for frame in shot.frames}

    def cut(*_: Any) -> None:
        if scene.camera:  # it has none once the render is to stop
            scene.camera = cameras.get(scene.frame_current, scene.camera)

    for marker, _ in bound:
        marker.camera = None
    scene.camera = cameras.get(scene.frame_start, scene.camera)
    try:
        with temporary_handler(bpy.app.handlers.frame_change_pre, cut):
            yield
    finally:
        for marker, camera in bound:
            marker.camera = camera


@contextmanager
def _noting_interrupts(failures: list[BaseException]) -> Iterator[None]:
    """Notes a signal to stop as a failure, or it would be raised in a handler and lost.

    Blender as a program sees to Ctrl+C itself.
    """
    numbers = [number for number in ENDING_SIGNALS if callable(signal.getsignal(number))]
    if not bpy.app.binary_path:
        numbers.append(signal.SIGINT)
    with handling(numbers, lambda *_: failures.append(KeyboardInterrupt())):
        yield


def _place_frame(scene: Any, folder: Path, files: RenderFiles) -> None:
    frame = scene.frame_current
    image_settings = scene.render.image_settings
    has_layers = "MULTILAYER" in image_settings.file_format or image_settings.views_format == "MULTIVIEW"
    for file in _written(folder, files.file(frame)):
        view = file.stem.removeprefix(f"{frame:04d}")
        path = files.file(frame, view).with_suffix(file.suffix)  # an EXR may come with a JPEG
        check_room_after(file, path)
        if not has_layers and not _is_a_picture(file):  # older versions of Blender cannot read layers this way
            raise CameraiError(f"cannot write {path}: what Blender rendered cannot be read; was the disk full?")
        move(file, path)


def _place_movies(folder: Path, files: RenderFiles, length: int) -> None:
    """Moves each view's movie to its place, unless any of them is truncated."""
    written = _written(folder, files.path)
    paths = {file: files.file(0, file.stem.removeprefix(_SCRATCH_MOVIE)) for file in written}
    if len(written) == 1:  # before Blender 5.3, a movie of both eyes is named after the left
        paths = {written[0]: files.path}
    for file, path in paths.items():
        check_room_after(file, path)
        if (found := _length_of(file)) < max(int(_LEAST_LENGTH * length), 1):
            raise CameraiError(f"cannot write {path}: it has only {found} of its {length} frames; was the disk full?")
    for file, path in paths.items():
        move(file, path)


def _written(folder: Path, path: Path) -> list[Path]:
    if not (written := sorted(folder.iterdir())):
        raise CameraiError(f"the render failed: Blender wrote nothing for {path}")
    return written


def _is_a_picture(file: Path) -> bool:
    try:
        imbuf.load(str(file)).free()
    except (OSError, ValueError):
        return False
    return True


def _length_of(movie: Path) -> int:
    """A movie's length in frames, or 0 if it cannot be read."""
    try:
        loaded = bpy.data.movieclips.load(str(movie))
    except RuntimeError:
        return 0
    length = loaded.frame_duration
    bpy.data.movieclips.remove(loaded)  # which closes the file, as Windows needs before it can be moved
    return length
