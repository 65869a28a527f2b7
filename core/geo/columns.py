"""From a publisher's columns to the product's, alike for files and for services."""

import re
from collections.abc import Mapping

import geopandas as gpd
import numpy as np
import pandas as pd

from ..errors import InputError
from .catalogue import Entry, slug
from .measure import EQUAL_AREA, SQUARE_FEET_PER_ACRE, SQUARE_METRES_PER_ACRE

PERSONAL = re.compile(r"owner|^own_|mail", re.IGNORECASE)
# What GDAL adds to every KML feature. A description is HTML that repeats all the attributes.
KML_COLUMNS = {
    *("description", "timestamp", "begin", "end", "altitudemode", "tessellate", "extrude"),
    *("visibility", "draworder", "icon", "snippet"),
}
NUMBERS = {
    *("lot_area", "units", "number", "last_number", "year", "acres"),
    *("left_low", "left_high", "right_low", "right_high"),
}
DATES = {"discovered", "mapped", "dissolved"}
STREET = ["direction", "street", "street_type"]
# A stated lot area this many times off the surveyed outline's is a share or a slip.
IMPLAUSIBLE = 3


def standardise(
    raw: pd.DataFrame,
    entry: Entry,
    fields: Mapping[str, str] | None = None,
    *,
    surveyed: bool = True,
) -> pd.DataFrame:
    """Only the layer's own columns, under the product's names. Never an owner's details."""
    raw = _without_dropped_rows(raw, entry).reset_index(drop=True)
    sources = _sources(raw, entry, fields or {})
    table = pd.DataFrame(index=raw.index)
    for column, names in sources.items():
        table[column] = _typed(pd.Series(None, index=raw.index, dtype=object), column)
        for name in names:
            table[column] = table[column].fillna(_typed(raw[name], column))
    if entry.keep_all:
        for name in raw.columns:
            column = slug(str(name), "_")
            if column not in {*table, *KML_COLUMNS, "geometry", ""} and not PERSONAL.search(column):
                numeric = pd.api.types.is_numeric_dtype(raw[name])
                table[column] = raw[name] if numeric else _text(raw[name])
    if isinstance(raw, gpd.GeoDataFrame):
        table = gpd.GeoDataFrame(table, geometry=raw.geometry)
    if entry.name == "addresses":
        return _addresses(table)
    if entry.name == "parcels":
        return _parcels(table, surveyed)
    if entry.name == "streets":
        table["name"] = table["name"].fillna(_joined(table, STREET))
    if entry.name == "fires":
        table = _fires(table)
    if "dissolved" in table:
        today = pd.Timestamp.now().strftime("%Y-%m-%d")
        table = table[~(table["dissolved"] <= today)].drop(columns="dissolved")
    if entry.role == "site":
        table["id"] = table["id"].fillna(table["name"])
        table["name"] = table["name"].fillna(table["id"])
    return table.reset_index(drop=True)


def plain_name(field: object) -> str:
    """A field's name without its case or join prefix: `Wetlands.ACRES` is `acres`."""
    return slug(str(field).rpartition(".")[2], "_")


def _sources(raw: pd.DataFrame, entry: Entry, fields: Mapping[str, str]) -> dict[str, list[str]]:
    present = {plain_name(name): name for name in raw.columns if not PERSONAL.search(str(name))}
    spellings = entry.spellings()
    if not entry.columns.get("name") and not entry.services:
        spellings["name"] += ("title", "label", *(n for n in present if n.endswith("name")))
    for column, name in fields.items():
        if PERSONAL.search(name):
            raise InputError(f"The column {name} holds owners' details, which are never stored.")
        if plain_name(name) not in present:
            known = ", ".join(str(name) for name in list(present.values())[:30])
            raise InputError(f"There is no column called {name}. The columns are: {known}.")
        spellings[column] = (name,)
    return {
        column: [present[plain_name(name)] for name in names if plain_name(name) in present]
        for column, names in spellings.items()
    }


def _without_dropped_rows(raw: pd.DataFrame, entry: Entry) -> pd.DataFrame:
    dropped = {plain_name(name): values for name, values in entry.drop.items()}
    for name in raw.columns:
        if plain_name(name) in dropped:
            raw = raw[~_text(raw[name]).isin(dropped[plain_name(name)])]
    return raw


def _typed(values: pd.Series, column: str) -> pd.Series:
    if column in NUMBERS:
        if pd.api.types.is_string_dtype(values.dtype):
            values = _text(values).str.replace(r",(\d{3})\b", r"\1", regex=True)  # 7,200
        numbers = pd.to_numeric(values, errors="coerce").astype("float64")
        return numbers.where(np.isfinite(numbers))
    return _dates(values) if column in DATES else _text(values)


