"""The boundaries that were screened, as files for a GIS."""

import json
import zipfile
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import geopandas as gpd
import shapely

from ...errors import InputError
from ...geo.feature import Feature
from ...geo.measure import LON_LAT
from ..screening.pathway import Screening

GEOJSON_TYPE, ZIP_TYPE = "application/geo+json", "application/zip"
NOTHING_MAPPED = "The project has no boundary to export. Add a unit from the map, or draw one."
SHAPEFILES = {2: "units", 1: "unit_lines", 0: "unit_points"}  # each holds one kind of shape
LONGEST_FIELD = 254  # bytes, in a shapefile


def boundaries(screening: Screening) -> list[Feature]:
    """Each mapped unit, or the one site of a project with none. Empty if nothing is mapped."""
    site = screening.site
    rows = [(r.name, r.acres, r.actions, r.geometry) for r in screening.units if r.geometry]
    if not rows and site and site.is_footprint:
        rows = [(site.name, site.acres, screening.project.actions, site.geometry)]
    return [
        # RFC 7946 asks for this winding.
        Feature("units", str(number), name, shapely.orient_polygons(geometry), properties)
        for number, (name, acres, actions, geometry) in enumerate(rows, start=1)
        for properties in [{"acres": acres, "work": ", ".join(actions)}]
    ]


def boundaries_geojson(screening: Screening) -> str:
    features = [feature.to_geojson() for feature in _some(screening)]
    return json.dumps({"type": "FeatureCollection", "features": features})


def boundaries_shapefile(screening: Screening) -> bytes:
    """A zip, in longitude and latitude on WGS 84."""
    features, packed = _some(screening), BytesIO()
    with TemporaryDirectory() as folder, zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as file:
        for dimension, stem in SHAPEFILES.items():
            rows = [
                {
                    "name": _fitted(each.name),
                    "acres": each.properties["acres"],
                    "work": _fitted(each.properties["work"]),
                    "geometry": each.geometry,
                }
                for each in features
                if shapely.get_dimensions(each.geometry) == dimension
            ]
            if rows:
                frame = gpd.GeoDataFrame(rows, crs=LON_LAT)
                path = Path(folder, f"{stem}.shp")
                frame.to_file(path, encoding="utf-8", promote_to_multi=True)
        for path in sorted(Path(folder).iterdir()):
            file.write(path, path.name)
    return packed.getvalue()


def _some(screening: Screening) -> list[Feature]:
    if features := boundaries(screening):
        return features
    raise InputError(NOTHING_MAPPED)


def _fitted(text: str) -> str:
    return text.encode()[:LONGEST_FIELD].decode(errors="ignore")
