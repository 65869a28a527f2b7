"""Where a text says that something is not so."""

import re

from .tokens import Span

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
