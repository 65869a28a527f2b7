"""The tables against the official text, and against each other."""

import json
import re

import pytest

from core.geo.catalogue import catalogue
from core.nepa.forest_plan.topics import wording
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


@pytest.fixture(scope="module")
def rule_1b(shared):
    rows = json.loads((shared / "nepa/law/7-cfr-1b.4-usfs-2025.json").read_text(encoding="utf-8"))
    return {row["id"]: row for row in rows}


@pytest.fixture
def text_of(loaded, rule_1b):
    def text_of(category):
        if category.source == "secondary":
            return rule_1b[category.id]["text"].replace("\N{FRACTION SLASH}", "/").lower()
        held = "FSH 1909.15 ch. 30" if category.source == "unheld" else category.citation
        passages = loaded.library.passages(held)
        return " ".join(" ".join(each.text for each in passages).split()).lower()

    return text_of


def test_the_usda_categories_are_those_of_the_rule(rule_1b):
    ours = {c.id: (c.citation, c.former) for c in categories() if c.source == "secondary"}
    assert ours == {name: (row["citation"], row["former"]) for name, row in rule_1b.items()}
    for each in categories():
        if each.source == "secondary":
            assert (each.document == "none") == ("1b.4(c)" in each.citation)


@pytest.mark.parametrize(
    "category", [c for c in categories() if c.source != "unheld"], ids=lambda each: each.id
)
def test_no_acreage_or_mileage_in_the_text_is_left_out(text_of, category):
    operative = text_of(category).partition("examples include")[0].replace("1/2 mile", "0.5 mile")
    printed = re.findall(r"(\d[\d,.]*) (?:acre|mile|feet)", operative)
    confirmed = re.findall(r"\d[\d,]*", " ".join(each.text for each in category.eligibility))
    tested = {limit.edge for limit in category.limits} | set(map(as_number, confirmed))
    assert set(map(as_number, printed)) <= tested


def as_number(figure):
    return float(figure.replace(",", ""))


@pytest.mark.parametrize(
    ("name", "action", "words"),
    [
        ("USDA-21c-USFS", "weed_treatment", "vegetation control"),
        ("USDA-23c-USFS", "weed_treatment", "herbicides to control poison ivy"),
        ("USDA-32d-USFS", "road_construction", "1 mile of low standard road"),
        ("USDA-34d-USFS", "allotment_improvement", "fence replacement"),
        ("USDA-34d-USFS", "wildlife_habitat_improvement", "habitat restoration"),
        ("USDA-40d-USFS", "stream_restoration", "replaces an existing culvert"),
        ("USDA-45d-USFS", "road_reconstruction", "replacing a bridge"),
        ("USDA-47d-USFS", "sagebrush_habitat_restoration", "habitat conditions"),
        ("16 U.S.C. 6591b", "live_harvest", "forest restoration treatments"),
        ("16 U.S.C. 6591d", "live_harvest", "forest restoration treatments"),
        ("16 U.S.C. 6591e", "allotment_improvement", "fencing or water sources"),
        ("16 U.S.C. 6592b", "restoration_thinning", "thinning by manual and mechanical"),
        ("16 U.S.C. 6592b", "live_harvest", "selling of vegetation products, including timber"),
        ("16 U.S.C. 6592b", "weed_treatment", "herbicide"),
        ("16 U.S.C. 6236", "organizational_camp_permit", "amendment of an organizational camp"),
    ],
)
def test_work_that_the_text_names_is_covered(text_of, name, action, words):
    [category] = [each for each in categories() if each.id == name]
    assert words in text_of(category)
    assert action in (*category.covers, *category.supports, *category.after_fire)


@pytest.mark.parametrize("category", [c for c in categories() if c.limits], ids=lambda c: c.id)
def test_each_limit_is_in_the_text_it_came_from(text_of, category):
    text = text_of(category)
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
        assert {action for c in each.conditions for action in c.when} <= set(known.actions)
        assert set(each.not_in) <= layers
    assert {layer for each in process().resources for layer in each.layers} <= layers
    assert set(known.sites) == {e.name for e in catalogue().of("nepa") if e.role == "site"}
    assert {action for topic in wording().topics for action in topic.actions} <= set(known.actions)
    assert set(wording().layers) <= layers
