"""What a map should draw of a layer at one zoom."""

import geopandas as gpd
import numpy as np
import shapely

from .catalogue import Bounds
from .measure import LON_LAT

MAX_FEATURES = 12_000
TILE_PIXELS = 256


def nothing() -> gpd.GeoDataFrame:
    return gpd.GeoDataFrame({"id": [], "name": []}, geometry=[], crs=LON_LAT)


def pixel(zoom: float) -> float:
    """The width of a screen pixel, in degrees."""
    return float(360 / TILE_PIXELS / 2 ** min(max(zoom, 0), 24))


def drawable(frame: gpd.GeoDataFrame, bounds: Bounds, zoom: float) -> gpd.GeoDataFrame:
    frame = frame.iloc[np.sort(frame.sindex.query(shapely.box(*bounds)))]
    if "site" in frame and "stack" in frame:
        frame = frame[~frame["site"].duplicated()]
    if len(frame) > MAX_FEATURES:
        # The largest stay, so that a crowded view thins out evenly instead of losing one side.
        size = shapely.length(frame.geometry.to_numpy())
        frame = frame.iloc[np.sort(np.argsort(-size, kind="stable")[:MAX_FEATURES])]
    return frame.set_geometry(frame.geometry.simplify(pixel(zoom) / 2))


def snapped(bounds: Bounds, zoom: float) -> Bounds:
    """The bounds widened to whole tiles, so that a small pan asks a service the same question."""
    tile = pixel(round(zoom)) * TILE_PIXELS
    west, south = np.maximum(np.floor(np.divide(bounds[:2], tile)) * tile, (-180, -90)).tolist()
    east, north = np.minimum(np.ceil(np.divide(bounds[2:], tile)) * tile, (180, 90)).tolist()
    return (west, south, east, north)