def _text(values: pd.Series) -> pd.Series:
    text = values.astype("string").str.strip()
    if pd.api.types.is_float_dtype(values):
        text = text.str.removesuffix(".0")
    return text.mask(text == "").astype(pd.StringDtype(na_value=np.nan))


def _dates(values: pd.Series) -> pd.Series:
    """ISO dates from epoch milliseconds, YYYYMMDD integers or text."""
    text = _text(values)
    is_epoch = text.str.fullmatch(r"-?\d{9,14}").fillna(False).astype(bool)
    epoch = pd.to_datetime(pd.to_numeric(text.where(is_epoch)), unit="ms", utc=True)
    written = pd.to_datetime(text.mask(is_epoch), errors="coerce", utc=True, format="mixed")
    return _text(epoch.dt.strftime("%Y-%m-%d")).fillna(_text(written.dt.strftime("%Y-%m-%d")))


def _flags(values: pd.Series) -> pd.Series:
    meanings = dict.fromkeys(("Y", "YES", "T", "TRUE", "1"), True)
    meanings |= dict.fromkeys(("N", "NO", "F", "FALSE", "0"), False)
    return values.str.upper().map(meanings).astype("boolean")


def _joined(table: pd.DataFrame, columns: list[str]) -> pd.Series:
    first, *rest = (_text(table[column]).fillna("") for column in columns)
    return _text(first.str.cat(rest, sep=" ").str.replace(r"\s+", " ", regex=True))


def _tax_keys(values: pd.Series) -> pd.Series:
    # A spreadsheet, or a numeric column, drops the leading zeros.
    return values.mask(values.str.fullmatch(r"\d{7,9}").fillna(False), values.str.zfill(10))


def _addresses(table: pd.DataFrame) -> pd.DataFrame:
    table = table.dropna(subset=["id", "number", "street"]).drop(columns="name")
    return table.assign(id=_tax_keys(table["id"]), zip=table["zip"].str[:5])


def _parcels(table: gpd.GeoDataFrame, surveyed: bool) -> gpd.GeoDataFrame:
    table = table.dropna(subset="id").drop_duplicates("id").reset_index(drop=True)
    table["id"] = _tax_keys(table["id"])
    address = _joined(table, ["number", *STREET]).where(table["number"] > 0)
    table["name"] = table["name"].fillna(address)
    table["zoning"] = table["zoning"].str.upper()
    table["corner"] = _flags(table["corner"])
    is_true = table["true_outline"] = _flags(table["true_outline"]).fillna(surveyed).astype(bool)

    # A condominium has a record for each unit, all with one outline: they are one site.
    stacks = table.groupby(pd.factorize(table.geometry.to_wkb())[0])
    table["stack"] = stacks["id"].transform("size")
    table["site"] = stacks["id"].transform("first")
    table["zoning"] = table["zoning"].fillna(stacks["zoning"].transform("first"))
    table["name"] = table["name"].fillna(stacks["name"].transform("first"))
    table["units"] = stacks["units"].transform("sum", min_count=1)
    area = table["lot_area"].where((table["lot_area"] > 1) & (table["stack"] == 1))
    metres = table.geometry[is_true].to_crs(EQUAL_AREA).area.reindex(table.index)
    outline = metres / SQUARE_METRES_PER_ACRE * SQUARE_FEET_PER_ACRE
    area = area.where(~is_true | (area / outline).between(1 / IMPLAUSIBLE, IMPLAUSIBLE))
    table["lot_area_measured"] = is_true & area.isna()
    table["lot_area"] = area.fillna(outline.round().where(outline > 0))
    return table.drop(columns=["number", *STREET])


def _fires(table: gpd.GeoDataFrame) -> gpd.GeoDataFrame:
    in_id = table["id"].str.extract(r"^(\d{4})-", expand=False)
    year = table["year"].where(table["year"] < 9999)
    for fallback in (in_id, table["discovered"].str[:4]):
        year = year.fillna(_typed(fallback, "year"))
    name = table["name"].mask(table["name"].str.isupper().fillna(False), table["name"].str.title())
    # An MTBS id starts with the state: OR4372612216720220801.
    state = table["id"].str.extract(r"^([A-Z]{2})\d{19}$", expand=False)
    return table.assign(
        name=name,
        year=year,
        agency_id=table["id"],
        state=table["state"].str.removeprefix("US-").fillna(state),
        irwin_id=table["irwin_id"].str.strip("{}").str.upper(),
    )
