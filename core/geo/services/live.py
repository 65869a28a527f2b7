"""The catalogue's layers, as their publishers serve them now."""

import geopandas as gpd
import pandas as pd
import shapely

from ...briefing import Domain
from ...errors import InputError, ServiceError
from ...settings import Settings
from ..catalogue import Entry, Service, catalogue
from ..columns import standardise
from .arcgis import ArcGIS, Query
from .background import BackgroundCalls, Result, ServiceCall
from .web import host_of

PROBE_SECONDS = 2.0


class Live:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.client = ArcGIS(settings)
        self.calls = BackgroundCalls()

    def start(self, entry: Entry, service: Service, query: Query) -> ServiceCall[gpd.GeoDataFrame]:
        return self.calls.start(
            service.url, query, lambda: _read(self.client, entry, service, query)
        )

    def start_all(self, entry: Entry, query: Query) -> list[ServiceCall[gpd.GeoDataFrame]]:
        """Ask each of the layer's services that reaches there."""
        return [
            self.start(entry, service, query)
            for service in entry.services
            if not (service.extent and query.bounds)
            or shapely.box(*service.extent).intersects(shapely.box(*query.bounds))
        ]

    def answers(self, entry: Entry) -> bool:
        """Whether any of the layer's services can be reached, found out quickly."""

        def probe(url: str) -> ServiceCall[object]:
            return self.calls.start(url, None, lambda: self.client.describe(url))

        return bool(gathered([probe(each.url) for each in entry.services], PROBE_SECONDS)[0])


def gathered(
    calls: list[ServiceCall[Result]], patience: float | None = None
) -> tuple[list[Result], str]:
    """The answers that came, and why the others did not."""
    answers, failures = [], []
    for call in calls:
        try:
            answers.append(call.result(patience))
        except ServiceError as error:
            failures.append(str(error))
    return answers, " ".join(dict.fromkeys(failures))


def _read(client: ArcGIS, entry: Entry, service: Service, query: Query) -> gpd.GeoDataFrame:
    wanted = [name for names in (*entry.spellings().values(), entry.drop) for name in names]
    raw = client.query(service, query, wanted)
    placed = raw[raw.geometry.notna() & ~raw.geometry.is_empty]
    if len(placed) < len(raw) and entry.role == "overlay" and query.bounds and not query.limit:
        # It lies there, or it would not have been sent, so dropping it could clear the site.
        raise ServiceError(f"{host_of(service.url)} sent a feature without its shape.")
    frame = standardise(placed, entry)
    if entry.name == "parcels" and len(placed) and frame.empty:
        raise ServiceError(f"{host_of(service.url)} sent parcels without tax keys.")
    if service.label:
        frame["name"] = (f"{service.label}: " + frame["name"]).fillna(service.label)
    if entry.role == "overlay":
        frame["name"] = frame["name"].fillna(entry.unnamed or entry.title)
        frame["id"] = frame["id"].fillna(frame["name"])
        frame["confidential"] = service.confidential
    return frame


def download(layer: str, settings: Settings, *, domain: Domain = "zoning") -> gpd.GeoDataFrame:
    """A whole layer from all its services, ready for `shelve_layer`; never only part of it."""
    entry = catalogue().entry(domain, layer)
    if not entry.is_queryable:
        raise InputError(f"The layer {layer} has no service to download it from.")
    client = ArcGIS(settings)
    frames = [_read(client, entry, service, Query()) for service in entry.services]
    return pd.concat(frames, ignore_index=True)
