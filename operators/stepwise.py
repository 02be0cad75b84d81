"""Running long work from a button without freezing Blender."""

from collections.abc import Sequence
from typing import Any

from bpy.types import Context, Event, Operator

from ..camerai_addon.audit.report import Report, headline, name_of
from ..camerai_addon.blender.saved.shot import shown_camera
from ..camerai_addon.blender.ui.selection import NO_TARGET, picked_target
from ..camerai_addon.blender.ui.time_slicing import in_slices
from ..camerai_addon.support.errors import CameraiError
from ..camerai_addon.support.progress import Work, finish

Outcome = Report | Sequence[Report | str]


class StepwiseOperator(Operator):
    """A button that runs long work. From the panel it shows progress, and Esc cancels. From a script it blocks."""

    _timer: Any = None

    def work(self, context: Context) -> Work[Outcome]:
        raise NotImplementedError

    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set(NO_TARGET)
        return picked_target(context) is not None

    def execute(self, context: Context) -> set[Any]:
        try:
            return self._succeed(finish(self.work(context)))
        except CameraiError as error:
            return self._refuse(error)

    def invoke(self, context: Context, event: Event) -> set[Any]:
        return self.start(context)

    def start(self, context: Context) -> set[Any]:
        """Work that fits into the first slice ends here, with no redraw to wait for."""
        try:
            self._work = in_slices(self.work(context))
        except CameraiError as error:
            return self._refuse(error)
        context.window.cursor_set("WAIT")
        outcome = self._advance(context)
        context.window.cursor_set("DEFAULT")
        if outcome == {"RUNNING_MODAL"}:
            self._timer = context.window_manager.event_timer_add(0.01, window=context.window)
            context.window_manager.modal_handler_add(self)
        return outcome

    def modal(self, context: Context, event: Event) -> set[Any]:
        outcome = {"CANCELLED"}
        try:
            if event.type == "ESC":
                self.report({"INFO"}, f"{self.bl_label}: cancelled, and nothing was changed")
            else:
                outcome = self._advance(context) if event.type == "TIMER" else {"RUNNING_MODAL"}
        finally:
            if outcome != {"RUNNING_MODAL"}:
                self.cancel(context)
        return outcome

    def cancel(self, context: Context) -> None:
        if not self._timer:  # a file browser was closed, before any work
            return
        context.window_manager.event_timer_remove(self._timer)
        self._work.close()
        if context.workspace:
            context.workspace.status_text_set(None)
        redraw(context)

    def _advance(self, context: Context) -> set[Any]:
        try:
            share = next(self._work)
        except StopIteration as done:
            redraw(context)
            return self._succeed(done.value)
        except CameraiError as error:
            return self._refuse(error)
        context.workspace.status_text_set(f"{self.bl_label}: {share:.0%}    Esc to cancel")
        return {"RUNNING_MODAL"}

    def _succeed(self, outcome: Outcome) -> set[Any]:
        reports = [outcome] if isinstance(outcome, Report) else outcome
        for report in reports:
            if isinstance(report, str):
                self.report({"INFO"}, report)
                continue
            self.report({"INFO"}, "{}, frames {} to {}. {}".format(name_of(report), *report.frames, headline(report)))
            for note in report.notes:
                self.report({"WARNING"}, note)
        return {"FINISHED"}

    def _refuse(self, error: CameraiError) -> set[Any]:
        self.report({"ERROR"}, f"CamerAI: {error}")
        return {"CANCELLED"}


class CameraOperator(StepwiseOperator):
    """Works on a camera that is there already, whoever animated it."""

    @classmethod
    def poll(cls, context: Context) -> bool:
        if not shown_camera(context.scene):
            cls.poll_message_set("Choose a camera")
            return False
        return super().poll(context)


def redraw(context: Context) -> None:
    if context.screen:
        for area in context.screen.areas:
            area.tag_redraw()
