"""What the map shows in each unit."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from ...briefing import Overlap
from ...geo import measure
from ...geo.atlas import Atlas, Crossing
from ...geo.overlaps import SLIVER_METRES
from ..resources import Survey
from .layout import Layout, PlacedUnit

# A hit with no shape, such as severity read from a service, cannot be shared out among the units.
# Up to this many are then screened one by one.
MOST_SCREENED_APART = 12
NO_OUTLINE = "The unit has no outline."
NOT_BY_UNIT = "It overlaps the project, but could not be told apart by unit."
INCOMPLETE = "The map is incomplete, so a miss does not show that the unit is clear."


@dataclass(frozen=True)
class UnitRow:
    name: str
    acres: float  # as tested
    actions: list[str]
    severity: dict[str, float]  # acres within its outline, the most severe class first
    survey: Survey  # every layer: overlap, clear or not checked
    geometry: BaseGeometry | None  # as screened, so less any stream buffer
    feature: str | None


def unit_rows(layout: Layout, whole: Survey, atlas: Atlas) -> list[UnitRow]:
    """One for each of the project's units, in their order. `whole` is the survey of them all."""
    mapped = {at: each for at, each in enumerate(layout.units) if each.is_on_the_map}
    found = dict(zip(mapped, _surveys(list(mapped.values()), whole, atlas), strict=True))
    layers = dict.fromkeys(each.layer for each in whole.overlaps)
    unknown = Survey([_miss(layer, NO_OUTLINE) for layer in layers])
    all_buffer = Survey([_miss(layer) for layer in layers])
    rows = []
    for at, each in enumerate(layout.units):
        survey = found.get(at, unknown if each.geometry is None else all_buffer)
        acres = round(each.acres, 1 if each.measured else 2)
        severity, geometry = survey.severity(each.measured), each.geometry if at in found else None
        rows.append(
            UnitRow(each.name, acres, each.actions, severity, survey, geometry, each.unit.feature)
        )
    return rows


def _surveys(units: list[PlacedUnit], whole: Survey, atlas: Atlas) -> list[Survey]:
    if len(units) < 2:
        return [whole] * len(units)
    hits = [each for each in whole.crossings if each.overlap.status == "overlap"]
    shapeless = {each.overlap.layer for each in hits if each.feature is None}
    if shapeless and len(units) <= MOST_SCREENED_APART:
        return [Survey(atlas.overlaps(each.geometry)) for each in units]
    outlines = [measure.repaired(measure.to_metres(each.geometry)) for each in units]
    tree = shapely.STRtree([each if each.area else each.buffer(1) for each in outlines])
    found: list[list[Crossing]] = [[] for _ in units]
    for hit in hits:
        for at, overlap in _shares(hit, tree).items():
            found[at].append(Crossing(overlap))
    doubts = {layer.name: INCOMPLETE for layer in atlas.layers if layer.partial}
    doubts = {layer: why for layer, why in doubts.items() if layer not in whole.layers("clear")}
    if atlas.is_sample and not whole.layers("clear"):  # some unit lies beyond the sample
        doubts |= dict.fromkeys(whole.layers("overlap"), INCOMPLETE)
    doubts |= {each.layer: each.note for each in whole.overlaps if each.status == "not_checked"}
    doubts |= dict.fromkeys(shapeless, NOT_BY_UNIT)
    misses = {each.layer: _miss(each.layer, doubts.get(each.layer)) for each in whole.overlaps}
    for crossings in found:
        met = {each.overlap.layer for each in crossings}
        crossings += [miss for layer, miss in misses.items() if layer not in met]
    return list(map(Survey, found))


def _shares(hit: Crossing, units: shapely.STRtree) -> dict[int, Overlap]:
    """The part of one overlap that lies in each unit. Only pieces that are near are compared."""
    if hit.feature is None:
        return {}
    parts = shapely.get_parts(measure.repaired(measure.to_metres(hit.feature.geometry)))
    near, met = units.query(parts, predicate="intersects")
    pieces: dict[int, list[BaseGeometry]] = defaultdict(list)
    for at, piece in zip(
        met, shapely.intersection(parts[near], units.geometries[met]), strict=True
    ):
        pieces[int(at)].append(piece)
    shares = {}
    for at, own in pieces.items():
        areas, lengths = shapely.area(own), shapely.length(own)
        size = {}
        if hit.feature.geometry.area:
            # Neighbouring units share an edge, and so each touches what lies in the other.
            is_much = areas.sum() >= units.geometries[at].area / 2
            if not (is_much or np.any(2 * areas > SLIVER_METRES * lengths)):
                continue
            acres = float(areas.sum()) / measure.SQUARE_METRES_PER_ACRE
            size = {"acres": round(acres, 1 if acres >= 10 else 3)}
        elif hit.feature.geometry.length:
            if lengths.sum() < SLIVER_METRES:
                continue
            size = {"miles": round(sum(measure.miles(measure.to_degrees(p)) for p in own), 2)}
        shares[at] = hit.overlap.model_copy(update=size)
    return shares


def _miss(layer: str, doubt: str | None = None) -> Crossing:
    status = "clear" if doubt is None else "not_checked"
    return Crossing(Overlap(layer=layer, status=status, note=doubt or ""))
