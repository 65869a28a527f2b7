"""Each expected figure is worked from the ordinance's text, which the comment or test names."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.zoning.check.analysis import analyse
from core.zoning.check.approvals import approvals_for
from core.zoning.check.card import check_finding
from core.zoning.check.wording import headline
from core.zoning.districts import District, all_districts
from core.zoning.proposal import Proposal
from core.zoning.requests import Building
from core.zoning.uses.table import all_uses

HOUSE = [{"use": "single-family-dwelling"}]
APARTMENTS = "multi-family-dwelling"
RETAIL, OFFICE = "retail-establishment-general", "general-office"


def check(district, site=None, **plan):
    return analyse(Proposal(site=site or {}, **plan), District.parse(district))


def status(analysis, standard):
    [found] = {each.status for each in analysis.verdicts if each.standard == standard}
    return found


def verdict(analysis, standard):
    [found] = [each for each in analysis.verdicts if each.standard == standard]
    return found


def failing(analysis):
    return {each.standard for each in analysis.having("fail")}


def test_a_mixed_use_fails_on_density_though_its_height_passes():
    analysis = check(
        "LB2",
        {"lot_width": 100, "lot_depth": 120, "corner": True},
        building={"height": 52},
        uses=[{"use": APARTMENTS, "units": 24}, {"use": RETAIL, "floor_area": 3000}],
    )
    assert (failing(analysis), status(analysis, "height")) == ({"density"}, "pass")
    assert analysis.verdicts[0].cure == "Build 15, not 24, or add 7,200 sq ft of land."
    assert "Landscaping and screening" in [each.title for each in analysis.unchecked]
    assert [each["kind"] for each in approvals_for(analysis)] == [
        "dimensional_variance",
        "construction_permit",
        "occupancy",
    ]


def test_nothing_failing_is_not_called_a_full_pass():
    analysis = check("LB2", building={"height": 52}, uses=[{"use": OFFICE, "floor_area": 900}])
    assert "not a full pass" in headline(analysis)


@pytest.mark.parametrize(
    ("height", "expected"), [(17.9, "fail"), (18, "pass"), (60, "pass"), (60.1, "fail")]
)
def test_a_figure_on_the_limit_passes(height, expected):
    assert (
        status(check("LB2", building={"kind": "commercial", "height": height}), "height")
        == expected
    )


@pytest.mark.parametrize(
    ("rear", "corner", "expected"),
    [(9, None, "fail"), (12, None, "unknown"), (15, None, "pass"), (12, True, "pass")],
)
def test_a_missing_fact_matters_only_where_it_decides(rear, corner, expected):
    analysis = check("RS5", {"corner": corner}, uses=HOUSE, building={"setbacks": {"rear": rear}})
    found = verdict(analysis, "rear_setback")
    assert (found.status, found.missing) == (expected, ("site.corner",) * (expected == "unknown"))


@pytest.mark.parametrize(
    ("district", "neighbors", "front", "expected"),
    [
        ("RS6", [18, 22], 16, "pass"),  # 295-505-2-b-2: 20% either way
        ("RS6", [18, 22], 15, "fail"),
        ("RS6", [18, 22], 25, "fail"),
        ("RS1", [50, 50], 25, "pass"),  # the average or 25 ft, whichever is less
        ("RT4", [30, 30], 20, "pass"),  # never more than 20 ft
        ("RT4", [], 21, "fail"),
        ("RT4", [], 12, "unknown"),
    ],
)
def test_a_front_goes_by_its_neighbors(district, neighbors, front, expected):
    site, building = {"neighbor_setbacks": neighbors}, {"setbacks": {"front": front}}
    assert status(check(district, site, uses=HOUSE, building=building), "front_setback") == expected


@pytest.mark.parametrize(
    ("sides", "stories", "expected"),
    [([3, 9], 2, "pass"), ([6, 5.5], 2, "fail"), ([2, 12], 2, "fail"), ([6, 6], 3, "unknown")],
)
def test_side_yards_singly_and_together(sides, stories, expected):
    building = {"stories": stories, "setbacks": {"side": sides}}
    assert status(check("RS3", uses=HOUSE, building=building), "side_setback") == expected


def test_only_one_house_is_excused_an_undersized_lot():
    lot = {"lot_width": 25, "lot_depth": 100}
    house = check("RT3", lot, work="new", uses=HOUSE)
    assert (failing(house), verdict(house, "lot_width").citation) == (set(), "295-415-5")
    duplex = check("RT3", lot, work="new", uses=[{"use": "two-family-dwelling"}])
    assert failing(duplex) == {"lot_area", "lot_width", "density"}


def test_a_waiver_lifts_a_standard_for_its_own_uses():
    far_back = {"height": 14, "setbacks": {"front": 80}}
    assert failing(check("RB2", building=far_back, uses=[{"use": "filling-station"}])) == set()
    shop = [{"use": RETAIL}, {"use": "parking-lot-accessory-use"}]
    assert failing(check("RB2", building=far_back, uses=shop)) == {"height", "front_setback"}


@pytest.mark.parametrize(("floor_area", "expected"), [(39_000, "pass"), (40_000, "fail")])
def test_a_slender_tower_has_no_height_limit(floor_area, expected):
    building = {"kind": "apartments", "height": 120, "floor_area": floor_area}
    assert status(check("RM7", {"lot_area": 10_000}, building=building), "height") == expected


def test_subdistricts_that_disagree_leave_it_unknown():
    building = {"kind": "apartments", "height": 45}
    assert [status(check(d, building=building), "height") for d in ("C9A(A)", "C9A(B)", "C9A")] == [
        "pass",
        "fail",
        "unknown",
    ]


@pytest.mark.parametrize(("height", "failures"), [(50, set()), (52, {"height"})])
def test_an_addition_may_not_deepen_a_nonconformity(height, failures):
    analysis = check(
        "LB1",
        work="addition",
        uses=[{"use": OFFICE}],
        building={"height": height},
        existing={"height": 50},
    )
    assert failing(analysis) == failures


@pytest.mark.parametrize(("floor_area", "expected"), [(6000, "pass"), (6001, "fail")])
def test_a_nonconforming_shop_may_grow_by_half(floor_area, expected):
    analysis = check(
        "LB1",
        uses=[{"use": RETAIL, "floor_area": floor_area}],
        existing={"height": 50, "floor_area": 4000},
    )
    assert status(analysis, "enlargement") == expected


@pytest.mark.parametrize(("district", "failures"), [("IM", set()), ("LB3", {"density"})])
def test_only_an_industrial_conversion_escapes_density(district, failures):
    analysis = check(
        district,
        {"lot_area": 6000},
        work="change_of_use",
        building={"height": 95},
        uses=[{"use": APARTMENTS, "units": 40}],
        existing={"uses": [{"use": "manufacturing-light"}]},
    )
    assert failing(analysis) == failures


@pytest.mark.parametrize(
    ("year", "spaces", "expected"),
    [
        (1920, 1, "fail"),
        (1920, 2, "pass"),
        (1960, 2, "fail"),
        (1960, 6, "pass"),
        (None, 2, "unknown"),
    ],
)
def test_an_old_building_adds_only_the_difference_in_parking(year, spaces, expected):
    """295-415-8-b. 4,000 sq ft needs 4 spaces as a shop, and 6 as an office."""
    analysis = check(
        "LB2",
        work="change_of_use",
        uses=[{"use": OFFICE, "floor_area": 4000}],
        existing={"uses": [{"use": RETAIL}], "year_built": year, "parking_spaces": 0},
        parking_spaces=spaces,
    )
    assert status(analysis, "parking") == expected


def test_an_addition_parks_only_itself():
    existing = {"floor_area": 4000, "parking_spaces": 1}
    plans = [{"uses": [{"use": RETAIL, "floor_area": 6000}], "parking_spaces": n} for n in (2, 3)]
    assert [status(check("LB1", existing=existing, **p), "parking") for p in plans] == [
        "fail",
        "pass",
    ]


def test_parking_has_credits_and_a_maximum():
    shop = [{"use": RETAIL, "floor_area": 8000}]
    assert (
        verdict(check("LB1", uses=shop, parking_spaces=6), "parking").relief == "parking_reduction"
    )
    assert not failing(check("LB1", uses=shop, parking_spaces=6, credits={"transit": True}))
    assert verdict(check("LB1", uses=shop, parking_spaces=29), "parking").relief == "parking_excess"


@pytest.mark.parametrize(
    ("building", "failures"),
    [
        ({"kind": "garage", "footprint": 484, "height": 16}, set()),  # 295-505-3-f-10
        ({"kind": "garage", "footprint": 500}, {"lot_coverage"}),
        ({"kind": "garage", "footprint": 400, "height": 19}, {"height"}),
        ({"kind": "garage", "footprint": 140, "height": 15}, {"height"}),  # so small, it is a shed
        ({"kind": "adu_detached", "floor_area": 900, "height": 18}, set()),
        ({"kind": "adu_detached", "floor_area": 1200, "height": 19}, {"floor_area", "height"}),
        ({"kind": "adu_attached", "floor_area": 250}, {"floor_area"}),
    ],
)
def test_outbuildings_are_measured_against_their_house(building, failures):
    existing = {"uses": HOUSE, "height": 18, "floor_area": 1100}
    assert (
        failing(check("RT4", {"lot_area": 3000}, building=building, existing=existing)) == failures
    )


sizes = st.none() | st.sampled_from([1, 7.5, 30, 120, 2_400, 90_000])
counts = st.none() | st.integers(1, 60)
use_rows = st.fixed_dictionaries(
    {"use": st.sampled_from([use.id for use in all_uses()]), "floor_area": sizes, "units": counts}
)
yards = st.fixed_dictionaries(
    {
        "front": sizes,
        "rear": sizes,
        "side_street": sizes,
        "side": st.lists(st.integers(0, 9), max_size=2),
    }
)
shells = {"height": sizes, "footprint": sizes, "floor_area": sizes, "setbacks": yards}
proposals = st.fixed_dictionaries(
    {
        "site": st.fixed_dictionaries(
            {
                "lot_width": sizes,
                "lot_depth": sizes,
                "corner": st.none() | st.booleans(),
                "neighbor_setbacks": st.lists(st.integers(0, 40), max_size=2),
            }
        ),
        "work": st.sampled_from([None, "new", "addition", "change_of_use", "accessory"]),
        "building": st.fixed_dictionaries(
            shells | {"kind": st.none() | st.sampled_from(Building.__args__), "stories": counts}
        ),
        "uses": st.lists(use_rows, max_size=2),
        "existing": st.fixed_dictionaries(
            shells | {"uses": st.lists(use_rows, max_size=2), "parking_spaces": counts}
        ),
        "parking_spaces": counts,
        "bike_short": counts,
    }
)


@given(proposals)
def test_any_proposal_is_judged_in_every_district(fresh, plan):
    proposal = Proposal(**plan)
    for district in (each for each in all_districts() if each.has_tables):
        analysis = analyse(proposal, district)
        assert all(each.cure for each in analysis.having("fail"))
        assert all(each.required and each.citation for each in analysis.verdicts)
        assert "inf" not in headline(analysis).split()
    assert check_finding(analysis, fresh.library).summary
