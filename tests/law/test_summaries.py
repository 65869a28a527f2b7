"""The bundled summaries, held to the official text. This is what lets them count as verified."""

import re
from collections import Counter

import pytest

from core.law.authorities import authorities
from core.law.citation import find_citations
from core.law.outline import section_of, standard
from core.law.summaries import bundled_summaries
from core.text.tokens import words

DOMAINS = ("zoning", "nepa")
LONGEST_SHARED_RUN = 12  # words
UNCITABLE = {"Northwest Forest Plan"}  # a plan, which has no citation
SPELLED = {
    "one": "1", "two": "2", "three": "3", "four": "4", "five": "5", "six": "6", "seven": "7",
    "eight": "8", "nine": "9", "ten": "10", "twelve": "12", "fifteen": "15", "twenty": "20",
    "thirty": "30", "sixty": "60", "ninety": "90",
}  # fmt: skip
FIGURE = re.compile(r"(?<![\w.,/-])\d+(?:[,./:]\d+)*(?![\w/]|[.,]\d)")
# Numbers that name a provision, and are no quantity.
NAMING = re.compile(
    r"\b(?:sections?|parts?|chapters?|subchapters?|tables?|subsections?|paragraphs?|title)"
    r" \d[\w.()-]*(?:(?: and| or| to| through) \d[\w.()-]*)*|\b\d+\.\d+\w?(?:\(\w+\))+|\(\d+\)",
    re.IGNORECASE,
)


def figures(text):
    for mention in reversed(find_citations(text)):
        text = text[: mention.start] + text[mention.end :]
    return {figure.replace(",", "") for figure in FIGURE.findall(NAMING.sub("", text))}


def printed_figures(text):
    spelled = {SPELLED[word] for word in words(text) if word in SPELLED}
    found = re.findall(r"\d+(?:[,./:]\d+)*", text)
    return spelled | {figure.replace(",", "") for figure in found}


def runs(text):
    said = words(text)
    ends = range(LONGEST_SHARED_RUN, len(said) + 1)
    return {" ".join(said[end - LONGEST_SHARED_RUN : end]) for end in ends}


def markdown_section(shared, citation):
    title, _, number = citation.split()
    file = shared / "nepa" / "law" / "cfr" / f"{title}-cfr-{number.split('.')[0]}.md"
    return file.read_text(encoding="utf-8").split(f"#### § {number} ")[1].split("\n#### ")[0]


@pytest.fixture(scope="module", params=DOMAINS)
def checked(request, loaded, shared):
    """Each summary that claims to be verified, with the text it cites."""
    holdings = loaded.library.holdings(request.param)

    def text_of(summary):
        text = " ".join(passage.text for passage in holdings.text_of(summary.citation))
        # The reader leaves out definitions that have lost their terms, but the file has them.
        lost = " CFR " in summary.citation and text and not holdings.can_quote(summary)
        return markdown_section(shared, summary.citation) if lost else text

    return [(each, text_of(each)) for each in holdings.summaries if not each.unverified]


def test_the_figure_check_sees_quantities_and_not_citations():
    assert figures("Under 295-505-4 and section 106, 1,000 feet or 1.5 acres in RT4.") == {
        "1000",
        "1.5",
    }
    assert "6" not in printed_figures("a height of 16 feet, or 6.5")


@pytest.mark.parametrize("domain", DOMAINS)
def test_citations_are_unique_and_in_standard_spelling(domain):
    cited = Counter(summary.citation for summary in bundled_summaries(domain))
    assert len(cited) > 100
    assert [citation for citation, count in cited.items() if count > 1] == []
    assert [each for each in cited.keys() - UNCITABLE if not standard(each)] == []


@pytest.mark.parametrize("domain", DOMAINS)
def test_each_has_an_edition_questions_and_if_unverified_a_basis(domain):
    assert [
        summary.citation
        for summary in bundled_summaries(domain)
        if not summary.edition or not summary.asks or (summary.unverified and not summary.basis)
    ] == []


def test_no_verified_summary_describes_removed_law():
    verified = [each.citation for each in bundled_summaries("nepa") if not each.unverified]
    assert [each for each in verified if authorities().text_status(each) == "removed"] == []


def test_every_citation_resolves(checked):
    assert [summary.citation for summary, text in checked if not text] == []


def test_every_figure_is_in_the_cited_text(checked):
    strays = {s.citation: figures(s.text) - printed_figures(text) for s, text in checked}
    assert {citation: found for citation, found in strays.items() if found} == {}


def test_no_long_run_of_words_is_copied(checked):
    copied = {summary.citation: runs(summary.text) & runs(text) for summary, text in checked}
    assert {citation: min(found) for citation, found in copied.items() if found} == {}


def test_every_subsection_of_subchapters_3_to_11_has_a_summary(loaded):
    holdings = loaded.library.holdings("zoning")
    units = {section_of(p.citation) for p in holdings.passages if standard(p.citation)}
    # 295-1113-a is a lettered paragraph of a section that has no subsections.
    wanted = {unit for unit in units if int(unit.split("-")[1]) >= 300 and unit[-1].isdigit()}
    assert len(wanted) > 300
    missing = [unit for unit in wanted if not holdings.summaries_under(unit)]
    assert sorted(missing) == []
