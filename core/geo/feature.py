"""A thing on the map."""

from dataclasses import dataclass, field
from typing import Any

from shapely.geometry import mapping
from shapely.geometry.base import BaseGeometry


@dataclass(frozen=True)
class Feature:
    layer: str
    id: str
    name: str
    geometry: BaseGeometry  # longitude and latitude
    properties: dict[str, Any] = field(default_factory=dict)  # JSON values only

    def to_geojson(self) -> dict[str, Any]:
        return {
            "type": "Feature",
            "id": self.id,
            "geometry": mapping(self.geometry),
            "properties": {**self.properties, "layer": self.layer, "name": self.name},
        }
