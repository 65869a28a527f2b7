"""One domain's maps: local copies first, and the publishers' services where those fall short."""

import geopandas as gpd
import shapely
from shapely.geometry.base import BaseGeometry

from ..briefing import Domain
from ..settings import Settings
from ..shelf import Shelf
from .catalogue import Bounds, Entry, Layer, catalogue, slug
from .drawing import drawable, nothing
from .feature import Feature
from .local import LocalLayer, extent_of, features, sample_layers, shelved_layers
from .overlaps import Crossing, Site, clear, crossings, not_checked

__all__ = ["Atlas", "Crossing", "Layer"]


class Atlas:
    def __init__(self, domain: Domain, local: dict[str, LocalLayer], is_sample: bool) -> None:
        self.domain, self.is_sample, self._local = domain, is_sample, local
        self._entries = {entry.name: entry for entry in catalogue().of(domain)}
        self._entries |= {name: layer.entry for name, layer in local.items()}
        self._sites = [
            local[e.name] for e in self._entries.values() if e.role == "site" and e.name in local
        ]
        self.layers = [
            self._layer(e) for e in self._entries.values() if e.role != "lookup" and e.name in local
        ]
        extents = [box for layer in self._sites for box in layer.extents]
        self.bounds = extent_of(extents) if extents else catalogue().extents[domain]

    @classmethod
    def open(
        cls, domain: Domain, shelf: Shelf, settings: Settings, *, sample: bool = False
    ) -> "Atlas":
        local = {} if sample else shelved_layers(shelf, domain)
        return cls(domain, local or sample_layers(domain), not local)

    def _layer(self, entry: Entry) -> Layer:
        local = self._local[entry.name]
        return Layer(
            entry.name,
            entry.title,
            entry.role,
            entry.color,
            entry.min_zoom,
            local.source,
            local.caveat,
            local.partial,
            True,
        )

    def frame(self, layer: str) -> gpd.GeoDataFrame | None:
        return self._local[layer].frame if layer in self._local else None

    def in_view(self, layer: str, bounds: Bounds, zoom: float) -> gpd.GeoDataFrame:
        if layer not in self._local or zoom < self._entries[layer].min_zoom:
            return nothing()
        return drawable(self._local[layer].frame, bounds, zoom)

    def at(self, lon: float, lat: float, *, tolerance: float = 0.0) -> list[Feature]:
        point = shapely.Point(lon, lat)
        found = []
        for layer in self._sites:
            near = (
                point.buffer(tolerance)
                if tolerance and layer.entry.name == "damage_points"
                else point
            )
            hits = features(layer.entry.name, layer.touching(near))
            found += hits[:1] if layer.entry.name == "parcels" else hits
        return found

    def feature(self, feature_id: str) -> Feature | None:
        return next(filter(None, (layer.get(feature_id) for layer in self._sites)), None)

    def find(self, text: str) -> list[Feature]:
        return [
            f
            for layer in self._sites
            if self.domain == "nepa"
            for f in features(layer.entry.name, layer.frame)
            if slug(text) in slug(f"{f.id} {f.name}")
        ]

    def overlaps(self, geometry: BaseGeometry) -> list[Crossing]:
        site, found = Site(geometry), []
        for entry in self._entries.values():
            if entry.role != "overlay":
                continue
            local = self._local.get(entry.name)
            if not local:
                found += not_checked(entry, "This layer is not loaded.")
                continue
            hits = crossings(site, entry, local.touching(site.search), local.caveat)
            found += hits or (
                not_checked(entry, "The local copy is partial.")
                if local.partial
                else clear(entry, local.caveat)
            )
        return found

    def districts(self, parcel: Feature) -> list[tuple[str, float]]:
        zoning = parcel.properties.get("zoning")
        return [(zoning, 1.0)] if zoning else []

    def inside_city(self, lon: float, lat: float) -> bool | None:
        limits = self._local.get("city_limits")
        return len(limits.touching(shapely.Point(lon, lat))) > 0 if limits else None
