"""Burn severity on a site, counted from the pixels of an image service."""

import math

import numpy as np
import shapely

from ...briefing import Overlap
from ..catalogue import Entry, Service
from ..measure import EQUAL_AREA, SQUARE_METRES_PER_ACRE, to_metres
from ..overlaps import WHOLE, Crossing, Footprint
from .arcgis import ArcGIS

PIXEL_METRES = 30
FEWEST_PIXELS, MOST_PIXELS = 64, 1200  # along the image's longer side


def burn_severity(
    client: ArcGIS, entry: Entry, service: Service, site: Footprint, year: int
) -> list[Crossing]:
    """A crossing for each class found; none if the service has not mapped this ground."""
    # A prepared shape is not safe to share between threads, so this one has its own.
    shape = to_metres(site.geometry)
    shape = shape if site.has_area else shape.buffer(PIXEL_METRES / 2)
    west, south, east, north = shape.bounds
    longer = max(east - west, north - south)
    step = longer / min(max(longer / PIXEL_METRES, FEWEST_PIXELS), MOST_PIXELS)
    # The server widens a box whose proportions differ from the image's.
    width, height = math.ceil((east - west) / step), math.ceil((north - south) / step)
    box = (west, north - height * step, west + width * step, north)
    code = int(EQUAL_AREA.removeprefix("EPSG:"))
    pixels = client.image(service.url, box, code, (width, height), service.mosaic.format(year=year))

    # A year's image holds every fire of that year, so only the site's own pixels count.
    xs, ys = west + (np.arange(width) + 0.5) * step, north - (np.arange(height) + 0.5) * step
    shapely.prepare(shape)
    inside = pixels[shapely.contains_xy(shape, xs[None, :], ys[:, None])]
    shares = {
        name: float((inside == value).mean())
        for value, name in service.classes.items()
        if (inside == value).any()
    }
    note = f"{service.label}, {year}, from {PIXEL_METRES} m pixels."
    if sum(shares.values()) < WHOLE:
        note += f" It rates {sum(shares.values()):.0%} of the site."
    total = shape.area / SQUARE_METRES_PER_ACRE
    return [
        Crossing(
            Overlap(
                layer=entry.name,
                status="overlap",
                name=name,
                acres=round(share * total, 1) if site.has_area else None,
                note=note,
            )
        )
        for name, share in sorted(shares.items(), key=lambda each: -each[1])
    ]
