"""The readers against the real law: nothing lost, nothing misnumbered."""

import re
import tomllib
from collections import Counter
from itertools import pairwise

import office_oxide
from lxml import etree

from core.law.citation import Citation
from core.law.readers.pdfium import open_pdf
from core.settings import PROJECT_ROOT

RUNNING = re.compile(
    r"Zoning 295\S*|295\S*( -)? Zoning|.*295-405-7 Zoning Zoning.*|[-\d/ab ]*\d{4}[-\d/ab ]*"
    r"|\[.*blank\.?\]|WO AMENDMENT.*|EFFECTIVE DATE.*|DURATION.*|Page \d+ of \d+|[\d._]+"
    r"|(FS[HM] [\d.]+|CHAPTER \d+) [-–] [^a-z]+|SUBCHAPTER \d+.*|[A-Z ,-]+"
)


def squeezed(text):
    return re.sub(r"[\W_]", "", text)


def words(text):
    return Counter(re.findall(r"[^\W_]+", text))


def text_of(document):
    return " ".join(passage.text for passage in document.passages)


def cited(pack, citation, table=False):
    every = (passage for document in pack.values() for passage in document.passages)
    return [passage for passage in every if (passage.citation, passage.table) == (citation, table)]


def test_pdfs_lose_no_body_words_and_keep_no_running_lines(pack):
    for path, document in pack.items():
        if path.suffix != ".pdf":
            continue
        with open_pdf(path) as pdf:
            pages = [page.get_textpage().get_text_range() for page in pdf]
        lines = re.split(r"[\r\n\ufffe]+", "\n".join(pages[document.passages[0].page - 1 :]))
        body = " ".join(line for line in lines if not RUNNING.fullmatch(" ".join(line.split())))
        assert not words(body) - words(text_of(document)), path.name
        assert not re.search(r"Zoning 295-|-\d{3}- \d+/|DURATION:|Page \d+ of", text_of(document))


def test_word_files_lose_no_paragraph(pack):
    for path, document in pack.items():
        if path.suffix in (".doc", ".docx"):
            raw = office_oxide.extract_text(str(path))
            body = raw[raw.index(document.passages[0].text[:40]) :].split("WO AMENDMENT")[0]
            kept = squeezed(text_of(document))
            lost = [line for line in body.splitlines() if squeezed(line) not in kept]
            assert [line for line in lost if len(line) > 20] == [], path.name


def test_xml_keeps_every_operative_word_in_order(pack):
    apparatus = ("{*}notes", "{*}note", "{*}sourceCredit", "CITA", "AUTH", "SOURCE")
    for path, document in pack.items():
        if path.suffix == ".xml":
            tree = etree.parse(path)
            etree.strip_elements(tree, *apparatus, with_tail=False)
            for mark in tree.xpath("//*[contains(@class, 'footnoteRef')]"):
                mark.text = ""
            sections = tree.xpath("//DIV8[not(contains(@N, '-'))]") or [tree.getroot()]
            raw = "".join(text for section in sections for text in section.itertext())
            assert squeezed(raw) == squeezed(text_of(document)), path.name


def test_markdown_loses_only_definitions_that_lack_their_term(pack):
    short = set()
    for path, document in pack.items():
        if path.suffix == ".md":
            kept = squeezed(text_of(document))
            for section in path.read_text("utf-8").split("#### § ")[1:]:
                lines = (x for x in section.splitlines() if not x.startswith(("#", ">", "Source:")))
                if any(squeezed(x) not in kept for x in lines if not x.startswith("Authority:")):
                    short.add(section.split()[0])
    assert short == {"218.2", "219.19", "219.62", "220.3", "294.11", "294.21", "294.41"}


def test_the_ordinance_numbering_only_goes_forward(pack):
    def order(citation):
        labels = citation.split("-")
        return [(0, float(x)) if x[0].isdigit() else (len(x), ord(x[0].lower())) for x in labels]

    for document in pack.values():
        if "subchapter" in document.key:
            units = [passage.citation for passage in document.passages if not passage.table]
            backward = [b for a, b in pairwise(units) if order(b) <= order(a)]
            assert backward in ([], ["295-905-2-b-14"])  # misprinted in the ordinance


def test_the_contents_name_the_sections_that_were_found_and_cite_none(pack):
    (contents,) = (d for d in pack.values() if d.key == "Chapter 295 contents")
    listed = re.findall(r"(?m)^295-\d+", "\n".join(p.text for p in contents.passages))
    assert len(listed) > 70
    assert [section for section in listed if not cited(pack, section)] == []
    assert not any(Citation.parse(passage.citation) for passage in contents.passages)


def test_every_cfr_paragraph_is_cited_by_its_own_label_once(pack):
    for document in pack.values():
        if "CFR" in document.key:
            labelled = [p for p in document.passages if re.match(r"\(\w{1,4}\)", p.text)]
            assert all(p.citation.endswith(p.text[: p.text.index(")") + 1]) for p in labelled)
            assert len({p.citation for p in labelled}) == len(labelled) > 0


def test_directives_have_every_section_that_their_contents_list(pack):
    for path, document in pack.items():
        if document.key.startswith("FS"):
            if path.suffix == ".pdf":
                with open_pdf(path) as pdf:
                    raw = "\n".join(page.get_textpage().get_text_range() for page in pdf)
            else:
                raw = path.read_text("utf-8") if path.suffix == ".txt" else None
            raw = raw or office_oxide.extract_text(str(path))
            listed = set(re.findall(r"(?m)^(\d\d[\d.]*[a-z]?) +[-–] +[A-Z]", raw))
            assert listed and listed <= {p.citation.split()[-1] for p in document.passages}


def test_every_citation_reads_back_as_written(pack):
    for document in pack.values():
        if document.key != "Chapter 295 contents":
            for citation in {passage.citation for passage in document.passages}:
                assert str(Citation.parse(citation)) == citation


def test_every_summary_of_held_law_has_its_text(pack):
    held = {
        unit
        for document in pack.values()
        for passage in document.passages
        if (citation := Citation.parse(passage.citation))
        for unit in citation.lineage
    }
    keys = filter(None, (Citation.parse(document.key) for document in pack.values()))
    whole = list(keys)
    summarised = [
        citation
        for path in (PROJECT_ROOT / "data" / "summaries").rglob("*.toml")
        for entries in tomllib.loads(path.read_text("utf-8")).values()
        if isinstance(entries, list)
        for entry in entries
        if isinstance(entry, dict) and (citation := Citation.parse(entry.get("citation", "")))
        if citation.code == "ordinance" or any(key.contains(citation) for key in whole)
    ]
    assert len(summarised) > 500
    assert [str(citation) for citation in summarised if citation not in held] == []


def test_landmarks(pack):
    (parking,) = cited(pack, "295-403-2-a")
    assert parking.headings[-1] == "Number Required" and "C9A" in parking.text
    tables = cited(pack, "295-403-2-a", table=True)
    assert [table.page for table in tables] == [1, 2, 3, 4, 5]
    assert (tables[0].edition, tables[4].edition) == ("2025-07-15", "2022-05-10")
    assert "75 pages" in cited(pack, "42 U.S.C. 4336a(e)(2)")[0].text
    assert "detailed statement" in cited(pack, "42 U.S.C. 4332(2)(C)")[0].text
    assert "250 acres" in cited(pack, "36 CFR 220.6(e)(13)")[0].text
