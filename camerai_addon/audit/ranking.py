"""Which of several audited cameras is best."""

from .report import Report
from .violations import frames_in_breach


def demerit(report: Report) -> tuple[int, int, float]:
    """A key that sorts the best report first. One per cent of frames in view is worth 2 m/s² of acceleration."""
    unseen = 100 - report.fully_in_view + 2 * (report.not_in_view + report.mostly_hidden)
    unrest = report.acceleration / 2 + report.turn_acceleration / 100
    return report.collisions, frames_in_breach(report.problems), unseen + unrest
