"""What the map should show, as plain data for static/map.js."""

from itertools import cycle
from typing import Any
from urllib.parse import urlencode

import shapely
from shapely.geometry import mapping, shape
from shapely.geometry.base import BaseGeometry

from core.geo.atlas import Atlas
from core.geo.catalogue import Layer
from core.results import SitePlan

from .. import services
from ..chat_state import ChatState
from ..link import link_to_map
from .basemaps import basemaps
from .envelope import envelope_scene
from .palette import LINES, PROPOSED, SELECTED, SEVERITIES, Swatch, parcel_legend

# Bottom to top. Overlays lie over the broad sites and under the small ones, so all can be seen.
BROAD_SITES = ("parcels", "fires", "sectors")
SITE_STYLES: dict[str, dict[str, float]] = {
    "parcels": {"weight": 0.7, "fillOpacity": 0.42},
    "fires": {"weight": 2, "fillOpacity": 0.08},
    "sectors": {"weight": 0.8, "fillOpacity": 0.2},
}
SHOWN_AT_FIRST = (
    "tax_incremental_districts",
    "historic_districts",
    "critical_habitat",
    "wilderness",
    "roadless_areas",
    "streams",
)
CLOSEST_ZOOM = {"zoning": 18, "nepa": 14}


def overlays(atlas: Atlas) -> list[Layer]:
    return [layer for layer in atlas.layers if layer.role == "overlay" and layer.drawable]


def shown_overlays(chat: ChatState) -> list[str]:
    wanted = SHOWN_AT_FIRST if chat.conversation.layers is None else chat.conversation.layers
    return [layer.name for layer in overlays(chat.atlas) if layer.name in wanted]


def base_scene(
    atlas: Atlas, overlays_shown: list[str], shading: dict[str, str] | None = None, search: str = ""
) -> dict[str, Any]:
    """The layers alone. Parcels are coloured by `search`, else by `shading`, else by district."""
    workspace = services.workspace()
    layers, legend = _layers(atlas, overlays_shown, shading or {})
    query = {
        "sample": int(atlas.is_sample),
        "shading": ",".join(f"{code}:{status}" for code, status in (shading or {}).items()),
        "search": search,
        "version": workspace.shelf.stamp()[0],
    }
    return {
        "source": f"/map/{atlas.domain}",
        "query": urlencode(query),
        "layers": layers,
        "legend": [swatch._asdict() for swatch in legend],
        "basemaps": basemaps(atlas, workspace.settings),
        "link": None,
    }


def scene(chat: ChatState, site_plan: SitePlan | None) -> dict[str, Any]:
    atlas, domain, feature = chat.atlas, chat.conversation.domain, chat.feature
    answer = chat.answer_about_the_site
    shaded, boundary = chat.shaded, chat.boundary
    shading: dict[str, str] = shaded.briefing.result["shading"] if shaded else {}
    drawing = answer.ui_binding.geo_reference if answer else None
    parts = (drawing.get("properties") or {}).get("parts", []) if drawing else []
    # A lot is small, so an overlay's share of it shows nothing: the whole district is drawn.
    met = [part["properties"].get("layer") for part in parts if domain == "zoning"]
    base = base_scene(atlas, shown_overlays(chat) + met, shading)
    legend = [Swatch(**each) for each in base["legend"]]
    envelope, its_legend = envelope_scene(site_plan)
    focus: dict[str, Any] = {"maxZoom": CLOSEST_ZOOM[domain]}
    if envelope and answer and answer.result.get("site_plan", {}).get("building"):
        # Near enough to read its labels, once for each lot.
        focus = {"occasion": str(envelope["bounds"]), "move": True, "maxZoom": 20, "padding": 150}

    site = feature.geometry if feature else None
    highlights = [highlight(site, SELECTED)] if site else []
    outline = boundary.geometry if boundary else None
    if drawing:
        known = {layer.name: layer for layer in atlas.layers}
        for part in parts if domain == "nepa" else []:
            layer = known.get(part["properties"].get("layer"))
            color = layer.color if layer else PROPOSED["color"]
            style = {"color": color, "weight": 2, "fillOpacity": 0.5 if layer else 0}
            if part.get("geometry"):
                highlights.insert(0, highlight(shape(part["geometry"]), style))
            if layer and layer.title not in [swatch.title for swatch in legend]:
                legend.append(Swatch(layer.title, layer.color))
        if drawing.get("geometry") and not (feature and drawing.get("id") == feature.id):
            outline = shape(drawing["geometry"])
    if outline:
        highlights.append(highlight(outline, PROPOSED))
        legend.append(Swatch("Boundary screened", str(PROPOSED["color"]), line="dashed"))

    return base | {
        "legend": [swatch._asdict() for swatch in (*its_legend, *legend)],
        "highlights": highlights,
        "envelope": envelope,
        "selected": feature.id if feature else None,
        "focus": _focus(chat, outline, site) | focus,
        "link": None if chat.place == "demo" else urlencode(link_to_map(chat), safe=","),
        "canDraw": domain == "nepa",
    }


