"""A box for the proposed building, from whichever of its sizes the sheet gives."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from shapely.geometry.base import BaseGeometry

from ..plan import Plan
from .setbacks import Setback, inset

STEPS = 14  # of halving, which finds a footprint to within a fraction of a percent
WIDE = 80  # feet
GIVES_WAY = (("rear", "rear_street"), ("side", "side_street"), ("front",))  # in this order


def proposed_setbacks(plan: Plan, setbacks: Sequence[Setback]) -> list[float | None]:
    given = plan.building.setbacks
    sides = sorted(given.side)
    order = sorted((s.is_narrow for s in setbacks if s.kind == "side"), reverse=True)
    by_side = dict(zip(order, sides, strict=False))
    by_kind = {"front": given.front, "side_street": given.side_street}
    by_kind |= {"rear": given.rear, "rear_street": given.rear}
    return [by_side.get(s.is_narrow) if s.kind == "side" else by_kind[s.kind] for s in setbacks]


def footprint_of(plan: Plan) -> float | None:
    building = plan.building
    by_floors = plan.floor_area and building.stories and plan.floor_area / np.ceil(building.stories)
    return building.footprint or (float(by_floors) if by_floors else None)


def place_building(
    plan: Plan, lot: BaseGeometry, setbacks: Sequence[Setback], most_footprint: float
) -> BaseGeometry:
    """It keeps the setbacks that are stated. The others start at the required ones, and move in
    or out until the footprint is right.
    """
    stated = proposed_setbacks(plan, setbacks)
    is_free = np.array([feet is None for feet in stated])
    usual = np.array([s.drawn if f is None else f for s, f in zip(setbacks, stated, strict=True)])
    kinds = np.array([each.kind for each in setbacks])
    box = inset(lot, setbacks, list(usual))
    if (front := plan.building.facade_length) and (sides := is_free & (kinds == "side")).any():
        spare = _extent(box, setbacks[0]) - front
        usual = np.maximum(usual + sides * spare / sides.sum(), 0)
        is_free &= ~sides
        box = inset(lot, setbacks, list(usual))
    wanted = footprint_of(plan) or min(box.area, most_footprint)
    if wanted <= box.area:
        moves = is_free & np.isin(kinds, ["rear", "rear_street", "side"])
        moves = moves if moves.any() else is_free
        across = np.char.startswith(kinds, "side")
        reach = [_extent(box, each, is_along=False) for each in setbacks]
        # On a narrow lot the sides close in more slowly, or the building would be a wall.
        pace = min(_extent(box, setbacks[0]) / WIDE, 1) / max((moves & across).sum(), 1)
        stages = [usual, usual + moves * np.where(across, pace, 1) * reach, usual + moves * reach]
    else:
        stages = [usual, np.where(is_free, [each.least.lenient for each in setbacks], usual)]
        for yards in GIVES_WAY:
            stages.append(np.where(is_free & np.isin(kinds, yards), 0, stages[-1]))
    return _of_area(lot, setbacks, stages, wanted)


def _of_area(
    lot: BaseGeometry, setbacks: Sequence[Setback], stages: list[np.ndarray], wanted: float
) -> BaseGeometry:
    """The box on the way through these sets of setbacks that has the area, or else the last."""

    def is_larger(feet: np.ndarray) -> bool:
        return bool(inset(lot, setbacks, list(feet)).area > wanted)

    at_first = is_larger(stages[0])
    if abs(inset(lot, setbacks, list(stages[0])).area - wanted) < 1:
        return inset(lot, setbacks, list(stages[0]))
    for near, far in pairwise(stages):
        if is_larger(far) != at_first:
            for _ in range(STEPS):
                middle = (near + far) / 2
                near, far = (middle, far) if is_larger(middle) == at_first else (near, middle)
            break
    return inset(lot, setbacks, list(far))


def _extent(shape: BaseGeometry, setback: Setback, *, is_along: bool = True) -> float:
    """How far the shape reaches along a lot line, or else away from it."""
    if shape.is_empty:
        return 0
    outward = max(setback.edges, key=lambda each: each.line.length).outward
    way = outward[::-1] * (1, -1) if is_along else outward
    return float(np.ptp(np.array(shape.convex_hull.exterior.coords) @ way))
