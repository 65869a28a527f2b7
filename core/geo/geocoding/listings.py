"""The address index and the parcels, arranged so that one look-up takes microseconds.

Filtering a data frame takes milliseconds, which is ten minutes for a list of 50,000 addresses.
"""

from bisect import bisect_left, bisect_right
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..feature import Feature
from ..local import LocalLayer, features

PARCELS_AT_ONCE = 512


class Listing(NamedTuple):
    """An address in the index, or a parcel's main one."""

    id: str
    number: int
    last_number: int  # 0 unless the parcel spans several numbers
    suffix: str
    unit: str
    zip: str
    line: str
    is_main: bool


class Listings:
    def __init__(self, index: LocalLayer | None, parcels: LocalLayer | None) -> None:
        table = _table(index, parcels).sort_values(["line", "number"], kind="stable")
        self._source_rows = table.index.to_numpy()
        self._columns = {name: _shared_values(table[name]) for name in Listing._fields}
        self._last_numbers = table["last_number"].to_numpy()
        self._spans = {
            str(line): (int(rows[0]), int(rows[-1]) + 1)
            for line, rows in table.groupby("line").indices.items()
        }
        self.lines = list(self._spans)

    def between(self, line: str, low: int, high: int) -> list[Listing]:
        """From one house number to another, both included."""
        numbers, span = self._columns["number"], self._spans[line]
        return self._at(slice(bisect_left(numbers, low, *span), bisect_right(numbers, high, *span)))

    def spanning(self, line: str, number: int) -> list[Listing]:
        """Parcels whose run of numbers, such as 117 to 129, takes this one in."""
        start, end = self._spans[line]
        rows = self._at(start + np.flatnonzero(self._last_numbers[start:end] >= number))
        return [row for row in rows if row.number < number and row.number % 2 == number % 2]

    def first_of(self, tax_key: str) -> Listing | None:
        row = self._first_rows.get(tax_key)
        return None if row is None else self._at(slice(row, row + 1))[0]

    @cached_property
    def _first_rows(self) -> dict[str, int]:
        last_to_first = np.argsort(self._source_rows)[::-1]
        return dict(zip(self._columns["id"][last_to_first], last_to_first.tolist(), strict=True))

    def _at(self, rows: slice | np.ndarray) -> list[Listing]:
        return list(map(Listing, *(column[rows].tolist() for column in self._columns.values())))


class ParcelsByKey:
    """Parcels are built a block at a time and kept, since taking one row of a frame is slow."""

    def __init__(self, parcels: LocalLayer | None) -> None:
        frame = parcels.frame if parcels else pd.DataFrame({"id": []})
        self._rows = {key: row for row, key in enumerate(frame["id"].tolist())}
        self._block = cache(
            lambda start: features("parcels", frame.iloc[start : start + PARCELS_AT_ONCE])
        )

    def get(self, tax_key: str) -> Feature | None:
        if (row := self._rows.get(tax_key)) is None:
            return None
        place = row % PARCELS_AT_ONCE
        return self._block(row - place)[place]


def _shared_values(column: "pd.Series[Any]") -> np.ndarray:
    """Python objects, one for each distinct value, so that the columns take little memory."""
    codes, distinct = pd.factorize(column)
    values: np.ndarray = np.array(distinct.tolist(), dtype=object)[codes]
    return values


def _table(index: LocalLayer | None, parcels: LocalLayer | None) -> pd.DataFrame:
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
    entries = pd.DataFrame(entries.reindex(columns=Listing._fields))
    text = ("id", "suffix", "unit", "zip", "line")
    return (
        entries.dropna(subset=["number", "line"])
        .astype(dict.fromkeys(text, "string"))
        .fillna({**dict.fromkeys(text, ""), "last_number": 0})
        .astype({"number": int, "last_number": int, "is_main": bool})
    )
