"""The Explore page's map: every lot in its verdict's colour."""

from typing import Any

import shapely
from shapely.geometry import shape

from core.errors import SiteCiteError
from core.geo.measure import repaired
from core.zoning.find.search import MOST_CORNERS, CitySearch, Filters

from ..map.palette import GAINED, LEFT_OUT, LOST, PROPOSED, SELECTED, UNJUDGED, Swatch
from ..map.scene import CLOSEST_ZOOM, base_scene, highlight
from ..map.widget import map_widget
from .state import WHAT_IF, Explorer

NO_PARCEL = "No parcel is mapped at that point."
TOO_MANY_CORNERS = f"A boundary may have {MOST_CORNERS} corners."


def lots_map(explorer: Explorer, found: CitySearch | None) -> None:
    atlas, shown = explorer.chat.atlas, explorer.exploration
    parcel = atlas.feature(explorer.lot) if explorer.lot else None
    scene = base_scene(
        atlas, [], search=shown.model_dump_json(exclude_defaults=True) if shown else ""
    )
    highlights = [highlight(parcel.geometry, SELECTED)] if parcel else []
    is_trying = explorer.tab == WHAT_IF
    if shown:
        unused = [] if shown.what_if else [GAINED, LOST]
        unused += [] if found and any(each.unjudged for each in found.tally) else [UNJUDGED]
        unused += [LEFT_OUT] * (shown.filters == Filters())
        legend: list[Swatch] = [each for each in shown.legend if each not in unused]
        scene["legend"] = [each._asdict() for each in legend]
    if explorer.drawn and is_trying:
        highlights.append(
            highlight(repaired(shapely.Polygon(explorer.drawn)), PROPOSED | {"fillOpacity": 0})
        )
    scene |= {
        "highlights": highlights,
        "selected": explorer.lot,
        "focus": _focus(explorer, found),
        "canDraw": bool(shown and is_trying),
        "banner": "What-if: not the law" if shown and shown.what_if else "",
    }
    map_widget(f"map_explore_{atlas.is_sample}", scene, lambda report: _on_report(explorer, report))


def _focus(explorer: Explorer, found: CitySearch | None) -> dict[str, Any]:
    """The lots that are counted and have zoning, again whenever the filters change them."""
    bounds = explorer.chat.atlas.bounds
    if found and explorer.filters != Filters():
        is_zoned = found.kept & (found.lots.zoning != "").to_numpy()
        shapes = found.lots.shapes[is_zoned if is_zoned.any() else found.kept]
        bounds = tuple(shapely.total_bounds(shapes).tolist()) if len(shapes) else bounds
    occasion = str(explorer.filters.neighborhoods + explorer.filters.districts)
    occasion += str(explorer.filters.vacant)
    return {"bounds": bounds, "occasion": occasion, "move": True, "maxZoom": CLOSEST_ZOOM["zoning"]}


def _on_report(explorer: Explorer, report: dict[str, Any]) -> None:
    chat, chat.message = explorer.chat, ""
    if "boundary" in report:
        corners = [(x, y) for x, y in shape(report["boundary"]).exterior.coords]
        if len(corners) > MOST_CORNERS + 1:
            chat.message = TOO_MANY_CORNERS
        else:
            explorer.drawn = corners
    elif "click" in report:
        try:
            found = chat.atlas.at(report["click"]["lng"], report["click"]["lat"])
        except SiteCiteError as error:
            chat.message = str(error)
            return
        explorer.lot, chat.message = (found[0].id, "") if found else (explorer.lot, NO_PARCEL)
