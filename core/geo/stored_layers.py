"""Putting a layer on the shelf, as GeoParquet with the product's columns."""

from collections.abc import Mapping
from pathlib import Path

import geopandas as gpd
import pandas as pd
import shapely

from ..briefing import Domain
from ..errors import InputError
from ..shelf import Origin, Source, Update, fingerprint
from .catalogue import Entry, catalogue, slug
from .columns import standardise
from .geodata_files import SHAPEFILE_PARTS, read_geodata, read_table

FORMAT = 1
FILE = "layer.parquet"
INDEX_COLUMNS = "comma-separated TAXKEY, HSE_NBR and STREET columns, named on the first line"


def shelve_layer(
    update: Update,
    path: Path,
    *,
    name: str,
    source: str = "",
    caveat: str = "",
    partial: bool = False,
    fields: Mapping[str, str] | None = None,
    domain: Domain | None = None,
    origin: Origin = "import",
) -> Source:
    """Add a file to the layer called `name`. It replaces an earlier file of the same name."""
    name = slug(name, "_")
    if not name:
        raise InputError(f"{path.name}: a layer's name needs a letter or a digit.")
    if not path.is_file():
        raise InputError(f"{path.name} does not exist.")
    listed = [entry for entry in catalogue().named(name) if domain in (None, entry.domain)]

    def build(folder: Path) -> Source:
        is_table = any(entry.name == "addresses" for entry in listed)
        raw, notes = (read_table(path), []) if is_table else read_geodata(path)
        entry = listed[0] if len(listed) == 1 else _entry(name, listed, domain or _domain(raw))
        try:
            table = standardise(raw, entry, fields, surveyed=not partial)
        except InputError as error:
            raise InputError(f"{path.name}: {error}") from None
        if table.empty and entry.name in ("parcels", "addresses"):
            wanted = INDEX_COLUMNS if is_table else "a TAXKEY column"
            raise InputError(f"{path.name} has no usable rows: {entry.name} need {wanted}.")
        if left_out := len(raw) - len(table):
            notes.append(f"Left out {left_out:,} incomplete, repeated or retired records.")
        table.to_parquet(folder / FILE, index=False, compression="zstd")
        has_shapes = isinstance(table, gpd.GeoDataFrame) and len(table) > 0
        return Source(
            key=f"layer/{entry.domain}/{entry.name}/{path.name}",
            kind="layer",
            domain=entry.domain,
            title=entry.title,
            edition=source,
            details={
                "format": FORMAT,
                "layer": entry.name,
                "source": source,
                "caveat": caveat,
                "partial": partial,
                "features": len(table),
                "bounds": table.total_bounds.tolist() if has_shapes else None,
                "notes": notes,
            },
        )

    sidecars = [path.with_suffix(suffix) for suffix in SHAPEFILE_PARTS if path.suffix == ".shp"]
    options = (path.name, name, source, caveat, partial, fields, domain)
    columns = [(entry.columns, entry.drop) for entry in listed]
    digest = fingerprint(FORMAT, path, *filter(Path.exists, sidecars), options, columns)
    return update.add(digest, build, origin)


def _entry(name: str, listed: list[Entry], domain: Domain) -> Entry:
    return catalogue().entry(domain, listed[0].name if listed else name)


def _domain(frame: pd.DataFrame) -> Domain:
    """A layer that lies in and around Milwaukee is for zoning."""
    region = shapely.box(*catalogue().extents["zoning"]).buffer(0.5)
    return "zoning" if region.contains(shapely.box(*frame.total_bounds).centroid) else "nepa"
