"""A learned style, and the profile that it picks each time the target enters a zone."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from ..scene.excerpt import Excerpt
from ..shot.directing_style import DirectingStyle
from ..shot.profile import Profile
from ..shot.zones import NO_ZONE, Period, Zone
from ..support.entries import spelt
from ..support.errors import CameraiError, within
from ..support.files import read_text
from ..support.network import FIRST_FORMAT, Network
from .segments import ANYWHERE, COUNT, EVENT, inputs_of, owners_of, segments_of

STYLE_FORMAT = 1
SUMMARY = "summary.json"


@dataclass(frozen=True)
class Habit:
    """One category's profiles, the commonest first, and the ONNX file that picks one from the `features`."""

    profiles: Sequence[Profile]
    features: Sequence[str]
    predictor: Path
    files: Sequence[Path] = ()

    @classmethod
    def from_table(cls, folder: Path, table: Any) -> Self:
        table = table if isinstance(table, dict) else {}
        profiles = table.get("profiles")
        features = table.get("features", [])
        predictor = table.get("predictor", "")
        are_lists = profiles and isinstance(profiles, list) and isinstance(features, list)
        if not are_lists or not all(isinstance(name, str) for name in [*profiles, *features, predictor]):
            raise CameraiError("it needs a list of profiles, and may have a list of features with their predictor")
        files = [folder / name for name in [*profiles, predictor] if name]
        loaded = [Profile.load(folder / name) for name in profiles]
        return cls(loaded, [spelt(name) for name in features], folder / predictor, files)

    def picks(self, facts: Sequence[Mapping[str, float]]) -> list[tuple[Profile, str]]:
        """The profile for each of a take's segments of this category, in order, with the reason for it."""
        if len(self.profiles) == 1 or not self.features:
            return [(self.profiles[0], "the commonest" if self.profiles[1:] else "the only one")] * len(facts)
        columns = {name: np.array([one.get(name, 0) for one in facts]) for name in self.features}
        network = Network(self.predictor, {FIRST_FORMAT: (len(owners_of(self.features)), len(self.profiles))})
        inputs = inputs_of(self.features, columns, len(facts))
        reason = f"predicted from {', '.join(self.features)}"
        later = [(self.profiles[int(network(row[None].copy()).argmax())], reason) for row in inputs[1:]]
        return [(self.profiles[0], "the commonest, with no history yet"), *later]


@dataclass(frozen=True)
class LearnedStyle:
    """What was learned for each category of zone. `files` are all that it was loaded from."""

    habits: Mapping[str, Habit]
    files: Sequence[Path] = ()

    @classmethod
    def load(cls, path: Path) -> Self:
        """Reads a learned style from its folder, or from the summary in that."""
        path = path if path.is_file() else path / SUMMARY
        if not path.is_file():
            raise CameraiError(
                f"{path.parent} is no style that was learned: it has no {SUMMARY} from camerai style learn"
            )
        with within(str(path)):
            try:
                summary = json.loads(read_text(path))
            except json.JSONDecodeError as error:
                raise CameraiError(f"it is not valid JSON: {error}") from error
            if not isinstance(summary, dict):
                summary = {}
            version = summary.get("version")
            zones = summary.get("zones")
            if version != STYLE_FORMAT:
                raise CameraiError(f"its version is {version}, and this CamerAI reads {STYLE_FORMAT}")
            if not zones or not isinstance(zones, dict):
                raise CameraiError("it has no zones")
            habits = {}
            for category, table in zones.items():
                with within(category):
                    habits[spelt(category)] = Habit.from_table(path.parent, table)
        return cls(habits, [path, *(file for habit in habits.values() for file in habit.files)])

    @property
    def profiles(self) -> list[Profile]:
        return [profile for habit in self.habits.values() for profile in habit.profiles]

    def named(self, kind: str) -> list[str]:
        """The events, or the counted roles, that its predictors go by."""
        features = dict.fromkeys(name for habit in self.habits.values() for name in habit.features)
        return [name.removeprefix(kind) for name in features if name.startswith(kind)]

    @property
    def roles(self) -> list[str]:
        return list(dict.fromkeys([*(role for one in self.profiles for role in one.roles), *self.named(COUNT)]))

    def adapt(self, excerpt: Excerpt, zones: Sequence[Zone], periods: Sequence[Period]) -> list[Period]:
        """The periods with the profiles that the learned style picks.

        A zone keeps a profile of its own. In a shot with no zones, a learned style's only category holds anywhere.
        """
        segments = list(segments_of(excerpt, periods))
        members = defaultdict(list)
        for index, (_, category, _) in enumerate(segments):
            members[category if zones or len(self.habits) > 1 else next(iter(self.habits))].append(index)
        if not zones and not members.keys() & self.habits.keys():
            raise CameraiError(
                f"the learned style is for {', '.join(self.habits)}, and the shot has no such zone or marker, "
                f"nor the style a category {ANYWHERE}"
            )
        adapted = [period for period, _, _ in segments]
        for category in members.keys() & self.habits.keys():
            picks = self.habits[category].picks([segments[index][2] for index in members[category]])
            for index, (profile, choice) in zip(members[category], picks, strict=True):
                if (period := adapted[index]).zone == NO_ZONE or not zones[period.zone].profile:
                    adapted[index] = period._replace(stage=period.stage._replace(profile=profile, choice=choice))
        return adapted

    def advice(self, excerpt: Excerpt, periods: Sequence[Period]) -> list[str]:
        notes = [
            f"The learned style goes by the event {name}, which the shot never has."
            for name in self.named(EVENT)
            if name not in excerpt.events
        ]
        unknown = dict.fromkeys(
            period.stage.category for period in periods if period.stage.category not in ("", *self.habits)
        )
        return notes + [f"The learned style has no profile for the category {category}." for category in unknown]


def style_files(path: Path) -> Sequence[Path]:
    """The files that the learned or directing style at a path is read from. Any other path stands for itself."""
    for kind in (LearnedStyle, DirectingStyle):
        with suppress(CameraiError):  # only a run that needs the style is refused for a fault in it
            return kind.load(path).files
    return [path] if path.is_file() else []
