"""What the fence rules decide. test_signs.py holds their figures to the ordinance."""

import pytest

from core.zoning.districts import District, all_districts
from core.zoning.proposal import Proposal
from core.zoning.signs.fences import check_fences, fence_limits

SHOP, FACTORY = "retail-establishment-general", "manufacturing-light"
HOUSE, IRON = "single-family-dwelling", "ornamental_metal"


def check(district, fence, use=None, **sheet):
    proposal = Proposal(uses=[{"use": use}] if use else [], fences=[fence], **sheet)
    return check_fences(proposal, District.parse(district))


@pytest.mark.parametrize(
    ("district", "use", "yard", "material", "more", "most"),
    [
        ("RT4", None, "front", "wood", {}, 4),
        ("RT4", None, "front", "chain_link", {}, 4),
        ("RT4", None, "front", IRON, {}, 6),
        ("RT4", None, "side", "wood", {}, 4),
        ("RT4", None, "side", "wood", {"mostly_open": True}, 6),
        ("RT4", None, "side", "wood", {"setback": 10}, 4),
        ("RT4", None, "side", "wood", {"setback": 11}, 6),
        ("RT4", None, "side", "chain_link", {}, 6),
        ("RT4", None, "side_street", "chain_link", {}, 4),
        ("RT4", None, "side_street", IRON, {}, 6),
        ("RO1", None, "rear", "masonry", {}, 6),
        ("PK", None, "rear", "wood", {}, 6),
        ("TL", None, "front", "wood", {}, 4),
        ("LB2", HOUSE, "side", "wood", {}, 8),
        ("LB2", None, "front", "wood", {}, 4),
        ("LB2", None, "front", "wood", {"setback": 5}, 6),
        ("LB2", None, "front", IRON, {}, 6),
        ("LB2", None, "side_street", IRON, {"setback": 5}, 8),
        ("C9G", None, "front", IRON, {}, 8),
        ("C9G", None, "front", "wood", {"setback": 5}, 6),
        ("C9A(B)", None, "rear", "wood", {}, 8),
        ("IL1", FACTORY, "front", "chain_link", {}, 6),
        ("IL1", FACTORY, "front", IRON, {}, 9),
        ("IL1", FACTORY, "front", "wood", {"setback": 5}, 9),
        ("IL1", FACTORY, "rear", "wood", {}, 9),
        ("IL1", SHOP, "rear", "wood", {}, 8),
        ("IM", HOUSE, "rear", "wood", {}, 6),
    ],
)
def test_the_highest_fence(district, use, yard, material, more, most):
    fence = {"yard": yard, "material": material, **more}
    [fits] = check(district, {**fence, "height": most}, use)
    [over] = check(district, {**fence, "height": most + 0.1}, use)
    assert (fits.status, over.status, over.cure) == ("pass", "fail", "Lower it by 0.1 ft.")


@pytest.mark.parametrize(
    ("district", "fence", "status", "missing"),
    [
        ("RT4", {"height": 4}, "pass", ()),
        ("RT4", {"height": 7}, "fail", ()),
        ("RT4", {"height": 6, "yard": "rear"}, "pass", ()),
        ("RT4", {"height": 6, "material": "wood"}, "unknown", ("fences.0.yard",)),
        ("RT4", {"height": 6, "yard": "front"}, "unknown", ("fences.0.material",)),
        ("RT4", {"yard": "rear"}, "unknown", ("fences.0.height",)),
        ("LB3", {"height": 3}, "unknown", ("fences.0.material",)),
        ("IH", {"height": 9, "yard": "rear"}, "unknown", ("uses.0.use",)),
        ("C9G", {"height": 20, "yard": "rear"}, "pass", ()),
        ("PD", {"height": 3}, "unknown", ()),
    ],
)
def test_a_missing_fact_matters_only_when_it_decides(district, fence, status, missing):
    [verdict] = check(district, fence)
    assert (verdict.status, verdict.missing) == (status, missing)


def test_a_failure_names_the_exceptions():
    [verdict] = check("RT4", {"yard": "side", "height": 6, "material": "wood"})
    assert verdict.citation == "295-505-4-f-3"
    assert "50% open" in verdict.note and "more than 10 ft" in verdict.note


def test_chain_link_is_barred_in_lb3_and_where_its_rules_are_borrowed():
    fence = {"yard": "rear", "height": 6, "material": "chain_link"}
    cures = [each.cure for each in check("LB3", {**fence, "height": 9})]
    assert cures == ["Use another material.", "Lower it by 1 ft."]
    assert check("IM", fence, FACTORY)[0].status == "pass"
    assert check("IM", fence, SHOP, site={"near_residential": False})[0].status == "fail"
    assert check("IM", fence, SHOP, site={"near_residential": True})[0].status == "pass"


def test_an_industrial_fence_beside_a_home_must_be_solid():
    fence = {"yard": "side", "height": 8, "material": "chain_link"}
    assert check("IH", fence, FACTORY, nearby=[{"use": HOUSE, "distance": 5}])[0].status == "fail"
    assert check("IH", fence, FACTORY, nearby=[{"use": HOUSE, "distance": 6}])[0].status == "pass"


def test_every_district_answers_with_nothing_stated():
    for district in all_districts():
        assert [each.status for each in check(district.code, {})] == ["unknown"]
        assert bool(fence_limits(district, [])) == district.has_tables


def test_the_limits_are_those_of_the_use():
    def rows(*uses):
        return {row.subject: row.limit for row in fence_limits(District.parse("IH"), uses)}

    assert rows(FACTORY)["Side or rear yard"] == "at most 9 ft"
    assert rows()["Rear yard, for a house or duplex"] == "at most 6 ft"
