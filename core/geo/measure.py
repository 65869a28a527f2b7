"""Areas and lengths of shapes given in longitude and latitude."""

from functools import cache, lru_cache
from typing import TypeVar

import numpy as np
import shapely
from pyproj import Geod, Proj, Transformer
from shapely.geometry.base import BaseGeometry

Shapes = TypeVar("Shapes", BaseGeometry, np.ndarray)
LON_LAT = "EPSG:4326"
EQUAL_AREA = "EPSG:5070"
SQUARE_METRES_PER_ACRE = 4046.8564224
SQUARE_FEET_PER_ACRE = 43_560
METRES_PER_MILE = 1609.344
MAX_CROSSINGS = 1000
METRES_PER_DEGREE = 111_320  # of latitude
FEET_PER_METRE = 3.28084


@cache
def _transformer(source: str, target: str) -> Transformer:
    return Transformer.from_crs(source, target, always_xy=True)


def to_metres(geometry: BaseGeometry) -> BaseGeometry:
    transform = _transformer(LON_LAT, EQUAL_AREA).transform
    return shapely.transform(geometry, transform, interleaved=False)


def to_degrees(geometry: BaseGeometry) -> BaseGeometry:
    transform = _transformer(EQUAL_AREA, LON_LAT).transform
    return shapely.transform(geometry, transform, interleaved=False)


@lru_cache(maxsize=32)
def plane_at(origin: tuple[float, float]) -> Proj:
    """Feet east and north of `origin`. Across a city, lengths and angles are both true."""
    return Proj(proj="tmerc", lon_0=origin[0], lat_0=origin[1], ellps="WGS84", units="ft")


def to_feet(shapes: Shapes, origin: tuple[float, float]) -> Shapes:
    placed: Shapes = shapely.transform(shapes, plane_at(origin), interleaved=False)
    return placed


def from_feet(shapes: Shapes, origin: tuple[float, float]) -> Shapes:
    plane = plane_at(origin)
    placed: Shapes = shapely.transform(
        shapes, lambda x, y: plane(x, y, inverse=True), interleaved=False
    )
    return placed


def acres(geometry: BaseGeometry) -> float:
    return float(to_metres(geometry).area / SQUARE_METRES_PER_ACRE)


def miles(geometry: BaseGeometry) -> float:
    """Measured on the ellipsoid: the equal-area projection stretches lengths in Alaska."""
    return float(Geod(ellps="WGS84").geometry_length(geometry) / METRES_PER_MILE)


def parts_of(geometry: BaseGeometry, dimension: int) -> BaseGeometry:
    """Only the points (0), lines (1) or polygons (2) of a shape."""
    if geometry.geom_type != "GeometryCollection":
        return geometry if shapely.get_dimensions(geometry) == dimension else shapely.Polygon()
    return shapely.union_all([parts_of(part, dimension) for part in shapely.get_parts(geometry)])


def is_tangled(geometry: BaseGeometry) -> bool:
    """Whether an outline crosses itself throughout: a 500-point scribble takes minutes to mend."""
    rings = shapely.get_rings(shapely.get_parts(shapely.get_parts(geometry)))
    points, ring = shapely.get_coordinates(rings, return_index=True)
    if len(points) < 50:
        return False
    edges = shapely.linestrings(np.stack([points[:-1], points[1:]], axis=1)[ring[:-1] == ring[1:]])
    tree, step = shapely.STRtree(edges), max(len(edges) // 200, 1)
    crossings = 0
    for edge in edges[::step]:
        crossings += len(tree.query(edge, predicate="crosses"))
        if crossings > 20 and crossings * step > 2 * MAX_CROSSINGS:
            return True
    return False


def repaired(geometry: BaseGeometry) -> BaseGeometry:
    """A valid shape of the same kind, or an empty one.

    The default method fills rings even-odd, which suits WFIGS: it sends the Chalk Fire as one
    polygon whose shell is a spot fire and whose "hole" is the 6,015-acre burn.
    """
    if geometry.is_valid:
        return geometry
    if geometry.geom_type in ("MultiPolygon", "GeometryCollection"):
        # Even-odd across parts would turn the ground that two of them share into a hole.
        return shapely.union_all([repaired(part) for part in shapely.get_parts(geometry)])
    return parts_of(shapely.make_valid(geometry), shapely.get_dimensions(geometry))
