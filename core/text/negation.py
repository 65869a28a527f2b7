"""Where a text says that something is not so."""

import re

from .tokens import Span

REACH = 12  # characters
_CLAUSE = re.compile(r"(?:[^.,;:!?()\n]|(?<=\d)[.,](?=\d))+")
_NEGATION = re.compile(
    r"\b(?:no|not|never|none|neither|nor|without|cannot|dont|wont|isnt|doesnt)\b|n't\b", re.I
)


def negated_clauses(text: str) -> list[Span]:
    """The clauses of `plain` text that hold a word of negation."""
    return [
        Span(clause.end() - len(clause[0].lstrip()), clause.start() + len(clause[0].rstrip()))
        for clause in _CLAUSE.finditer(text)
        if _NEGATION.search(clause[0])
    ]


def is_negated(text: str, span: Span) -> bool:
    """Whether a word of negation stands just before the span, as in "not in the front yard"."""
    start = max(span.start - REACH, 0)
    clause = re.split(r"[.,;:!?]", text[start : span.start])[-1]
    return bool(_NEGATION.search(clause))
