"""The one reader of users' geodata: any supported file, as valid shapes in degrees."""

import json
import re
import warnings
import zipfile
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

import geopandas as gpd
import numpy as np
import pandas as pd
import pyogrio
import shapely
from pyarrow import ArrowException
from pyogrio.errors import DataLayerError, DataSourceError
from pyproj.exceptions import ProjError
from pyproj.transformer import AreaOfInterest, TransformerGroup
from shapely.errors import ShapelyError

from ..errors import InputError, TooLargeError
from .catalogue import catalogue
from .measure import LON_LAT, is_tangled, repaired

# The City's parcel archive is 40 MB, and several hundred unpacked.
MAX_BYTES = 2_000_000_000
MAX_VERTICES = 50_000_000
MAX_MEMBERS = 1000
MAX_RATIO = 250
# Without a shift grid the City's NAD27 files land 4.7 m east and 0.8 m south of where its own
# server puts them: half a lot, enough to push a parcel into the district next door. In degrees.
NAD27_CORRECTION = (-0.0000577, 0.0000072)

# GDAL goes by content, and some of its formats are recipes that open other files or URLs.
SIGNATURES = {".gpkg": b"SQLite format 3", ".shp": b"\x00\x00\x27\x0a"}
KML_START = re.compile(rb"(?:[^<]|<\?[^>]*>|<!--[^>]*>)*<(?:\w+:)?kml\b")
PACKED = (".shp", ".kml", ".gpkg", ".geojson")
SUFFIXES = (*PACKED, ".json", ".parquet", ".zip", ".kmz")
SHAPEFILE_PARTS = (".shx", ".dbf", ".prj", ".cpg")
UNREADABLE = (
    DataSourceError,
    DataLayerError,
    ArrowException,
    ShapelyError,
    ProjError,
    zipfile.BadZipFile,
    RuntimeError,  # a zip with a password, or JSON nested too deep
    ValueError,
    EOFError,
)


def read_geodata(
    path: Path, *, max_bytes: int = MAX_BYTES, max_vertices: int = MAX_VERTICES
) -> tuple[gpd.GeoDataFrame, list[str]]:
    """The features of a file, and notes on what had to be mended."""
    if not path.is_file():
        raise InputError(f"{path.name} does not exist.")
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(
            f"{path.name} is not a kind of map file SiteCite reads: use GeoJSON, a zipped "
            "shapefile, KML, KMZ, GeoPackage or GeoParquet."
        )
    if not path.stat().st_size:
        raise InputError(f"{path.name} is empty.")
    if path.stat().st_size > max_bytes:
        raise TooLargeError(f"{path.name} is larger than {max_bytes // 10**6:,} MB.")
    try:
        with TemporaryDirectory() as folder:
            packed = path.suffix.lower() in (".zip", ".kmz")
            files = _unpack(path, Path(folder), max_bytes) if packed else [path]
            frames = [
                in_degrees(frame, path.name)
                for file in files
                for frame in _frames(file, max_vertices)
            ]
    except UNREADABLE as error:
        cause = str(error).split(";")[0].replace(f"{path.parent}/", "").rstrip(".")[:200]
        raise InputError(f"{path.name} cannot be read as map data: {cause}.") from None
    if not frames:
        raise InputError(f"{path.name} holds no shapes.")
    return mend(pd.concat(frames, ignore_index=True), path.name, max_vertices)


def read_table(path: Path) -> pd.DataFrame:
    """A table without shapes, such as the City's address index."""
    try:
        if path.suffix.lower() == ".parquet":
            return pd.read_parquet(path)
        return pd.read_csv(path, dtype=str, encoding_errors="replace", keep_default_na=False)
    except (ArrowException, ValueError) as error:
        raise InputError(f"{path.name} cannot be read as a table: {str(error).strip()}.") from None


def mend(
    frame: gpd.GeoDataFrame, subject: str, max_vertices: int
) -> tuple[gpd.GeoDataFrame, list[str]]:
    shapes = shapely.force_2d(frame.geometry.to_numpy())
    points = shapely.get_coordinates(shapes)
    _check_vertices(len(points), subject, max_vertices)
    if not (np.abs(points) <= (180, 90)).all():
        raise InputError(
            f"{subject} has coordinates that are not longitude and latitude, in that order. "
            "Save it again with its coordinate system stated."
        )
    invalid = ~shapely.is_valid(shapes) & ~shapely.is_missing(shapes)
    if any(map(is_tangled, shapes[invalid])):
        raise InputError(
            f"{subject} has an outline that crosses itself too often to repair. "
            "Check that its points are in order."
        )
    notes = []
    if invalid.any():
        reason = shapely.is_valid_reason(shapes[invalid][0]).split("[")[0].lower()
        shapes[invalid] = [repaired(shape) for shape in shapes[invalid]]
        notes.append(f"Repaired {_shapes(invalid.sum())} that had invalid geometry ({reason}).")
    blank = shapely.is_missing(shapes) | shapely.is_empty(shapes)
    if blank.all():
        raise InputError(f"{subject} holds no shapes, or only empty ones.")
    if blank.any():
        notes.append(f"Left out {_shapes(blank.sum())} with no extent.")
    mended = frame.set_geometry(gpd.array.from_shapely(shapes, crs=LON_LAT))
    return mended[~blank].reset_index(drop=True), notes


def _check_vertices(count: int, subject: str, max_vertices: int) -> None:
    if count > max_vertices:
        raise TooLargeError(
            f"{subject} has {count:,} vertices, and the limit is {max_vertices:,}. "
            "Simplify it and try again."
        )


def _positions(coordinates: object) -> int:
    """How many vertices GeoJSON coordinates hold, without visiting each one."""
    match coordinates:
        case [[list(), *_], *_]:
            return sum(map(_positions, coordinates))
        case [list(), *_]:
            return len(coordinates)
    return 0


