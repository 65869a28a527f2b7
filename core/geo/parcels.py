"""Milwaukee's parcels, by point, tax key or address."""

from contextlib import suppress
from copy import copy
from dataclasses import replace
from threading import Lock

import geopandas as gpd
import shapely
from shapely.geometry.base import BaseGeometry

from ..errors import ServiceError
from .catalogue import catalogue
from .feature import Feature
from .geocoding.address_book import MAX_CANDIDATES, AddressBook, AddressMatch, Street, did_you_mean
from .geocoding.addresses import MAX_LENGTH, Address, find_address, parse_address, parse_tax_key
from .geocoding.corners import Corner, find_corners
from .geocoding.locators import Place, city_places, mapbox_places
from .local import LocalLayer, features
from .measure import METRES_PER_DEGREE
from .overlaps import Footprint
from .services.arcgis import Query, literal
from .services.live import Live

AROUND = 30 / METRES_PER_DEGREE  # how far from a geocoded point its parcel may lie
SMALLEST_SHARE = 0.01
OUTSIDE = "That address is outside the City of Milwaukee, whose zoning code is the one covered."
NOT_IN_SAMPLE = (
    "That is not an address in the sample, which holds only invented streets "
    "and two real lots, 500 and 125 N Water St."
)


class Parcels:
    def __init__(self, layers: dict[str, LocalLayer], live: Live | None, is_sample: bool) -> None:
        self._layers, self._live, self._is_sample = layers, live, is_sample
        self._local = layers.get("parcels")
        self._is_complete = bool(self._local and not self._local.partial)
        self._entry = catalogue().entry("zoning", "parcels")
        self._book: AddressBook | None = None
        self._lock = Lock()

    @property
    def book(self) -> AddressBook:
        with self._lock:
            self._book = self._book or AddressBook(self._layers)
            return self._book

    def at(self, point: shapely.Point) -> list[Feature]:
        held = self._local.features_at(point)[:1] if self._local else []
        if self._live and not (self._is_complete and all(map(_has_zoning, held))):
            try:
                return features("parcels", self._served(Query(bounds=point.bounds)).iloc[:1])
            except ServiceError:
                if not self._local:
                    raise
        return held

    def get(self, text: str) -> Feature | None:
        held = self._local.get(text) if self._local else None
        tax_key = parse_tax_key(text)
        if not tax_key:
            return held
        held = held or self.book.by_tax_key(tax_key)
        if self._live and not (self._is_complete and (not held or _has_zoning(held))):
            try:
                return self._served_by_key(tax_key) or (held if self._is_complete else None)
            except ServiceError:
                if not (held or self._local):
                    raise
        return held

    def districts(self, parcel: Feature) -> list[tuple[str, float]]:
        zones = None
        if local := self._layers.get("zoning_districts"):
            zones = local.touching(parcel.geometry)
        # An approximate outline strays onto its neighbours, and would borrow their zoning.
        is_served = parcel.properties.get("served", False)
        if self._live and is_served and (not local or local.partial):
            entry = catalogue().entry("zoning", "zoning_districts")
            [call] = self._live.start_all(entry, Query(bounds=parcel.geometry.bounds))
            with suppress(ServiceError):  # the parcel's own record still names a district
                zones = call.result()
        shares = _shares(parcel.geometry, zones) if zones is not None else []
        code = parcel.properties.get("zoning")
        return shares or ([(code, 1.0)] if code else [])

    def geocode(self, text: str) -> AddressMatch:
        if len(text) > MAX_LENGTH:
            text = text[slice(*(find_address(text) or (0, 0)))]
        try:
            match = self._geocode(text)
        except ServiceError as error:
            return AddressMatch("not_found", message=f"The address could not be checked: {error}")
        if match.status == "outside":
            return AddressMatch("outside", message=OUTSIDE)
        if match.status == "not_found" and self._is_sample:
            # Missing from the sample is not missing from the city.
            offer = did_you_mean(match.candidates) if match.candidates else ""
            return replace(match, message=f"{NOT_IN_SAMPLE} {offer}".strip())
        return match

    def geocode_locally(self, text: str) -> AddressMatch:
        offline = copy(self)
        offline._live, offline._book = None, self.book
        return offline.geocode(text)

    def _geocode(self, text: str) -> AddressMatch:
        if tax_key := parse_tax_key(text):
            if parcel := self.get(tax_key):
                return AddressMatch("found", parcel)
            return AddressMatch("not_found", message=f"No parcel with tax key {tax_key} is known.")
        address = parse_address(text)
        if not address:
            streets = self._layers.get("streets")
            if streets and (corner := next(find_corners(text, streets.frame), None)):
                return self._on_corner(corner)
            message = "Give a house number and street, such as 500 N Water St, or a tax key."
            return AddressMatch("not_found", message=message)
        if address.is_elsewhere:
            return AddressMatch("outside")
        match = self.book.look_up(address)
        if not self._live or match.status == "outside":
            return match
        if match.parcel and (current := self.get(match.parcel.id)):
            was_placed = match.parcel.properties.get("outline") is False
            is_outlined = was_placed and current.properties.get("served")
            return replace(match, parcel=current, message="" if is_outlined else match.message)
        index = self._layers.get("addresses")
        if self._is_complete and index and not index.partial:
            return match
        try:
            served = self._located(text, address)
        except ServiceError as error:
            if not self._local:
                raise
            return replace(match, message=f"{match.message} The live lookup failed: {error}")
        # A tax key that the City no longer has is no answer; local neighbours still are.
        return served if served.parcel or match.parcel or not match.candidates else match

    def _on_corner(self, corner: Corner) -> AddressMatch:
        if corner.crossing.is_empty:
            return AddressMatch("not_found", message="Those streets do not meet on the map.")
        around = corner.surroundings
        near = features("parcels", self._local.touching(around)) if self._local else []
        if self._live and not near:
            near = features("parcels", self._served(Query(bounds=around.bounds)))
        if not (lots := corner.lots_among(near)):
            message = f"No parcel is mapped at {corner.name}. Give the lot's house number."
            return AddressMatch("not_found", message=message)
        question = f"Which lot at the corner of {corner.name}?"
        return AddressMatch("ambiguous", None, lots, did_you_mean(lots, question))

    def _located(self, text: str, address: Address) -> AddressMatch:
        places = [place for place in self._places(text) if parse_address(place.address)][:3]
        found: dict[str, Feature] = {}
        nearby: dict[str, Feature] = {}
        for place in places:
            point = shapely.Point(place.lon, place.lat)
            around = features("parcels", self._served(Query(bounds=point.buffer(AROUND).bounds)))
            around.sort(key=lambda parcel: parcel.geometry.distance(point))
            fitting = [parcel for parcel in around if _is_numbered(parcel, address)]
            if not fitting and place.is_on_parcel:  # a corner lot's address on its other street
                fitting = [parcel for parcel in around if parcel.geometry.covers(point)]
            if fitting and _agrees(place.address, address):
                found.setdefault(fitting[0].properties["site"], fitting[0])
            for parcel in fitting or around:
                nearby.setdefault(parcel.properties["site"], parcel)
        if len(found) == 1:
            return AddressMatch("found", next(iter(found.values())))
        candidates = list((found or nearby).values())[:MAX_CANDIDATES]
        if not candidates:
            return AddressMatch("not_found", message="No Milwaukee parcel has that address.")
        message = did_you_mean(candidates, "That address has no sure match.")
        return AddressMatch("ambiguous", None, candidates, message)

    def _places(self, text: str) -> list[Place]:
        live, urls = self._live, catalogue().locators
        assert live is not None
        if live.settings.mapbox_token:
            call = live.calls.start(
                urls["mapbox"], None, lambda: mapbox_places(live.settings, text)
            )
            try:
                if places := call.result():
                    return places
            except ServiceError:
                pass  # the City's locator needs no token
        call = live.calls.start(urls["city"], text, lambda: city_places(live.client, text))
        return call.result()

    def _served(self, query: Query) -> gpd.GeoDataFrame:
        assert self._live is not None
        return self._live.start_all(self._entry, query)[0].result().assign(served=True)

    def _served_by_key(self, tax_key: str) -> Feature | None:
        records = self._served(Query(where=f"TAXKEY={literal(tax_key)}"))
        if records.empty:
            return None
        # Alone, a condominium unit's record would pass its share off as the lot's area.
        stack = self._served(Query(bounds=records.geometry.iloc[0].representative_point().bounds))
        same = stack[stack["id"] == tax_key]
        return features("parcels", same if len(same) else records)[0]


