import pytest

from core.agent.proof.verdicts import contradicts
from core.briefing import Finding

PARKING = {"min_spaces": 6, "max_spaces": 21, "bike_long": 1, "bike_short": 2}
HEIGHT = {"value": 45, "unit": "ft"}
UNCHECKED = {"overlaps": [{"layer": "critical_habitat", "status": "not_checked"}]}
CLEAR = {"overlaps": [{"layer": "wilderness", "status": "clear"}]}


def use(status):
    return {"use_status": status}


def pathway(name):
    return {"pathway": name}


def goes_against(result, sentence):
    return contradicts(sentence, Finding(summary="The maximum height is 45 ft.", result=result))


@pytest.mark.parametrize(
    ("result", "sentence"),
    [
        (use("prohibited"), "A tavern is allowed here."),
        (use("prohibited"), "Yes, go for it."),
        (use("prohibited"), "You can open it with a special use permit."),
        (use("prohibited"), "It is not prohibited."),
        (use("permitted"), "A duplex isn't allowed."),
        (use("permitted"), "You cannot build a duplex."),
        (use("permitted"), "It is a limited use."),
        (use("special"), "It is permitted by right."),
        (use("special"), "A tavern is permitted."),
        (use("special"), "You can open it without a special use permit."),
        (use("special"), "No hearing is needed."),
        (use("limited"), "It is prohibited in this district."),
        (use("limited"), "It is a special use."),
        ({"shading": {"RT4": "limited", "LB1": "permitted"}}, "It is permitted in LB1 and RT4."),
        ({"cases": [use("permitted"), use("prohibited")]}, "It is permitted on the lot."),
        (pathway("EA"), "The project qualifies for a categorical exclusion."),
        (pathway("EA"), "If you hurry, the project is categorically excluded."),
        (pathway("EA"), "No environmental assessment is needed."),
        (pathway("CE"), "You must prepare an EIS."),
        (pathway("CE"), "No categorical exclusion applies."),
        (pathway("barred"), "The work can proceed."),
        (PARKING, "You need 21 spaces."),
        (PARKING, "The minimum is twenty-one and the maximum is six."),
        (PARKING, "21 spaces are required."),
        (PARKING, "You may have no more than 6 spaces."),
        (PARKING, "No parking is required."),
        (PARKING, "You don't need any parking."),
        (PARKING, "There is no maximum."),
        (PARKING, "Provide 2 long-term bicycle spaces."),
        (PARKING | {"min_spaces": 0}, "Parking is required."),
        (PARKING | {"max_spaces": None}, "The maximum is 6 spaces."),
        (HEIGHT, "You can build up to 60 feet."),
        (HEIGHT, "It must be at least 45 feet tall."),
        (UNCHECKED, "There is no critical habitat on the site."),
        (CLEAR, "The unit lies within wilderness."),
    ],
)
def test_prose_against_the_verdict_is_caught(result, sentence):
    assert goes_against(result, sentence)


@pytest.mark.parametrize(
    ("result", "sentence"),
    [
        (use("prohibited"), "No, a tavern is not allowed here."),
        (use("prohibited"), "The district prohibits taverns."),
        (use("permitted"), "Yes, it is permitted by right, so no special use permit is needed."),
        (use("special"), "It is not permitted by right; it needs a special use permit."),
        (use("special"), "It is allowed only with a special use permit."),
        (use("limited"), "It is allowed if it meets the limited use standards."),
        (use("limited"), "If a standard is not met, it needs a special use permit."),
        (pathway("EA"), "No categorical exclusion fits, so an EA is required."),
        (pathway("EA"), "The salvage exclusion stops at 250 acres."),
        (pathway("CE"), "It fits a categorical exclusion rather than needing an EA."),
        (pathway("CE"), "If effects are uncertain, an EA is required."),
        (PARKING, "You need at least 6 spaces and may have no more than 21."),
        (PARKING, "The minimum is one space per 1,000 square feet."),
        (PARKING, "A transit credit would reduce the minimum to 5 spaces."),
        (PARKING, "Provide 1 long-term and 2 short-term bicycle spaces."),
        (PARKING, "The shop at 12 N Oak St needs 6 spaces."),
        (PARKING | {"min_spaces": 0}, "No parking spaces are required."),
        (HEIGHT, "You can build up to 45 feet."),
        (UNCHECKED, "Critical habitat was not checked."),
        (CLEAR, "The unit is not in wilderness."),
    ],
)
def test_prose_that_agrees_passes(result, sentence):
    assert not goes_against(result, sentence)


@pytest.mark.parametrize(
    ("sentence", "is_against"),
    [
        ("The plan complies.", True),
        ("The density meets the rule.", True),
        ("The height exceeds the limit.", True),
        ("The height passes.", False),
        ("The plan does not comply.", False),
        ("It fails on density.", False),
    ],
)
def test_a_check_holds_each_standard_to_its_own_verdict(sentence, is_against):
    checks = [{"standard": "density", "status": "fail"}, {"standard": "height", "status": "pass"}]
    finding = Finding(summary="It was checked.").model_copy(update={"result": {"checks": checks}})
    assert contradicts(sentence, finding) == is_against
