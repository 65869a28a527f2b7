"""Local copies of layers, from the shelf or the bundled sample, each read on first use."""

import json
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from threading import Lock
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely
from pyarrow import ArrowException
from shapely.geometry.base import BaseGeometry

from ..briefing import Domain
from ..errors import InputError
from ..settings import DATA
from ..shelf import Shelf, Source
from .catalogue import Bounds, Entry, catalogue, slug
from .columns import standardise
from .feature import Feature
from .geodata_files import frame_from_geojson
from .measure import LON_LAT
from .stored_layers import FILE, FORMAT

SAMPLE = DATA / "sample"
WHOLE_NUMBERS = ("units", "year", "last_number")


@dataclass(frozen=True)
class Copy:
    """One source of a layer."""

    read: Callable[[], pd.DataFrame]
    source: str
    caveat: str
    partial: bool
    bounds: Bounds | None


class LocalLayer:
    def __init__(self, entry: Entry, copies: list[Copy]) -> None:
        self.entry = entry
        self.source = "; ".join(dict.fromkeys(copy.source for copy in copies if copy.source))
        self.caveat = " ".join(dict.fromkeys(copy.caveat for copy in copies if copy.caveat))
        self.partial = all(copy.partial for copy in copies)
        self.extents = [copy.bounds for copy in copies if copy.bounds]
        self._copies = copies
        self._lock = Lock()
        self._frame: gpd.GeoDataFrame | None = None
        self._rows: dict[str, int] | None = None

    @property
    def frame(self) -> gpd.GeoDataFrame:
        with self._lock:
            if self._frame is None:
                frame = pd.concat([copy.read() for copy in self._copies], ignore_index=True)
                self._frame = _identified(frame, self.entry)
                if isinstance(self._frame, gpd.GeoDataFrame):
                    _ = self._frame.sindex  # built under the lock, not by racing readers
            return self._frame

    def touching(self, geometry: BaseGeometry) -> gpd.GeoDataFrame:
        frame = self.frame
        return frame.iloc[np.sort(frame.sindex.query(geometry, predicate="intersects"))]

    def features_at(self, point: shapely.Point) -> list[Feature]:
        rows = np.sort(self.frame.sindex.query(point, predicate="intersects"))
        return [self._feature(row) for row in rows]

    def get(self, feature_id: str) -> Feature | None:
        if self._rows is None:
            self._rows = {key.casefold(): row for row, key in enumerate(self.frame["id"].tolist())}
        row = self._rows.get(feature_id.casefold())
        return None if row is None else self._feature(row)

    def _feature(self, row: int) -> Feature:
        return _feature(self.entry.name, self.frame.iloc[row].to_dict())


def features(layer: str, frame: gpd.GeoDataFrame) -> list[Feature]:
    columns = {name: frame[name].tolist() for name in frame.columns}
    rows = zip(*columns.values(), strict=True)
    return [_feature(layer, dict(zip(columns, row, strict=True))) for row in rows]


def _feature(layer: str, row: dict[str, Any]) -> Feature:
    geometry = row.pop("geometry")
    values = {name: _json_value(name, value) for name, value in row.items()}
    feature_id, name = values.pop("id") or "", values.pop("name")
    if layer == "parcels":
        name = name or f"Tax key {feature_id}"
    return Feature(layer, feature_id, name or feature_id, geometry, values)


def _json_value(name: str, value: Any) -> Any:
    if pd.isna(value):
        return None
    value = value.item() if isinstance(value, np.generic) else value
    return int(value) if name in WHOLE_NUMBERS and isinstance(value, float) else value