def _has_zoning(parcel: Feature) -> bool:
    return bool(parcel.properties.get("zoning"))


def _agrees(written: str, typed: Address) -> bool:
    """Whether a geocoder's address is the one typed, not merely the nearest it could find."""
    number, _, line = written.partition(",")[0].partition(" ")
    return number.rstrip("ABCDR") == str(typed.number) and Street.of(line).is_meant_by(typed)


def _is_numbered(parcel: Feature, typed: Address) -> bool:
    number, _, line = parcel.name.partition(" ")
    if not number.isdecimal():
        return False
    numbers = range(int(number), max(int(number), parcel.properties["last_number"] or 0) + 1, 2)
    return typed.number in numbers and Street.of(line).is_meant_by(typed)


def _shares(lot: BaseGeometry, zones: gpd.GeoDataFrame) -> list[tuple[str, float]]:
    site = Footprint(lot)
    if not site.has_area:
        return []
    shares = {
        str(code): site.shared_with(rows.geometry.tolist()).area / site.metres.area
        for code, rows in zones.groupby("name")
    }
    kept = {code: share for code, share in shares.items() if share >= SMALLEST_SHARE}
    total = sum(kept.values())
    if total < 0.5:
        return []
    return sorted(((c, round(s / total, 3)) for c, s in kept.items()), key=lambda each: -each[1])
