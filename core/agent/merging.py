"""One finding from several: the answers to two questions, or the results of several tools."""

from collections.abc import Iterable, Mapping
from itertools import combinations
from typing import Any, TypeVar

from ..briefing import Finding
from ..zoning.comparing import ANSWER_KEYS, side_by_side

T = TypeVar("T")
SEVERITIES = ("info", "warning", "critical")
TARGETS = ("panel_inject", "rail_pulse", "modal_interrupt")


def merge(leading: list[Finding], beside: list[Finding], troubles: list[str]) -> Finding:
    """Each of `leading` gives a part of the summary, and the last of them the outcome."""
    main, every = leading[-1], [*leading, *beside]
    result: dict[str, Any] = {}
    for finding in [*beside, *leading]:
        result = ({} if _differ(result, finding.result) else result) | finding.result
    facts = unique(fact for finding in every for fact in finding.facts)
    if any(_differ(a.result, b.result) for a, b in combinations(leading, 2)):
        compared = side_by_side([("", finding) for finding in leading])
        missing = {"missing": result["missing"]} if "missing" in result else {}
        result, facts = compared.result | missing, compared.facts
    lists = ("tables", "attachments", "related", "suggested_actions", "references", "set_aside")
    return changed(
        main,
        **{name: unique(item for f in every for item in getattr(f, name)) for name in lists},
        summary=" ".join(unique(finding.summary for finding in leading)),
        detail=paragraphs(*(f.detail for f in leading), *(f.summary for f in beside)),
        notices=[*(notice for finding in every for notice in finding.notices), *troubles],
        steps=[],
        result=result,
        facts=facts,
        understood=list({fact.field: fact for f in every for fact in f.understood}.values()),
        understanding=min(finding.understanding for finding in leading),
        reading_chance=min(finding.reading_chance for finding in leading),
        severity=max((finding.severity for finding in every), key=SEVERITIES.index),
        target=max((finding.target for finding in every), key=TARGETS.index),
        geo_reference=next((f.geo_reference for f in [main, *every] if f.geo_reference), None),
    )


def in_order(findings: list[Finding]) -> Finding:
    """The answers to a message's questions, in the order asked. One answer makes it answered."""
    if len(findings) == 1:
        return findings[0]
    answered = [each for each in findings if each.outcome == "answered"]
    lead = (answered or findings)[0]
    merged = merge([*answered, *(each for each in findings if each.outcome != "answered")], [], [])
    if len({each.result.get("measure") for each in answered}) > 1:  # the first keeps its keys
        merged.result = lead.result | merged.result
    return changed(
        merged,
        outcome=lead.outcome,
        relevance=lead.relevance,
        specificity=lead.specificity,
        steps=unique(step for finding in findings for step in finding.steps),
    )


def _differ(one: Mapping[str, Any], other: Mapping[str, Any]) -> bool:
    """Results for two sites or two uses must not be blended into one that is true of neither."""
    keys = one.keys() & other.keys() & {"taxkey", "district", "use", "pathway", *ANSWER_KEYS}
    return any(one[key] != other[key] for key in keys)


def changed(finding: Finding, **fields: Any) -> Finding:
    return finding.model_copy(update=fields)


def paragraphs(*texts: str) -> str:
    return "\n\n".join(unique(text for text in texts if text))


def unique(items: Iterable[T]) -> list[T]:
    kept: list[T] = []
    for item in items:
        if item not in kept:
            kept.append(item)
    return kept
