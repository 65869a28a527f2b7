import pytest

from core.agent.confidence import WEIGHTS, confidence, measure
from core.briefing import Factors, Finding, Reference


def reference(**fields):
    plain = {"source_type": "ordinance", "id": "295-403-2", "excerpt": "Words.", "kind": "table"}
    return Reference(**plain | fields)


@pytest.mark.parametrize(
    ("factor", "weight"),
    [
        ("retrieval_relevance", 0.4),
        ("citations_verified", 0.3),
        ("currency", 0.2),
        ("specificity", 0.1),
    ],
)
def test_each_factor_has_its_stated_weight(factor, weight):
    assert confidence(Factors(**dict.fromkeys(WEIGHTS, 0) | {factor: 1})) == weight


def test_good_sources_do_not_make_up_for_a_doubtful_reading():
    assert confidence(Factors(**dict.fromkeys(WEIGHTS, 1), understanding=0.6)) == 0.6


def test_an_answer_with_no_citation_has_only_its_specificity(fresh):
    assert confidence(measure(Finding(summary="Yes."), fresh.library)) == 0.1


def test_removed_and_unverified_law_lower_the_factors(fresh):
    statuses = ("in_force", "in_force", "unverified", "removed")
    finding = Finding(summary="", references=[reference(status=s, relevance=0.8) for s in statuses])
    assert measure(finding, fresh.library) == Factors(
        retrieval_relevance=0.8, citations_verified=0.75, currency=0.625, specificity=1
    )


def test_a_quotation_is_verified_only_if_it_matches_the_official_text(loaded):
    real = loaded.library.reference("50 CFR 402.14(a)")
    altered = real.model_copy(update={"excerpt": real.excerpt + " Or never."})
    assert real.kind == "quotation"
    for quoted, share in ((real, 1), (altered, 0)):
        finding = Finding(summary="", references=[quoted])
        assert measure(finding, loaded.library).citations_verified == share