def _focus(
    chat: ChatState, outline: BaseGeometry | None, site: BaseGeometry | None
) -> dict[str, Any]:
    """Where to look. The map moves there once for each `occasion`, and only if `move`."""
    selected, shaded = chat.conversation.feature_id, chat.shaded
    is_named = selected not in (None, chat.clicked)  # not clicked, so it may be out of view
    if shaded and shaded is chat.conversation.turns[chat.shown_turn]:
        return {"bounds": chat.atlas.bounds, "occasion": shaded.briefing.event_id, "move": True}
    subject = outline or site
    bounds = subject.bounds if subject else chat.atlas.bounds
    # Rounded, since an answer's drawing of a boundary is a little coarser than the boundary.
    occasion = str([round(edge, 3 if outline else 6) for edge in bounds or ()])
    return {"bounds": bounds, "occasion": occasion, "move": bool(outline or is_named)}


def _layers(
    atlas: Atlas, shown: list[str], shading: dict[str, str]
) -> tuple[list[dict[str, Any]], list[Swatch]]:
    lines = dict(zip((layer.name for layer in overlays(atlas)), cycle(LINES), strict=False))
    wanted = [
        layer
        for layer in atlas.layers
        if layer.drawable and (layer.role != "overlay" or layer.name in shown)
    ]
    layers, legend = [], []
    for layer in sorted(wanted, key=_height):
        style: dict[str, Any] = {"weight": 1.3, "opacity": 0.7, "fill": False}
        if layer.role == "site":
            style = SITE_STYLES.get(layer.name, {"weight": 2, "fillOpacity": 0.35})
        elif layer.role == "overlay":
            tint = 0.07 if atlas.domain == "zoning" else 0.2  # It must not change a lot's colour.
            style = {"weight": 2.2, "fillOpacity": tint, "dashArray": LINES[lines[layer.name]]}
        layers.append(
            {
                "name": layer.name,
                "title": layer.title,
                "role": layer.role,
                "color": layer.color,
                "minZoom": layer.min_zoom,
                "style": style,
                "tiles": layer.name == "parcels" and layer.local,
            }
        )
        if layer.name == "parcels":
            legend += parcel_legend(shading)
        elif layer.name in ("sectors", "burn_severity"):
            legend += [swatch for swatch in SEVERITIES.values() if swatch not in legend]
        elif layer.role != "base":
            legend.append(Swatch(layer.title, layer.color, line=lines.get(layer.name, "solid")))
    return layers, legend


def _height(layer: Layer) -> int:
    if layer.role == "site":
        return 1 if layer.name in BROAD_SITES else 3
    return 2 if layer.role == "overlay" else 0


def highlight(geometry: BaseGeometry, style: dict[str, Any]) -> dict[str, Any]:
    # A fire's perimeter has 30,000 vertices, and the scene is sent on every rerun.
    west, south, east, north = geometry.bounds
    simple = geometry.simplify(max(east - west, north - south) / 1500, preserve_topology=False)
    rounded = shapely.transform(geometry if simple.is_empty else simple, lambda xy: xy.round(6))
    return {"geometry": mapping(rounded), "style": style}
