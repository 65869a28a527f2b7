"""A parcel as the zoning rules see it: its districts, its overlays and its access to transit."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import shapely
from shapely.geometry.base import BaseGeometry
from shapely.ops import nearest_points

from ..geo.atlas import Atlas, Crossing
from ..geo.feature import Feature
from ..geo.measure import FEET_PER_METRE, METRES_PER_DEGREE, to_metres
from .datafiles import read_toml
from .districts import District
from .measuring.outline import MeasuredOutline, Measuring, to_the_foot
from .proposal import Lot, Proposal


@dataclass(frozen=True)
class ZonedParcel:
    parcel: Feature
    atlas: Atlas
    measuring: Measuring = field(default_factory=Measuring)

    @property
    def address(self) -> str:
        return self.parcel.name or f"tax key {self.parcel.id}"

    @cached_property
    def districts(self) -> list[tuple[District, float]]:
        """Each district and its share of the lot, largest first. Empty when unknown."""
        mapped = [
            (District.parse(code), share) for code, share in self.atlas.districts(self.parcel)
        ]
        return sorted(((d, share) for d, share in mapped if d), key=lambda pair: -pair[1])

    @cached_property
    def crossings(self) -> list[Crossing]:
        return self.atlas.overlaps(self.parcel.geometry)

    @cached_property
    def outline(self) -> MeasuredOutline | None:
        """None for an approximate outline, which is never measured."""
        is_true = self.parcel.properties.get("true_outline") and self.parcel.geometry.area
        return MeasuredOutline(self.parcel, self.atlas, self.measuring) if is_true else None

    @property
    def facts(self) -> dict[str, Any]:
        """What the map knows of the lot, as the sheet names it. The parcel's record comes first."""
        area, corner = (self.parcel.properties.get(key) for key in ("lot_area", "corner"))
        known = {"lot_area": area or None, "corner": corner}
        if outline := self.outline:
            sizes = {"lot_width": outline.width, "lot_depth": outline.depth}
            known |= {name: float(to_the_foot(feet)) for name, feet in sizes.items() if feet}
            known["corner"] = outline.corner if corner is None else corner
        return {name: value for name, value in known.items() if value is not None}

    @property
    def lot(self) -> dict[str, Any]:
        """Those facts as `DimensionRequest` names them."""
        names = {"lot_area": "lot_area", "lot_width": "lot_width", "corner": "corner_lot"}
        return {names[name]: value for name, value in self.facts.items() if name in names}

    def transit(self) -> tuple[bool | None, str]:
        """Whether the transit-area reduction is open to the site, and why. Unknown is not no."""
        answers = read_toml("answers.toml")
        rule = answers["transit"]
        central = self._is_central(rule)
        if central:
            return True, f"The site lies in {rule['described']}."
        feet = self._feet_to_a_stop(answers["reach"]["transit"]["feet"])
        if feet is not None:
            return True, f"A mapped bus stop is about {round(feet, -1):,.0f} ft from the site."
        outside = "The site is outside the central area, but" if central is False else "The site"
        return None, f"{outside} qualifies if a bus stop is close enough, which is not confirmed."

    def drawing(self, parts: list[Feature]) -> dict[str, Any]:
        drawn = self.parcel.to_geojson()
        drawn["properties"]["parts"] = [part.to_geojson() for part in parts]
        return drawn

    def _is_central(self, rule: dict[str, Any]) -> bool | None:
        streets = self.atlas.frame("streets")
        if streets is None or "street" not in streets:
            return None
        centre = self.parcel.geometry.representative_point()
        nearest = {}
        for side in ("north", "south", "west"):
            lines = streets.geometry[streets["street"].str.upper().isin(rule[side])]
            if lines.empty:
                return None
            nearest[side] = nearest_points(centre, shapely.GeometryCollection(list(lines)))[1]
        return bool(
            nearest["south"].y < centre.y < nearest["north"].y and centre.x > nearest["west"].x
        )

    def _feet_to_a_stop(self, within: float) -> float | None:
        stops = self.atlas.frame("transit_stops")
        if stops is None:
            return None
        # Twice the reach, since a degree of longitude is the shorter.
        around = self.parcel.geometry.buffer(2 * within / FEET_PER_METRE / METRES_PER_DEGREE)
        near: list[BaseGeometry] = list(stops.geometry.iloc[stops.sindex.query(around)])
        lot = to_metres(self.parcel.geometry)
        distances = [lot.distance(to_metres(stop)) * FEET_PER_METRE for stop in near]
        return min((feet for feet in distances if feet <= within), default=None)


def site_of(
    parcel: Feature | None, atlas: Atlas, proposal: Proposal | None = None
) -> ZonedParcel | None:
    """With a proposal, the lot is measured from the front that it gives."""
    measuring = Measuring.of(proposal) if proposal else Measuring()
    return ZonedParcel(parcel, atlas, measuring) if parcel else None


def on_the_lot(proposal: Proposal, site: ZonedParcel | None) -> Proposal:
    """The proposal, with what the map knows of the lot wherever the sheet is silent."""
    mapped = {"lot_area": proposal.site.area} | left_to_the_map(proposal.site, site)
    return proposal.model_copy(update={"site": proposal.site.model_copy(update=mapped)})


def left_to_the_map(lot: Lot, site: ZonedParcel | None) -> dict[str, Any]:
    stated = lot.model_dump(exclude_none=True) | ({"lot_area": lot.area} if lot.area else {})
    return {name: v for name, v in (site.facts if site else {}).items() if name not in stated}
