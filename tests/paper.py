"""Tables 1 and 3 of Burelli and Yannakakis."""

ROLES = ("collectible", "enemy", "checkpoint", "platform")
# Per cent of the time spent looking at the avatar, each role and the distance, and then the speed.
TABLE_1 = {
    "C1": (59.5, 10.8, 0, 11.3, 0, 2.1, 3.34),
    "C2": (36.1, 12.5, 0, 7.2, 0, 1.2, 8.85),
    "J1": (75.9, 46.4, 0, 0, 79.5, 20.2, 2.13),
    "J2": (73.6, 16.6, 0, 0, 65.8, 5.9, 2.76),
    "J3": (45.0, 11.3, 0, 0, 55.9, 1.2, 5.59),
    "F1": (67.4, 4.2, 9.5, 3.4, 0, 3.6, 3.28),
    "F2": (67.6, 3.2, 47.8, 5.6, 0, 2.5, 5.29),
    "F3": (25.0, 2.9, 6.9, 5.2, 0, 1.3, 5.92),
}
# The weights of the avatar and each role, the vertical angle and the speed.
TABLE_3 = {
    "C1": (0.59, 0.11, 0, 0.11, 0, 40, 3.3),
    "C2": (0.36, 0.12, 0, 0.07, 0, 42, 8.8),
    "J1": (0.76, 0.46, 0, 0, 0.79, 0, 2.1),
    "J2": (0.74, 0.17, 0, 0, 0.66, 30, 2.7),
    "J3": (0.45, 0.11, 0, 0, 0.56, 42, 5.5),
    "F1": (0.67, 0, 0.09, 0, 0, 36, 3.3),
    "F2": (0.67, 0, 0.48, 0.06, 0, 40, 5.3),
    "F3": (0.25, 0, 0.07, 0.05, 0, 42, 5.9),
}


def row_of(profile):
    (target,) = {one.weight for one in profile.constraints if one.subject == "target"}
    weights = {one.subject: one.weight for one in profile.constraints}
    (vertical,) = [one.values["vertical"][0] for one in profile.constraints if one.kind == "vantage"]
    return target, *(weights.get(role, 0) for role in ROLES), vertical, profile.speed
