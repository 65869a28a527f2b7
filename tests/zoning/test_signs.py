"""The sign rules: what they decide, and their figures against the ordinance's PDFs."""

import re
from functools import cache

import pypdfium2
import pytest

from core.zoning.datafiles import FOLDER, read_toml
from core.zoning.districts import District, all_districts
from core.zoning.proposal import Proposal
from core.zoning.signs.signs import check_signs, sign_limits
from core.zoning.signs.tables import KINDS, entries

SHOP, SCHOOL, FLATS = "retail-establishment-general", "college", "multi-family-dwelling"


def check(district, *signs, use=SHOP, facade=None, **sheet):
    uses = [use if isinstance(use, dict) else {"use": use}] if use else []
    sheet = {"building": {"facade_length": facade}, **sheet}
    return check_signs(Proposal(uses=uses, signs=list(signs), **sheet), District.parse(district))


def sign(kind, sign_type, area, **more):
    return {"kind": kind, "type": sign_type, "area": area, **more}


@pytest.mark.parametrize(
    ("district", "use", "facade", "kind", "sign_type", "more", "most"),
    [
        ("LB2", SHOP, 25, "wall", "A", {}, 50),
        ("LB2", SHOP, 20, "wall", "A", {}, 40),
        ("LB1", SHOP, 20, "wall", "B", {}, 25),  # 25.6 rounds down
        ("LB2", SHOP, 20, "projecting", "A", {}, 50),
        ("LB2", SHOP, 40, "wall", "A", {}, 80),
        ("LB2", SHOP, 200, "wall", "A", {}, 100),
        ("LB2", SHOP, 200, "roof", "A", {}, 150),
        ("LB2", SHOP, None, "freestanding", "B", {"height": 8, "base": "monument"}, 42),
        ("LB2", SHOP, None, "freestanding", "B", {"height": 9, "base": "monument"}, 32),
        ("RO2", "single-family-dwelling", 25, "wall", "A", {}, 40),
        ("RT4", SHOP, 100, "wall", "A", {}, 50),
        ("RT4", SCHOOL, None, "freestanding", "A", {"height": 6, "base": "pole"}, 64),
        ("RM4", FLATS, None, "freestanding", "A", {"height": 6}, 24),
        ("RT4", "bed-and-breakfast", None, "wall", "B", {}, 6),
        ("RT4", "live-work-unit", None, "wall", "A", {}, 2),
        ("RO1", "live-work-unit", 25, "wall", "A", {}, 50),
        ("LB2", {"use": "general-office", "at_home": True}, 50, "wall", "A", {}, 6),
        ("C9F(A)", SHOP, None, "wall", "B", {}, 50),
        ("C9G", SHOP, None, "freestanding", "A", {}, 35),
        ("IL1", SHOP, 25, "wall", "A", {}, 120),
        ("IH", SHOP, 20, "projecting", "A", {}, 48),
        ("PK", None, None, "freestanding", "B", {"height": 6, "base": "masonry"}, 22.5),
        ("TL", None, None, "freestanding", "B", {"height": 14, "base": "monument"}, 40),
    ],
)
def test_the_largest_sign(district, use, facade, kind, sign_type, more, most):
    [fits] = check(district, sign(kind, sign_type, most, **more), use=use, facade=facade)
    [over] = check(district, sign(kind, sign_type, most + 0.1, **more), use=use, facade=facade)
    assert (fits.status, over.status, over.cure) == ("pass", "fail", "Cut it by 0.1 sq ft.")


