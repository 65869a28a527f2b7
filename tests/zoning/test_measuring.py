"""Lots are drawn with Main St along their south edge, 30 ft away."""

import numpy as np
import pandas as pd
import pytest
import shapely
from shapely import Polygon, box
from shapely.affinity import rotate

from core.geo.stored_layers import FILE
from core.zoning.find.search import find
from core.zoning.measuring.outline import Measuring
from core.zoning.proposal import Proposal
from core.zoning.site import ZonedParcel
from tests.zoning.town import checked, key, town

MAIN = {"W MAIN ST": [(-500, -30), (5000, -30)]}
WEST = {"N 1ST ST": [(-30, -30), (-30, 900)]}
DUPLEX = {"uses": [{"use": "two-family-dwelling"}]}


def outline(workspace, lot=0, **measuring):
    atlas = workspace.atlas("zoning")
    return ZonedParcel(atlas.feature(key(lot)), atlas, Measuring(**measuring)).outline


def kinds(measured):
    return sorted(line.kind for line in measured.lines)


@pytest.mark.parametrize("turn", [0, 33, 90, 200])
def test_a_rectangle_measures_the_same_whichever_way_it_faces(tmp_path, turn):
    street = rotate(shapely.LineString(MAIN["W MAIN ST"]), turn, (0, 0))
    lot = rotate(box(0, 0, 150, 40), turn, (0, 0))
    measured = outline(town(tmp_path, [lot], {"W MAIN ST": street.coords}))
    assert (measured.width, measured.depth) == pytest.approx((150, 40), abs=0.05)
    assert (measured.area, measured.corner, measured.kind) == (6000, False, "rectangle")
    assert kinds(measured) == ["front", "rear", "side", "side"]


def test_a_corner_lot_fronts_on_its_shorter_street_whatever_its_address(tmp_path):
    workspace = town(tmp_path, [box(0, 0, 120, 40)], MAIN | WEST)
    measured = outline(workspace)
    assert (measured.front, measured.corner, round(measured.width)) == ("west", True, 40)
    assert kinds(measured) == ["front", "rear", "side", "side_street"]
    assert measured.other_fronts == {"south": "W MAIN ST"}
    picked = outline(workspace, front="south")
    assert (round(picked.width), round(picked.depth), picked.corner) == (120, 40, True)


def test_a_clipped_corner_is_not_taken_for_the_front(tmp_path):
    lot = Polygon([(12, 0), (50, 0), (50, 120), (0, 120), (0, 12)])
    measured = outline(town(tmp_path, [lot], MAIN | WEST))
    assert (measured.front, measured.corner) == ("south", True)
    assert (measured.width, measured.depth) == pytest.approx((50, 120), abs=1)


def test_the_second_lot_from_the_corner_is_interior(tmp_path):
    workspace = town(tmp_path, [box(0, 0, 18, 120), box(18, 0, 50, 120)], MAIN | WEST)
    assert [outline(workspace, lot).corner for lot in (0, 1)] == [True, False]


def test_a_street_that_may_or_may_not_adjoin_leaves_the_corner_unknown(tmp_path):
    workspace = town(tmp_path, [box(24, 0, 54, 120)], MAIN | WEST)
    assert outline(workspace).corner is None
    assert "cannot tell" in " ".join(outline(workspace).notes)
    assert "side_street" in kinds(outline(workspace, corner=True))


def test_a_through_lot_fronts_on_the_street_of_its_address(tmp_path):
    lot = Polygon([(0, 0), (60, 0), (50, 120), (10, 120)])
    measured = outline(town(tmp_path, [lot], MAIN | {"W BACK ST": [(-99, 150), (500, 150)]}))
    assert (measured.kind, measured.front, measured.corner) == ("through", "south", False)
    assert kinds(measured) == ["front", "rear_street", "side", "side"]


def test_a_triangle_has_no_rear_and_its_width_is_taken_at_the_setback(tmp_path):
    workspace = town(tmp_path, [Polygon([(0, 0), (100, 0), (50, 100)])], MAIN)
    measured = outline(workspace, setback=20)
    assert (measured.kind, kinds(measured)) == ("triangle", ["front", "side", "side"])
    assert (measured.width, measured.depth) == pytest.approx((80, 100), abs=0.1)
    assert "taken 15 ft behind the front" in " ".join(outline(workspace).notes)


def test_a_leaning_lot_is_measured_along_and_across_its_sides(tmp_path):
    lot = Polygon([(0, 0), (50, 0), (140, 120), (90, 120)])
    measured = outline(town(tmp_path, [lot], MAIN))
    assert (measured.width, measured.depth) == pytest.approx((40, 150), abs=0.1)


def test_a_small_step_in_a_side_is_not_a_rear_line(tmp_path):
    lot = shapely.union(box(0, 0, 44, 60), box(0, 0, 40, 120))
    measured = outline(town(tmp_path, [lot], MAIN))
    assert kinds(measured).count("rear") == 1 and measured.depth == pytest.approx(120, abs=0.1)


def test_a_flag_lot_is_as_wide_as_its_strip(tmp_path):
    lot = shapely.union(box(0, 0, 20, 100), box(0, 100, 100, 200))
    measured = outline(town(tmp_path, [lot], MAIN))
    assert (measured.kind, round(measured.width), round(measured.depth)) == ("flag", 20, 200)


