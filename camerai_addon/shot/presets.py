"""The profiles that come with CamerAI."""

import os
from pathlib import Path

from ..support.entries import spelt

FOLDER = Path(__file__).parents[2] / "presets"
FILM = (
    "wide",
    "full",
    "medium",
    "medium_close_up",
    "close_up",
    "side_tracking",
    "leading",
    "low_angle",
    "overhead",
    "orbit",
    "push_in",
    "zoom_in",
    "dolly_zoom",
    "two_shot",
    "medium_two_shot",
    "clean_single",
    "dirty_single",
    "over_the_shoulder",
    "reverse",
    "group",
)
GAME = ("default", "C1", "C2", "J1", "J2", "J3", "F1", "F2", "F3")  # Burelli and Yannakakis's
CHASE = "chase"  # which has a thumbnail, and no profile
OWN = "own"  # the thumbnail for a preset that has none
SETS = {"Film": FILM, "Game": GAME}


def path_of(source: str | os.PathLike[str]) -> Path:
    """The file of the preset with this name, or else the source itself as a path."""
    names = {spelt(name): name for name in (*FILM, *GAME)}
    if isinstance(source, str) and spelt(source) in names:
        return FOLDER / f"{names[spelt(source)]}.toml"
    return Path(source)


def thumbnail_of(name: str) -> Path:
    return FOLDER / "thumbnails" / f"{name}.jpg"