@pytest.mark.parametrize(
    ("district", "use", "proposed", "citation", "relief"),
    [
        ("LB2", SHOP, sign("awning", "B", 5), "295-605-5", "dimensional_variance"),
        ("LB2", SHOP, sign("awning", None, 5, lit="inside"), "295-407-2-b-3", None),
        ("NS1", SHOP, sign("roof", None, 5), "295-605-5", None),
        ("LB3", SHOP, sign("freestanding", "B", 5), "295-605-5", None),
        ("RS4", "single-family-dwelling", {}, "295-505-5-b-1", None),
        ("RT4", {"use": FLATS, "units": 3}, {}, "295-505-5-b-1", None),
        ("RT4", "family-day-care-home", {}, "295-505-5-d", None),
        ("RM4", FLATS, sign("wall", "B", 5, lit="inside"), "295-505-5-b-2", None),
        ("RO1", {"use": "general-office", "at_home": True}, {}, "295-503-3-c-7", "use_variance"),
        ("C9A(A)", SHOP, sign("projecting", "A", 5), "295-705-7", "dimensional_variance"),
        ("C9G", SHOP, sign("freestanding", "B", 5), "295-705-7-b-4", "special_use"),
        ("C9G", SHOP, sign("awning", "A", 5, height=1.5), "295-705-7-b-1", "special_use"),
    ],
)
def test_signs_that_are_not_allowed(district, use, proposed, citation, relief):
    [verdict] = check(district, proposed, use=use)
    assert (verdict.status, verdict.citation) == ("fail", citation)
    assert verdict.cure and verdict.relief == (relief or "dimensional_variance")


@pytest.mark.parametrize(
    ("district", "use", "proposed", "status", "missing"),
    [
        ("LB2", SHOP, sign("wall", None, 25), "pass", ()),
        ("LB2", SHOP, sign("wall", None, 101), "fail", ()),
        ("LB2", SHOP, sign("roof", None, 40), "unknown", ("signs.0.type",)),
        ("LB2", SHOP, sign("wall", "A", 60), "unknown", ("building.facade_length",)),
        ("LB2", SHOP, sign("wall", "A", None), "unknown", ("signs.0.area",)),
        ("LB2", SHOP, sign("freestanding", "A", 20), "unknown", ("signs.0.height",)),
        ("LB2", SHOP, sign("freestanding", "B", 40, height=8), "unknown", ("signs.0.base",)),
        ("LB2", SHOP, sign(None, "A", 10, height=5), "pass", ()),
        ("NS1", SHOP, sign(None, "A", 10, height=5), "unknown", ("signs.0.kind",)),
        ("RT4", None, sign("wall", "A", 20), "unknown", ("uses.0.use",)),
        ("RO1", None, sign("wall", "A", 20), "pass", ()),
        ("IM", SHOP, sign("roof", "A", 200), "unknown", ("site.near_residential",)),
        ("C9G", SHOP, sign("wall", "A", None), "pass", ()),
        ("PD", SHOP, sign("wall", "A", 10), "unknown", ()),
    ],
)
def test_a_missing_fact_matters_only_when_it_decides(district, use, proposed, status, missing):
    [verdict] = check(district, proposed, use=use)
    assert (verdict.status, verdict.missing) == (status, missing)


def test_an_unknown_gives_the_cases():
    [verdict] = check("LB2", sign("wall", None, 40), facade=25)
    assert verdict.required == "type A: at most 50 sq ft; type B: at most 25 sq ft"


def test_each_missed_limit_has_a_verdict():
    verdicts = check("NS2", sign("freestanding", "A", 50, height=10))
    assert [each.cure for each in verdicts] == ["Cut it by 10 sq ft.", "Lower it by 4 ft."]


def test_the_site_can_change_the_area():
    far_back = {"facade_length": 25, "setbacks": {"front": 151}}
    assert check("RB1", sign("wall", "A", 150), building=far_back)[0].status == "pass"
    assert check("NS1", sign("wall", "A", 51), building=far_back)[0].status == "fail"
    monument = sign("freestanding", "A", 96, height=6, base="monument")
    assert check("RT4", monument, use=SCHOOL, site={"lot_width": 180})[0].status == "pass"
    assert check("RT4", monument, use=SCHOOL, site={"lot_width": 179})[0].status == "fail"
    [roof] = check("IM", sign("roof", "A", 101), site={"near_residential": True})
    assert (roof.status, roof.relief) == ("fail", "special_use")


def test_the_use_may_be_the_existing_one():
    [verdict] = check("RT4", sign("wall", "A", 500), use=None, existing={"uses": [{"use": SCHOOL}]})
    assert verdict.status == "pass"


def test_a_count_fails_only_where_no_site_could_have_so_many():
    two = [sign("freestanding", "A", 10, height=5)] * 2
    assert [each.status for each in check("NS1", *two)] == ["pass", "pass", "fail"]
    assert [each.status for each in check("LB2", *two)] == ["pass", "pass"]
    assert "may have 2" in check("LB2", *two)[0].note


