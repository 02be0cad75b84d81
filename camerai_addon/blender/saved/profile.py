"""A profile, its roles and its zones, to and from the properties that Blender saves."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import bpy
from bpy.types import Object

from ...shot.constraints import KINDS, QUANTITIES
from ...shot.profile import Profile, constraints_from
from ...shot.zones import Zone
from ...support.errors import within
from ..data.names import find_player, name_of_player
from .callbacks import keys_of_row, list_roles, roles_named

_PLAIN = ("kind", "subject", "part", "weight", "optional", "extra")
_ZONE_NAMES = ("marker", "until", "category", "contents", "then")
_PRESETS = "presets/camerai"  # among the user's scripts, where they outlast the add-on


def as_typed(value: Any) -> Any:
    """A saved number, rounded back from single precision, so that a saved 3.3 bakes the same keys as a typed one."""
    return float(f"{value:.7g}") if isinstance(value, float) else value


def own_presets_folder(create: bool = False) -> Path:
    return Path(bpy.utils.user_resource("SCRIPTS", path=_PRESETS, create=create))


def own_presets() -> list[Path]:
    return sorted(own_presets_folder().glob("*.toml"))


def load_profile(saved: Any) -> Profile:
    """The saved profile, or the default one where none was ever chosen."""
    if not saved.name and not saved.constraints:
        return Profile.load("default")
    with within(f"the profile {saved.name!r}"):
        return Profile(
            name=saved.name or "Profile",
            constraints=constraints_from([_table(row) for row in saved.constraints]),
            speed=as_typed(saved.speed) if saved.use_speed else None,
            lens=as_typed(saved.lens) if saved.use_lens else None,
            description=saved.description,
            mount=saved.mount,
            zoom=as_typed(saved.zoom) if saved.use_zoom else None,
        )


def store_profile(saved: Any, profile: Profile) -> None:
    saved.name = profile.name
    saved.description = profile.description
    saved.mount = profile.mount
    for key in ("speed", "lens", "zoom"):
        setattr(saved, f"use_{key}", bool(getattr(profile, key)))
        setattr(saved, key, getattr(profile, key) or getattr(saved, key))
    saved.constraints.clear()
    for constraint in profile.constraints:
        row = saved.constraints.add()
        for key in (*_PLAIN, "visible", "other", "side", "reference", "either_side", "level"):
            setattr(row, key, getattr(constraint, key))
        for key in QUANTITIES.keys() & KINDS[constraint.kind]:
            setattr(row, f"use_{key}", key in constraint.values)
        for key, (start, end) in constraint.values.items():
            setattr(row, key, start)
            setattr(row, f"{key}_end", end)
            row.use_ramp |= start != end
    saved.constraint = min(saved.constraint, len(profile.constraints) - 1)


def load_roles(scene: Any, settings: Any) -> dict[str, str]:
    """The name of who plays each role. An object that has been deleted plays none."""
    objects = set(scene.objects)
    named = roles_named(settings)
    players = {row.name: row.object if row.object in objects else row.collection for row in settings.roles}
    return {role: name_of_player(scene, player) for role, player in players.items() if player and role in named}


def store_roles(scene: Any, settings: Any, roles: Mapping[str, str]) -> None:
    list_roles(settings)
    for role in roles_named(settings):
        player = find_player(scene, roles[role], role, False) if role in roles else None
        row = settings.roles[role]
        row.object = player if isinstance(player, Object) else None
        row.collection = None if isinstance(player, Object) else player


def load_zones(settings: Any) -> list[dict[str, Any]]:
    zones = []
    for place, row in enumerate(settings.zones, 1):
        with within(f"zone {place}"):
            profile = Profile.from_toml(row.profile) if row.profile else None
        names = {key: getattr(row, key) for key in _ZONE_NAMES}
        where = {"volume": row.volume.name, "marker": "", "until": ""} if row.volume else {}
        zones.append(names | where | {"profile": profile})
    return zones


def store_zones(scene: Any, settings: Any, zones: Sequence[Zone]) -> None:
    settings.zones.clear()
    for zone in zones:
        row = settings.zones.add()
        row.volume = scene.objects.get(zone.volume)
        for key in _ZONE_NAMES:
            setattr(row, key, getattr(zone, key))
        store_zone_profile(row, zone.profile)


def store_zone_profile(row: Any, profile: Profile | None) -> None:
    row.profile = profile.to_toml() if profile else ""
    row.title = profile.name if profile else ""
    row.roles = "\n".join([*profile.roles, *profile.extra_roles]) if profile else ""
    list_roles(row)


def _table(row: Any) -> dict[str, Any]:
    table = {key: as_typed(getattr(row, key)) for key in _PLAIN}
    for key in keys_of_row(row):
        if key not in QUANTITIES:
            table[key] = getattr(row, key)
        elif getattr(row, f"use_{key}"):
            table[key] = [as_typed(getattr(row, one)) for one in (key, f"{key}_end" if row.use_ramp else key)]
    return table
