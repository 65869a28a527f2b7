"""The setback that the tables require from each line of a lot."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import inf

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from ...geo.measure import parts_of
from ..check.limits import Limit, either
from ..check.side_yards import SIDES, together
from ..check.table_limits import Tables
from ..figures import written
from ..measuring.outline import LotLine

THINNEST = 0.05  # feet; less is left over from rounding


@dataclass(frozen=True)
class Setback:
    """Of one lot line, which may have several edges."""

    edges: list[LotLine]
    least: Limit
    most: Limit | None
    is_narrow: bool  # of two sides, the one that may be the narrower

    @property
    def kind(self) -> str:
        return self.edges[0].kind

    @property
    def line(self) -> BaseGeometry:
        return shapely.line_merge(shapely.multilinestrings([each.line for each in self.edges]))

    @property
    def longest(self) -> LotLine:
        return max(self.edges, key=lambda each: each.line.length)

    @property
    def outward(self) -> np.ndarray:
        return self.longest.outward

    @property
    def drawn(self) -> float:
        """The farthest that it could be, where a missing fact leaves a range that ends."""
        return self.least.strict if self.least.strict < inf else self.least.lenient

    @property
    def farthest(self) -> float | None:
        most = self.most
        return most.strict if most and not most.is_none and most.lenient == most.strict else None

    @property
    def is_sure(self) -> bool:
        return self.least.lenient == self.least.strict

    @property
    def required(self) -> str:
        least, most = self.least, self.most
        words = "no minimum" if least.is_none else least.in_words(" ft")
        if most is None or most.is_none or most.words == least.words != "":
            return words
        if self.is_sure and self.farthest is not None:
            return f"{written(least.strict)} to {written(self.farthest)} ft"
        return f"{words}; {most.in_words(' ft')}"


def setbacks_of(lines: Sequence[LotLine], tables: Tables, *, has_a_compass: bool) -> list[Setback]:
    """The front comes first. `lines` are all of a lot's, anticlockwise."""
    front = next(each for each in lines if each.kind == "front")
    # Of the two ways along the front, the one more to the north or west (295-505-2).
    across = front.outward[::-1] * (1, -1)
    across = across if across[1] > across[0] else -across
    groups: dict[tuple[str, bool], list[LotLine]] = {("front", False): []}
    middle = np.array(front.line.centroid.coords[0])
    for each in lines:
        # A step in a side may face the street, and goes with the side that it lies on.
        is_a_step = abs(each.outward @ across) < 0.3
        way = each.line.centroid.coords[0] - middle if is_a_step else each.outward
        is_narrow = each.kind.startswith("side") and bool(way @ across > 0)
        groups.setdefault((each.kind, is_narrow), []).append(each)
    citation = tables.citation
    # The sheet says that there is a side street, but the map does not show which side it is.
    is_either = tables.plan.corner and not any(each.kind == "side_street" for each in lines)
    setbacks = []
    for (kind, is_narrow), edges in groups.items():
        variant = SIDES[not is_narrow] if kind == "side" else ""
        none = Limit.of("min", None, citation)
        least = tables.limit(f"{kind}_setback", "min", variant) or none
        if kind == "side" and tables.plan.corner and not has_a_compass:
            least = either([tables.limit("side_setback", "min", side) or none for side in SIDES])
        is_in_doubt = tables.plan.corner is None and any(e.may_be_a_street for e in edges)
        if kind == "side" and (is_either or is_in_doubt):
            least = either([least, tables.limit("side_street_setback", "min") or none])
        most = None if kind == "side" else tables.limit(f"{kind}_setback", "max")
        setbacks.append(Setback(edges, least, most, is_narrow))
    return _with_sides_together(setbacks, tables)


def _with_sides_together(setbacks: list[Setback], tables: Tables) -> list[Setback]:
    """What the two sides must add to make their total goes where the plan leaves room for it."""
    plan, sides = tables.plan, {each.is_narrow: each for each in setbacks if each.kind == "side"}
    proposed = sorted(plan.building.setbacks.side)
    changed: dict[bool, Limit] = {}
    if plan.kind == "townhouse":
        for is_narrow, feet in zip(sorted(sides, reverse=True), proposed, strict=False):
            if not feet:
                changed[is_narrow] = Limit.of("min", 0, tables.citation, why="a shared wall")
    elif len(sides) == 2 and not plan.corner:
        narrow, wide = sides[True].least, sides[False].least
        total = together(tables, wide)
        if total and total.strict > narrow.strict + wide.strict:
            wanted = proposed[0] if proposed else total.strict / 2
            feet = min(max(wanted, narrow.strict), total.strict - wide.strict)
            why = f"to make {written(total.strict)} ft with the other side"
            for is_narrow, side in ((True, feet), (False, total.strict - feet)):
                own = sides[is_narrow].least
                lenient = side if total.lenient == total.strict else own.lenient
                changed[is_narrow] = replace(own, lenient=lenient, strict=side, why=why)
    return [
        replace(each, least=changed.get(each.is_narrow, each.least))
        if each.kind == "side"
        else each
        for each in setbacks
    ]


def inset(lot: BaseGeometry, setbacks: Sequence[Setback], feet: Sequence[float]) -> BaseGeometry:
    """The part of the lot that is at least so far from each line, by the shortest distance."""
    yards = [s.line.buffer(far) for s, far in zip(setbacks, feet, strict=True) if far > 0]
    return without_slivers(lot.difference(shapely.union_all(yards)) if yards else lot)


def without_slivers(shape: BaseGeometry) -> BaseGeometry:
    opened = shape.buffer(-THINNEST, join_style="mitre").buffer(THINNEST, join_style="mitre")
    return parts_of(opened, 2).simplify(THINNEST)
