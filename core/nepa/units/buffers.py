"""Ground within so many feet of a line: a corridor, or the buffer along streams."""

from functools import lru_cache

import shapely
from pyproj import Transformer
from shapely.geometry.base import BaseGeometry

from ...errors import InputError
from ...geo import measure
from ...geo.atlas import Atlas
from ..phrasing import amount

STREAMS = "streams"
METRES_PER_FOOT = 0.3048
WIDEST_FEET = 26_400  # five miles; more is a slip of the unit


@lru_cache(maxsize=64)
def _true_to_distance(lon: int, lat: int) -> Transformer:
    return Transformer.from_pipeline(f"+proj=aeqd +lon_0={lon} +lat_0={lat} +ellps=WGS84")


def widened(geometry: BaseGeometry, feet: float, *, flat_ends: bool = False) -> BaseGeometry:
    """Measured in a local projection, since the equal-area one stretches distances in Alaska."""
    lon, lat = shapely.get_coordinates(geometry)[0]
    project = _true_to_distance(round(lon), round(lat)).transform
    wide = shapely.transform(geometry, project, interleaved=False).buffer(
        feet * METRES_PER_FOOT, quad_segs=8, cap_style="flat" if flat_ends else "round"
    )
    back = shapely.transform(
        wide, lambda x, y: project(x, y, direction="INVERSE"), interleaved=False
    )
    return measure.repaired(back)


def without_streams(
    outlines: list[BaseGeometry], feet: float, atlas: Atlas
) -> tuple[list[BaseGeometry], list[str]]:
    """Each outline less the ground within `feet` of a mapped stream, and what to say of that."""
    if feet > WIDEST_FEET:
        raise InputError(f"stream_buffer_feet cannot be more than {WIDEST_FEET:,}.")
    # A stream just outside a unit has a buffer that reaches into it.
    reach = shapely.union_all([widened(outline, feet) for outline in outlines])
    met = [each for each in atlas.overlaps(reach) if each.overlap.layer == STREAMS]
    streams = [part for c in met if c.feature for part in shapely.get_parts(c.feature.geometry)]
    strips = shapely.STRtree([widened(stream, feet) for stream in streams])
    left = [_less(outline, strips) for outline in outlines]
    removed = measure.acres(shapely.union_all(outlines)) - measure.acres(shapely.union_all(left))
    width = amount(feet, "foot")
    said = f"No mapped stream is within {width} of the site, so nothing was left out."
    if round(removed, 1):
        size = amount(round(removed, 1), "acre")
        said = f"Left out {size} within {width} of mapped streams, on each side."
    is_partial = any(layer.name == STREAMS and layer.partial for layer in atlas.layers)
    if is_partial or any(each.overlap.status == "not_checked" for each in met):
        said += " The map of streams is missing or incomplete here, so more may need a buffer."
    return left, [said]


def _less(outline: BaseGeometry, strips: shapely.STRtree) -> BaseGeometry:
    near = strips.geometries[strips.query(outline, predicate="intersects")]
    if not (len(near) and outline.area):
        return outline
    return measure.parts_of(outline.difference(shapely.union_all(near)), 2)
