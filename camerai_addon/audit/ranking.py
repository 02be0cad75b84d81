"""Which of several audited cameras is best."""

from .report import Report
from .violations import frames_in_breach


def demerit(report: Report) -> tuple[int, int, float]:
    """A key that sorts the best report first. No score makes up for a collision, or for going against a direction."""
    return report.collisions, frames_in_breach(report.problems), -report.score
