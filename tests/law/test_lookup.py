from concurrent.futures import ThreadPoolExecutor
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.agent.confidence import confidence, measure
from core.briefing import LOW_CONFIDENCE
from core.law.search.lookup import look_up
from core.law.search.scope import Circumstances, is_under
from core.law.words import read_wording
from core.settings import PROJECT_ROOT
from tests.bench.accuracy import is_under as is_among
from tests.bench.accuracy import read_cases

CASES = [
    case
    for domain in ("zoning", "nepa")
    for case in read_cases(PROJECT_ROOT / "tests" / "cases" / f"lookups-{domain}.jsonl")
]


@pytest.fixture(scope="module", params=["fresh", "loaded"])
def library(request):
    library = request.getfixturevalue(request.param).library
    if library.keyword_only:
        pytest.skip("needs the embedding model")
    return library


@pytest.fixture(scope="module")
def findings(library):
    return [(case, look_up(library, case["question"], case["domain"])) for case in CASES]


def is_right(case, finding):
    if case["kind"] == "unanswerable":
        return finding.outcome == "not_found"
    cited = any(is_among(each.id, case["expect"]["sections"]) for each in finding.references)
    return cited and finding.outcome == "answered"


@pytest.mark.parametrize(
    ("kind", "least"), [("lookup", 0.94), ("status", 0.95), ("unanswerable", 0.88)]
)
def test_accuracy(findings, kind, least):
    marks = [is_right(case, finding) for case, finding in findings if case["kind"] == kind]
    assert sum(marks) / len(marks) >= least


def test_few_are_confidently_wrong(library, findings):
    wrong = [f for case, f in findings if f.outcome == "answered" and not is_right(case, f)]
    confident = [f for f in wrong if confidence(measure(f, library)) >= LOW_CONFIDENCE]
    assert len(confident) <= 0.03 * len(findings)


def test_confidence_parts_right_leads_from_wrong_ones(library, findings):
    sure = {True: [], False: []}
    for case, finding in findings:
        if finding.outcome == "answered":
            right = is_among(finding.references[0].id, case["expect"].get("sections", []))
            sure[right].append(confidence(measure(finding, library)) >= LOW_CONFIDENCE)
    assert fmean(sure[True]) > 0.6
    assert fmean(sure[False]) < 0.35


def test_a_doubtful_answer_offers_the_likeliest_provisions(findings):
    answered = [finding for _, finding in findings if finding.outcome == "answered"]
    offering = [each for each in answered if any("likeliest" in n for n in each.notices)]
    assert all(each.understanding < LOW_CONFIDENCE for each in offering)
    assert max(len(each.suggested_actions) for each in offering) == 3
    assert not any("may not answer" in each.summary for each in answered)


@pytest.mark.parametrize(
    ("question", "head"),
    [
        ("What wind load must a sign bear?", ["wind", "load"]),
        ("How many toilets does a tavern need?", ["toilet"]),
        ("What is the next step?", []),
        ("May I build a shed?", []),
    ],
)
def test_the_thing_asked_for(question, head):
    assert read_wording(question, "zoning").head == head


@pytest.mark.parametrize(
    ("question", "kept", "excluded"),
    [
        ("Objection period for an HFRA project", "36 CFR 218.32", "36 CFR 218.26"),
        ("Objection period for a non-HFRA project", "36 CFR 218.26", "36 CFR 218.32"),
        ("It isn't under HFRA. When are objections due?", "36 CFR 218.26", "36 CFR 218.32"),
        ("Can I rebuild outside the floodplain?", "295-415", "295-1135"),
    ],
)
def test_a_denied_setting_is_excluded(question, kept, excluded):
    assert not Circumstances(question).excludes(kept)
    assert Circumstances(question).excludes(excluded)


def test_a_figure_that_the_summary_skips_is_quoted(loaded):
    question = "How many days do I have to appeal a nuisance order on my LED sign?"
    finding = look_up(loaded.library, question, "zoning")
    assert "30 days" in finding.summary + finding.detail


def test_citations_are_distinct_exact_and_history_comes_last(library, findings):
    for _, finding in findings:
        references = finding.references
        assert len({each.id for each in references}) == len(references) <= 5
        removed = [each.status == "removed" for each in references]
        assert removed == sorted(removed)
        assert finding.outcome != "answered" or not removed[0]
        for each in references:
            if each.kind == "quotation":
                assert each.excerpt in " ".join(p.text for p in library.passages(each.id))


def test_the_answer_comes_first_with_its_citation(library):
    finding = look_up(library, "What is the page limit for an environmental assessment?", "nepa")
    assert "75 pages" in finding.summary
    assert is_under(finding.references[0].id, "42 U.S.C. 4336a(e)")
    assert confidence(measure(finding, library)) > 0.8


