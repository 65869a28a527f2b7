"""Each row of a list as a parcel on the local map, or the reason that it is none."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cache

from ...errors import InputError
from ..atlas import Atlas
from ..geocoding.address_book import MAX_CANDIDATES
from ..geocoding.addresses import MAX_LENGTH, UNIT, find_address, is_milwaukee, parse_address
from .cells import SCIENTIFIC, tax_key_in, tidied
from .columns import SiteColumns
from .site_list import SiteList

Progress = Callable[[float, str], None]

ROWS_BETWEEN_REPORTS = 500
BESIDE_A_CITY = {"CITY", "OF", "WI", "WIS", "WISCONSIN", "USA"}


class MatchKind(StrEnum):
    BY_TAX_KEY = "By tax key"
    BY_ADDRESS = "By address"
    BY_BOTH = "By tax key and address"
    AMBIGUOUS = "Ambiguous"
    CONFLICT = "Tax key and address differ"
    NOT_FOUND = "Not found"
    NOT_AN_ADDRESS = "Not an address or tax key"
    OUTSIDE = "Outside the city"
    NOT_MAPPED = "Not on the parcel map"
    BLANK = "Blank"


@dataclass(frozen=True)
class RowMatch:
    outcome: MatchKind
    note: str = ""
    tax_key: str | None = None  # an id in the parcel layer, if the row was matched
    named: tuple[str, ...] = ()  # the tax keys that it stands for or may stand for, mapped or not


def match_sites(sites: SiteList, atlas: Atlas, progress: Progress | None = None) -> list[RowMatch]:
    """One match for each row, in order. No service is asked."""
    report = progress or (lambda share, stage: None)
    report(0.0, "Opening the parcel map")
    matcher, matches, total = _Matcher(atlas, sites.columns), [], len(sites.rows)
    for done, row in enumerate(sites.rows, 1):
        matches.append(matcher.match(row))
        if done % ROWS_BETWEEN_REPORTS == 0 or done == total:
            report(done / total, f"Matching row {done:,} of {total:,}")
    return matches


class _Matcher:
    def __init__(self, atlas: Atlas, columns: SiteColumns) -> None:
        parcels = atlas.frame("parcels")
        if parcels is None:
            raise InputError(
                "A list is matched against a local copy of the City's parcels, and there is none. "
                "Sync or import the parcels in the Library first."
            )
        self._atlas, self._columns = atlas, columns
        keys = parcels["id"].tolist()
        # A condominium's units have a tax key each, and share one site.
        self._sites = dict(zip(keys, parcels["site"].tolist(), strict=True))
        self._look_up = cache(self._looked_up)

    def match(self, row: list[str]) -> RowMatch:
        key, address = _cell(row, self._columns.tax_key), _address(row, self._columns)
        if not (key or address):
            return RowMatch(MatchKind.BLANK, "The row has no address or tax key.")
        if elsewhere := _elsewhere(row, self._columns):
            return RowMatch(MatchKind.OUTSIDE, f"{elsewhere} is not in the City of Milwaukee.")
        if key and address:
            return self._reconciled(self._look_up(key), self._look_up(address))
        return self._look_up(key or address)

    def _looked_up(self, text: str) -> RowMatch:
        if key := tax_key_in(text):
            return self._by_tax_key(key, text)
        if SCIENTIFIC.fullmatch(text):
            note = f"A spreadsheet rounded it to {text}. Enter the tax key again, as text."
            return RowMatch(MatchKind.NOT_AN_ADDRESS, note)
        if not (find_address(text) if len(text) > MAX_LENGTH else parse_address(text)):
            note = "Give a house number and street, or a ten-digit tax key."
            return RowMatch(MatchKind.NOT_AN_ADDRESS, note)
        match = self._atlas.geocode_locally(text)
        if match.parcel:
            return self._on_map(
                match.parcel.id, match.parcel.name, MatchKind.BY_ADDRESS, match.message
            )
        if match.status == "ambiguous":
            candidates = tuple(parcel.id for parcel in match.candidates)
            return RowMatch(MatchKind.AMBIGUOUS, match.message, named=candidates)
        if match.is_unplaced:
            return RowMatch(MatchKind.NOT_MAPPED, match.message)
        outcome = MatchKind.OUTSIDE if match.status == "outside" else MatchKind.NOT_FOUND
        return RowMatch(outcome, match.message)

    def _by_tax_key(self, key: str, text: str) -> RowMatch:
        if key in self._sites:
            note = "" if key in re.sub(r"\D", "", text) else f"Read as {key}."
            return RowMatch(MatchKind.BY_TAX_KEY, note, key, (key,))
        if parcel := self._atlas.geocode_locally(key).parcel:
            return self._on_map(key, parcel.name, MatchKind.BY_TAX_KEY, "")
        return RowMatch(MatchKind.NOT_FOUND, f"No parcel with tax key {key} is known.")

    def _on_map(self, key: str, name: str, outcome: MatchKind, note: str) -> RowMatch:
        if key in self._sites:
            return RowMatch(outcome, note, key, (key,))
        note = f"{name} (tax key {key}) is in the address index, but the parcel map lacks it."
        return RowMatch(MatchKind.NOT_MAPPED, note, named=(key,))

    def _reconciled(self, by_key: RowMatch, by_address: RowMatch) -> RowMatch:
        """One cell stands alone only if the other names no parcel."""
        if by_address.outcome == MatchKind.OUTSIDE:
            return by_address
        if by_key.named and by_address.named:
            if self._agree(by_key.named[0], by_address.named):
                if by_key.tax_key:
                    address_note = by_address.note if by_address.tax_key else ""
                    note = f"{by_key.note} {address_note}".strip()
                    return replace(by_key, outcome=MatchKind.BY_BOTH, note=note)
                if not by_address.tax_key:
                    return by_key
            elif len(by_address.named) < MAX_CANDIDATES:  # or the right one may have been cut off
                own = self._described(by_key.named[0])
                others = " or ".join(map(self._described, by_address.named))
                note = f"The tax key is that of {own}, but the address is on {others}."
                return RowMatch(MatchKind.CONFLICT, note)
        if by_key.tax_key or (by_key.named and not by_address.named):
            return _with_note(by_key, f"The address was not used: {by_address.note}")
        return _with_note(by_address, f"The tax key was not used: {by_key.note}")

    def _agree(self, key: str, others: tuple[str, ...]) -> bool:
        sites = {self._sites.get(other, other) for other in others}
        if self._sites.get(key, key) in sites:
            return True
        # The address index is the older, and keeps the keys of lots since merged or split.
        return self._name(key) in map(self._name, others) and not (
            key in self._sites and all(other in self._sites for other in others)
        )

    def _name(self, key: str) -> str:
        parcel = self._atlas.geocode_locally(key).parcel
        return parcel.name if parcel else key

    def _described(self, key: str) -> str:
        return f"{self._name(key)} ({key})"


def _with_note(match: RowMatch, note: str) -> RowMatch:
    return replace(match, note=f"{match.note} {note}".strip())


def _cell(row: list[str], at: int | None) -> str:
    return "" if at is None else tidied(row[at])


def _address(row: list[str], columns: SiteColumns) -> str:
    """With its unit and ZIP code, which choose between parcels that share a number."""
    parts = [_cell(row, at) for at in columns.address]
    if len(parts) > 1:
        parts[0] = parts[0].removesuffix(".0")
    text = " ".join(filter(None, parts))
    has_more = columns.unit is not None or columns.zip is not None
    if not (has_more and (address := parse_address(text))) or tax_key_in(text):
        return text
    unit = _cell(row, columns.unit)
    if not address.unit and (written := UNIT.fullmatch(unit) or UNIT.fullmatch(f"#{unit}")):
        text += f" #{written['unit']}"
    return text if address.zip else f"{text} {_zip_code(row, columns)}".strip()


def _zip_code(row: list[str], columns: SiteColumns) -> str:
    digits = re.match(r"\d{5}", _cell(row, columns.zip))
    return digits[0] if digits and int(digits[0]) else ""


def _elsewhere(row: list[str], columns: SiteColumns) -> str:
    """What the row's city, state or ZIP code says, if that is not Milwaukee."""
    city, state = _cell(row, columns.city), _cell(row, columns.state)
    words = [it for it in re.findall(r"[A-Z]+", city.upper()) if it not in BESIDE_A_CITY]
    if not all(map(is_milwaukee, words)):  # West Milwaukee is a village of its own.
        return city
    if state and not state.upper().startswith("WI"):
        return f"{city}, {state}".removeprefix(", ")
    zip_code = _zip_code(row, columns)
    return f"ZIP code {zip_code}" if zip_code[:3] not in ("", "532") else ""
