from pathlib import Path

import numpy as np
import pytest
from camerai.camerai_addon.exports.edit import Edit, Event, Rate
from camerai.camerai_addon.exports.storyboard import CameraMove, FloorPlan, Shape, Text, storyboard_sheet, top_view

SIDES = np.array([(-1, 2, 0), (1, 2, 0)])


def plan_of(places):
    return FloorPlan([CameraMove(place[None], place, SIDES) for place in places], {"Ana": np.zeros(3)}, 2)


@pytest.mark.parametrize("aspect", [16 / 9, 9 / 16])
def test_the_pictures_are_all_on_the_sheet_and_apart_and_cameras_in_one_place_have_badges_apart(aspect):
    events = tuple(Event(number=n + 1, frames=range(n, n + 1), camera=f"Camera {n}") for n in range(7))
    stills = [Path(f"{n}.png") for n in range(7)]
    plan = plan_of(np.tile([0.0, -3, 1], (7, 1)))
    sheet = storyboard_sheet(Edit("talk", Rate.nearest(24), events), stills, aspect, plan, Path("plan.png"))
    pictures = [one.corners for one in sheet.items if isinstance(one, Shape) and isinstance(one.fill, Path)]
    lows, highs = np.min(pictures, axis=1), np.max(pictures, axis=1)
    assert (lows >= 0).all() and (highs <= [sheet.width, sheet.height]).all()
    overlaps = ((lows[:, None] < highs) & (highs[:, None] > lows)).all(axis=2)
    assert (overlaps == np.eye(8)).all()
    on_the_plan = [one.place for one in sheet.items if isinstance(one, Text) and len(one.words) == 1][7:]
    assert len(on_the_plan) == 7
    assert np.linalg.norm(np.diff(on_the_plan, axis=0), axis=1).min() > 20


@pytest.mark.parametrize("far", [(40, 3, 1), (3, 40, 1)])
def test_the_plan_has_its_longer_way_across_the_sheet(far):
    view = top_view(plan_of(np.array([far], float)))
    across, down = abs(view.from_middle(np.array(far)))
    assert down < across < view.size[0] / 2
    assert down < view.size[1] / 2
