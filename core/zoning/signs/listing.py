"""Words one column of a sign table as rows for a reader."""

from ..figures import capitalized, listed, written
from .cases import amount
from .limits import Limit
from .premises import Uses
from .rules import could_hold, holding
from .tables import KINDS, NO_LIMIT, TYPES, Column


def rows_of(column: Column, uses: Uses, *, labeled: bool) -> list[Limit]:
    whose = f", for {column.heading['label']}" if labeled else ""
    kinds = column.table.get("kinds", {})
    if not kinds:
        return [Limit(f"Permanent signs{whose}", "not allowed", column.table["citation"])]
    rows = [
        Limit(f"{capitalized(kind)} sign{whose}", *_allowance(column, kind))
        for kind in (["any"] if "any" in kinds else KINDS)
    ]
    place = column.place(uses or tuple(column.heading.get("uses", ())))
    if segments := column.table.get("segments"):
        text = (
            f"areas are for each {segments['feet']} ft of facade, "
            f"and {segments['combined']} such lengths may be pooled for one sign"
        )
        rows.append(Limit(capitalized(listed(segments["kinds"])), text, segments["citation"]))
    for name, subject in (("bonus", "Larger"), ("cap", "Smaller"), ("bar", "Lighting of")):
        for rule in column.table.get(name, []):
            kind = rule["when"].get("kind", "")
            of_lighting = name != "bar" or "lit" in rule["when"]
            allowed = not kind or column.cell(kind, rule["when"].get("type", TYPES[0]))
            if could_hold(rule, place) and of_lighting and allowed:
                heading = " ".join(filter(None, (subject, kind, "signs")))
                text = rule["text"][0].lower() + rule["text"][1:]
                rows.append(Limit(heading + whose, text, rule["citation"]))
    return rows


def _allowance(column: Column, kind: str) -> tuple[str, str]:
    """The limit, and its citation."""
    areas = {each: area for each in TYPES if (area := column.cell(kind, each))}
    bars = holding(column.rules("bar"), {**column.place(()), "kind": kind})
    if bars or not areas:
        return "not allowed", bars[0]["citation"] if bars else column.citation(kind)
    sizes = {
        each: "any area" if area == NO_LIMIT else f"up to {written(area)} sq ft"
        for each, area in areas.items()
    }
    only = " only," if len(sizes) == 1 else ""
    parts = [", ".join(f"type {each}{only} {size}" for each, size in sizes.items())]
    if not only and len(set(sizes.values())) == 1:
        parts = [sizes[TYPES[0]]]
    if height := column.height(kind):
        parts.append(f"at most {amount(height, 'height')}")
    return "; ".join(filter(None, [*parts, column.cell(kind, "number")])), column.citation(kind)
