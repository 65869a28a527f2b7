from io import BytesIO

import pytest
from PIL import Image, ImageChops

from core.law.authorities import authorities
from core.law.citation import Citation
from core.law.excerpts import LONGEST, excerpt
from core.law.outline import standard
from core.law.page_images import marked_runs
from core.law.passage import Passage


@pytest.mark.parametrize(
    ("citation", "status", "replaced_by"),
    [
        ("50 CFR 402.14(b)(1)", "in_force", []),
        ("50 CFR 402.99", "unknown", []),
        ("42 U.S.C. 4336a(z)", "unknown", []),
        ("295-499", "unknown", []),
        ("7 CFR 1b.4", "unverified", []),
        ("FSM 2670.31", "unverified", []),
        ("FSH 2409.18 sec. 31", "unverified", []),
        ("36 CFR 294.13", "unverified", ["66 FR 3244"]),
        ("36 CFR 294.24", "in_force", []),
        ("36 CFR 220.6(e)(13)(i)", "removed", ["7 CFR 1b.4(d)(36)"]),
        ("40 CFR 1500-1508", "removed", ["7 CFR 1b"]),
        ("40 CFR 1508.7", "removed", ["7 CFR 1b"]),
        ("FSH 1909.15 sec. 32.2", "removed", ["7 CFR 1b.4"]),
        ("FSH 2509.18", "removed", ["FSM 2550"]),
    ],
)
def test_resolving(loaded, citation, status, replaced_by):
    resolution = loaded.library.resolve(Citation.parse(citation))
    assert (resolution.status, resolution.replaced_by) == (status, replaced_by)


def test_the_authorities_table_cites_in_standard_spelling():
    table = authorities()
    cited = [c for each in table.authority for c in (each.citation, *each.also, *each.replaced_by)]
    cited += [*table.moved, *(move.to for move in table.moved.values())]
    assert [each for each in cited if not standard(each)] == []


def test_each_old_exclusion_is_printed_and_its_new_summary_agrees(loaded):
    holdings = loaded.library.holdings("nepa")
    numbered = {old: move for old, move in authorities().moved.items() if move.number}
    assert len(numbered) == 33
    for old, move in numbered.items():
        assert holdings.holds(old)
        assert str(Citation.parse(move.number)) == move.to
        assert old in holdings.nearest_summary(move.to).text


def test_a_reference_is_a_summary_until_the_text_is_held(fresh, loaded):
    summary = fresh.library.reference("42 USC 4336a(e)(1)(B)")
    assert (summary.id, summary.kind) == ("42 U.S.C. 4336a(e)(1)", "summary")
    quoted = loaded.library.reference("42 USC 4336a(e)(1)(B)")
    assert (quoted.id, quoted.kind) == ("42 U.S.C. 4336a(e)(1)(B)", "quotation")
    assert "300 pages" in quoted.excerpt
    assert loaded.library.reference("21 CFR 101.9") is None


def test_a_reference_quotes_the_part_in_focus(loaded):
    quoted = loaded.library.reference("295-505-4", focus="tow truck")
    assert "No tow truck" in quoted.excerpt
    assert quoted.page and quoted.edition


@pytest.mark.parametrize(
    ("citation", "status"),
    [
        ("36 CFR 220.6(e)(13)", "removed"),
        ("36 CFR 294.12", "removed"),
        ("FSM 1950.3", "unverified"),
    ],
)
def test_text_carries_its_standing(loaded, citation, status):
    assert loaded.library.reference(citation).status == status


def test_context_is_the_whole_section(loaded):
    cited = [passage.citation for passage in loaded.library.context("50 CFR 402.14(e)")]
    assert {"50 CFR 402.14(a)", "50 CFR 402.14(e)", "50 CFR 402.14(h)"} <= set(cited)
    assert all(each.startswith("50 CFR 402.14") for each in cited)


def test_a_page_image_marks_only_the_quoted_words(loaded):
    quoted = loaded.library.reference("295-505-4-b-8")
    plain, marked = (
        Image.open(BytesIO(loaded.library.page_image(quoted.id, quoted.page, words)))
        for words in ("", quoted.excerpt)
    )
    _, top, _, bottom = ImageChops.difference(plain, marked).getbbox()
    assert bottom - top < plain.height / 15
    assert loaded.library.page_image(quoted.id, 9999) is None
    assert loaded.library.page_image("50 CFR 402.14", 1) is None


def test_words_are_found_on_a_page_across_line_breaks():
    page = "Intro. Off-\r\nstreet parking  shall be paved. Other."
    [(start, end)] = marked_runs(page, "Off-street parking shall be paved")
    assert page[start:end] == "Off-\r\nstreet parking  shall be paved"


def test_a_list_item_is_quoted_with_its_lead_in_and_a_lead_in_with_its_items():
    unit = [
        Passage(citation="295-407-8", text="Filler words. " * (LONGEST // 10)),
        Passage(citation="295-407-9", text="9. These are prohibited:"),
        Passage(citation="295-407-9-a", text="a. Balloons."),
        Passage(citation="295-407-9-b", text="b. Kites."),
        Passage(citation="295-407-10", text="10. Something else."),
    ]
    for focus in ({"kite": 5.0}, {"prohibit": 5.0}):
        quoted = excerpt(unit, focus)
        assert quoted.text == "9. These are prohibited: a. Balloons. b. Kites."
        assert quoted.citation == "295-407-9"