def _identified(frame: pd.DataFrame, entry: Entry) -> pd.DataFrame:
    """Every feature gets an id, and no two selectable features share one."""
    if entry.name == "addresses":
        return frame
    if entry.name == "parcels":
        return frame.drop_duplicates("id").reset_index(drop=True)
    numbered = pd.Series([f"{entry.name}-{row + 1}" for row in range(len(frame))], dtype="str")
    frame["id"] = frame["id"].fillna(numbered)
    frame["name"] = frame["name"].fillna(
        frame["id"] if entry.role == "site" else entry.unnamed or entry.title
    )
    if entry.name == "fires":
        frame = frame[frame["agency_id"].isna() | ~frame.duplicated("agency_id")]
        slugs = pd.Series(map(fire_slug, frame["name"], frame["year"]), frame.index, dtype="str")
        # Two fires of 2024 are called Coffee Pot.
        frame = frame.assign(id=slugs.mask(slugs.duplicated(keep=False), frame["id"]))
    if entry.role == "site":
        repeat = frame.groupby(frame["id"].str.casefold()).cumcount()
        frame["id"] = frame["id"].mask(repeat > 0, frame["id"] + "-" + (repeat + 1).astype("str"))
    return frame.reset_index(drop=True)


def fire_slug(name: str, year: float | None) -> str:
    stem = slug(name).removesuffix("-fire")
    return stem if year is None or np.isnan(year) else f"{stem}-{year:.0f}"


def shelved_layers(shelf: Shelf, domain: Domain) -> dict[str, LocalLayer]:
    by_name: dict[str, list[Source]] = defaultdict(list)
    for source in reversed(shelf.manifest().sources):  # the latest first, so that it wins
        if source.kind == "layer" and source.domain == domain:
            if source.details["format"] > FORMAT:
                raise InputError(f"The layer {source.title} needs a newer release of SiteCite.")
            by_name[source.details["layer"]].append(source)
    layers = {}
    for name, sources in by_name.items():
        whole = _current(name, [source for source in sources if shelf.is_whole(source)])
        # With one of its files left out, a miss on the rest does not show that a site is clear.
        has_gap = any(source not in whole for source in _current(name, sources))
        copies = [
            Copy(
                partial(_read_shelved, shelf, source),
                source.details["source"],
                source.details["caveat"],
                source.details["partial"] or has_gap,
                source.details["bounds"],
            )
            for source in whole
        ]
        if copies:
            layers[name] = LocalLayer(catalogue().entry(domain, name), copies)
    return layers


def _current(name: str, sources: list[Source]) -> list[Source]:
    """A whole copy from the publisher supersedes older ones, which would otherwise double it."""
    complete = [source for source in sources if not source.details["partial"]]
    if any(source.origin == "sync" for source in complete):
        return [source for source in sources if source.origin != "import"]
    return complete if complete and name in ("parcels", "addresses") else sources


def _read_shelved(shelf: Shelf, source: Source) -> pd.DataFrame:
    try:
        table = pd.read_parquet(shelf.folder(source) / FILE)
    except (OSError, ArrowException):
        raise shelf.report_damage(source) from None
    if source.details["layer"] == "parcels" and "true_outline" not in table:
        # An earlier release stored neither column, and measured only a complete layer.
        table = table.assign(true_outline=not source.details["partial"], land_use=None)
    if "geometry" not in table:
        return table
    # Always degrees. Parsing the file's own statement of that takes longer than most layers do.
    return gpd.GeoDataFrame(table, geometry=shapely.from_wkb(table["geometry"]), crs=LON_LAT)


def sample_layers(domain: Domain) -> dict[str, LocalLayer]:
    layers = {}
    for path in sorted((SAMPLE / domain).glob("*.geojson")):
        entry = catalogue().entry(domain, path.stem)
        document = json.loads(path.read_bytes())
        read = partial(_read_sample, document, entry)
        copy = Copy(read, document["source"], document["caveat"], False, document.get("bbox"))
        layers[entry.name] = LocalLayer(entry, [copy])
    return layers


def _read_sample(document: dict[str, Any], entry: Entry) -> pd.DataFrame:
    raw = frame_from_geojson(document, entry.title)
    is_site = entry.role == "site"
    return standardise(raw, entry.model_copy(update={"keep_all": is_site}), surveyed=False)


def extent_of(extents: list[Bounds]) -> Bounds:
    west, south, east, north = shapely.total_bounds([shapely.box(*box) for box in extents])
    return (float(west), float(south), float(east), float(north))
