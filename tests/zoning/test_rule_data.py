"""The rules and wording written beside the tables, against the cells and text they rest on."""

import re
from fractions import Fraction

import pytest

from core.zoning.datafiles import read_toml
from core.zoning.dimensions import rules
from core.zoning.dimensions.cells import all_columns
from core.zoning.districts import all_districts
from core.zoning.parking.credits import all_credits
from core.zoning.parking.ratios import FILES, rule_for, table_rows, written_rules
from core.zoning.uses.conditions import all_standards, standards_for
from core.zoning.uses.requirements import all_questions, all_requirements
from core.zoning.uses.table import all_uses, use_named, use_status
from scripts import compile_cells

WORDS = {"one": 1, "five": 5, "one-half": Fraction(1, 2), "twice": 2}
SECTION = re.compile(r"\b(?:295|90)-[\w.-]+|ch(?:apter|\.) \d+")
NOT_FROM_THE_PARAGRAPH = ("possible",)  # the range of another table, which may hold too


def figures(text):
    digits = re.findall(r"\d+(?:,\d{3})*(?:\.\d+)?", re.sub(r"\b[A-Z]{1,2}\d[A-H]?\b", "", text))
    return {Fraction(each.replace(",", "")) for each in digits}


def figures_and_words(text):
    return figures(text) | {n for word, n in WORDS.items() if re.search(rf"\b{word}\b", text, re.I)}


def official(library, citation):
    passages = library.passages(citation)
    assert passages, f"{citation} does not resolve"
    return " ".join(passage.text for passage in passages)


@pytest.mark.parametrize("column", FILES)
def test_a_parking_rule_has_just_the_figures_of_its_cell(column):
    for use, row in table_rows(column).items():
        rules = [rule for rule in written_rules(column) if use in rule.uses]
        numbers = [
            number
            for rule in rules
            for number in (
                *(rule.spaces, rule.per, rule.plus, rule.at_least, rule.above),
                *(rule.max_ratio, rule.max_spaces, *dict(rule.first or {}).values()),
            )
        ]
        in_rules = {Fraction(str(number)) for number in numbers if number} - {1}
        assert in_rules == figures(re.sub(r"295-[\w-]+", "", row[column])) - {1}, use


def test_apartment_ratios_go_with_the_districts_printed_beside_them():
    printed = table_rows("car")["multi-family-dwelling"]["car"]
    for rule in written_rules("car"):
        if rule.districts and not rule.housing:
            assert f" {', '.join(rule.districts)} {rule.spaces}:{rule.per} " in printed


@pytest.mark.parametrize("column", FILES)
def test_every_parking_cell_is_understood(column):
    for use, row in table_rows(column).items():
        rule = rule_for(column, use, all_districts()[0])
        assert bool(rule.like) == ("see general" in row[column]), use


def test_the_wording_of_an_awkward_cell_adds_no_figure():
    cells = [cell for column in all_columns().values() for cell in column.values()]
    for entry in compile_cells.AWKWARD:
        printed = next(cell.printed for cell in cells if cell.printed.startswith(entry["starts"]))
        stated = " ".join(str(value) for value in entry.values() if value != 0).replace(", ", " ")
        assert figures(stated) <= figures(printed.replace("1.200", "1.200 1,200")), printed


def test_the_compiled_rules_are_those_of_the_tables():
    assert rules.FILE.read_text(encoding="utf-8") == compile_cells.compiled()


def test_a_credit_is_worth_what_its_wording_says():
    for credit in all_credits().values():
        worth = {Fraction(str(n)) for n in (credit.each, credit.per, credit.percent) if n} - {1}
        assert worth <= figures_and_words(credit.text), credit.id


def test_every_limited_use_has_its_conditions():
    without = [
        (use.id, district.code)
        for district in all_districts()
        for use in all_uses()
        if use_status(use, district) == "limited" and not standards_for(use, district)
    ]
    assert without == [("attached-single-family-dwelling", "RT5")]  # 295-503-2-c stops at RT4


def test_every_standard_is_for_a_listed_use():
    assert all(use_named(use) for standard in all_standards() for use in standard.uses)


def test_wording_rests_on_the_cited_text(loaded):
    claims = [(each.citation, each.text) for each in all_standards()]
    claims += [(each.citation, each.text) for each in all_credits().values()]
    claims += [(n["citation"], n["text"]) for n in read_toml("dimensions/notes.toml")["note"]]
    claims += [
        (standard["citation"], " ".join(standard["cells"].values()))
        for standard in read_toml("dimensions/in-the-text.toml")["standard"]
    ]
    sizes = [e for e in read_toml("dimensions/outbuildings.toml").values() if isinstance(e, dict)]
    claims += [
        (e["citation"], f"{e['text']} {e.get('sq_ft', e.get('percent', ''))}") for e in sizes
    ]
    answers = read_toml("answers.toml")
    for pointer in answers["pointer"].values():
        claims += [(citation, pointer["summary"]) for citation in pointer["citations"]]
    claims += [(use.definition, "") for use in all_uses()]
    claims += [(district.citation, "") for district in all_districts()]
    for name, key in (("approvals.toml", "text"), ("untabled.toml", "detail")):
        for entry in (each for each in read_toml(name).values() if isinstance(each, dict)):
            first, *rest = entry["citations"] or ["295-503-1"]
            claims += [(first, entry[key]), *((citation, "") for citation in rest)]
    unsupported = [
        (citation, extra)
        for citation, text in claims
        if (extra := figures(text) - figures_and_words(official(loaded.library, citation)))
    ]
    assert unsupported == []


def test_a_condition_has_only_the_figures_of_its_paragraph(loaded):
    unsupported = []
    for rule in all_requirements():
        tests = [test.removeprefix("not ") for test in (*rule.needs, *rule.when)]
        asked = [all_questions()[name] for name in tests if name in all_questions()]
        stated = [rule.text, *(test for test in tests if " " in test)]
        stated += [f"{each.within or ''} {each.built_before or ''}" for each in asked]
        assert official(loaded.library, rule.citation)
        law = official(loaded.library, "-".join(rule.citation.split("-")[:4]))  # with its siblings
        # A paragraph often applies another, which it names.
        for named in re.findall(r"295-\d+(?:-\w+)*", law):
            law += " ".join(passage.text for passage in loaded.library.passages(named))
        if extra := figures(SECTION.sub("", " ".join(stated))) - figures_and_words(law):
            unsupported.append((rule.citation, extra))
    assert unsupported == []


def test_the_rules_of_the_check_rest_on_the_cited_text(loaded):
    entries = [
        entry
        for name in ("rules", "approvals", "unchecked")
        for entry in cited_entries(read_toml(f"check/{name}.toml"))
    ]
    assert len(entries) > 60
    unsupported = []
    for entry in entries:
        citations = [entry["citation"]] if "citation" in entry else entry["citations"].values()
        stated = [v for k, v in entry.items() if k not in NOT_FROM_THE_PARAGRAPH]
        for citation in citations:
            law = figures_and_words(official(loaded.library, citation))
            if extra := figures(SECTION.sub("", str(stated))) - law - {0}:
                unsupported.append((citation, extra))
    assert unsupported == []


def cited_entries(data):
    if isinstance(data, dict) and {"citation", "citations"} & data.keys():
        yield data
    elif isinstance(data, dict | list):
        for inner in data.values() if isinstance(data, dict) else data:
            yield from cited_entries(inner)
