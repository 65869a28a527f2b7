"""A parcel as the zoning rules see it: its districts, its overlays and its access to transit."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import shapely
from shapely.geometry.base import BaseGeometry
from shapely.ops import nearest_points

from ..geo.atlas import Atlas, Crossing
from ..geo.feature import Feature
from ..geo.measure import METRES_PER_DEGREE, to_metres
from .datafiles import read_toml
from .districts import District
from .proposal import Proposal

FEET_PER_METRE = 3.28084


@dataclass(frozen=True)
class ZonedParcel:
    parcel: Feature
    atlas: Atlas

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

    @property
    def lot(self) -> dict[str, Any]:
        """What the parcel record says of the lot, as `DimensionRequest` names it."""
        area, corner = (self.parcel.properties.get(key) for key in ("lot_area", "corner"))
        known = {"lot_area": area or None, "corner_lot": corner}
        return {name: value for name, value in known.items() if value is not None}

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


def site_of(parcel: Feature | None, atlas: Atlas) -> ZonedParcel | None:
    return ZonedParcel(parcel, atlas) if parcel else None


def on_the_lot(proposal: Proposal, site: ZonedParcel | None) -> Proposal:
    """The proposal, with what the map knows of the lot wherever the sheet is silent."""
    lot, known = proposal.site, site.lot if site else {}
    mapped = {
        "lot_area": lot.area or known.get("lot_area"),
        "corner": known.get("corner_lot") if lot.corner is None else lot.corner,
    }
    return proposal.model_copy(update={"site": lot.model_copy(update=mapped)})
