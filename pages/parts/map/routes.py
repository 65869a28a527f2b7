"""What the browser fetches: Leaflet, the map's script, and whatever is in view."""

import json
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import shapely
from pydantic import BaseModel, Field, FiniteFloat, ValidationError, field_validator
from shapely import GeometryType
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from xstatic.pkg import leaflet

from core.briefing import SOURCE_AGENTS, Domain
from core.errors import SiteCiteError

from .. import services
from .palette import FAINT, parcel_swatch, severity_swatch
from .tiles import Shaded, parcel_tile

if TYPE_CHECKING:
    from geopandas import GeoDataFrame

    from core.geo.atlas import Atlas

LABELLED_BY_ID = ("sectors", "units", "damage_points")
BY_SEVERITY = ("sectors", "burn_severity")
NAMED_FROM = {"fires": 0, "neighborhoods": 13, "streets": 16, "trails": 13, "streams": 13}  # zoom
# Each address carries the library's version, so a reply can be kept for a while.
CACHE = {"Cache-Control": "private, max-age=300"}


class View(BaseModel):
    sample: bool = False
    shading: dict[str, str] = {}
    search: str = Field(default="", max_length=60_000)  # an Exploration, as JSON
    zoom: int = Field(default=0, ge=0, le=22)
    bbox: tuple[FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat] = (0, 0, 0, 0)

    @field_validator("bbox", mode="before")
    @classmethod
    def _corners(cls, text: str) -> list[str]:
        return text.split(",")

    @field_validator("shading", mode="before")
    @classmethod
    def _pairs(cls, text: str) -> dict[str, str]:
        return dict(pair.split(":") for pair in text.split(",") if pair)


def features_in_view(request: Request) -> Response:
    atlas, view = _read(request)
    layer = request.path_params["layer"]
    if layer not in {each.name for each in atlas.layers}:
        raise HTTPException(404, "No such layer.")
    try:
        frame = atlas.in_view(layer, view.bbox, view.zoom)
    except SiteCiteError as error:
        raise HTTPException(502, str(error)) from None
    if layer == "parcels" and len(frame):
        swatches, places = _shaded(atlas, view, frame)
        frame = frame.assign(swatch=[swatches[place] for place in places])
        # An approximate outline may spill over a true one.
        frame = frame.sort_values("true_outline", kind="stable")
    rows, geometries = frame.drop(columns="geometry").to_dict("records"), frame.geometry.values
    if layer == "streets" and view.zoom < NAMED_FROM[layer] and rows:
        # Unnamed, thousands of blocks are far quicker to send and draw as one shape.
        rows, geometries = [{"name": ""}], [_as_one_line(geometries)]
    shapes = shapely.to_geojson(shapely.transform(geometries, lambda xy: xy.round(6)))
    looks = (json.dumps(_looks(layer, row, view)) for row in rows)
    features = ",".join(
        f'{{"type":"Feature","geometry":{shape},"properties":{properties}}}'
        for properties, shape in zip(looks, shapes, strict=True)
        if shape
    )
    body = f'{{"type":"FeatureCollection","features":[{features}]}}'
    return Response(body, media_type="application/geo+json", headers=CACHE)


def tile(request: Request) -> Response:
    atlas, view = _read(request)
    z, x, y = (request.path_params[axis] for axis in "zxy")
    parcels = atlas.frame("parcels")
    if parcels is None or z > 22 or max(x, y) >= 2**z:
        raise HTTPException(404, "No such tile.")
    image = parcel_tile(parcels, z, x, y, partial(_shaded, atlas, view))
    return Response(image, media_type="image/png", headers=CACHE)


def _shaded(atlas: "Atlas", view: View, parcels: "GeoDataFrame") -> Shaded:
    if not view.search:
        places, codes = parcels["zoning"].fillna("").factorize()
        return [parcel_swatch(code, view.shading) for code in codes], places
    from ..explore.exploration import Exploration

    try:
        exploration = Exploration.model_validate_json(view.search)
        return exploration.legend, exploration.shades(atlas)[parcels.index]
    except (ValidationError, SiteCiteError):
        raise HTTPException(400, "The search is not valid.") from None


def _as_one_line(geometries: Any) -> shapely.MultiLineString:
    parts = shapely.get_parts(geometries)
    return shapely.multilinestrings(parts[shapely.get_type_id(parts) == GeometryType.LINESTRING])


def _read(request: Request) -> tuple["Atlas", View]:
    domain = request.path_params["domain"]
    if domain not in SOURCE_AGENTS:
        raise HTTPException(404, "No such map.")
    try:
        view = View.model_validate(dict(request.query_params))
    except ValidationError:
        raise HTTPException(400, "The view is not valid.") from None
    return services.workspace().atlas(cast(Domain, domain), sample=view.sample), view


def _looks(layer: str, row: dict[str, Any], view: View) -> dict[str, Any]:
    """A feature's tooltip, label and colour: the only attributes that leave the server."""
    name = row["name"] if isinstance(row["name"], str) else ""
    if layer == "parcels":
        code = row["zoning"] if isinstance(row.get("zoning"), str) else ""
        swatch = row["swatch"]
        tip = " · ".join(filter(None, (name, code, swatch.title)))
        if view.search:
            is_faint = swatch in FAINT
            mark = "" if is_faint else swatch.mark
            return {
                "tip": tip,
                "label": mark,
                "color": swatch.color,
                "fill": 0.15 if is_faint else 0.75,
            }
        return {"tip": tip, "label": swatch.mark if view.shading else code, "color": swatch.color}
    looks = {"tip": name}
    if layer in LABELLED_BY_ID:
        looks["label"] = str(row["id"])
    elif view.zoom >= NAMED_FROM.get(layer, 99):
        looks["label"] = name
    if layer in BY_SEVERITY and (severity := severity_swatch(row)):
        looks |= {"color": severity.color, "tip": f"{name} · {severity.title}"}
        if "label" in looks:
            looks["label"] += f" ({severity.mark})"
    return looks


ROUTES = [
    Mount("/map/leaflet", StaticFiles(directory=leaflet.BASE_DIR)),
    Mount("/map/assets", StaticFiles(directory=Path(__file__).parent / "static")),
    Route("/map/{domain}/tiles/{z:int}/{x:int}/{y:int}.png", tile),
    Route("/map/{domain}/{layer}.geojson", features_in_view),
]
