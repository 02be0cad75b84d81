"""`camerai profiles`: lists the presets, or shows one."""

import sys
from io import TextIOWrapper

from ..scene.subject import TARGET
from ..shot.presets import SETS, path_of
from ..shot.profile import Profile
from . import DONE
from .flags import Arguments


def execute(arguments: Arguments) -> int:
    if arguments.show is not None:
        Profile.load(arguments.show)
        text = path_of(arguments.show).read_text(encoding="utf-8-sig")
        if isinstance(sys.stdout, TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")  # as a profile must be, and output on Windows is not
        print(text, end="")
        return DONE
    for title, names in SETS.items():
        print(title)
        for name in names:
            profile = Profile.load(name)
            roles = [role for role in (*profile.roles, *profile.extra_roles) if role != TARGET]
            line = f"  {name:19}{profile.name}: {profile.description}"
            print(f"{line} (roles: {', '.join(roles)})" if roles else line)
    return DONE
