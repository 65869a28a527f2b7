"""Lots and their outcomes as rows of text, for a download or a list of sites."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import shapely

from ...errors import InputError
from ...exports.spreadsheets import to_csv, to_xlsx
from ...geo.atlas import Atlas
from ..figures import listed
from .outcomes import STANDINGS
from .search import CitySearch

BATCH = 10_000  # lots; the whole city as text at once would take most of a gigabyte
PROVISIONAL = "The plan was read from words, and is not confirmed"
WHAT_IF = "What-if verdict (not the law)"


def lot_rows(
    found: CitySearch, lots: np.ndarray, what_if: CitySearch | None = None
) -> pd.DataFrame:
    """`lots` are lots' numbers. An empty cell is a fact that the map does not have."""
    city, sizes = found.lots, found.sizes.iloc[lots]

    def figures(name: str) -> list[str]:
        return ["" if np.isnan(each) else f"{each:.0f}" for each in sizes[name].tolist()]

    def flags(values: pd.Series) -> np.ndarray:
        return np.asarray(values.astype("boolean").map({True: "yes", False: "no"}).fillna(""))

    def verdicts(of: CitySearch) -> np.ndarray:
        return np.asarray(np.array(list(STANDINGS.values()))[of.standing[lots]])

    columns = {
        "Tax key": city.frame["id"].array[lots],
        "Address": city.frame["name"].fillna("").array[lots],
        "Zoning": city.zoning.array[lots],
        "Verdict": verdicts(found),
        "Why": np.array([each.why for each in found.outcomes], object)[found.outcome[lots]],
        **({WHAT_IF: verdicts(what_if)} if what_if else {}),
        **({"Provisional": PROVISIONAL} if found.is_provisional else {}),
        "Overlays": city.overlays(lots),
        "Overlays not checked": ", ".join(city.unchecked_overlays),
        "Neighborhood": city.neighborhoods.array[lots],
        "Lot area (sq ft)": figures("lot_area"),
        "Lot width (ft)": figures("lot_width"),
        "Lot depth (ft)": figures("lot_depth"),
        "Corner lot": flags(sizes["corner"]),
        "Vacant": flags(city.is_vacant.iloc[lots]),
        "Outline": np.where(city.frame["true_outline"].iloc[lots], "true", "approximate"),
    }
    return pd.DataFrame(columns, dtype="str")


def parcel_rows(found: CitySearch, atlas: Atlas, tax_keys: Sequence[str]) -> pd.DataFrame:
    """A condominium's unit keeps its own tax key, and gets the facts of its lot."""
    parcels = atlas.frame("parcels")
    assert parcels is not None
    lots = found.lots.of_parcel[pd.Index(parcels["id"]).get_indexer(pd.Index(tax_keys))]
    return lot_rows(found, lots).assign(**{"Tax key": list(tax_keys)})


def check_suffix(suffix: str, *, is_a_list: bool = False) -> None:
    suffixes = [".csv", ".xlsx"] + [".geojson"] * (not is_a_list)
    if suffix.lower() not in suffixes:
        raise InputError(f"The name of the file to write must end in {listed(suffixes, 'or')}.")


def lots_file(
    suffix: str, found: CitySearch, kept: np.ndarray, what_if: CitySearch | None = None
) -> bytes:
    """The lots that are marked in `kept`, with those by right first."""
    tables = {".csv": to_csv, ".xlsx": to_xlsx}
    check_suffix(suffix)
    lots = np.flatnonzero(kept)
    lots = lots[np.argsort(found.standing[lots], kind="stable")]
    batches = np.array_split(lots, len(lots) // BATCH + 1)
    if write := tables.get(suffix.lower()):
        columns = list(lot_rows(found, lots[:0], what_if).columns)
        rows = (
            row for each in batches for row in lot_rows(found, each, what_if).to_numpy().tolist()
        )
        return write(columns, rows)
    features = (
        _features(lot_rows(found, each, what_if), found.lots.shapes[each]) for each in batches
    )
    return b'{"type":"FeatureCollection","features":[\n%b\n]}\n' % b",\n".join(features)


def _features(rows: pd.DataFrame, shapes: np.ndarray) -> bytes:
    shapes = shapely.transform(shapes, lambda xy: xy.round(7))
    geometries = shapely.to_geojson(shapely.orient_polygons(shapes))
    figures = rows.columns[rows.columns.str.endswith("ft)")]
    rows[figures] = rows[figures].apply(pd.to_numeric, errors="coerce").astype("Int64")
    properties = rows.to_json(orient="records", lines=True).split("\n")
    return ",\n".join(
        f'{{"type":"Feature","geometry":{geometry},"properties":{facts}}}'
        for geometry, facts in zip(geometries, properties, strict=False)
    ).encode()
