"""Each fact of a proposal, as the form and the cards show it."""

from collections.abc import Mapping
from functools import cache
from typing import Any, get_args

from ..sheet import Slot
from .districts import all_districts
from .figures import capitalized
from .proposal import Compass, Family, Material, SignKind, Work, Yard
from .requests import Building
from .uses.requirements import all_questions
from .uses.table import all_uses

ACCESSORY_DWELLINGS = {
    "adu": "Accessory dwelling",
    "adu_internal": "Accessory dwelling, internal",
    "adu_attached": "Accessory dwelling, attached",
    "adu_detached": "Accessory dwelling, detached",
}


@cache
def slots() -> Mapping[str, Slot]:
    uses = {use.id: use.name for use in all_uses()}
    districts = {district.code: district.code for district in all_districts()}
    use_row = {
        "use": Slot("Use", "choice", choices=uses),
        "could_be": Slot("Or the use may be", "choices", choices=uses),
        "floor_area": _area("Floor area"),
        "units": Slot("Dwelling units", "count"),
        "seats": Slot("Seats", "count"),
        "rooms": Slot("Sleeping rooms", "count"),
        "beds": Slot("Beds", "count"),
        "classrooms": Slot("Classrooms", "count"),
        "screens": Slot("Screens", "count"),
        "car_spaces": Slot("Spaces in the structure", "count"),
        "people": Slot("People cared for", "count"),
        "practitioners": Slot("Practitioners", "count"),
        "barrels": Slot("Barrels a year", "count"),
        "storage_area": _area("Storage area"),
        "office_area": _area("Office area"),
        "retail_area": _area("Restaurant and shop area"),
        "housing": _choice("Housing", ("elderly", "public")),
        "drive_through": Slot("Drive-through", "flag"),
        "at_home": Slot("In a home", "flag"),
        "owner_occupied": Slot("Owner lives there", "flag"),
        "hours": Slot("Hours", "text"),
    }
    kinds = _choice("Building", get_args(Building))
    return {
        "site.address": Slot("Address", "text"),
        "site.district": Slot("District", "choice", choices=districts),
        "site.compared_with": Slot("Compared with", "choices", choices=districts),
        "site.other_sites": Slot("Compared with addresses", "choices"),
        "site.family": _choice("Kind of district", get_args(Family)),
        "site.lot_area": _area("Lot area"),
        "site.lot_width": _length("Lot width"),
        "site.lot_depth": _length("Lot depth"),
        "site.corner": Slot("Corner lot", "flag"),
        "site.front": _choice("Front of the lot", get_args(Compass)),
        "site.alley": Slot("On an alley", "flag"),
        "site.near_residential": Slot("Near residential zoning", "flag"),
        "site.street_class": _choice("Street class", ("local", "collector", "arterial")),
        "site.neighbor_setbacks": Slot("Neighbors' setbacks", "numbers", "ft"),
        **{f"uses.{name}": slot for name, slot in use_row.items()},
        "work": _choice("Work", get_args(Work)),
        "building.kind": Slot(
            "Building", "choice", choices={**kinds.choices, **ACCESSORY_DWELLINGS}
        ),
        "building.height": _length("Height"),
        "building.stories": Slot("Stories", "number"),
        "building.footprint": _area("Footprint"),
        "building.floor_area": _area("Building's floor area"),
        "building.facade_length": _length("Facade length"),
        "building.setbacks.front": _length("Front setback"),
        "building.setbacks.side": Slot("Side setbacks", "numbers", "ft"),
        "building.setbacks.side_street": _length("Side street setback"),
        "building.setbacks.rear": _length("Rear setback"),
        "building.deck_height": _length("Deck height"),
        "building.open_space": _area("Open space"),
        "building.roof_open_space": _area("Rooftop open space"),
        "building.atrium_volume": Slot("Atrium, in cubic feet", "number"),
        "existing.uses.use": Slot("Existing use", "choice", choices=uses),
        "existing.uses.floor_area": _area("Its floor area"),
        "existing.uses.units": Slot("Its dwelling units", "count"),
        "existing.height": _length("Existing height"),
        "existing.floor_area": _area("Existing floor area"),
        "existing.footprint": _area("Existing footprint"),
        "existing.setbacks.front": _length("Existing front setback"),
        "existing.setbacks.side": Slot("Existing side setbacks", "numbers", "ft"),
        "existing.setbacks.side_street": _length("Existing side street setback"),
        "existing.setbacks.rear": _length("Existing rear setback"),
        "existing.year_built": Slot("Year built", "count", "calendar_year"),
        "existing.parking_spaces": Slot("Existing car spaces", "count"),
        "existing.vacant_months": Slot("Vacant for", "number", "month"),
        "nearby.use": Slot("Nearby use", "choice", choices=uses),
        "nearby.distance": _length("Distance to it"),
        "parking_spaces": Slot("Car spaces provided", "count"),
        "bike_long": Slot("Long-term bicycle spaces", "count"),
        "bike_short": Slot("Short-term bicycle spaces", "count"),
        "credits.transit": Slot("Transit reduction", "flag"),
        "credits.on_street": Slot("Curb spaces", "count"),
        "credits.off_site": Slot("Off-site spaces", "count"),
        "credits.shared": Slot("Shared spaces", "count"),
        "credits.public_lot": Slot("Public lot spaces", "count"),
        "credits.shortfall": Slot("Lawful shortfall", "count"),
        "credits.motorcycle": Slot("Motorcycle spaces", "count"),
        "credits.distance": _length("Distance to the credit"),
        "signs.kind": _choice("Sign", get_args(SignKind)),
        "signs.type": _choice("Sign type", ("A", "B")),
        "signs.area": _area("Sign area"),
        "signs.height": _length("Sign height"),
        "signs.lit": _choice("Sign lighting", ("inside", "outside", "none")),
        "signs.base": _choice("Sign base", ("pole", "monument", "masonry")),
        **{f"answers.{n}": Slot(q.question, "flag") for n, q in all_questions().items()},
        "fences.yard": _choice("Fence's yard", get_args(Yard)),
        "fences.height": _length("Fence height"),
        "fences.material": _choice("Fence material", get_args(Material)),
        "fences.mostly_open": Slot("Fence at least half open", "flag"),
        "fences.setback": _length("Fence's distance from the lot line"),
    }


def _area(label: str) -> Slot:
    return Slot(label, "number", "sqft")


def _length(label: str) -> Slot:
    return Slot(label, "number", "ft")


def _choice(label: str, values: tuple[Any, ...]) -> Slot:
    return Slot(label, "choice", choices={v: capitalized(v.replace("_", " ")) for v in values})
