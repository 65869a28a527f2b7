"""Which column of which table governs a building, following the ordinance's cross-references."""

from dataclasses import dataclass, replace

from ..districts import District
from ..requests import DimensionRequest
from ..uses.table import use_status
from ..worksheet import Worksheet
from .cells import Cell, all_columns, reading_guide
from .outbuildings import OUTBUILDINGS

HOUSES = ("house", "duplex", "townhouse")
HOMES = (*HOUSES, "apartments")
ADU_KINDS = ("adu_detached", "adu_attached", "adu_internal")
DECKS = ("deck_at_grade", "deck_low", "deck_raised", "deck_high")


@dataclass(frozen=True)
class Route:
    column: str
    label: str = ""  # whom it is for: "a house or duplex"
    main: bool = True  # False for a case that is only mentioned beside the answer
    via: Cell | str | None = None  # the cell, or the citation, that points to this column

    def cite(self, sheet: Worksheet) -> None:
        if not self.via:
            return
        if isinstance(self.via, Cell):
            self.via.cite(sheet)
        else:
            sheet.cite(self.via)
        if self.column.isupper():
            sheet.steps.append(
                f"In {sheet.district}, {self.label} follows the standards of {self.column}."
            )


def routes_for(request: DimensionRequest, district: District) -> list[Route]:
    """The main routes come first. There are several when the request cannot tell them apart."""
    building = request.building or ""
    if building.startswith("adu") and request.measure.startswith("lot_"):
        building = "house"  # the lot's standards are those of the home it goes with
        request = request.model_copy(update={"building": building})
    if building.startswith("adu"):
        kinds = ADU_KINDS if building == "adu" else [building]
        return [_accessory(kind) for kind in kinds]
    if building in OUTBUILDINGS and district.family != "downtown":
        return _accessory_routes(request, district)
    if district.subdistricts:
        return [Route(each.code, each.code) for each in district.subdistricts]
    if district.family == "commercial":
        houses = _referred(district, "refer.houses", "a house or duplex")
        own = Route(district.code, "a commercial, mixed-use or apartment building")
        return [houses] if building in HOUSES else _own_first([own], [houses], building)
    if district.family == "industrial":
        return _industrial_routes(request, district)
    if district.family == "institutional":
        return _institutional_routes(building)
    return [Route(district.code)]


def _own_first(own: list[Route], others: list[Route], building: str) -> list[Route]:
    return own if building else [*own, *(replace(route, main=False) for route in others)]


def _referred(district: District, key: str, label: str) -> Route:
    cell = all_columns()[district.code][key]
    return Route(cell.printed.strip("* "), label, via=cell)


def _industrial_routes(request: DimensionRequest, district: District) -> list[Route]:
    houses = _referred(district, "refer.houses", "a new house or duplex")
    others = [_referred(district, "refer.other", "a new commercial or apartment building")]
    near = reading_guide()["near_residential"]
    if district.code == near["district"] and request.near_residential is not False:
        label = f"{others[0].label} within {near['within']} feet of residential zoning"
        nearby = replace(others[0], column=near["use"], label=label)
        others = [nearby] if request.near_residential else [*others, replace(nearby, main=False)]
    if request.building in HOUSES:
        return [houses]
    if request.building not in (None, "industrial") or request.measure.startswith("lot_area_per"):
        return others
    own = Route(district.code, "an industrial building")
    if use_status("single-family-dwelling", district) != "prohibited":
        others.append(houses)
    return _own_first([own], others, request.building or "")


def _institutional_routes(building: str) -> list[Route]:
    table = reading_guide()["institutional"]

    def route(kind: str, label: str) -> Route:
        return Route(table[kind], label, via=table["citation"])

    commercial = route("commercial", "a commercial or other non-institutional building")
    if building in HOMES:
        return [route("residential", "housing")]
    if building in ("commercial", "industrial"):
        return [commercial]
    own = route("institutional", "a school, hospital or community building")
    return _own_first([own], [commercial], building)


def _accessory(column: str, *, main: bool = True) -> Route:
    return Route(column, reading_guide()["columns"][column], main)


def _accessory_routes(request: DimensionRequest, district: District) -> list[Route]:
    if district.family in ("parks", "overlay"):
        return [_accessory("park_accessory" if district.code == "PK" else "lakefront_accessory")]
    columns = _decks(request.deck_height) if request.building == "deck" else [str(request.building)]
    routes = [_accessory(column) for column in columns]
    if district.family == "residential":
        return routes
    others = ["business_accessory"] + ["industrial_accessory"] * (district.family == "industrial")
    return [
        *(replace(route, label=f"{route.label} at a house or duplex") for route in routes),
        *(_accessory(column, main=False) for column in others),
    ]


def _decks(height: float | None) -> list[str]:
    if height is None:
        return list(DECKS)
    classes = reading_guide()["deck_heights"]
    return [next((deck for deck, most in classes.items() if height <= most), DECKS[-1])]
