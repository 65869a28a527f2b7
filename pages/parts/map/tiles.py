"""The whole city's parcels as map tiles, for views too wide to send outlines."""

import math
from collections import Counter
from collections.abc import Callable
from io import BytesIO
from typing import TYPE_CHECKING

import numpy as np
import shapely
from PIL import Image, ImageColor, ImageDraw

from .palette import FAINT, Swatch

if TYPE_CHECKING:
    from geopandas import GeoDataFrame

Shaded = tuple[list[Swatch], np.ndarray]  # some swatches, and the place of each parcel's
SIZE = 256
DOT = 3  # pixels; a parcel no wider than this is drawn as a dot, which is far quicker


def parcel_tile(
    parcels: "GeoDataFrame", z: int, x: int, y: int, swatches_of: Callable[["GeoDataFrame"], Shaded]
) -> bytes:
    def pixels(lon_lat: np.ndarray) -> np.ndarray:
        across = (lon_lat[:, 0] + 180) / 360
        down = (1 - np.arcsinh(np.tan(np.radians(lon_lat[:, 1]))) / np.pi) / 2
        return np.column_stack([(across * 2**z - x) * SIZE, (down * 2**z - y) * SIZE])

    area = shapely.box(*_corner(z, x, y + 1), *_corner(z, x + 1, y))
    shown = parcels.iloc[parcels.sindex.query(area)]
    image = Image.new("RGBA", (SIZE, SIZE))
    pen = ImageDraw.Draw(image)
    swatches, places = swatches_of(shown)
    # What is known is drawn over what is not, and the rare over the common.
    counts = Counter(places.tolist())
    for place in sorted(counts, key=lambda place: (swatches[place] not in FAINT, -counts[place])):
        swatch = swatches[place]
        faint = swatch in FAINT
        fill = (*ImageColor.getrgb(swatch.color), 110 if faint else 235)
        shapes = shown.geometry.to_numpy()[places == place]
        boxes = pixels(shapely.bounds(shapes).reshape(-1, 2)).reshape(-1, 2, 2)
        small = np.ptp(boxes, axis=1).max(axis=1) <= DOT
        dots = boxes[small].mean(axis=1)
        for nudge in [(0, 0)] if faint and z < 13 else [(0, 0), (1, 0), (0, 1), (1, 1)]:
            pen.point((dots + nudge).ravel().tolist(), fill)
        rings = shapely.get_exterior_ring(shapely.get_parts(shapes[~small]))
        corners, ring = shapely.get_coordinates(rings, return_index=True)
        for outline in np.split(pixels(corners), np.flatnonzero(np.diff(ring)) + 1):
            if len(outline):
                pen.polygon(outline.ravel().tolist(), fill)
    saved = BytesIO()
    image.save(saved, "PNG", compress_level=3)
    return saved.getvalue()


def _corner(z: int, x: int, y: int) -> tuple[float, float]:
    return x / 2**z * 360 - 180, math.degrees(math.atan(math.sinh(math.pi * (1 - 2 * y / 2**z))))
