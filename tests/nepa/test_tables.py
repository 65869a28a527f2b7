"""The tables against the official text, and against each other."""

import re

import pytest

from core.geo.catalogue import catalogue
from core.nepa.project import Facts
from core.nepa.screening.next_steps import DRAFTS
from core.nepa.tables import categories, process, read_toml, vocabulary

# How the law spells a limit, where that is not its figure.
SPELLINGS = {
    (0.5, "mile"): ("1/2 mile", "0.5 mile"),
    (1, "mile"): ("1 mile", "one mile"),
    (3, "mile"): ("three miles",),
    (4, "drill site"): ("four drill sites",),
    (12, "month"): ("1 year or less",),
    (36, "month"): ("within 3 years",),
    (0, "mile"): ("new permanent roads", "establishment of permanent roads", "a permanent road"),
    (1000, "foot"): ("1,000 feet",),
}
RULES = [
    *process().documents.values(),
    *process().timeline,
    *process().faster_routes,
    *process().rules.values(),
]


def official(workspace, citation):
    return " ".join(" ".join(p.text for p in workspace.library.passages(citation)).split())


@pytest.mark.parametrize("category", categories(), ids=lambda each: each.id)
def test_each_limit_is_in_the_text_it_came_from(loaded, category):
    text = official(loaded, category.former or category.citation).lower()
    assert text
    for limit in category.limits:
        edge, unit = limit.edge, vocabulary().numbers[limit.facts[0]].unit
        spellings = SPELLINGS.get((edge, unit), (f" {edge:,g} {unit}", f" {edge:g} {unit}"))
        assert any(spelling in text for spelling in spellings), limit
        assert (limit.under is not None) == any(f"less than {s.strip()}" in text for s in spellings)


@pytest.mark.parametrize("rule", [r for r in RULES if r.states], ids=lambda each: each.citation)
def test_each_period_and_rule_is_in_the_official_text(loaded, rule):
    text = official(loaded, rule.citation)
    assert [words for words in rule.states if words not in text] == []
    assert set(re.findall(r"\b\d+(?= days| pages| years?)", rule.text)) <= set(
        re.findall(r"\d+", text)
    )


def test_every_former_category_is_listed(loaded):
    paragraphs = [p for level in "de" for p in loaded.library.passages(f"36 CFR 220.6({level})")]
    printed = {
        p.citation
        for p in paragraphs
        if re.search(r"6\([de]\)\(\d+\)$", p.citation) and "Reserved" not in p.text
    }
    assert {each.former for each in categories() if each.former} == printed


def test_every_citation_can_be_shown_on_a_first_start(fresh):
    drafts = read_toml("drafts/drafts.toml")
    wanted = [each.citation for each in (*categories(), *RULES)]
    wanted += [citation for kind in DRAFTS for citation in drafts[kind]["citations"]]
    unshown = {citation for citation in wanted if not fresh.library.reference(citation)}
    assert unshown <= {process().rules["splitting"].citation}  # history, which has no summary


def test_the_tables_name_only_what_exists():
    known, layers = vocabulary(), {entry.name for entry in catalogue().of("nepa")}
    assert {*known.numbers, *known.flags} == set(Facts.model_fields)
    assert {action for each in categories() for action in each.covers} | {
        "temporary_road_construction",
        "land_management_plan",
        "other",
    } == set(known.actions)
    for each in categories():
        assert {*each.supports, *each.after_fire, *each.not_with} <= set(known.actions)
        assert {fact for limit in each.limits for fact in limit.facts} <= set(known.numbers)
        assert {c.unless for c in each.conditions} <= {"", *known.flags}
        assert {name for need in each.eligibility for name in need.any_of} <= set(
            known.eligibilities
        )
        assert set(each.not_in) <= layers
    assert {layer for each in process().resources for layer in each.layers} <= layers
    assert set(known.sites) == {e.name for e in catalogue().of("nepa") if e.role == "site"}
    wording = read_toml("wording.toml")
    assert {*wording["phrases"]["action"], *wording["pairs"].values()} <= set(known.actions)
