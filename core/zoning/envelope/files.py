"""A site plan as GeoJSON, for a GIS, and as DXF, for CAD."""

import json
from io import StringIO
from math import atan2, degrees
from typing import Any

import numpy as np
import shapely
from shapely.geometry import shape

from ...errors import InputError
from ...results import SitePlan
from ..figures import listed
from .diagram import diagram_png
from .layers import LOOKS, Piece, distance_of, name_of, pieces_of, words_of
from .site_plan import on_the_map

NOTHING_DRAWN = (
    "An envelope needs a main building, one district with a table, and a lot with either a true "
    "outline beside a street or a width and depth."
)
UNPLACED = "A rectangle drawn from typed sizes has no place on the map, so it has no GeoJSON."


def site_plan_file(suffix: str, drawing: SitePlan) -> bytes:
    writers = {".dxf": _dxf, ".geojson": _geojson, ".png": diagram_png}
    if suffix.lower() not in writers:
        raise InputError(f"A drawing's file name must end in {listed(list(writers), 'or')}.")
    return writers[suffix.lower()](drawing)


def _geojson(drawing: SitePlan) -> bytes:
    if not drawing["origin"]:
        raise InputError(UNPLACED)
    lot_lines = [Piece("lot_line", each["lot_line"], each) for each in drawing["lines"]]
    features = [
        {
            "type": "Feature",
            "geometry": on_the_map(piece.geometry, drawing),
            "properties": {"layer": piece.layer, **_facts(piece, drawing)},
        }
        for piece in (*pieces_of(drawing), *lot_lines)
    ]
    return json.dumps(
        {"type": "FeatureCollection", "notes": words_of(drawing), "features": features}
    ).encode()


def _dxf(drawing: SitePlan) -> bytes:
    """In feet. An outline's thickness is its height, so that CAD shows it in 3D."""
    import ezdxf
    from ezdxf.colors import RGB
    from ezdxf.enums import TextEntityAlignment

    document = ezdxf.new("R2010", units=ezdxf.units.FT)  # type: ignore[attr-defined]
    document.header["$MEASUREMENT"] = 0  # imperial
    space, lot = document.modelspace(), shape(drawing["lot"])
    for name, look in LOOKS.items():
        document.layers.add(name.upper()).rgb = RGB.from_hex(look.color)
    document.layers.add("NOTES")
    for piece in pieces_of(drawing):
        style = {"layer": piece.layer.upper(), "thickness": _height(piece, drawing) or 0}
        parts = shapely.get_parts(shape(piece.geometry))
        for part in parts if piece.line else shapely.get_rings(parts):
            points = list(part.coords)[: -1 if part.is_closed else None]
            space.add_lwpolyline(points, close=part.is_closed, dxfattribs=style)
    size, notes = max(lot.length / 250, 1), {"layer": "NOTES"}
    for line in drawing["lines"]:
        east, north = line["outward"]
        angle = (degrees(atan2(north, east)) + 180) % 180 - 90  # along the line, and upright
        at = tuple(np.array(line["middle"]) + 2 * size * np.array([east, north]))
        text = space.add_text(distance_of(line), height=size, rotation=angle, dxfattribs=notes)
        text.set_placement(at, align=TextEntityAlignment.MIDDLE_CENTER)
    west, south, _, _ = lot.bounds
    rules = [f"{name_of(e)}: {e['required']} ({e['citation']})." for e in drawing["lines"]]
    place = drawing["origin"]
    placed = [f"North is up. 0,0 is at longitude {place[0]}, latitude {place[1]}."] if place else []
    for row, note in enumerate([*rules, *placed, *words_of(drawing)]):
        text = space.add_text(" ".join(note.split()), height=size, dxfattribs=notes)
        text.set_placement((west, south - (14 + 2 * row) * size))
    document.set_modelspace_vport(lot.length * 0.7, lot.centroid.coords[0])
    saved = StringIO()
    document.write(saved)
    return saved.getvalue().encode()


def _height(piece: Piece, drawing: SitePlan) -> float | None:
    if piece.layer.startswith("building") and drawing["building"]:
        return drawing["building"]["height"]
    return drawing["height"] if piece.layer == "buildable" else None


def _facts(piece: Piece, drawing: SitePlan) -> dict[str, Any]:
    if line := piece.line:
        facts = {"kind": line["kind"], "street": line["street"], "setback_ft": line["setback"]}
        return facts | {"required": line["required"], "citation": line["citation"]}
    return {"area_sqft": round(shape(piece.geometry).area), "height_ft": _height(piece, drawing)}
