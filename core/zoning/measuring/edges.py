"""The straight edges of many outlines, as arrays with one entry for each edge."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely
from shapely import GeometryType

from ...geo.catalogue import catalogue
from ...geo.measure import FEET_PER_METRE, METRES_PER_DEGREE, plane_at

# In degrees. A vertex within half a foot of a straight line is no corner.
STRAIGHT = 0.5 / FEET_PER_METRE / METRES_PER_DEGREE


def city_centre() -> tuple[float, float]:
    west, south, east, north = catalogue().extents["zoning"]
    return (west + east) / 2, (south + north) / 2


@dataclass(frozen=True)
class Edges:
    """In feet from the city's centre. Each outline's edges are together, and run anticlockwise."""

    lots: int  # how many outlines were given
    lot: np.ndarray  # the place of each edge's outline among them
    start: np.ndarray
    end: np.ndarray

    @classmethod
    def of(cls, outlines: np.ndarray) -> "Edges":
        """From longitude and latitude. An outline in several parts, or with a hole, gets none."""
        parts = shapely.get_geometry(outlines, 0)
        is_plain = shapely.get_type_id(parts) == GeometryType.POLYGON
        is_plain &= shapely.get_num_geometries(outlines) == 1
        is_plain &= shapely.get_num_interior_rings(parts) == 0
        parts[~is_plain] = None
        simple = shapely.simplify(parts, STRAIGHT, preserve_topology=False)
        rings = shapely.get_exterior_ring(shapely.orient_polygons(simple))
        points, lot = shapely.get_coordinates(rings, return_index=True)
        points = np.column_stack(plane_at(city_centre())(*points.T))
        within = lot[:-1] == lot[1:]
        return cls(len(outlines), lot[:-1][within], points[:-1][within], points[1:][within])

    @cached_property
    def length(self) -> np.ndarray:
        return np.asarray(np.hypot(*(self.end - self.start).T))

    @cached_property
    def along(self) -> np.ndarray:
        return np.asarray((self.end - self.start) / self.length[:, None])

    @cached_property
    def outward(self) -> np.ndarray:
        return np.column_stack([self.along[:, 1], -self.along[:, 0]])

    @cached_property
    def after(self) -> np.ndarray:
        """The place of the next edge around the same outline."""
        following = np.arange(1, len(self.lot) + 1)
        is_last = following == np.searchsorted(self.lot, self.lot, side="right")
        return np.where(is_last, np.searchsorted(self.lot, self.lot), following)

    @cached_property
    def before(self) -> np.ndarray:
        return np.argsort(self.after)

    def at(self, share: float) -> np.ndarray:
        """The point that far along each edge."""
        return np.asarray(self.start + share * (self.end - self.start))

    def total(self, values: np.ndarray) -> np.ndarray:
        """The sum for each lot, of a number or a vector for each edge."""
        if values.ndim == 2:
            return np.column_stack([self.total(column) for column in values.T])
        return np.bincount(self.lot, values, self.lots)

    def best(self, scores: np.ndarray) -> np.ndarray:
        """For each edge, the place of its lot's highest-scoring edge."""
        order = np.lexsort((-scores, self.lot))
        return order[np.searchsorted(self.lot, self.lot)]

    def beside(self, marked: np.ndarray) -> np.ndarray:
        return np.asarray(marked[self.before] | marked[self.after])


def dot(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    return np.asarray(np.einsum("ij,ij->i", one, other))


def cross(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    return np.asarray(one[:, 0] * other[:, 1] - one[:, 1] * other[:, 0])


def unit(vectors: np.ndarray) -> np.ndarray:
    """A vector of no length stays so."""
    return np.asarray(vectors / np.maximum(np.hypot(*vectors.T), 1e-9)[:, None])
