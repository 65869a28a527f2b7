import io

import pytest

from core.errors import InputError
from core.law.readers import read_document, split_title

TITLE = """<uscDoc xmlns="http://xml.house.gov/schemas/uslm/1.0">
<meta><docPublicationName>Online@119-7</docPublicationName></meta><main><title>
<section identifier="/us/usc/t9/s12a"><num value="12a">§ 12a.</num><heading> Kites</heading>
<subsection><num value="a">(a)</num>
<chapeau>A flyer<ref class="footnoteRef">1</ref> shall—</chapeau>
<paragraph><num value="1">(1)</num><content> look <i>up</i>,</content></paragraph>
<continuation>unless indoors.</continuation></subsection>
<sourceCredit>(Pub. L. 1)</sourceCredit><notes><note><quotedContent>
<section identifier="/us/usc/t9/s99"><content>Quoted.</content></section>
</quotedContent></note></notes></section>
<section identifier="/us/usc/t9/s13"><num value="13">§ 13.</num><content>Land.</content></section>
</title></main></uscDoc>"""


def units(document):
    return [(passage.citation, passage.text) for passage in document.passages]


def ecfr(*paragraphs, head="Kites."):
    body = "".join(f"<P>{paragraph}</P>" for paragraph in paragraphs)
    return (
        '<DIV5 N="1b" NODE="7:1"><HEAD>PART 1b—KITES</HEAD>'
        f"<DIV8><HEAD>§ 1b.2 {head}</HEAD>{body}<CITA>[90 FR 1]</CITA></DIV8></DIV5>"
    )


def test_a_title_gives_only_operative_text(write):
    document = read_document(write("t.xml", TITLE), edition="ignored")
    assert document.edition == "Release point 119-7"
    assert units(document) == [
        ("9 U.S.C. 12a", "§ 12a. Kites"),
        ("9 U.S.C. 12a(a)", "(a) A flyer shall—"),
        ("9 U.S.C. 12a(a)(1)", "(1) look up,"),
        ("9 U.S.C. 12a(a)", "unless indoors."),
        ("9 U.S.C. 13", "§ 13. Land."),
    ]


def test_a_title_splits_into_files_that_read_the_same(write):
    ((name, xml),) = split_title(io.BytesIO(TITLE.encode()), {"12a", "99"})
    section = read_document(write(name, xml))
    assert (name, section.key) == ("9-usc-12a.xml", "9 U.S.C. 12a")
    assert units(section) == units(read_document(write("t.xml", TITLE)))[:4]


def test_one_paragraph_can_open_several_levels(write):
    xml = ecfr("(a) <I>Tails</I>—(1) <I>Length.</I> (i) At most 2<FR>1/2</FR> feet.", "(b)(1) Go.")
    document = read_document(write("reply.xml", xml))
    assert document.key == "7 CFR 1b"
    assert units(document)[1:] == [
        ("7 CFR 1b.2(a)", "(a) Tails—"),
        ("7 CFR 1b.2(a)(1)", "(1) Length."),
        ("7 CFR 1b.2(a)(1)(i)", "(i) At most 2 1/2 feet."),
        ("7 CFR 1b.2(b)", "(b)"),
        ("7 CFR 1b.2(b)(1)", "(1) Go."),
    ]
    assert document.passages[3].headings[-3:] == ["Kites", "Tails", "Length"]


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ("1 i ii i", "(h)(1) (h)(1)(i) (h)(1)(ii) (i)"),
        ("1 2 i j", "(h)(1) (h)(2) (i) (j)"),
        ("1 i 1 i", "(h)(1) (i) (i)(1) (i)(1)(i)"),
        ("1 i A 1 B", "(h)(1) (h)(1)(i) (h)(1)(i)(A) (h)(1)(i)(A)(1) (h)(1)(i)(B)"),
        ("1 4 i", "(h)(1) (h)(4) (i)"),
    ],
)
def test_letters_are_told_from_numerals(write, labels, expected):
    xml = ecfr(*(f"({label}) Words." for label in [*"abcdefgh", *labels.split()]))
    cited = [citation for citation, _ in units(read_document(write("a.xml", xml)))[9:]]
    assert cited == [f"7 CFR 1b.2{path}" for path in expected.split()]


def test_a_list_inside_a_definition_is_not_a_paragraph_of_the_section(write):
    xml = ecfr(
        "<I>Kite</I> means:", "(a) a box;", "<I>Tail</I> means a strip.", head="Definitions."
    )
    assert units(read_document(write("a.xml", xml)))[1:] == [
        ("7 CFR 1b.2", "Kite means:\n(a) a box;"),
        ("7 CFR 1b.2", "Tail means a strip."),
    ]


@pytest.mark.parametrize(("term", "kept"), [("", False), ("*Kite.* ", True)])
def test_a_definition_without_its_term_is_left_out(write, term, kept):
    text = (
        "# PART 5—KITES\n\n#### § 5.1 Definitions.\n\nThe following definitions apply:\n\n"
        f"{term}A frame that flies.\n\n(1) Of paper.\n\n> [90 FR 1, July 3, 2025]\n"
    )
    texts = [text for _, text in units(read_document(write("36-cfr-5.md", text)))]
    assert texts[2:] == (["Kite. A frame that flies.\n(1) Of paper."] if kept else [])


def test_the_title_number_is_never_guessed(write):
    text = "# PART 5—KITES\n\n#### § 5.1 Scope.\n\nSee 40 CFR 1500"
    with pytest.raises(InputError, match="which CFR title"):
        read_document(write("kites.md", text))
    assert read_document(write("kites.md", f"{text} and 36 CFR 5.2.")).key == "36 CFR 5"


DIRECTIVE = """FSM 2500 - WATERSHED AND AIR

CHAPTER 2520 - KITE PROTECTION

Amendment No.: 2500-2004-1

Effective Date: May 26, 2004

2523.1 - Revises the rule on kites.

Table of Contents

2523 - KITES\t2
2523.1 - Tails\t2

2523 - KITES

2523.1 - Tails

Keep tails short.

2523.1 - Exhibit 01

2004 - A year of high winds
"""


def test_a_directive_is_known_by_its_cover(write):
    document = read_document(write("download.txt", DIRECTIVE))
    assert (document.key, document.edition) == ("FSM 2520", "Amendment 2500-2004-1, 2004-05-26")
    assert [citation for citation, _ in units(document)] == ["FSM 2523", "FSM 2523.1"]
    assert document.passages[1].headings == ["Kite Protection", "KITES", "Tails"]


def test_a_regional_supplement_does_not_pose_as_the_national_chapter(write):
    text = DIRECTIVE.replace("Amendment No.", "Supplement No.")
    assert read_document(write("fsm-2520 region 6.txt", text)).key.startswith("“")
