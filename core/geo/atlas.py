"""One domain's maps: local copies first, and the publishers' services where those fall short.

A lookup raises ServiceError only when a service fails and no local copy could answer instead.
"""

from collections.abc import Callable
from copy import copy
from threading import Lock
from typing import Any, TypeVar

import geopandas as gpd
import pandas as pd
import shapely
from shapely.geometry.base import BaseGeometry

from ..briefing import Domain
from ..errors import ServiceError
from ..settings import Settings
from ..shelf import Shelf
from .catalogue import Bounds, Entry, Layer, catalogue
from .drawing import drawable, nothing, pixel, snapped
from .feature import Feature
from .fires import FireSites, largest_field
from .geocoding.address_book import AddressMatch
from .haste import Haste
from .local import LocalLayer, extent_of, sample_layers, shelved_layers
from .overlaps import Crossing
from .parcels import Parcels
from .screening import Screen
from .services.arcgis import Query
from .services.live import Live, gathered

__all__ = ["AddressMatch", "Atlas", "Crossing", "Layer"]

T = TypeVar("T")
MAIN_LAYERS = {"zoning": "parcels", "nepa": "fires"}
# Further out than this, a service would be asked for more than a map can draw.
LIVE_MIN_ZOOMS = {"parcels": 16, "fires": 0, "streams": 12, "wetlands": 12, "lakes": 11}
LIVE_MIN_ZOOM = 9
LIVE_FEATURES, LIVE_FIRES = 6000, 150


