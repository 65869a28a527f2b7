"""Finding an address in the local address index and parcel layer."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import groupby, islice
from typing import Literal, NamedTuple

import shapely
from rapidfuzz import process
from rapidfuzz.distance import DamerauLevenshtein

from ..feature import Feature
from ..local import LocalLayer
from ..measure import to_degrees, to_metres
from .addresses import Address, StreetName, is_milwaukee, street_key
from .listings import Listing, Listings, ParcelsByKey
from .words import DIRECTIONS, STREET_TYPES

MAX_CANDIDATES = 5
NEIGHBOURING = 100  # house numbers: a block
SETBACK_METRES = 25  # from a street's centre line to the middle of a usual lot
ASIDES = {"REAR", "UPPER", "LOWER", "FRONT", "DOWNTOWN", "IN", "CITY", "OF", "PLEASE", "THANKS"}
REMEMBERED = 20_000  # spellings of streets, and points beside them


@dataclass(frozen=True)
class AddressMatch:
    status: Literal["found", "ambiguous", "not_found", "outside"]
    parcel: Feature | None = None
    candidates: list[Feature] = field(default_factory=list)
    message: str = ""
    is_unplaced: bool = False  # not found on any map, though the address index lists it


class Street(NamedTuple):
    line: str  # N WATER ST
    direction: str
    name: str
    street_type: str

    @classmethod
    def of(cls, line: str) -> "Street":
        words = re.findall(r"[A-Z\d]+", line.upper())
        direction = DIRECTIONS[words.pop(0)] if len(words) > 1 and words[0] in DIRECTIONS else ""
        kind = STREET_TYPES[words.pop()] if len(words) > 1 and words[-1] in STREET_TYPES else ""
        return cls(line, direction, street_key(tuple(words)), kind)

    def is_meant_by(self, address: Address) -> bool:
        return any(
            DamerauLevenshtein.distance(self.name, reading.name) <= reading.slips_allowed
            and reading.direction in ("", self.direction)
            and reading.street_type in ("", self.street_type)
            and not _unexplained(reading)
            for reading in address.readings()
        )


class StreetSide(NamedTuple):
    low: float
    high: float
    leftward: int  # 1 for the left side, and -1 for the right
    centre_line: shapely.LineString


def did_you_mean(candidates: list[Feature], problem: str = "") -> str:
    *others, last = dict.fromkeys(candidate.name for candidate in candidates)
    return f"{problem} Did you mean {', '.join(others)}{' or ' if others else ''}{last}?".strip()


class AddressBook:
    def __init__(self, layers: dict[str, LocalLayer]) -> None:
        self._parcels = ParcelsByKey(layers.get("parcels"))
        self._centre_lines = layers.get("streets")
        self._listings = Listings(layers.get("addresses"), layers.get("parcels"))
        self._streets: dict[str, list[Street]] = defaultdict(list)
        for street in map(Street.of, self._listings.lines):
            self._streets[street.name].append(street)
        self._names = list(self._streets)
        self._nearest_names = lru_cache(REMEMBERED)(self._find_nearest_names)
        self._placed = lru_cache(REMEMBERED)(self._place)

    def look_up(self, address: Address) -> AddressMatch:
        for reading, names, is_exact in self._interpretations(address):
            streets = [street for name in names for street in self._streets[name]]
            match = self._on_streets(address, reading, streets, is_exact)
            if match:
                return match
        return AddressMatch("not_found", message="No Milwaukee street of that name is known.")

    def by_tax_key(self, tax_key: str) -> Feature | None:
        """The parcel, or a point beside its street if only the address index has it."""
        return self._parcels.get(tax_key) or self._placed(tax_key)

    def _place(self, tax_key: str) -> Feature | None:
        if not (listing := self._listings.first_of(tax_key)):
            return None
        line, number = listing.line, listing.number
        point = self._along_street(line, number) or self._beside_neighbour(line, number)
        facts = {"zoning": None, "lot_area": None, "units": None, "outline": False}
        return Feature("parcels", tax_key, f"{number} {line}", point, facts) if point else None

    def _interpretations(self, address: Address) -> list[tuple[StreetName, list[str], bool]]:
        """Readings that name a known street: those that explain the most words first."""
        ranked = []
        for reading in address.readings():
            unexplained = len(_unexplained(reading))
            if reading.name in self._streets:
                ranked.append(((unexplained, 0), reading, [reading.name]))
            elif reading.slips_allowed:
                slips, names = self._nearest_names(reading.name, reading.slips_allowed)
                if names:
                    ranked.append(((unexplained, slips), reading, names))
        ranked.sort(key=lambda each: each[0])
        return [(reading, names, not slips) for (_, slips), reading, names in ranked]

    def _find_nearest_names(self, typed: str, allowed: int) -> tuple[int, list[str]]:
        """The fewest slips that make `typed` a street's name, and the names that they make."""
        near = process.extract(
            typed, self._names, scorer=DamerauLevenshtein.distance, score_cutoff=allowed, limit=None
        )
        fewest = min((slips for _, slips, _ in near), default=0)
        return int(fewest), [name for name, slips, _ in near if slips == fewest]

    def _on_streets(
        self, address: Address, reading: StreetName, streets: list[Street], is_exact: bool
    ) -> AddressMatch | None:
        facing = [street for street in streets if reading.direction in ("", street.direction)]
        # People call a street an avenue. That is harmless unless both exist, as 24th St and Pl do.
        meant = [street for street in facing if street.street_type == reading.street_type]
        meant = meant if meant and reading.street_type else facing
        rows = self._numbered(meant, address.number)
        if not rows:
            others = self._sites(self._numbered(streets, address.number), address)
            return self._near_miss(address, meant, others) if is_exact or meant or others else None
        if address.zip and (in_zip := {row.line for row in rows if row.zip == address.zip}):
            rows = [row for row in rows if row.line in in_zip]
        sites = self._sites(rows, address)
        if not sites:
            message = f"{address.number} {rows[0].line} is listed, but no map places it."
            return AddressMatch("not_found", message=message, is_unplaced=True)
        if unexplained := _unexplained(reading):
            words = " ".join(unexplained).title()
            if address.state and not any(map(is_milwaukee, reading.rest)):
                return AddressMatch("outside")
            problem = f'I could not place "{words}".'
            return AddressMatch("ambiguous", None, sites, did_you_mean(sites, problem))
        if len(sites) > 1:
            keys = ", ".join(f"{site.name} (tax key {site.id})" for site in sites)
            message = f"More than one parcel fits: {keys}. Which do you mean?"
            return AddressMatch("ambiguous", None, sites, message)
        listed = f"{address.number} {rows[0].line}"
        is_as_typed = is_exact and Street.of(rows[0].line).is_meant_by(address)
        notes = [] if is_as_typed else [f"Read as {listed}."]
        if listed != sites[0].name:
            notes.append(f"{listed} is on the parcel listed as {sites[0].name}.")
        if sites[0].properties.get("outline") is False:
            notes.append("Its outline is not on the map, so it is placed along the street.")
        return AddressMatch("found", sites[0], message=" ".join(notes))

    def _between(self, streets: list[Street], low: int, high: int) -> list[Listing]:
        return [row for street in streets for row in self._listings.between(street.line, low, high)]

    def _numbered(self, streets: list[Street], number: int) -> list[Listing]:
        return self._between(streets, number, number) or [
            row for street in streets for row in self._listings.spanning(street.line, number)
        ]

    def _sites(self, rows: list[Listing], address: Address) -> list[Feature]:
        """The distinct sites that these rows of one house number stand for."""
        sites: dict[str, Feature] = {}
        for line in sorted({row.line for row in rows}):
            keys = self._tax_keys([row for row in rows if row.line == line], address)
            outlined = list(filter(None, map(self._parcels.get, keys)))
            zoned = [parcel for parcel in outlined if parcel.properties["zoning"]]
            for parcel in zoned or outlined or filter(None, [self.by_tax_key(keys[0])]):
                sites.setdefault(parcel.properties.get("site", parcel.id), parcel)
        return list(sites.values())[:MAX_CANDIDATES]

    def _tax_keys(self, rows: list[Listing], address: Address) -> list[str]:
        main = [row.id for row in rows if row.is_main]
        indexed = [row for row in rows if not row.is_main]
        is_narrowed = False
        for column, typed in (("suffix", address.suffix), ("unit", address.unit)):
            if typed or column == "suffix":
                fitting = [row for row in indexed if getattr(row, column).strip("-") == typed]
                if fitting:
                    indexed, is_narrowed = fitting, is_narrowed or bool(typed)
        keys = list(dict.fromkeys(row.id for row in indexed))
        if is_narrowed and any(map(self._parcels.get, keys)):
            return keys
        # The parcel layer is the newer: lots are merged and split, and get new tax keys.
        others = {row.id for row in rows if not row.is_main} - set(keys)
        return [key for key in main if key not in others] or keys or main

    def _near_miss(
        self, address: Address, streets: list[Street], elsewhere: list[Feature]
    ) -> AddressMatch:
        def nearness(row: Listing) -> tuple[int, str, int]:
            gap = abs(row.number - address.number)
            return gap + 10 * (gap % 2), row.line, row.number  # The same side comes first.

        rows = self._between(streets, address.number - NEIGHBOURING, address.number + NEIGHBOURING)
        neighbours: dict[str, Feature] = {}
        for _, same in islice(groupby(sorted(rows, key=nearness), nearness), 8):
            for site in self._sites(list(same), address)[:1]:
                neighbours.setdefault(site.id, site)
            if len(neighbours) == 3:
                break
        candidates = [*elsewhere, *neighbours.values()][:MAX_CANDIDATES]
        street = streets[0].line if len(streets) == 1 else " ".join(address.words)
        problem = f"{address.number} {street} is not a known address in the City of Milwaukee."
        message = did_you_mean(candidates, problem) if candidates else problem
        return AddressMatch("ambiguous" if elsewhere else "not_found", None, candidates, message)

    @cached_property
    def _sides(self) -> dict[str, list[StreetSide]]:
        sides = defaultdict(list)
        if self._centre_lines:
            ranges = ["left_low", "left_high", "right_low", "right_high"]
            segments = self._centre_lines.frame[["name", "geometry", *ranges]]
            for line, shape, *numbers in segments.to_numpy().tolist():
                sides[line].append(StreetSide(numbers[0], numbers[1], 1, shape))
                sides[line].append(StreetSide(numbers[2], numbers[3], -1, shape))
        return sides

    def _along_street(self, line: str, number: int) -> shapely.Point | None:
        sides = []
        for low, high, leftward, centre_line in self._sides.get(line, []):
            # Ranges have gaps where a street was closed for a campus or a freeway.
            gap = max(low - number, number - high, 0)
            if low > 0 and low % 2 == number % 2 and gap <= 2 * NEIGHBOURING:
                along = min(max((number - low) / max(high - low, 1), 0.1), 0.9)
                sides.append((gap, along, leftward, centre_line))
        if not sides:
            return None
        _, along, leftward, centre_line = min(sides, key=lambda side: side[0])
        lots = to_metres(centre_line).offset_curve(leftward * SETBACK_METRES)
        return None if lots.is_empty else to_degrees(lots.interpolate(along, normalized=True))

    def _beside_neighbour(self, line: str, number: int) -> shapely.Point | None:
        near = self._listings.between(line, number - NEIGHBOURING, number + NEIGHBOURING)
        mapped = (row for row in near if row.is_main)
        nearest = min(mapped, key=lambda row: abs(row.number - number), default=None)
        neighbour = self._parcels.get(nearest.id) if nearest else None
        return neighbour.geometry.representative_point() if neighbour else None


def _unexplained(reading: StreetName) -> list[str]:
    """Words after the street that are not the city or a unit."""
    rest = reading.rest
    if reading.street_type or any(map(is_milwaukee, rest[:1])):
        rest = tuple(w for w in rest if len(w) > 1 and not any(map(str.isdigit, w)))
    return [word for word in rest if word not in ASIDES and not is_milwaukee(word)]