def test_every_district_answers_with_nothing_stated():
    for district in all_districts():
        assert [each.status for each in check(district.code, {}, use=None)] == ["unknown"]
        assert bool(sign_limits(district, [])) == district.has_tables


def test_the_limits_are_those_of_the_use():
    def rows(code, *uses):
        return {row.subject: row.limit for row in sign_limits(District.parse(code), uses)}

    assert rows("RS4", "single-family-dwelling") == {"Permanent signs": "not allowed"}
    assert rows("RO2")["Awning sign"].startswith("type A only, up to 10 sq ft")
    assert rows("C9A")["Projecting sign"] == "not allowed"


@cache
def page_text(shared, citation, page):
    pdf = pypdfium2.PdfDocument(shared / "milwaukee" / "code" / f"CH295-sub{citation[4]}.pdf")
    return " ".join(pdf[page - 1].get_textpage().get_text_range().split())


def dated(edition):
    year, month, day = map(int, edition.split("-"))
    return f"{month}/{day}/{year}"


@pytest.mark.parametrize(
    "table", [each for each in entries("table") if "edition" in each], ids=lambda t: t["citation"]
)
def test_every_row_is_as_printed(shared, table):
    headings = r"(Freestanding|Wall|Projecting|Awning|Canopy|Roof|Off)[\w&\- ]{0,12} [Ss]igns"
    width = len(table["columns"])
    for kind in KINDS:
        rows = table["kinds"].get(kind)
        page = (rows or table["kinds"]["canopy"])["page"]
        text = page_text(shared, table["citation"], page)
        assert f"Table {table['citation']}" in text and dated(table["edition"]) in text
        text = text.replace("15 30 15", "15 15")  # in the text layer, but not on the page
        text = re.sub(r"see s\. 295- ?805-5-g", "no limit", text)  # its cap is checked below
        parts = re.split(headings, text)
        block = parts[parts.index(kind.capitalize()) + 1]
        if not rows:
            assert "not permitted" in block
            continue
        for row, label in (("A", "“A” max"), ("B", "“B”? max"), ("height", "Maximum height")):
            found = re.search(rf"{label}(.*?)(?:Type|Maximum|$)", block)
            cells = re.findall(r"\d+|no limit|\bna\b", found[1].lower())[:width] if found else []
            values = rows.get(row, [])
            values = values if isinstance(values, list) else [values]
            assert [str(each).lower() for each in values] == cells, (kind, row)
        printed = re.sub(r"lineal (feet|ft\.)", "ft of facade", block).replace("ç", "c")
        numbers = rows["number"] if isinstance(rows["number"], list) else [rows["number"]] * width
        assert "".join(numbers).replace(" ", "") in re.sub(r"[ *]", "", printed), kind


def numbers_in(text):
    text = re.sub(r"\b[A-Z]{1,2}\d[A-H]?\b|295-[\w-]+", "", text).replace(",0", "0")
    return {float(each) for each in re.findall(r"\d+(?:\.\d+)?", text)}


def claims(entry, citation=None):
    """Each figure in the data, with the nearest citation above it. Table rows are left out."""
    if isinstance(entry, list):
        for each in entry:
            yield from claims(each, citation)
    elif isinstance(entry, dict):
        citation = entry.get("citation", citation)
        for key, value in entry.items():
            if key not in ("format", "page", "edition") and (
                key != "kinds" or "edition" not in entry
            ):
                yield from claims(value, citation)
    elif citation:
        yield citation, numbers_in(str(entry))


@pytest.mark.parametrize("name", sorted(path.name for path in FOLDER.glob("signs/*.toml")))
def test_every_other_figure_is_in_the_paragraph_it_cites(loaded, name):
    data = read_toml(f"signs/{name}")
    assert data["format"] == 1
    strays = []
    for citation, figures in claims(data):
        text = " ".join(passage.text for passage in loaded.library.passages(citation))
        assert text, f"{citation} does not resolve"
        spelled = {n for word, n in (("one", 1), ("doubled", 100)) if word in text.lower()}
        strays += [(citation, each) for each in figures - numbers_in(text) - spelled]
    assert strays == []
