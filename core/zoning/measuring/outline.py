"""One lot, measured from its true outline."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import shapely
from shapely.geometry.base import BaseGeometry

from ...geo.atlas import Atlas
from ...geo.feature import Feature
from ...geo.measure import to_feet
from ...results import LineKind, LotShape, MeasuredLot
from ..datafiles import read_toml
from ..figures import written
from ..proposal import Compass, Proposal
from .edges import Edges, city_centre
from .lot_lines import KINDS, LotLines, compass_of
from .streets import SHORTEST_FRONTAGE, StreetMap

SQUARE = 0.03  # the most by which a rectangle's area differs from its width times its depth
A_STRIP = 0.5  # of a flag lot's mean width


@dataclass(frozen=True)
class Measuring:
    """What a sheet says about how its lot is to be measured."""

    front: Compass | None = None
    corner: bool | None = None
    setback: float | None = None  # where the width is taken

    @classmethod
    def of(cls, proposal: Proposal) -> "Measuring":
        lot, setback = proposal.site, proposal.building.setbacks.front
        if len(lot.neighbor_setbacks) == 2:
            setback = sum(lot.neighbor_setbacks) / 2
        return cls(lot.front, lot.corner, setback)

    @property
    def width_at(self) -> float:
        assumed: float = lot_rules()["assumed"]["front_setback"]
        return assumed if self.setback is None else self.setback


@dataclass(frozen=True)
class LotLine:
    kind: LineKind
    line: shapely.LineString
    outward: np.ndarray
    street: str = ""
    may_be_a_street: bool = False


class MeasuredOutline:
    """Its shapes are in feet from `origin`."""

    def __init__(self, parcel: Feature, atlas: Atlas, measuring: Measuring) -> None:
        self.origin, self._measuring = city_centre(), measuring
        self._streets = atlas.derived(StreetMap)
        self.shape: BaseGeometry = to_feet(parcel.geometry, self.origin)
        # As measured on import, in another projection, so that a card has one figure for it.
        held = parcel.properties["lot_area"] if parcel.properties.get("lot_area_measured") else None
        self.area = round(held or self.shape.area)
        edges = Edges.of(np.array([parcel.geometry]))
        frontage = self._streets.frontage(edges, pd.Series([parcel.name], dtype="str"))
        self._lines = LotLines(edges, frontage, measuring.front, measuring.corner)
        self.width = _figure(self._lines.width(measuring.width_at))
        self.depth = _figure(self._lines.depth)
        corner = _figure(self._lines.is_corner)
        self.corner = None if corner is None else bool(corner)

    @cached_property
    def lines(self) -> list[LotLine]:
        """Anticlockwise. Empty for a lot with no front."""
        lines, edges = self._lines, self._lines.edges
        streets = np.where(lines.in_doubt, 0, np.maximum(lines.frontage.street, 0))
        return [
            LotLine(
                KINDS[lines.kinds[at]],
                shapely.LineString([edges.start[at], edges.end[at]]),
                edges.outward[at],
                self._streets.names[streets[at]],
                bool(lines.in_doubt[at]),
            )
            for at in range(len(edges.lot) if self.width else 0)
        ]

    @property
    def front(self) -> Compass | None:
        return compass_of(self._lines.facing[0]) if self.width else None

    @cached_property
    def kind(self) -> LotShape:
        kinds = {each.kind for each in self.lines}
        if not len(self._lines.edges.lot):
            return "parts"
        if not (self.width and self.depth):
            return "no_street"
        if not (self._has_frontage or self._measuring.front):
            return "landlocked"
        if not kinds & {"rear", "rear_street"}:
            return "triangle"
        if self.width < A_STRIP * self.shape.area / self.depth:
            return "flag"
        if "rear_street" in kinds and not self.corner:
            return "through"
        fill = self.shape.area / shapely.minimum_rotated_rectangle(self.shape).area
        is_square = abs(self.width * self.depth / self.shape.area - 1) <= SQUARE
        return "rectangle" if is_square and fill >= 1 - SQUARE else "irregular"

    @property
    def other_fronts(self) -> dict[Compass, str]:
        """The lot's other street frontages, with their streets' names where known."""
        others = [each for each in self.lines if each.kind in ("side_street", "rear_street")]
        longest = {
            each.street or compass_of(each.outward): each
            for each in sorted(others, key=lambda each: each.line.length)
        }
        fronts = {compass_of(each.outward): each.street for each in longest.values()}
        return {way: street for way, street in fronts.items() if way != self.front}

    @cached_property
    def notes(self) -> list[str]:
        texts, chosen, lines = lot_rules()["notes"], self._measuring, self._lines
        has_no_map = self.kind == "no_street" and not self._streets.can_tell
        is_odd = self.kind != "rectangle" and not (self.kind == "through" and chosen.front)
        tapers = abs(lines.width(1)[0] - lines.width(2 * chosen.width_at)[0]) > 1
        is_off_the_street = chosen.front and self.width and not self._has_frontage
        holding = {
            "no_streets_held" if has_no_map else self.kind: is_odd,
            "tapers": tapers and chosen.setback is None,
            "corner": self.corner and not chosen.front,
            "corner_in_doubt": self.corner is chosen.corner is None and lines.in_doubt.any(),
            "off_the_street": is_off_the_street and self._streets.can_tell,
        }
        feet = written(chosen.width_at)
        return [texts[name].format(feet=feet) for name, holds in holding.items() if holds]

    @property
    def _has_frontage(self) -> bool:
        lines = self._lines
        on_a_street = lines.frontage.is_sure & (lines.kinds == KINDS.index("front"))
        return bool(lines.edges.length[on_a_street].sum() >= SHORTEST_FRONTAGE)

    @property
    def result(self) -> MeasuredLot:
        return MeasuredLot(
            area=self.area,
            width=self.width and round(self.width, 1),
            depth=self.depth and round(self.depth, 1),
            corner=self.corner,
            shape=self.kind,
            front=self.front,
        )


def lot_rules() -> dict[str, Any]:
    return read_toml("lots.toml")


def to_the_foot(feet: Any) -> Any:
    """A lot platted at 30 ft measures 29.6 to 30.4 on the map, and must not fail by that."""
    return np.maximum(np.round(feet), 1)


def _figure(values: np.ndarray) -> float | None:
    return None if np.isnan(values[0]) else float(values[0])
