"""A box for the proposed building, from whichever of its sizes the sheet gives."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from ..plan import Plan
from ..proposal import Setbacks
from .setbacks import Setback, inset, without_slivers

STEPS = 14  # of halving, which finds a footprint to within a fraction of a percent
LIKELY_SHAPE = 0.6  # a building's width over its depth, where neither is given
GIVES_WAY = (("rear", "rear_street"), ("side", "side_street"), ("front",))  # in this order


def stated_for(setbacks: Sequence[Setback], given: Setbacks) -> list[float | None]:
    """The sheet's figure for each lot line, if it has one."""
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
    stated = stated_for(setbacks, plan.building.setbacks)
    is_free = np.array([feet is None for feet in stated])
    usual = np.array([s.drawn if f is None else f for s, f in zip(setbacks, stated, strict=True)])
    box = inset(lot, setbacks, list(usual))
    wanted = footprint_of(plan) or min(box.area, most_footprint)
    if wanted <= box.area and not box.is_empty:
        held = [each for each, free in zip(setbacks, is_free, strict=True) if not free]
        return _cut_down(box, setbacks, held, wanted, plan.building.facade_length)
    kinds = np.array([each.kind for each in setbacks])
    stages = [usual, np.where(is_free, [each.least.lenient for each in setbacks], usual)]
    for yards in GIVES_WAY:
        stages.append(np.where(is_free & np.isin(kinds, yards), 0, stages[-1]))
    return _of_area(lambda feet: inset(lot, setbacks, list(feet)), stages, wanted)


def _cut_down(
    box: BaseGeometry,
    setbacks: Sequence[Setback],
    held: Sequence[Setback],
    wanted: float,
    facade: float | None,
) -> BaseGeometry:
    """By straight cuts, square to the front. It stays against the streets if it can."""
    out = setbacks[0].outward
    ways = np.array(
        [out, out[::-1] * (1, -1), -out, out[::-1] * (-1, 1)]
    )  # front, side, rear, side
    reach = (shapely.get_coordinates(box) @ ways.T).max(axis=0)
    depth, width = reach[0] + reach[2], reach[1] + reach[3]

    def cut(feet: np.ndarray) -> BaseGeometry:
        far = (reach - feet)[:, None] * ways
        return box & shapely.Polygon(far + np.roll(far, 1, axis=0)).convex_hull

    def marked(lines: Sequence[Setback]) -> np.ndarray:
        return np.isin(range(4), [np.argmax(ways @ each.outward) for each in lines])

    is_a_side, is_free = np.array([False, True, False, True]), ~marked(held)
    moves = is_free & ~marked([each for each in setbacks if each.kind in ("front", "side_street")])
    moves = moves if moves.any() else is_free
    sides, ends = moves & is_a_side, moves & ~is_a_side
    to_nothing = sides * width / max(sides.sum(), 1) + ends * depth / max(ends.sum(), 1)
    # The sides close in to the facade's length, or to a likely one, and then the rear comes up.
    likely = facade or max(np.sqrt(wanted * LIKELY_SHAPE), wanted / depth)
    narrowed = sides * max(width - likely, 0)
    if sides.sum() == 2:  # about the middle of the front, which on an L is not the lot's middle
        middle = ways @ setbacks[0].longest.line.centroid.coords[0]
        narrowed = sides * np.maximum(reach - middle - likely / 2, 0)
    stages = [np.zeros(4), narrowed, np.where(sides, narrowed, to_nothing), to_nothing]
    return without_slivers(_of_area(cut, stages, wanted))


def _of_area(
    shape_at: Callable[[np.ndarray], BaseGeometry], stages: list[np.ndarray], wanted: float
) -> BaseGeometry:
    """The shape on the way through the stages that has the area, or else the last."""
    first = shape_at(stages[0])
    if abs(first.area - wanted) < 1:
        return first

    def is_past(feet: np.ndarray) -> bool:
        return bool((shape_at(feet).area > wanted) != (first.area > wanted))

    for near, far in pairwise(stages):
        if is_past(far):
            for _ in range(STEPS):
                middle = (near + far) / 2
                near, far = (near, middle) if is_past(middle) else (middle, far)
            break
    return shape_at(far)
