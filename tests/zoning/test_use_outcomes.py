import pytest

from core.zoning.check.wording import question_for, use_sentence
from core.zoning.districts import District, base_districts
from core.zoning.plan import Plan
from core.zoning.proposal import Proposal
from core.zoning.uses.outcome import judge_uses
from core.zoning.uses.requirements import (
    COMPARISON,
    all_questions,
    all_requirements,
    requirements_for,
)
from core.zoning.uses.table import all_uses, use_status

TAVERN, DAY_CARE = {"use": "tavern"}, {"use": "day-care-center"}
OLD_TAVERN = {"uses": [TAVERN], "year_built": 1910}
FAR = [{"use": "tavern", "distance": 900}, {"use": "adult-retail-establishment", "distance": 900}]


def judged(district, use, **plan):
    return judge_uses(Plan(Proposal(uses=[use], **plan)), District.parse(district))[0]


@pytest.mark.parametrize(
    ("district", "use", "plan", "outcome"),
    [
        ("LB2", DAY_CARE | {"people": 45}, {}, "special"),
        ("LB2", DAY_CARE | {"people": 30}, {}, "depends"),
        ("LB2", DAY_CARE | {"people": 30}, {"nearby": FAR}, "by_right"),
        ("LB2", DAY_CARE | {"people": 45}, {"nearby": [TAVERN | {"distance": 250}]}, "prohibited"),
        ("RT4", TAVERN, {"existing": OLD_TAVERN | {"vacant_months": 14}}, "special"),
        ("RT4", TAVERN, {"existing": OLD_TAVERN | {"vacant_months": 6}}, "by_right"),
        ("RT4", TAVERN, {"work": "new"}, "prohibited"),
        ("RT4", {"use": "multi-family-dwelling", "units": 4}, {}, "by_right"),
        ("RT4", {"use": "multi-family-dwelling", "units": 5}, {}, "prohibited"),
        ("RT3", {"use": "bed-and-breakfast", "rooms": 3}, {}, "special"),
        (
            "RT3",
            {"use": "bed-and-breakfast", "rooms": 3},
            {"answers": {"bed_and_breakfast_district": True}},
            "by_right",
        ),
    ],
)
def test_facts_settle_a_limited_use(district, use, plan, outcome):
    assert judged(district, use, **plan).outcome == outcome


def test_the_board_itself_cannot_put_a_day_care_near_a_tavern():
    district = next(d.code for d in base_districts() if use_status(DAY_CARE["use"], d) == "special")
    verdict = judged(district, DAY_CARE, work="new", nearby=[TAVERN | {"distance": 250}])
    assert (verdict.outcome, verdict.unmet[0].citation) == ("prohibited", "295-311-2-h-2")


def test_only_a_fact_that_could_change_the_outcome_is_asked_for():
    assert judged("NS1", TAVERN, existing=OLD_TAVERN).missing == ["existing.vacant_months"]
    assert judged("NS1", TAVERN, work="new").missing == []


def test_how_a_place_is_run_is_a_duty_and_decides_nothing():
    verdict = judged("LB2", {"use": "food-processing", "floor_area": 3000})
    assert verdict.outcome == "by_right"
    assert any("9 p.m." in each.text for each in verdict.duties)


@pytest.mark.parametrize(
    ("months", "lawful", "outcome"),
    [
        (0, None, "depends"),
        (11, True, "by_right"),
        (12, True, "prohibited"),
        (0, False, "prohibited"),
    ],
)
def test_a_nonconforming_use_lapses_after_twelve_months(months, lawful, outcome):
    answers = {} if lawful is None else {"lawfully_established": lawful}
    existing = {"uses": [TAVERN], "vacant_months": months}
    assert judged("RS3", TAVERN, existing=existing, answers=answers).outcome == outcome


def test_every_limited_use_has_conditions_and_can_ask_about_them():
    without = []
    for district in base_districts():
        for use in (each.id for each in all_uses() if use_status(each, district) == "limited"):
            verdict = judged(district.code, {"use": use})
            assert use_sentence(verdict, district)
            assert all(map(question_for, verdict.missing))
            without += [(use, district.code)] * (not requirements_for(use, district, "limited"))
    assert without == [("attached-single-family-dwelling", "RT5")]  # 295-503-2-c stops at RT4


def test_conditions_name_only_real_uses_districts_and_questions():
    uses = {use.id for use in all_uses()}
    for rule in all_requirements():
        assert set(rule.uses) <= uses
        assert all(map(District.parse, rule.districts))
        for test in (*rule.needs, *rule.when):
            assert COMPARISON.fullmatch(test) or test.removeprefix("not ") in all_questions()
    for question in all_questions().values():
        assert {*question.near, *question.with_uses, *question.on_parcel} <= uses
