"""Finding an address in the local address index and parcel layer."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
import shapely
from rapidfuzz.distance import DamerauLevenshtein

from ..feature import Feature
from ..local import LocalLayer
from ..measure import to_degrees, to_metres
from .addresses import Address, StreetName, is_milwaukee, street_key
from .words import DIRECTIONS, STREET_TYPES

MAX_CANDIDATES = 5
NEIGHBOURING = 100  # house numbers: a block
SETBACK_METRES = 25  # from a street's centre line to the middle of a usual lot
ASIDES = {"REAR", "UPPER", "LOWER", "FRONT", "DOWNTOWN", "IN", "CITY", "OF", "PLEASE", "THANKS"}
COLUMNS = ["id", "number", "last_number", "suffix", "unit", "zip", "line", "is_main"]


@dataclass(frozen=True)
class AddressMatch:
    status: Literal["found", "ambiguous", "not_found", "outside"]
    parcel: Feature | None = None
    candidates: list[Feature] = field(default_factory=list)
    message: str = ""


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


def did_you_mean(candidates: list[Feature], problem: str = "") -> str:
    *others, last = dict.fromkeys(candidate.name for candidate in candidates)
    return f"{problem} Did you mean {', '.join(others)}{' or ' if others else ''}{last}?".strip()


class AddressBook:
    def __init__(self, layers: dict[str, LocalLayer]) -> None:
        self._parcels, self._centre_lines = layers.get("parcels"), layers.get("streets")
        self._table = _entries(layers.get("addresses"), self._parcels)
        self._rows = self._table.groupby("line").indices
        self._streets: dict[str, list[Street]] = defaultdict(list)
        for street in map(Street.of, self._rows):
            self._streets[street.name].append(street)

    def look_up(self, address: Address) -> AddressMatch:
        for reading, names, is_exact in self._interpretations(address):
            streets = [street for name in names for street in self._streets[name]]
            match = self._on_streets(address, reading, streets, is_exact)
            if match:
                return match
        return AddressMatch("not_found", message="No Milwaukee street of that name is known.")

    def by_tax_key(self, tax_key: str) -> Feature | None:
        """The parcel, or a point beside its street if only the address index has it."""
        if self._parcels and (parcel := self._parcels.get(tax_key)):
            return parcel
        rows = self._table[self._table["id"] == tax_key]
        if rows.empty:
            return None
        line, number = rows["line"].iloc[0], int(rows["number"].iloc[0])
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
            elif allowed := reading.slips_allowed:
                slips = {
                    name: DamerauLevenshtein.distance(name, reading.name, score_cutoff=allowed)
                    for name in self._streets
                }
                if (fewest := min(slips.values(), default=9)) <= allowed:
                    names = [name for name, count in slips.items() if count == fewest]
                    ranked.append(((unexplained, fewest), reading, names))
        ranked.sort(key=lambda each: each[0])
        return [(reading, names, not slips) for (_, slips), reading, names in ranked]

    def _on_streets(
        self, address: Address, reading: StreetName, streets: list[Street], is_exact: bool
    ) -> AddressMatch | None:
        facing = [street for street in streets if reading.direction in ("", street.direction)]
        # People call a street an avenue. That is harmless unless both exist, as 24th St and Pl do.
        meant = [street for street in facing if street.street_type == reading.street_type]
        meant = meant if meant and reading.street_type else facing
        rows = self._numbered(meant, address.number)
        if rows.empty:
            others = self._sites(self._numbered(streets, address.number), address)
            return self._near_miss(address, meant, others) if is_exact or meant or others else None
        if address.zip and (rows["zip"] == address.zip).any():
            rows = rows[rows["line"].isin(rows["line"][rows["zip"] == address.zip])]
        sites = self._sites(rows, address)
        if not sites:
            message = f"{address.number} {rows['line'].iloc[0]} is listed, but no map places it."
            return AddressMatch("not_found", message=message)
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
        listed = f"{address.number} {rows['line'].iloc[0]}"
        is_as_typed = is_exact and Street.of(rows["line"].iloc[0]).is_meant_by(address)
        notes = [] if is_as_typed else [f"Read as {listed}."]
        if listed != sites[0].name:
            notes.append(f"{listed} is on the parcel listed as {sites[0].name}.")
        if sites[0].properties.get("outline") is False:
            notes.append("Its outline is not on the map, so it is placed along the street.")
        return AddressMatch("found", sites[0], message=" ".join(notes))

    def _on(self, streets: list[Street]) -> pd.DataFrame:
        rows = [self._rows[street.line] for street in streets]
        return self._table.iloc[np.concatenate(rows) if rows else []]

    def _numbered(self, streets: list[Street], number: int) -> pd.DataFrame:
        rows = self._on(streets)
        exact = rows[rows["number"] == number]
        if len(exact):
            return exact
        same_side = rows["number"] % 2 == number % 2
        return rows[same_side & (rows["number"] < number) & (rows["last_number"] >= number)]

    def _sites(self, rows: pd.DataFrame, address: Address) -> list[Feature]:
        """The distinct sites that these rows of one house number stand for."""
        sites: dict[str, Feature] = {}
        for _, same_street in rows.groupby("line"):
            keys = self._tax_keys(same_street, address)
            outlined = list(filter(None, map(self._parcels.get, keys))) if self._parcels else []
            zoned = [parcel for parcel in outlined if parcel.properties["zoning"]]
            for parcel in zoned or outlined or filter(None, [self.by_tax_key(keys[0])]):
                sites.setdefault(parcel.properties.get("site", parcel.id), parcel)
        return list(sites.values())[:MAX_CANDIDATES]

    def _tax_keys(self, rows: pd.DataFrame, address: Address) -> list[str]:
        main, indexed = list(rows["id"][rows["is_main"]]), rows[~rows["is_main"]]
        is_narrowed = False
        for column, typed in (("suffix", address.suffix), ("unit", address.unit)):
            fits = indexed[column].fillna("").str.strip("-") == typed
            if fits.any() and (typed or column == "suffix"):
                indexed, is_narrowed = indexed[fits], is_narrowed or bool(typed)
        keys = list(dict.fromkeys(indexed["id"]))
        if is_narrowed and self._parcels and any(map(self._parcels.get, keys)):
            return keys
        # The parcel layer is the newer: lots are merged and split, and get new tax keys.
        others = set(rows["id"][~rows["is_main"]]) - set(keys)
        return [key for key in main if key not in others] or keys or main

    def _near_miss(
        self, address: Address, streets: list[Street], elsewhere: list[Feature]
    ) -> AddressMatch:
        rows = self._on(streets)
        # The same side of the street comes first.
        gap = (rows["number"] - address.number).abs()
        rows = rows.assign(gap=gap + 10 * (gap % 2))[gap <= NEIGHBOURING].sort_values("gap")
        neighbours: dict[str, Feature] = {}
        for _, same in list(rows.groupby(["line", "number"], sort=False))[:8]:
            for site in self._sites(same, address)[:1]:
                neighbours.setdefault(site.id, site)
        candidates = [*elsewhere, *list(neighbours.values())[:3]][:MAX_CANDIDATES]
        street = streets[0].line if len(streets) == 1 else " ".join(address.words)
        problem = f"{address.number} {street} is not a known address in the City of Milwaukee."
        message = did_you_mean(candidates, problem) if candidates else problem
        return AddressMatch("ambiguous" if elsewhere else "not_found", None, candidates, message)

    def _along_street(self, line: str, number: int) -> shapely.Point | None:
        if not self._centre_lines:
            return None
        segments = self._centre_lines.frame
        segments = segments[segments["name"] == line]
        sides = []
        for row in segments.to_dict("records"):
            for side, leftward in (("left", 1), ("right", -1)):
                low, high = row[f"{side}_low"], row[f"{side}_high"]
                # Ranges have gaps where a street was closed for a campus or a freeway.
                gap = max(low - number, number - high, 0)
                if low > 0 and low % 2 == number % 2 and gap <= 2 * NEIGHBOURING:
                    along = np.clip((number - low) / max(high - low, 1), 0.1, 0.9)
                    sides.append((gap, along, leftward, row["geometry"]))
        if not sides:
            return None
        _, along, leftward, centre_line = min(sides, key=lambda side: side[0])
        lots = to_metres(centre_line).offset_curve(leftward * SETBACK_METRES)
        return None if lots.is_empty else to_degrees(lots.interpolate(along, normalized=True))

    def _beside_neighbour(self, line: str, number: int) -> shapely.Point | None:
        rows = self._table.iloc[self._rows[line]]
        gap = (rows["number"] - number).abs()[rows["is_main"]]
        if not self._parcels or gap.empty or gap.min() > NEIGHBOURING:
            return None
        neighbour = self._parcels.get(rows["id"][gap.idxmin()])
        return neighbour.geometry.representative_point() if neighbour else None


def _unexplained(reading: StreetName) -> list[str]:
    """Words after the street that are not the city or a unit."""
    rest = reading.rest
    if reading.street_type or any(map(is_milwaukee, rest[:1])):
        rest = tuple(w for w in rest if len(w) > 1 and not any(map(str.isdigit, w)))
    return [word for word in rest if word not in ASIDES and not is_milwaukee(word)]


def _entries(index: LocalLayer | None, parcels: LocalLayer | None) -> pd.DataFrame:
    """A row for each address: every one in the index, and each parcel's main one."""
    tables = []
    if parcels:
        named = parcels.frame[parcels.frame["name"].str.match(r"\d+\S* \S", na=False)]
        main = named[["id", "last_number"]].assign(
            number=named["name"].str.replace(r"\D.*", "", regex=True).astype(float),
            line=named["name"].str.replace(r"^\S+ ", "", regex=True).str.upper(),
            is_main=True,
        )
        tables.append(main)
    if index:
        table = index.frame.fillna({"direction": "", "street_type": ""})
        line = table["direction"] + " " + table["street"] + " " + table["street_type"]
        tables.append(table.assign(line=line.str.strip().str.upper(), is_main=False))
    entries = pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()
    text = dict.fromkeys(("id", "suffix", "unit", "zip", "line"), "str")
    return pd.DataFrame(entries.reindex(columns=COLUMNS)).astype({**text, "is_main": bool})
