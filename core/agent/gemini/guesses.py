"""Catching a fact that the model made up before a tool turns it into a computed result."""

import math
import re
from collections.abc import Mapping
from itertools import combinations
from typing import Any

from ...briefing import ToolCall
from ..proof.evidence import Ledger, values_in
from ..proof.figures import Figures, find_figures
from ..tool import Context, Tool

# What a tool may want in other units than the user's: "two years" as months_since_fire.
CONVERSIONS = {
    "year": (12,),
    "acre": (43_560,),
    "sqft": (1 / 43_560,),
    "mile": (5_280,),
    "ft": (1 / 5_280,),
    "inch": (1 / 12,),
    "percent": (1 / 100,),
}
MAX_COMBINED = 40  # the user's latest figures, of which any two may be added or multiplied


def guessed(call: ToolCall, tool: Tool, context: Context, ledger: Ledger) -> list[str]:
    """The arguments that came from nowhere. 0 and 1 are how "no" and "a" are passed."""
    fields = tool.parameters.model_fields
    given = {
        name: value
        for name, value in call.arguments.items()
        if name in fields and value != fields[name].default
    }
    numbers = [
        (name, abs(float(value)))
        for name, value in values_in(given)
        if isinstance(value, int | float) or re.fullmatch(r"\d{1,7}(\.\d+)?", str(value))
    ]
    known = _known(context, ledger) if numbers else set()
    proposal = given.get("proposal")
    site = proposal.get("site") if isinstance(proposal, dict) else None
    return _guessed_places(site if isinstance(site, dict) else given, context, ledger) + [
        name
        for name, number in numbers
        if not any(math.isclose(number, each, rel_tol=0.005) for each in known)
    ]


def _guessed_places(arguments: dict[str, Any], context: Context, ledger: Ledger) -> list[str]:
    """A district from the model's memory, or a neighbor it picked for an address not found."""
    results: list[Mapping[str, Any]] = [turn.briefing.result for turn in context.conversation.turns]
    results += [
        e.finding.result
        for e in ledger.results
        if e.finding and not e.finding.result.get("missing")
    ]
    known = " ".join([*ledger.user_words, *ledger.site, *(str(v) for _, v in values_in(results))])
    names = []
    district = re.findall(r"[a-z]+|\d+", str(arguments.get("district") or "").lower())
    if district and not re.search(r"(?<![a-z])" + r"[\s-]?".join(district), known, re.I):
        names.append("district")
    house = re.match(r"\d+", str(arguments.get("address") or ""))
    if house and house[0] not in re.findall(r"\d+", f"{known} {known.replace('-', '')}"):
        names.append("address")
    return names


def _known(context: Context, ledger: Ledger) -> set[float]:
    stated = [figure for words in ledger.user_words for figure in find_figures(words)]
    known = {0.0, 1.0, *(float(figure.value) for figure in stated)}
    known |= {float(f.value) * factor for f in stated for factor in CONVERSIONS.get(f.unit, ())}
    for a, b in combinations([float(figure.value) for figure in stated[-MAX_COMBINED:]], 2):
        known |= {a + b, a * b}  # "40 by 60 feet"; "8 units upstairs and 4 below"
    conversation = context.conversation
    held: list[Mapping[str, Any]] = [
        conversation.memory,
        *(turn.briefing.result for turn in conversation.turns),
    ]
    held += [entry.finding.result for entry in ledger.results if entry.finding]
    known |= {float(value) for _, value in values_in(held) if isinstance(value, int | float)}
    facts = [fact.value for e in ledger.results if e.finding for fact in e.finding.facts]
    return known | {float(value) for value in Figures(*ledger.site, *facts).values}
