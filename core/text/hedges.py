"""Words before a figure that say that it is not the true one."""

import re
from typing import Literal

from .negation import negated_clauses
from .tokens import Span

REACH = 30  # characters
_ABOVE = re.compile(
    r"\b(?:more than|in excess of|upwards of|"
    r"(?:little|bit|just|slightly|well) over) (?:an? )?$",
    re.I,
)
_VAGUE = re.compile(r"\b(?:at least|a few|several|a couple(?: of)?) $", re.I)


def hedge_on(text: str, figure: Span) -> Literal["above", "vague", ""]:
    """The hedge is above in "more than 250", and vague in "at least 250" or "a few hundred"."""
    before = text[max(figure.start - REACH, 0) : figure.start]
    if _ABOVE.search(before) and negated_clauses(re.split(r"[.,;]", before)[-1]):
        return ""  # "no more than 250" is tested as 250
    return "above" if _ABOVE.search(before) else "vague" if _VAGUE.search(before) else ""