@pytest.mark.parametrize(
    ("lot", "shape", "said"),
    [
        (shapely.union(box(0, 0, 30, 100), box(60, 0, 90, 100)), "parts", "several parts"),
        (box(0, 300, 60, 400), "no_street", "No street was found"),
    ],
)
def test_a_lot_beyond_measuring_gives_its_area_and_says_why(tmp_path, lot, shape, said):
    answer = checked(town(tmp_path, [lot], MAIN), 0, **DUPLEX)
    unknown = dict.fromkeys(("width", "depth", "corner", "front"))
    assert answer.result["lot"] == {"area": 6000, "shape": shape, **unknown}
    assert "envelope" not in answer.result
    assert said in " ".join(answer.content.notices)


def test_a_lot_behind_another_is_measured_toward_its_street_and_said_to_be_landlocked(tmp_path):
    measured = outline(town(tmp_path, [box(0, 80, 30, 140)], MAIN))
    assert (measured.kind, measured.front, round(measured.width)) == ("landlocked", "south", 30)
    assert "no street frontage" in " ".join(measured.notes)


def test_with_no_street_map_the_person_can_say_where_the_front_is(tmp_path):
    workspace = town(tmp_path, [box(0, 0, 30, 120)])
    assert "No street map" in " ".join(checked(workspace, 0, **DUPLEX).content.notices)
    lot = checked(workspace, {"feature": key(0), "front": "north"}, **DUPLEX).result["lot"]
    assert (lot["width"], lot["depth"], lot["corner"]) == (30, 120, None)


def test_a_complete_layer_shows_its_streets_as_gaps_and_its_alleys_as_none(tmp_path):
    rows = [(0, 120), (140, 260)]  # with a 20 ft alley between
    lots = [box(x, south, x + 30, north) for south, north in rows for x in (0, 30, 60)]
    workspace = town(tmp_path, lots, partial=False)
    found = [(each.front, each.corner) for each in (outline(workspace, n) for n in (0, 1, 4))]
    assert found == [("south", True), ("south", False), ("north", False)]


def test_streets_from_another_datum_are_lined_up_with_the_lots(tmp_path):
    """Drawn 25 ft too far east, 1st St would seem to adjoin the last lot, and to miss the first."""
    east, west = (
        [{"shape": box(x, y, x + 100, y + 30), "ADDRESS": "1 N 1ST ST"} for y in range(0, 900, 30)]
        for x in (0, -160)
    )
    apart = [box(-90, -400, -60, -280), box(30, -400, 60, -280)]
    streets = {"N 1ST ST": [(-5, -500), (-5, 999)], "W MAIN ST": [(-500, -430), (500, -430)]}
    workspace = town(tmp_path, [*apart, *east, *west], streets)
    assert [outline(workspace, lot).corner for lot in (0, 1)] == [True, False]


def test_the_measures_fill_the_sheet_to_the_nearest_foot(tmp_path):
    lots = [{"shape": box(0, 0, 29.7, 125), "ZONING": "RS6"}]
    answer = checked(town(tmp_path, lots, MAIN), 0, uses=[{"use": "single-family-dwelling"}])
    from_the_map = {f.field: f.value for f in answer.content.understood if f.source == "map"}
    assert from_the_map["site.lot_width"] == 30 and from_the_map["site.corner"] is False
    assert (
        from_the_map["site.lot_area"] == answer.result["lot"]["area"] == pytest.approx(3712, abs=2)
    )
    assert answer.result["lot"]["width"] == 29.7


def test_a_verdict_that_a_survey_could_change_is_called_close(tmp_path):
    workspace = town(tmp_path, [box(0, 0, 40, 119.6), box(100, 0, 140, 110)], MAIN)
    fourplex = {"uses": [{"use": "multi-family-dwelling", "units": 4}]}
    close, clear = (" ".join(checked(workspace, n, **fourplex).content.notices) for n in (0, 1))
    assert "On density this is a close call" in close and "close call" not in clear


def test_an_approximate_outline_is_never_measured(tmp_path):
    workspace = town(tmp_path, [{"shape": box(0, 0, 30, 120), "TRUE_OUTLINE": None}], MAIN)
    answer = checked(workspace, 0, **DUPLEX)
    assert not {"lot", "envelope", "site_plan"} & set(answer.result)
    assert not any(fact.field.startswith("site.lot") for fact in answer.content.understood)


def test_the_real_rectangular_lots_measure_as_their_bounding_rectangles(loaded):
    atlas = loaded.atlas("zoning")
    parcels = atlas.frame("parcels")
    errors = []
    for tax_key in parcels["id"][parcels["true_outline"]]:
        measured = ZonedParcel(atlas.feature(tax_key), atlas).outline
        around = shapely.minimum_rotated_rectangle(measured.shape)
        if measured.width and measured.shape.area / around.area > 0.99:
            sides = np.hypot(*np.diff(around.exterior.coords[:3], axis=0).T)
            errors.append(max(abs(np.sort(sides) - sorted([measured.width, measured.depth]))))
    assert len(errors) > 250 and np.mean(np.array(errors) <= 1) > 0.95


@pytest.mark.parametrize("partial", [True, False])
def test_parcels_stored_by_the_last_release_are_measured_if_they_are_complete(tmp_path, partial):
    workspace = town(tmp_path, [box(0, 0, 30, 120)], MAIN, partial=partial)
    atlas = workspace.atlas("zoning")
    [source] = [s for s in workspace.shelf.manifest().sources if s.details["layer"] == "parcels"]
    stored = pd.read_parquet(workspace.shelf.folder(source) / FILE)
    stored.drop(columns=["true_outline", "land_use"]).to_parquet(
        workspace.shelf.folder(source) / FILE
    )
    assert (ZonedParcel(atlas.feature(key(0)), atlas).outline is None) == partial
    found = find(Proposal.model_validate(DUPLEX), atlas)
    assert found.counts["by_right"] == 1 and found.lots.is_vacant.isna().all()
