"""Invented documents, put on an empty shelf."""

import pytest

from core.errors import InputError
from core.law.citation import Citation
from core.law.search.lookup import look_up
from core.shelf import Shelf

MEMO = "# Beaver memo\n\nBeaver dam analogues are inspected by the hydrologist every {} weeks.\n"
QUESTION = "How often are beaver dam analogues inspected?"
MARKDOWN = """### PART 1b—NATIONAL ENVIRONMENTAL POLICY ACT

#### § 1b.6 Finding of no significant impact.

(a) A finding of no significant impact shall be printed on green paper.
"""
XML = """<DIV5 N="1b" TYPE="PART"><HEAD>PART 1b—NATIONAL ENVIRONMENTAL POLICY ACT</HEAD>
<DIV8 N="1b.6" TYPE="SECTION"><HEAD>§ 1b.6 Finding of no significant impact.</HEAD>
<P>(a) A finding of no significant impact shall be printed on blue paper.</P></DIV8></DIV5>"""


def test_a_users_document_is_quoted_in_its_own_domain_only(shelve, no_model):
    library = shelve("memo.md", MEMO.format(6))
    finding = look_up(library, QUESTION, "nepa")
    assert "every 6 weeks" in finding.summary
    first = finding.references[0]
    assert (first.kind, first.source_type) == ("quotation", "document")
    assert library.reference(first.id).excerpt == first.excerpt
    assert look_up(library, QUESTION, "zoning").outcome == "not_found"


def test_a_changed_document_replaces_the_old_one(shelve, no_model):
    shelve("memo.md", MEMO.format(6))
    shelve("memo.md", MEMO.format(6))
    assert shelve.change == "unchanged"
    library = shelve("memo.md", MEMO.format(9))
    assert shelve.change == "updated"
    excerpts = " ".join(each.excerpt for each in library.search(QUESTION, "nepa"))
    assert "every 9 weeks" in excerpts
    assert "every 6 weeks" not in excerpts


def test_without_the_model_search_is_by_keyword_and_says_so(shelve, no_model):
    library = shelve("memo.md", MEMO.format(6))
    assert library.keyword_only
    assert "by keyword only" in " ".join(look_up(library, QUESTION, "nepa").notices)


def test_vectors_are_added_by_a_later_import_and_then_kept(shelve, embedder, monkeypatch):
    def shelve_offline():
        with monkeypatch.context() as offline:
            offline.setattr("core.law.stored_documents.load_embedder", lambda settings: None)
            return shelve("memo.md", MEMO.format(6))

    finding = look_up(shelve_offline(), QUESTION, "nepa")
    assert "every 6 weeks" in finding.summary
    assert "Import them again" in " ".join(finding.notices)
    shelve("memo.md", MEMO.format(6))
    assert (shelve.change, shelve.source.details["vectors"]) == ("updated", True)
    shelve_offline()
    assert (shelve.change, shelve.source.details["vectors"]) == ("unchanged", True)


def test_an_unverified_summary_gives_way_to_the_official_text(shelve, no_model):
    before = look_up(shelve("memo.md", MEMO.format(6)), "7 CFR 1b.6", "nepa")
    assert (before.references[0].kind, before.references[0].status) == ("summary", "unverified")
    library = shelve("7-cfr-1b.md", MARKDOWN)
    for question in ("7 CFR 1b.6", "What goes in a FONSI?"):
        after = look_up(library, question, "nepa")
        assert "green paper" in after.summary
        assert (after.references[0].kind, after.references[0].status) == ("quotation", "in_force")
    assert library.resolve(Citation.parse("7 CFR 1b.6")).status == "in_force"


def test_a_downloaded_part_replaces_the_markdown_copy(shelve, no_model):
    shelve("7-cfr-1b.md", MARKDOWN)
    library = shelve("7-cfr-1b.xml", XML)
    assert shelve.change == "updated"
    assert ["blue paper" in each.text for each in library.passages("7 CFR 1b.6(a)")] == [True]


def test_a_document_of_no_known_domain_is_refused(shelve, no_model):
    with pytest.raises(InputError, match="zoning or nepa"):
        shelve("memo.md", MEMO.format(6), domain=None)


def test_a_damaged_copy_is_named(shelve, no_model, settings):
    library = shelve("memo.md", MEMO.format(6))
    (Shelf(settings.home).folder(shelve.source) / "passages.json").write_text("{")
    with pytest.raises(InputError, match="Beaver memo is damaged"):
        library.warm("nepa")