class Atlas:
    def __init__(
        self, domain: Domain, local: dict[str, LocalLayer], live: Live | None, *, is_sample: bool
    ) -> None:
        self.domain, self.is_sample = domain, is_sample
        self.outage = ""  # why the services could not be used, if the sample stands in for them
        self._local, self._live = local, live
        self.haste: Haste | None = None
        self._derived: dict[object, Any] = {}
        self._deriving: dict[object, Lock] = {}
        coverage = local.pop("coverage") if is_sample else None
        self._entries = {entry.name: entry for entry in catalogue().of(domain)}
        self._entries |= {name: layer.entry for name, layer in local.items()}
        entries = self._entries.values()
        self.layers = [
            self._layer(entry)
            for entry in entries
            if entry.role != "lookup" and (entry.name in local or (live and entry.services))
        ]
        sites = [local[each.name] for each in entries if each.role == "site" and each.name in local]
        self.bounds = self._opening_bounds(sites)
        self._parcels = Parcels(local, live if domain == "zoning" else None, is_sample)
        self._fires = FireSites(sites, live)
        overlays = [entry for entry in entries if entry.role == "overlay"]
        self._screen = Screen(overlays, local, live, self._fires.year_burned, coverage)

    @classmethod
    def open(
        cls, domain: Domain, shelf: Shelf, settings: Settings, *, sample: bool = False
    ) -> "Atlas":
        """The sample when asked for, or when nothing real is to be had."""
        local, outage = {} if sample else shelved_layers(shelf, domain), ""
        live = Live(settings) if settings.live and not sample else None
        if live and not local:
            outage = live.why_silent(catalogue().entry(domain, MAIN_LAYERS[domain]))
        if local or (live and not outage):
            return cls(domain, local, live, is_sample=False)
        atlas = cls(domain, sample_layers(domain), None, is_sample=True)
        atlas.outage = outage
        return atlas

    def with_haste(self, haste: Haste | None) -> "Atlas":
        """The same maps, for one answer. With no haste, screening waits for every layer."""
        view = copy(self)
        view.haste = haste
        return view

    def frame(self, layer: str) -> gpd.GeoDataFrame | None:
        """The local copy. It is shared: never change it."""
        return self._local[layer].frame if layer in self._local else None

    def is_complete(self, layer: str) -> bool:
        """Whether a local copy holds all of the layer, so that a gap in it means something."""
        return layer in self._local and not self._local[layer].partial

    def derived(self, build: Callable[["Atlas"], T]) -> T:
        """What `build` makes of these maps. It is made once, and shared."""
        with self._deriving.setdefault(build, Lock()):
            if build not in self._derived:
                self._derived[build] = build(self)
        made: T = self._derived[build]
        return made

    def in_view(self, layer: str, bounds: Bounds, zoom: float) -> gpd.GeoDataFrame:
        shown = next((each for each in self.layers if each.name == layer), None)
        if not shown or not shown.drawable or zoom < shown.min_zoom:
            return nothing()
        frame = self._local[layer].frame if shown.local else self._served(layer, bounds, zoom)
        if (entry := self._entries[layer]).undetermined:
            frame = frame[~frame["name"].map(entry.is_undetermined).astype(bool)]
        return drawable(frame, bounds, zoom)

    def at(self, lon: float, lat: float, *, tolerance: float = 0.0) -> list[Feature]:
        """Selectable features there, the most specific first. Points get `tolerance` degrees."""
        point = shapely.Point(lon, lat)
        if self.domain == "zoning":
            return self._parcels.at(point)
        return self._fires.at(point, tolerance)

    def feature(self, feature_id: str) -> Feature | None:
        sites = self._parcels if self.domain == "zoning" else self._fires
        return sites.get(feature_id.strip())

    def find(self, text: str) -> list[Feature]:
        """By name, year, id or address, the best first."""
        if self.domain == "nepa":
            return self._fires.find(text)
        match = self.geocode(text)
        return [match.parcel] if match.parcel else match.candidates

    def overlaps(self, geometry: BaseGeometry) -> list[Crossing]:
        """A row for each named feature hit, and one for each overlay without a hit."""
        return self._screen.overlaps(geometry, self.haste)

    def geocode(self, text: str) -> AddressMatch:
        return self._parcels.geocode(text)

    def geocode_locally(self, text: str) -> AddressMatch:
        """As `geocode`, but no service is ever asked."""
        return self._parcels.geocode_locally(text)

    def districts(self, parcel: Feature) -> list[tuple[str, float]]:
        """Each zoning code and its share of the lot, the largest first; none when unknown."""
        return self._parcels.districts(parcel)

    def inside_city(self, lon: float, lat: float) -> bool | None:
        point = shapely.Point(lon, lat)
        if limits := self._local.get("city_limits"):
            return len(limits.touching(point)) > 0
        return None if shapely.box(*catalogue().extents["zoning"]).covers(point) else False

    def _layer(self, entry: Entry) -> Layer:
        local = self._local.get(entry.name)
        live_zoom = max(LIVE_MIN_ZOOMS.get(entry.name, LIVE_MIN_ZOOM), entry.min_zoom)
        return Layer(
            name=entry.name,
            title=entry.title,
            role=entry.role,
            color=entry.color,
            min_zoom=entry.min_zoom if local else live_zoom,
            source=local.source if local else f"{entry.publisher}, live",
            caveat=local.caveat if local else entry.live_caveat,
            partial=bool(local and local.partial),
            local=bool(local),
            drawable=bool(local) or entry.is_queryable,
        )

    def _opening_bounds(self, sites: list[LocalLayer]) -> Bounds:
        """The user's own sites if there are any; else the source of sites that spreads least."""
        own = [layer for layer in sites if layer.entry.name != "fires" and not self.is_sample]
        if boxes := [box for layer in own for box in layer.extents]:
            return extent_of(boxes)
        boxes = sites[-1].extents if sites else []
        default = catalogue().extents[self.domain]
        return extent_of([min(boxes, key=lambda box: shapely.box(*box).area, default=default)])

    def _served(self, layer: str, bounds: Bounds, zoom: float) -> gpd.GeoDataFrame:
        assert self._live is not None
        entry, area = self._entries[layer], snapped(bounds, zoom)
        simplify = 0 if layer == "parcels" else pixel(round(zoom)) / 2
        if layer == "fires":
            recent = entry.services[0]
            query = Query("1=1", area, largest_field(entry, recent), LIVE_FIRES, simplify)
            calls = [self._live.start(entry, recent, query)]
        else:
            calls = self._live.start_all(entry, Query("1=1", area, "", LIVE_FEATURES, simplify))
        frames, failure = gathered(calls)
        if failure:
            raise ServiceError(failure)
        frame = pd.concat(frames, ignore_index=True)
        return frame[~frame["confidential"]] if "confidential" in frame else frame
