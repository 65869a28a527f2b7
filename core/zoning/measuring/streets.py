"""Which edges of a lot lie on a street.

No layer has the streets' own edges. An edge is on a street if a centre line runs beside it with no
lot between them. With no centre lines, a complete parcel layer shows streets as its wide gaps.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import shapely

from ...geo.atlas import Atlas
from ...geo.geocoding.address_book import Street
from ...geo.measure import plane_at, to_feet
from .edges import Edges, city_centre, cross, dot, unit

# All in feet, from an edge to a centre line.
SURELY_A_STREET = 50  # nearer than this, there is no room for a lot between them
PERHAPS_A_STREET = 58  # a wide street, or a narrow lot and a narrow street
WIDEST = 90  # where the lot's address, or a complete layer, shows that nothing lies between
HALF_A_BLOCK = 220
SHORTEST_FRONTAGE = 8
NEXT_DOOR, PAST_AN_ALLEY = 3, 28  # from an edge, to where another lot is looked for
PARALLEL = np.cos(np.radians(35))
LONGEST_CLIP = 25  # of an edge that cuts off a street corner
NO_STREET, UNNAMED = -1, 0
FIT_ON, FEWEST_TO_FIT = 400, 20  # lots


@dataclass(frozen=True)
class Frontage:
    """One entry for each edge."""

    street: np.ndarray  # a place in `StreetMap.names`, or NO_STREET
    is_sure: np.ndarray  # that it lies on that street
    is_addressed: np.ndarray  # the lot's address is on that street
    is_clip: np.ndarray
    faces_its_street: np.ndarray  # from behind another lot, where the lot itself is on none


class StreetMap:
    """The centre lines and the true outlines of an atlas. Get it by `atlas.derived(StreetMap)`."""

    def __init__(self, atlas: Atlas) -> None:
        streets, self._parcels = atlas.frame("streets"), atlas.frame("parcels")
        self._has_every_lot = atlas.is_complete("parcels")
        lines = np.array([]) if streets is None else streets.geometry.to_numpy()
        codes, names = pd.factorize(pd.Series([] if streets is None else streets["name"]))
        self.names: list[str] = ["", *names]
        self._keys = _street_keys(pd.Series(self.names, dtype="str"))
        parts, row = shapely.get_parts(lines.astype(object), return_index=True)
        points, part = shapely.get_coordinates(to_feet(parts, city_centre()), return_index=True)
        within = part[:-1] == part[1:]
        self._start, self._span = points[:-1][within], np.diff(points, axis=0)[within]
        self._name = codes[row[part[:-1][within]]] + 1
        self._tree = shapely.STRtree(_segments(self._start, self._span))
        self._shift = np.zeros(2)
        self._shift = self._fitted_shift()

    @property
    def can_tell(self) -> bool:
        return self._has_every_lot or len(self._name) > 0

    def frontage(self, edges: Edges, addresses: pd.Series) -> Frontage:
        """`addresses` has one for each outline."""
        keys = _street_keys(addresses)
        if len(self._name):
            street, feet = self._nearest(edges)
            is_addressed = self._is_addressed(edges, street, keys)
            is_sure = (feet <= SURELY_A_STREET) | self._has_every_lot
            has_its_own = edges.total(is_addressed & (feet <= PERHAPS_A_STREET))[edges.lot] > 0
            is_sure |= is_addressed & ((feet <= PERHAPS_A_STREET) | ~has_its_own)
            is_open = (street != NO_STREET) & (is_sure | (feet <= PERHAPS_A_STREET))
            looks = [(0.5, np.full(len(feet), NEXT_DOOR)), (0.5, np.minimum(feet / 2, 35))]
        else:
            street, is_addressed = np.full(len(edges.lot), UNNAMED), np.zeros(len(edges.lot), bool)
            is_open = is_sure = np.full(len(edges.lot), self._has_every_lot)
            # Near both ends, since the middle of a rear line may look down an alley.
            reaches = [(0.5, NEXT_DOOR), (0.1, PAST_AN_ALLEY), (0.9, PAST_AN_ALLEY)]
            looks = [(share, np.full(len(street), feet)) for share, feet in reaches]
        is_open = is_open.copy()
        for share, out in looks:
            points = edges.at(share)[is_open] + edges.outward[is_open] * out[is_open, None]
            is_open[is_open] = ~self._are_in_a_lot(points)
        is_sure = is_sure & is_open
        is_clip = (edges.length <= LONGEST_CLIP) & is_sure[edges.before] & is_sure[edges.after]
        turn = dot(edges.outward[edges.before], edges.outward[edges.after])
        is_clip &= (turn > -0.5) & (turn < PARALLEL)
        street = np.where(is_clip, street[edges.before], np.where(is_open, street, NO_STREET))
        is_behind = edges.total(edges.length * is_sure)[edges.lot] < SHORTEST_FRONTAGE
        beyond, _ = self._nearest(edges, is_behind, HALF_A_BLOCK)
        faces_it = self._is_addressed(edges, beyond, keys)
        return Frontage(street, is_sure | is_clip, is_addressed & is_open, is_clip, faces_it)

    def _nearest(
        self, edges: Edges, among: np.ndarray | None = None, reach: float = WIDEST
    ) -> tuple[np.ndarray, np.ndarray]:
        """The first centre line met on going straight out from each edge, and how far it is."""
        origin = edges.at(0.5) + self._shift
        asked = np.arange(len(origin)) if among is None else np.flatnonzero(among)
        edge, segment = self._tree.query(_segments(origin[asked], edges.outward[asked] * reach))
        edge = asked[edge]
        span, gap = self._span[segment], self._start[segment] - origin[edge]
        is_parallel = np.abs(dot(unit(span), edges.along[edge])) >= PARALLEL
        edge, segment, span, gap = (each[is_parallel] for each in (edge, segment, span, gap))
        slant = cross(edges.outward[edge], span)
        feet, share = cross(gap, span) / slant, cross(gap, edges.outward[edge]) / slant
        hits = np.flatnonzero((feet > 0) & (feet <= reach) & (np.abs(share - 0.5) <= 0.501))
        hits = hits[np.argsort(-feet[hits])]  # the nearest is written last
        street, distance = np.full(len(origin), NO_STREET), np.full(len(origin), np.inf)
        street[edge[hits]], distance[edge[hits]] = self._name[segment[hits]], feet[hits]
        return street, distance

    def _is_addressed(self, edges: Edges, street: np.ndarray, keys: np.ndarray) -> np.ndarray:
        return np.asarray((street > UNNAMED) & (self._keys[street] == keys[edges.lot]))

    def _are_in_a_lot(self, points: np.ndarray) -> np.ndarray:
        """An approximate outline does not count, as it may spill over its neighbours."""
        found = np.zeros(len(points), bool)
        if self._parcels is not None:
            placed = shapely.points(
                *plane_at(city_centre())(points[:, 0], points[:, 1], inverse=True)
            )
            point, parcel = self._parcels.sindex.query(placed)
            is_true = self._parcels["true_outline"].to_numpy(bool)[parcel]
            point, outlines = point[is_true], self._parcels.geometry.to_numpy()[parcel[is_true]]
            found[point[shapely.intersects(outlines, placed[point])]] = True
        return found

    def _fitted_shift(self) -> np.ndarray:
        """How far the centre lines lie from where the outlines would have them.

        Layers of different datums can be 15 ft apart, which is half a lot. Then the lots that
        face one way all seem farther from their streets, and those that face the other way nearer.
        """
        if self._parcels is None or not len(self._name):
            return np.zeros(2)
        rows = np.flatnonzero(self._parcels["true_outline"].to_numpy(bool))
        lots = self._parcels.iloc[rows[:: max(len(rows) // FIT_ON, 1)]]
        edges = Edges.of(lots.geometry.to_numpy())
        street, feet = self._nearest(edges)
        is_front = self._is_addressed(edges, street, _street_keys(lots["name"]))

        def along(axis: int) -> float:
            ways = [feet[is_front & (sign * edges.outward[:, axis] > 0.9)] for sign in (1, -1)]
            is_enough = min(map(len, ways)) >= FEWEST_TO_FIT
            return float(np.median(ways[0]) - np.median(ways[1])) / 2 if is_enough else 0

        return np.array([along(0), along(1)])


def _segments(start: np.ndarray, span: np.ndarray) -> np.ndarray:
    return np.asarray(shapely.linestrings(np.stack([start, start + span], axis=1)))


def _street_keys(addresses: pd.Series) -> np.ndarray:
    """Each address's street, without its number, direction or type, as a whole number."""
    codes, lines = pd.factorize(addresses.fillna("").str.replace(r"^\d\S* ", "", regex=True))
    keys = np.array([hash(Street.of(line).name) for line in lines], np.int64)
    return np.asarray(keys[codes])