def _shapes(count: int) -> str:
    return "1 shape" if count == 1 else f"{count:,} shapes"


def _unpack(path: Path, folder: Path, max_bytes: int) -> list[Path]:
    with zipfile.ZipFile(path) as archive:
        members = archive.infolist()
        size = sum(member.file_size for member in members)
        limit = min(max_bytes, max(MAX_RATIO * path.stat().st_size, 20_000_000))
        if len(members) > MAX_MEMBERS or size > limit:
            raise TooLargeError(
                f"{path.name} would unpack to {size // 10**6:,} MB in {len(members):,} files, "
                "far more than a map file of its size holds."
            )
        for member in members:
            name = PurePosixPath(member.filename)
            # macOS adds "__MACOSX/._name.shp" for each file it zips.
            if name.suffix.lower() in (*PACKED, *SHAPEFILE_PARTS) and not name.name.startswith("."):
                archive.extract(member, folder)
    files = sorted(file for file in folder.rglob("*") if file.suffix.lower() in PACKED)
    files = list(filter(Path.is_file, files))
    if not files:
        raise InputError(f"{path.name} holds no shapefile, KML, GeoPackage or GeoJSON.")
    return files


def _frames(path: Path, max_vertices: int) -> list[gpd.GeoDataFrame]:
    suffix = path.suffix.lower()
    if suffix == ".parquet":
        frames = [gpd.read_parquet(path)]
    elif suffix in (".geojson", ".json"):
        frames = [frame_from_geojson(json.loads(path.read_bytes()), path.name, max_vertices)]
    else:
        _check_content(path)
        with warnings.catch_warnings(action="ignore"):
            # Google Earth keeps each folder as a layer of its own.
            layers = range(len(pyogrio.list_layers(path)))
            frames = [gpd.read_file(path, layer=layer, on_invalid="fix") for layer in layers]
    return [frame for frame in frames if isinstance(frame, gpd.GeoDataFrame) and len(frame)]


def _check_content(path: Path) -> None:
    suffix = path.suffix.lower()
    with path.open("rb") as file:
        start = file.read(4096)
    is_kml = KML_START.match(start)
    if not start.startswith(SIGNATURES.get(suffix, b"")) or (suffix == ".kml" and not is_kml):
        raise InputError(f"{path.name} is not really a {suffix} file.")
    siblings = {file.name.lower() for file in path.parent.iterdir()} if suffix == ".shp" else None
    if siblings is not None and f"{path.stem.lower()}.shx" not in siblings:
        raise InputError(f"{path.name} needs its .shx, .dbf and .prj files beside it.")


def frame_from_geojson(
    document: object, subject: str, max_vertices: int = MAX_VERTICES
) -> gpd.GeoDataFrame:
    """A GeoJSON geometry, feature or collection, in the system that its `crs` member names."""
    if not isinstance(document, dict) or "type" not in document:
        raise InputError(f"{subject} is not GeoJSON: it needs an object with a `type`.")
    try:
        features = {"FeatureCollection": document.get("features"), "Feature": [document]}.get(
            document["type"], [{"geometry": document}]
        )
        drawn = [feature.get("geometry") or {} for feature in features or []]
        count = sum(_positions(geometry.get("coordinates")) for geometry in drawn)
        _check_vertices(count, subject, max_vertices)
        shapes = [
            shapely.from_geojson(json.dumps(_closed(feature["geometry"]), allow_nan=False))
            if feature.get("geometry")
            else None
            for feature in features or []
        ]
        rows = [
            {"id": feature.get("id"), **(feature.get("properties") or {}), "geometry": shape}
            for feature, shape in zip(features or [], shapes, strict=True)
        ]
        crs = document["crs"]["properties"]["name"] if document.get("crs") else LON_LAT
        return gpd.GeoDataFrame(rows or {"geometry": []}, geometry="geometry", crs=crs)
    except ProjError:
        raise InputError(f"{subject} names a coordinate system that is not known.") from None
    except (*UNREADABLE, AttributeError, LookupError, TypeError) as error:
        raise InputError(f"{subject} is not valid GeoJSON: {str(error)[:160]}.") from None


def _closed(geometry: dict[str, object]) -> dict[str, object]:
    """People who type a polygon often leave out the repeat of its first corner."""
    rings = geometry.get("coordinates")
    if geometry.get("type") != "Polygon" or not isinstance(rings, list):
        return geometry
    return {**geometry, "coordinates": [r if r[:1] == r[-1:] else [*r, r[0]] for r in rings]}


def in_degrees(frame: gpd.GeoDataFrame, subject: str) -> gpd.GeoDataFrame:
    if frame.crs is None or frame.crs.is_engineering or frame.crs.name.startswith("Undefined"):
        raise InputError(
            f"{subject} does not state its coordinate system (for a shapefile, the .prj file)."
        )
    named = frame if frame.geometry.name == "geometry" else frame.rename_geometry("geometry")
    placed = named.to_crs(LON_LAT)
    is_nad27 = frame.crs.datum and "1927" in frame.crs.datum.name
    milwaukee = shapely.box(*catalogue().extents["zoning"]).buffer(0.1)
    if is_nad27 and milwaukee.covers(shapely.box(*placed.total_bounds)) and not _has_nad27_grid():
        return placed.set_geometry(placed.translate(*NAD27_CORRECTION))
    return placed


def _has_nad27_grid() -> bool:
    area = AreaOfInterest(*catalogue().extents["zoning"])
    with warnings.catch_warnings(action="ignore"):
        options = TransformerGroup("EPSG:4267", LON_LAT, area_of_interest=area).transformers
    return any("grid" in option.definition for option in options)
