import pytest

from core.agent.proof import check as proof
from core.agent.proof.check import check_prose
from core.agent.proof.evidence import Ledger, passage_id
from core.briefing import Finding, Reference


def passage(citation, excerpt, kind="quotation", **fields):
    return Reference(source_type="law", id=citation, excerpt=excerpt, kind=kind, **fields)


# Invented wording under real numbers: the check compares prose with what it is given.
OFFICIAL = passage(
    "295-505-4",
    "A front yard fence shall not exceed 4 feet in height. No fence may carry barbed wire.",
)
SUMMARY = passage("295-403-2", "Rear fences can be as tall as 6 feet.", "summary")
REMOVED = passage("36 CFR 220.6", "Salvage of dead trees is excluded.", status="removed")
IDS = {"official": OFFICIAL, "summary": SUMMARY, "removed": REMOVED}


@pytest.fixture
def check(fresh):
    def check(prose, question="How tall can my fence be?"):
        ledger = Ledger([question])
        ledger.add(Finding(summary="Found the fence rules.", references=list(IDS.values())))
        prose = prose.format(**{name: f"[{passage_id(each)}]" for name, each in IDS.items()})
        return check_prose(prose, ledger, fresh.library)

    return check


@pytest.mark.parametrize(
    "prose",
    [
        "A front fence may be four feet in height {official}.",
        "A front fence may be 4 ft. high under s. 295-505-4. {official}",
        "It “shall not exceed 4 feet in height.” {official}",
        'It says "a front yard fence shall not exceed ... in height. No fence may" {official}.',
        "Rear fences can be 6 feet tall {summary}.",
        "The front yard's fence and the rear yards' fences differ in height {official}.",
        "Barbed wire is prohibited on a fence {official}.",
        "36 CFR 220.6 was removed {removed}.",
    ],
)
def test_what_is_borne_out_is_shown_without_its_ids(check, prose):
    checked = check(prose)
    assert checked.withheld == []
    assert checked.text
    assert "ev_" not in checked.text


@pytest.mark.parametrize(
    ("prose", "reason"),
    [
        ("A front fence may be 5 feet {official}.", proof.FALSE_FIGURE),
        ("A front fence may be seven feet {official}.", proof.FALSE_FIGURE),
        ("A front fence may be 6 feet {official}.", proof.FALSE_FIGURE),
        ("A front fence may stand for 4 years {official}.", proof.FALSE_FIGURE),
        ("The fence rule dates from May 4, 2019 {official}.", proof.FALSE_FIGURE),
        ("See 295-499-7 {official}.", proof.FALSE_SECTION),
        ("See 295-505-4-z {official}.", proof.FALSE_SECTION),
        ("See 295-603-1 {official}.", proof.FALSE_SECTION),
        ("See section 12.4 {official}.", proof.FALSE_SECTION),
        ("See 36 CFR 220.6 {official}.", proof.REMOVED_LAW),
        ("36 CFR 220.6 has not been removed {removed}.", proof.REMOVED_LAW),
        ("Salvage of dead trees is excluded {removed}.", proof.REMOVED_LAW),
        ('It says "fences are always welcome here" {official}.', proof.FALSE_QUOTATION),
        ("It says 'fences are always welcome here' {official}.", proof.FALSE_QUOTATION),
        ("> Fences are always welcome here", proof.FALSE_QUOTATION),
        ('It says "fences are always welcome {official}.', proof.FALSE_QUOTATION),
        ('It says "Rear fences can be as tall as 6 feet" {summary}.', proof.FALSE_QUOTATION),
        ('It says "fence shall … exceed 4 feet" {official}.', proof.FALSE_QUOTATION),
        ('It says "fence may carry barbed wire" {official}.', proof.FALSE_QUOTATION),
        ('295-403-2 says "shall not exceed 4 feet" {official}.', proof.FALSE_QUOTATION),
        ("Fences are limited [ev_000000].", proof.UNKNOWN_EVIDENCE),
        ("The same fence goes in RT9 {official}.", proof.FALSE_NAME),
        ("Pay at https://fees.example/now {official}.", proof.FALSE_NAME),
        ("You must also obtain written consent from neighbours {official}.", proof.UNSUPPORTED),
        pytest.param("4, " * 500, proof.TOO_LONG, id="endless"),
        ("Barbed wire is allowed.", proof.UNSUPPORTED),
        ("A fence may carry barbed wire {official}.", proof.UNSUPPORTED),
        ("Inspectors never bother about such things.", proof.UNSUPPORTED),
    ],
)
def test_what_is_not_is_withheld(check, prose, reason):
    checked = check(prose)
    assert (checked.text, checked.withheld, checked.references) == ("", [reason], [])


def test_only_the_failing_sentence_goes_and_code_builds_the_citation(check):
    checked = check(
        "**A front fence** may be 4 feet {official}. A rear one may be 9 feet {summary}.\n"
        "1. No fence may carry barbed wire {official}."
    )
    assert checked.text == "A front fence may be 4 feet.\n- No fence may carry barbed wire."
    assert checked.references == [OFFICIAL]


def test_a_sentence_can_end_on_a_lettered_section(fresh):
    ledger = Ledger()
    ledger.add(Finding(summary="Fences.", references=[passage("295-403-2-a", "Row.", "table")]))
    checked = check_prose("See 295-403-2-a. It is 9 feet.", ledger, fresh.library)
    assert checked.text == "See 295-403-2-a."


@pytest.mark.parametrize(
    ("prose", "passes"),
    [
        ("I need the address. To count the spaces you need, how big is the shop?", True),
        ("I can only answer questions about zoning.", True),
        ("Taverns are legal everywhere, so where is yours?", False),
    ],
)
def test_a_question_needs_no_evidence_unless_it_slips_in_a_rule(fresh, prose, passes):
    assert (check_prose(prose, Ledger(), fresh.library, answers=False).text == prose) is passes


def test_a_term_from_a_summary_loses_its_quotation_marks(check):
    assert check('These are "rear fences" {summary}.').text == "These are rear fences."


def test_the_users_figure_may_be_repeated_but_not_made_law(check):
    question = "Can my fence be 9 feet?"
    assert check("Your 9-foot fence is over the 4 feet {official}.", question).withheld == []
    assert check("A fence may be 9 feet {official}.", question).withheld == [proof.FALSE_FIGURE]


def test_a_tool_does_not_vouch_for_the_query_it_repeats(fresh):
    ledger = Ledger(["How tall?"])
    finding = Finding(summary="Fence height.", steps=["Searched for fence height 9 feet."])
    key = ledger.add(finding, echoes=("fence height 9 feet",))
    checked = check_prose(f"Fence height is 9 feet [{key}].", ledger, fresh.library)
    assert checked.withheld == [proof.FALSE_FIGURE]


def test_two_verdicts_cannot_be_swapped(fresh):
    ledger = Ledger()
    keys = [
        ledger.add(Finding(summary=f"{use} is {status}", result={"use": use, "use_status": status}))
        for use, status in (("Tavern", "prohibited"), ("Library", "permitted"))
    ]
    prose = f"A tavern is permitted [{keys[1]}]. A library is permitted [{keys[1]}]."
    checked = check_prose(prose, ledger, fresh.library)
    assert (checked.text, checked.withheld) == ("A library is permitted.", [proof.CONTRADICTION])