@pytest.mark.parametrize(
    ("question", "told", "first"),
    [
        ("Can I cite 36 C.F.R. § 220.6(e)(13)?", "USDA-36d-USFS", "7 CFR 1b.4(d)(36)"),
        ("220.6(d)(5)", "USDA-23c-USFS", "7 CFR 1b.4(c)(23)"),
        ("220.6(d)(9)", "removed in April 2026", "7 CFR 1b.4"),
        ("What page limits do CEQ's regulations set?", "April 11, 2025", "42 U.S.C. 4336a(e)"),
        ("What does the NEPA handbook want in a FONSI?", "reported removed", "7 CFR 1b.6"),
        ("FSH 2509.18", "November 23, 2010", "FSM 2550"),
        ("36 CFR 294.12", "not the 2001 Roadless Rule", "66 FR 3244"),
    ],
)
def test_removed_law_leads_to_todays(library, question, told, first):
    finding = look_up(library, question, "nepa")
    assert told in finding.summary
    assert is_under(finding.references[0].id, first)


def test_a_removed_nepa_rule_is_not_answered_from_another_laws_term(library):
    finding = look_up(library, "Define cumulative effects as in the CEQ regs", "nepa")
    assert finding.references
    assert not any(each.id.startswith("50 CFR") for each in finding.references)


def test_an_unverified_answer_is_marked_and_less_sure(library):
    finding = look_up(library, "What is USDA-36d-USFS?", "nepa")
    assert finding.references[0].status == "unverified"
    assert finding.notices[0].startswith("Unverified")
    assert measure(finding, library).citations_verified < 1


@pytest.mark.parametrize(
    ("question", "domain", "first"),
    [
        ("what does s. 295-505-4-b-8 say", "zoning", "295-505-4-b-8"),
        ("505-3-m", "zoning", "295-505-3-m"),
        ("402.14(e)", "nepa", "50 CFR 402.14(e)"),
    ],
)
def test_a_citation_goes_straight_to_its_unit(library, question, domain, first):
    assert look_up(library, question, domain).references[0].id == first


def test_a_section_that_a_held_part_lacks_is_not_found(loaded):
    finding = look_up(loaded.library, "What does 36 CFR 218.45 say about objections?", "nepa")
    assert (finding.outcome, finding.references) == ("not_found", [])
    assert "has no 36 CFR 218.45" in finding.summary


@pytest.mark.parametrize(
    ("question", "prefer", "first"),
    [
        ("How tall can a fence be?", [], "295-5"),
        ("How tall can a fence be?", ["295-6"], "295-6"),
        ("How tall can a fence be?", ["295-8"], "295-8"),
        ("How tall can a fence be downtown?", ["295-5"], "295-7"),
        ("How big must a parking space be?", ["295-6"], "295-403-3"),
    ],
)
def test_the_sites_own_district_is_preferred(library, question, prefer, first):
    assert is_under(look_up(library, question, "zoning", prefer=prefer).references[0].id, first)


def test_a_states_roadless_rule_answers_only_for_that_state(library):
    def first(place):
        question = f"Can we cut timber in a roadless area in {place}?"
        return look_up(library, question, "nepa").references[0].id

    assert first("Oregon") == "66 FR 3244"
    assert first("Idaho").startswith("36 CFR 294.2")


def test_a_follow_up_leans_on_what_came_before_but_not_blindly(library):
    about = "How long does formal consultation take?"
    finding = look_up(library, "Can it be extended?", "nepa", about=about)
    assert is_under(finding.references[0].id, "50 CFR 402.14(e)")
    assert look_up(library, "What about pizza?", "nepa", about=about).outcome == "not_found"


def test_a_vague_question_is_less_specific(library):
    vague, exact = (
        look_up(library, question, "zoning").specificity
        for question in ("What are the rules?", "Is razor wire allowed on a fence?")
    )
    assert vague < 0.4 < 0.9 < exact


def test_threads_get_the_same_answers(library, findings):
    some = findings[::25]
    with ThreadPoolExecutor(4) as pool:
        again = pool.map(lambda c: look_up(library, c[0]["question"], c[0]["domain"]), some)
    assert list(again) == [finding for _, finding in some]


@given(
    st.lists(
        st.sampled_from(["36 CFR 220", "§", "1b.4", "EA", "?", "295-", "(e)", "İ"]) | st.text()
    )
)
def test_any_text_gets_an_answer_or_a_refusal(fresh, pieces):
    finding = look_up(fresh.library, " ".join(pieces), "nepa", about=" ".join(pieces[1:]))
    assert finding.summary
    assert finding.outcome == "not_found" or finding.references


def test_a_near_miss_offers_provisions_that_open(library, findings):
    declined = [(case, found) for case, found in findings if found.outcome == "not_found"]
    offered = [(c["domain"], a.message) for c, found in declined for a in found.suggested_actions]
    assert offered
    for domain, citation in offered[:10]:
        assert look_up(library, citation, domain).references[0].id == citation
