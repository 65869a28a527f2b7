"""A lot's setback lines and buildable ground, as the map draws them."""

from typing import Any

from shapely.geometry import shape

from core.results import SitePlan
from core.zoning.envelope.layers import LOOKS, distance_of, pieces_of
from core.zoning.envelope.site_plan import on_the_map

from .palette import LINES, Swatch

STYLES: dict[str, dict[str, Any]] = {
    "buildable": {"weight": 0, "fillOpacity": 0.55},
    "setback": {"weight": 2.5},
    "unsettled_setback": {"weight": 2.5, "dashArray": LINES["dashed"]},
}
BUILDING = {"weight": 0, "fillOpacity": 0.9}


def envelope_scene(drawing: SitePlan | None) -> tuple[dict[str, Any] | None, list[Swatch]]:
    if not (drawing and drawing["origin"]):
        return None, []
    pieces = [each for each in pieces_of(drawing) if each.layer != "lot"]
    shapes = [
        {
            "geometry": on_the_map(each.geometry, drawing),
            "style": {"color": LOOKS[each.layer].color, **STYLES.get(each.layer, BUILDING)},
        }
        for each in pieces
    ]
    labels = [
        {
            "text": distance_of(line),
            "at": on_the_map({"type": "Point", "coordinates": line["middle"]}, drawing),
            "outward": line["outward"],
        }
        for line in drawing["lines"]
    ]
    legend = [
        Swatch(*LOOKS[layer], line="dashed" if layer == "unsettled_setback" else "solid")
        for layer in dict.fromkeys(each.layer for each in pieces)
    ]
    bounds = shape(on_the_map(drawing["lot"], drawing)).bounds
    return {"shapes": shapes, "labels": labels, "bounds": bounds}, legend
