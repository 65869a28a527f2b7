"""Each edge as front, side or rear, and the width and depth that follow.

The definitions are cited in data/zoning/lots.toml.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import get_args

import numpy as np

from ...results import LineKind
from ..proposal import Compass
from .edges import Edges, cross, dot, unit
from .streets import NO_STREET, SHORTEST_FRONTAGE, Frontage

KINDS: tuple[LineKind, ...] = get_args(LineKind)
POINTS: tuple[Compass, ...] = get_args(Compass)
FACING = np.cos(np.radians(45))  # lines that turn by more than this make a corner
LONGEST_JOG = 6  # feet; a shorter step in a side is part of that side
A_TIE = 1  # feet; between frontages this alike, the address decides


@dataclass(frozen=True)
class LotLines:
    """A figure is NaN for a lot with no front."""

    edges: Edges
    frontage: Frontage
    front: Compass | None = None  # chosen in place of the ordinance's
    corner: bool | None = None  # as stated, which settles a street that is in doubt

    @cached_property
    def kinds(self) -> np.ndarray:
        """For each edge, a place in KINDS."""
        is_rear = self._is_rear
        by_kind = {
            "front": self._is_front,
            "rear_street": is_rear & self._on_a_street,
            "rear": is_rear,
            "side_street": self._on_a_street & (self.corner is not False),
        }
        places = [KINDS.index(kind) for kind in by_kind]
        return np.select(list(by_kind.values()), places, KINDS.index("side"))

    @cached_property
    def has_front(self) -> np.ndarray:
        return self.edges.total(self._is_front) > 0

    @cached_property
    def facing(self) -> np.ndarray:
        """For each lot, the way out through its front."""
        edges = self.edges
        return unit(edges.total(edges.outward * (edges.length * self._is_main_front)[:, None]))

    @cached_property
    def is_corner(self) -> np.ndarray:
        """For each lot 1 or 0, or NaN where a street is in doubt."""
        edges, is_side = self.edges, ~self._is_front & ~self._is_rear
        sure = edges.total(edges.length * (is_side & self._on_a_street)) >= SHORTEST_FRONTAGE
        perhaps = edges.total(edges.length * (is_side & self.in_doubt)) >= SHORTEST_FRONTAGE
        has_a_street = self.has_front & (edges.total(self._on_a_street) > 0)
        return np.where(sure, 1, np.where(perhaps | ~has_a_street, np.nan, 0))

    @cached_property
    def in_doubt(self) -> np.ndarray:
        """For each edge, whether it may lie on a street that it is not taken to."""
        return np.asarray((self.frontage.street != NO_STREET) & ~self._on_a_street)

    @cached_property
    def depth(self) -> np.ndarray:
        """From the front to the rear, the way that the sides run; in a triangle, to its tip."""
        edges = self.edges
        tips = np.zeros(edges.lots)
        np.maximum.at(tips, edges.lot, self._behind_the_front(edges.start))
        rear = self._mean(self._behind_the_front(edges.at(0.5)), self._is_rear)
        return np.where(self.has_front, np.where(np.isnan(rear), tips, rear) / self._lean, np.nan)

    def width(self, setback: float) -> np.ndarray:
        """Between the sides, square to them, at `setback` feet behind the front."""
        edges = self.edges
        back = np.clip(setback, 1, np.maximum(self.depth * self._lean / 2, 1))[edges.lot]
        start, end = self._behind_the_front(edges.start), self._behind_the_front(edges.end)
        crosses = (start < back) != (end < back)
        share = np.divide(back - start, end - start, out=np.zeros(len(back)), where=crosses)
        met = edges.start + share[:, None] * (edges.end - edges.start)
        across = cross(self.facing[edges.lot], met)
        chord = np.abs(edges.total(across * np.sign(end - start) * crosses))
        return np.where(self.has_front, chord * self._lean, np.nan)

    @cached_property
    def _on_a_street(self) -> np.ndarray:
        frontage = self.frontage
        return np.asarray(frontage.is_sure | ((frontage.street != NO_STREET) & bool(self.corner)))

    @cached_property
    def _is_front(self) -> np.ndarray:
        edges, frontage = self.edges, self.frontage
        scores = self._as_chosen() if self.front else self._by_the_ordinance()
        lead = edges.best(scores)
        is_alike = dot(edges.outward, edges.outward[lead]) > FACING
        on_its_street = (frontage.street == frontage.street[lead]) | frontage.is_clip
        # Off any street, only the lead's own line counts, and not a step further back.
        is_level = np.abs(dot(edges.at(0.5) - edges.start[lead], edges.outward[lead])) < 5
        is_along = np.where(frontage.is_sure[lead], frontage.is_sure & on_its_street, is_level)
        return np.asarray(is_alike & is_along & np.isfinite(scores[lead]))

    @cached_property
    def _is_main_front(self) -> np.ndarray:
        return np.asarray(self._is_front & ~self.frontage.is_clip)

    def _as_chosen(self) -> np.ndarray:
        assert self.front
        angle = np.radians(45 * POINTS.index(self.front))
        facing = self.edges.outward @ np.array([np.sin(angle), np.cos(angle)])
        is_a_line = (facing > 0.5) & ~self.frontage.is_clip
        scores = facing + self.frontage.is_sure / 4 + np.minimum(self.edges.length, 30) / 100
        return np.where(is_a_line, scores, -np.inf)

    def _by_the_ordinance(self) -> np.ndarray:
        """The shortest frontage of a corner lot, and otherwise the street of the address."""
        edges, frontage = self.edges, self.frontage
        longest = edges.outward[edges.best(edges.length)]
        turn = np.arctan2(cross(longest, edges.outward), dot(longest, edges.outward))
        side = np.round(turn / (np.pi / 2)).astype(int) % 4
        counts = frontage.is_sure & ~frontage.is_clip
        keys = (edges.lot * 4 + side) * (frontage.street.max(initial=0) + 2) + frontage.street + 1
        group = np.unique(keys, return_inverse=True)[1]
        feet = np.bincount(group, edges.length * counts)[group]
        counts &= feet >= SHORTEST_FRONTAGE
        turns = (edges.total(counts & (side % 2 == 0)) * edges.total(counts & (side % 2 == 1))) > 0
        address_is_worth = np.where(turns[edges.lot], A_TIE, 1e6)
        scores = frontage.is_addressed * address_is_worth - feet + edges.length / 1e6
        behind = np.where(frontage.faces_its_street, edges.length - 1e7, -np.inf)
        return np.where(counts, scores, behind)

    @cached_property
    def _is_rear(self) -> np.ndarray:
        """Those nearly opposite the front, or else the most nearly. A triangle has none."""
        edges = self.edges
        opposite = -dot(edges.outward, self.facing[edges.lot])
        opposite[self._is_front | edges.beside(self._is_front)] = -1
        is_facing = opposite > FACING
        is_a_jog = (edges.length < LONGEST_JOG) & ~edges.beside(is_facing)
        farthest = -dot(edges.at(0.5), self.facing[edges.lot])
        lead = edges.best(np.where(is_facing, 1e6 + farthest, opposite))
        is_most = (lead == np.arange(len(lead))) & (opposite > 0.2)
        return np.asarray((is_facing & ~is_a_jog) | is_most)

    @cached_property
    def _lean(self) -> np.ndarray:
        """The cosine of the angle by which each lot's sides lean from square to its front."""
        edges = self.edges
        outward = dot(edges.along, self.facing[edges.lot])
        is_side = ~self._is_front & ~self._is_rear & (np.abs(outward) > 0.5)
        way = unit(edges.total((edges.end - edges.start) * (np.sign(outward) * is_side)[:, None]))
        lean = dot(way, self.facing)
        return np.where(lean > 0, lean, 1)

    @cached_property
    def _front_line(self) -> np.ndarray:
        edges = self.edges
        return self._mean(dot(edges.at(0.5), self.facing[edges.lot]), self._is_main_front)

    def _behind_the_front(self, points: np.ndarray) -> np.ndarray:
        lot = self.edges.lot
        return np.asarray(np.nan_to_num(self._front_line[lot] - dot(points, self.facing[lot])))

    def _mean(self, values: np.ndarray, among: np.ndarray) -> np.ndarray:
        """For each lot, over those edges by their length."""
        edges = self.edges
        feet, means = edges.total(edges.length * among), np.full(edges.lots, np.nan)
        np.divide(edges.total(values * edges.length * among), feet, out=means, where=feet > 0)
        return means


def compass_of(way: np.ndarray) -> Compass:
    return POINTS[round(float(np.degrees(np.arctan2(way[0], way[1]))) / 45) % 8]
