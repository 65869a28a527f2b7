import zipfile
from concurrent.futures import ThreadPoolExecutor

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from core.errors import InputError, TooLargeError
from core.law.citation import Citation
from core.law.readers import Block, limits, read_blocks, read_document

PLAN = (
    "# Pine Plan\n\n## Soils\n\nKeep “duff” – all of it – in place.\n\n### Slopes\n\n1. Stay off.\n"
)
USLM = '<section xmlns="http://xml.house.gov/schemas/uslm/1.0" identifier="/us/usc/t9/s1">'


def test_a_users_document_is_cited_by_title_and_heading(write):
    document = read_document(write("plan.md", PLAN), edition="1990")
    assert (document.key, document.domain, document.edition) == ("Pine Plan", None, "1990")
    last = document.passages[-1]
    assert (last.citation, last.text) == ("Pine Plan, Slopes", "Slopes\n1. Stay off.")
    assert last.headings == ["Soils", "Slopes"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_reads_the_same(write, encoding):
    saved = write("saved.MD", PLAN.replace("\n", "\r\n").encode(encoding))
    assert read_document(saved) == read_document(write("plan.md", PLAN))


def test_no_break_spaces_read_as_spaces(write):
    pasted = write("pasted.md", PLAN.replace(" ", "\xa0"))
    assert read_document(pasted) == read_document(write("plan.md", PLAN))


@pytest.mark.parametrize("title", ["36 CFR 218", "Notes on 36 CFR 218"])
def test_a_memo_cannot_pose_as_the_law_it_discusses(write, title):
    document = read_document(write("memo.md", f"# {title}\n\nObjections take a week."))
    assert Citation.parse(document.key) is None
    assert Citation.parse(document.passages[0].citation) is None


def plan_pages():
    bodies = [
        ("Riparian areas need manage-", "ment, and management needs a site-", "specific plan."),
        ("Unit 7 has 40 acres.",),
        ("Unit 9 has 12 acres.",),
    ]
    return [
        [
            (72, 750, "Pine National Forest"),
            *((72, 700 - 12 * at, line) for at, line in enumerate(body)),
            (300, 40, f"IV-{number + 10}"),
        ]
        for number, body in enumerate(bodies)
    ]


def test_a_pdf_loses_running_lines_and_soft_hyphens_and_nothing_else(write):
    document = read_document(write("pine_plan.pdf", plan_pages()))
    assert [(passage.citation, passage.text) for passage in document.passages] == [
        (
            "pine plan, p. 1",
            "Riparian areas need management, and management needs a site-specific plan.",
        ),
        ("pine plan, p. 2", "Unit 7 has 40 acres."),
        ("pine plan, p. 3", "Unit 9 has 12 acres."),
    ]


def test_numbered_headings_at_the_top_of_each_page_are_kept(write):
    pages = [
        [(72, 720, f"Alternative {number}", 16), (72, 690, body), (72, 678, f"{body} again.")]
        for number, body in enumerate(["Nothing is cut", "Dead trees are cut", "All is cut"], 1)
    ]
    headings = [block.text for block in read_blocks(write("ea.pdf", pages)) if block.level]
    assert headings == ["Alternative 1", "Alternative 2", "Alternative 3"]


def test_pdfs_can_be_read_from_many_threads(write):
    path = write("plan.pdf", plan_pages())
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(read_blocks, [path] * 40)) == [read_blocks(path)] * 40


def test_word_text_has_tracked_changes_accepted_and_tables_apart(tmp_path):
    draft = docx.Document()
    draft.sections[0].header.paragraphs[0].text = "Running header"
    draft.add_heading("Need", 2)
    paragraph = draft.add_paragraph("Salvage ")
    for change, tag, text in [
        ("del", "delText", "420"),
        ("moveFrom", "t", " moved away "),
        ("ins", "t", "240"),
        ("moveTo", "t", " dead"),
    ]:
        run = f'<w:r><w:{tag} xml:space="preserve">{text}</w:{tag}></w:r>'
        paragraph._p.append(parse_xml(f"<w:{change} {nsdecls('w')}>{run}</w:{change}>"))
    paragraph.add_run(" acres.")
    draft.add_paragraph("Seed it.", style="List Bullet")
    cells = draft.add_table(1, 2).rows[0].cells
    cells[0].text, cells[1].text = "Unit", "7"
    draft.save(tmp_path / "draft.docx")
    assert read_blocks(tmp_path / "draft.docx") == [
        Block("Need", level=2),
        Block("Salvage 240 dead acres."),
        Block("Seed it."),
        Block("Unit | 7", table=True),
    ]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", b"", "empty"),
        ("a.txt", " \n\n", "no text"),
        ("a.txt", bytes(range(256)) * 9, "not readable as text"),
        ("a.pdf", "<html>Not found</html>", "not a PDF"),
        ("a.pdf", [["0 0 600 700 re f"]], "scanned"),
        ("a.docx", "plain words", "not a Word file"),
        ("a.doc", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), "not a Word file"),
        ("a.xlsx", "cells", "type is not one of"),
        ("a.xml", USLM, "not well-formed"),
        ("a.xml", "<feed/>", "neither US Code"),
        ("a.xml", "<DIV5/>", "no section"),
        ("a.xml", USLM + "<level>" * 999 + "</level>" * 999 + "</section>", "depth"),
        ("a.xml", f'<!DOCTYPE s [<!ENTITY a "ha">]>{USLM}&a;</section>', "entities"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 25 else "",
)
def test_an_unreadable_file_is_named_with_its_cause(write, name, content, cause):
    with pytest.raises(InputError, match=f"Cannot read {name}: .*{cause}"):
        read_document(write(name, content))


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        read_document(tmp_path / "gone.pdf")


def test_an_entity_cannot_read_another_file(write):
    entity = f'<!ENTITY a SYSTEM "{write("other.txt", "private").as_uri()}">'
    with pytest.raises(InputError, match="entities"):
        read_document(write("a.xml", f"<!DOCTYPE s [{entity}]>{USLM}&a;</section>"))


def test_an_encrypted_pdf(write):
    key = f"<{'ab' * 32}>"
    lock = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O{key}/U{key}>>/ID[<01><01>]"
    with pytest.raises(InputError, match="encrypted"):
        read_document(write("a.pdf", plan_pages(), lock))


def test_limits_are_stated(write):
    path = write("big.pdf", "x")
    with path.open("r+b") as file:
        file.truncate(limits.MAX_FILE_BYTES + 1)
    with pytest.raises(TooLargeError, match="200 MB"):
        read_document(path)
    with pytest.raises(TooLargeError, match="3,000 pages"):
        read_document(write("long.pdf", [[]] * (limits.MAX_PAGES + 1)))


def test_an_archive_bomb_is_refused_unopened(tmp_path):
    with (
        zipfile.ZipFile(tmp_path / "a.docx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("word/document.xml", "w") as member,
    ):
        for _ in range(limits.MAX_UNPACKED_BYTES // limits.MEGABYTE + 1):
            member.write(bytes(limits.MEGABYTE))
    with pytest.raises(TooLargeError, match="unpacked"):
        read_document(tmp_path / "a.docx")
