"""A question, parted into the law it names and what it asks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ...briefing import Domain
from ..authorities import authorities
from ..citation import Citation, find_citations
from ..holdings import Holdings
from ..words import Wording, read_wording
from .scope import without_denied_laws

MOST_CITED = 5
# People who know the rules drop the title: "220.6(e)(13)", "1909.15", "4336a(e)", "505-4-f".
_BARE = re.compile(
    r"(?<![\w$.,-])(?:\d{1,4}[a-z]?\.\d{1,3}[a-z]?|\d{4}[a-z]|\d{3,4}(?:-[\w.]{1,4}){1,5})"
    r"(?:\(\w{1,4}\)){0,6}(?![\w-]|\.\d| ?(?:acre|mile|f(?:ee|oo)?t|sq|%))"
)
# What is left of "what does section 295-409 say" once the citation is out.
_ABOUT_THE_CITATION = re.compile(
    r"\b(?:sections?|secs?|chapters?|ch|parts?|paragraphs?|subsections?|table|under|per|cite|"
    r"cited|citing|read|show|quote|text|covers?|requires?|provides?|summari[sz]e|called|now|"
    r"today|old|former|current|currently|valid|effect|force|applies|apply|replaced|use|follow)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Question:
    cited: list[Citation]
    wording: Wording  # of everything else


def read_question(text: str, domain: Domain, holdings: Holdings) -> Question:
    named = [(each.citation, each.start, each.end) for each in find_citations(text)]
    for citation, start, end in (*_nicknamed(text, domain), *_bare(text, holdings)):
        if all(end <= taken or start >= until for _, taken, until in named):
            named.append((citation, start, end))
    named.sort(key=lambda each: each[1])
    for _, start, end in reversed(named):
        text = f"{text[:start]} {text[end:]}"
    if named:
        text = " ".join(_ABOUT_THE_CITATION.sub("", text).split())
    cited = list(dict.fromkeys(citation for citation, _, _ in named))
    return Question(cited[:MOST_CITED], read_wording(without_denied_laws(text), domain))


def _nicknamed(text: str, domain: Domain) -> Iterator[tuple[Citation, int, int]]:
    for name, start, end in authorities().named_in(text):
        citation = Citation.parse(name)
        if citation and citation.domain == domain:
            yield citation, start, end


def _bare(text: str, holdings: Holdings) -> Iterator[tuple[Citation, int, int]]:
    for found in _BARE.finditer(text):
        for prefix in holdings.prefixes:
            citation = Citation.parse(prefix + found[0])
            part = str(citation.part) if citation else ""
            # A handbook or manual number is only taken for one when its whole number is known.
            known = holdings.summaries_under(part) or authorities().covering(part)
            if citation and known and (citation.code != "ordinance" or len(citation.path) > 1):
                yield citation, found.start(), found.end()
                break
