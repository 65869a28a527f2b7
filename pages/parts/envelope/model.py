"""A site plan in three dimensions. It has no background map, so it needs no network."""

from math import atan2, degrees, log2
from typing import Any

import numpy as np
import pydeck
import shapely
from PIL import ImageColor
from shapely.geometry import shape

from core.geo.measure import FEET_PER_METRE, METRES_PER_DEGREE
from core.results import Geometry, SitePlan
from core.zoning.envelope.layers import LOOKS, distance_of, solids_of
from core.zoning.figures import written

FEET_PER_DEGREE = METRES_PER_DEGREE * FEET_PER_METRE
NO_LIMIT = 60  # feet; how high the envelope is drawn where no table limits it
VIEW_PIXELS = 400  # that the lot should fill
GROUND = [128, 128, 120, 60]


def deck_of(drawing: SitePlan) -> pydeck.Deck:
    """Drawn at longitude and latitude 0, where a degree is as long either way."""
    lot, building = shape(drawing["lot"]), drawing["building"]
    tall = (building and building["height"]) or 0
    top = drawing["height"] or max(NO_LIMIT, tall)
    limit = f"Height limit {written(top)} ft" if drawing["height"] else "No height limit is drawn"
    envelope = _prisms(drawing["buildable"], "buildable", 0, top, opacity=36)
    walls = [prism for solid in solids_of(drawing) for prism in _prisms(*solid)]
    west, south, east, north = lot.bounds
    reach = max(east - west, north - south, 1.5 * max(top, tall)) / FEET_PER_DEGREE
    out_east, out_north = drawing["lines"][0]["outward"]
    view = pydeck.ViewState(
        longitude=lot.centroid.x / FEET_PER_DEGREE,
        latitude=lot.centroid.y / FEET_PER_DEGREE,
        zoom=log2(360 / reach * VIEW_PIXELS / 512),
        max_zoom=24,
        pitch=58,
        max_pitch=85,
        bearing=degrees(atan2(-out_east, -out_north)) - 50,  # from the street, and to one side
        position=[0, 0, max(top, tall) / FEET_PER_METRE / 3],
    )
    labels = [
        _label(distance_of(e), np.array(e["middle"]) + 7 * np.array(e["outward"]), 0)
        for e in drawing["lines"]
    ]
    peak = shape(drawing["buildable"]) or lot
    labels.append(_label(limit, np.array(peak.centroid.coords[0]), top))
    solid: dict[str, Any] = {
        "get_polygon": "rings",
        "get_fill_color": "color",
        "get_elevation": "metres",
    }
    solid["material"] = {"ambient": 0.8, "diffuse": 0.35}  # or a wall in shade loses its colour
    layers = [
        pydeck.Layer(
            "PolygonLayer",
            _prisms(drawing["lot"], "lot", 0, 0),
            id="lot",
            get_polygon="rings",
            get_fill_color=GROUND,
            get_line_color=[110, 120, 120],
            get_line_width=0.12,
        ),
        pydeck.Layer("SolidPolygonLayer", walls, id="building", extruded=True, **solid),
        pydeck.Layer(
            "SolidPolygonLayer",
            envelope,
            id="envelope",
            extruded=True,
            wireframe=True,
            get_line_color=list(ImageColor.getrgb(LOOKS["buildable"].color)),
            **solid,
        ),
        pydeck.Layer(
            "TextLayer",
            labels,
            id="labels",
            get_position="at",
            get_text="text",
            get_size=13,
            get_color=[30, 40, 38],
            font_family="'sans-serif'",
            background=True,
            get_background_color=[253, 252, 249, 225],
            background_padding=[4, 2],
            parameters={"depthCompare": "always"},
        ),
    ]
    # With `map_style=None` as well, Streamlit would fetch a style of its own from CARTO.
    return pydeck.Deck(layers, initial_view_state=view, map_provider=None)


def _prisms(
    geometry: Geometry, layer: str, base: float, top: float, opacity: int = 255
) -> list[dict[str, Any]]:
    # A wall on the setback line would flicker against the envelope's own.
    drawn = shape(geometry).buffer(0.1 * (layer == "buildable"), join_style="mitre")
    return [
        {
            "rings": [
                [_placed(np.array(corner), base) for corner in ring.coords]
                for ring in shapely.get_rings(part)
            ],
            "metres": (top - base) / FEET_PER_METRE,
            "color": [*ImageColor.getrgb(LOOKS[layer].color), opacity],
        }
        for part in shapely.get_parts(drawn)
        if not part.is_empty
    ]


def _label(text: str, at: np.ndarray, height: float) -> dict[str, Any]:
    return {"text": text, "at": _placed(at, height)}


def _placed(feet: np.ndarray, height: float) -> list[float]:
    return [*(feet / FEET_PER_DEGREE).tolist(), height / FEET_PER_METRE]
