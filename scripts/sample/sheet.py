"""A drawing in metres east and north of an origin."""

from dataclasses import dataclass, field

from shapely.geometry.base import BaseGeometry

Row = tuple[BaseGeometry | None, dict[str, object]]


@dataclass
class Sheet:
    domain: str
    origin: tuple[float, float]  # longitude, latitude
    caveats: dict[str, str]
    layers: dict[str, list[Row]] = field(default_factory=dict)

    def add(self, layer: str, shape: BaseGeometry | None, **properties: object) -> None:
        self.layers.setdefault(layer, []).append((shape, properties))
