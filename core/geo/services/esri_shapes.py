"""The features in an ArcGIS reply, whether it is Esri JSON or GeoJSON."""

from typing import Any

import geopandas as gpd
import shapely
from shapely.geometry import shape
from shapely.geometry.base import BaseGeometry

from ..measure import LON_LAT, parts_of, repaired

ESRI_CODES = {102100: 3857, 102113: 3857}


def reply_frame(reply: dict[str, Any]) -> gpd.GeoDataFrame:
    """Raises ValueError on a shape it cannot read, so that none is skipped in silence."""
    rows = [each.get("attributes") or each.get("properties") or {} for each in reply["features"]]
    shapes = [_shape(each.get("geometry")) for each in reply["features"]]
    reference = reply.get("spatialReference") or {}
    code = reference.get("latestWkid") or reference.get("wkid")
    crs = ESRI_CODES.get(code, code) if code else reference.get("wkt", LON_LAT)
    return gpd.GeoDataFrame(rows, geometry=shapes, crs=crs).to_crs(LON_LAT)


def _shape(geometry: dict[str, Any] | None) -> BaseGeometry | None:
    if not geometry:
        return None
    if "coordinates" in geometry:
        sent = shapely.force_2d(shape(geometry))
        # WFIGS puts rings under the wrong shell, so they are filled even-odd across all parts.
        return parts_of(shapely.make_valid(sent), shapely.get_dimensions(sent))
    if "rings" in geometry:
        return _polygon(geometry["rings"])
    if "paths" in geometry:
        return shapely.MultiLineString([_flat(path) for path in geometry["paths"] if len(path) > 1])
    if "points" in geometry:
        return shapely.MultiPoint(_flat(geometry["points"]))
    if "x" in geometry:
        is_empty = geometry["x"] in (None, "NaN")
        return None if is_empty else shapely.Point(geometry["x"], geometry["y"])
    raise ValueError(f"geometry of an unknown kind ({', '.join(geometry)})")


def _flat(points: list[list[float]]) -> list[list[float]]:
    return [point[:2] for point in points]


def _polygon(rings: list[list[list[float]]]) -> BaseGeometry:
    """Rings come as one flat list: shells run clockwise, and holes the other way."""
    filled = [shapely.Polygon(_flat(ring)) for ring in rings if len(ring) > 3]
    shells = sorted((each for each in filled if not each.exterior.is_ccw), key=shapely.area)
    tree = shapely.STRtree(shells)
    holes: list[list[shapely.LinearRing]] = [[] for _ in shells]
    strays = []
    for hole in (each for each in filled if each.exterior.is_ccw):
        around = sorted(tree.query(hole.representative_point(), predicate="within"))
        owner = next((at for at in around if shells[at].area > hole.area), None)
        if owner is None:
            strays.append(hole)
        else:
            holes[owner].append(hole.exterior)
    parts = [shapely.Polygon(each.exterior, own) for each, own in zip(shells, holes, strict=True)]
    return repaired(shapely.MultiPolygon([*parts, *strays]))
