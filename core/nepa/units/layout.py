"""Placing a project's units on the map, and adding up their acres."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import shapely
from shapely.geometry.base import BaseGeometry

from ...errors import InputError
from ...geo import measure
from ...geo.atlas import Atlas
from ...geo.boundary import boundary_from_geojson
from ...geo.feature import Feature
from ..phrasing import amount, capital, listed
from ..project import Project, Unit
from ..site import AGREEMENT, Site, find_place
from ..tables import vocabulary
from .buffers import WIDEST_FEET, widened, without_streams

MOST_NAMED = 3  # in a sentence; more are counted
LEAST_SHARED = 0.05  # acres; less is two drawings of one edge


@dataclass(frozen=True)
class PlacedUnit:
    unit: Unit
    name: str
    actions: list[str]  # its own, or else the project's
    acres: float  # as tested
    geometry: BaseGeometry | None = None
    measured: float = 0.0  # acres within the geometry
    is_partly_treated: bool = False  # so which of its ground is treated is not known

    @property
    def is_on_the_map(self) -> bool:
        return self.geometry is not None and not self.geometry.is_empty


@dataclass(frozen=True)
class Layout:
    units: list[PlacedUnit] = field(default_factory=list)
    site: Site | None = None  # the mapped units together
    acres: float = 0.0
    shared_acres: float = 0.0  # by which the units' own acres add up to more than that
    notices: list[str] = field(default_factory=list)

    @property
    def unmapped(self) -> list[str]:
        return [each.name for each in self.units if each.geometry is None]


def is_mapped(unit: Unit) -> bool:
    return unit.feature is not None or unit.geometry is not None


def has_mapped_units(project: Project) -> bool:
    return any(map(is_mapped, project.units))


def unit_name(unit: Unit, number: int) -> str:
    """`number` counts from 1."""
    return unit.name or unit.feature or f"Unit {number}"


def in_brief(names: Sequence[str]) -> str:
    """Such as "SU-1 and SU-4", or "1, 2, 3 and 197 more"."""
    more = [f"{len(names) - MOST_NAMED} more"] if len(names) > MOST_NAMED else []
    return listed([*names[:MOST_NAMED], *more])


def lay_out(project: Project, atlas: Atlas) -> Layout:
    """Raises InputError, naming the unit, for one that cannot be placed or has no size."""
    notices: list[str] = []
    units = [_placed(project, index, atlas, notices) for index in range(len(project.units))]
    notices[MOST_NAMED:] = [f"{len(notices) - MOST_NAMED} more notes on units are not shown."] * (
        len(notices) > MOST_NAMED
    )
    if project.stream_buffer_feet and has_mapped_units(project):
        units = _buffered(units, project.stream_buffer_feet, atlas, notices)
    acres = acres_together(units)
    site, shared = _site(units), round(sum(each.acres for each in units) - acres, 1)
    if sharing := _sharing(units):
        notices.append(
            f"{in_brief(sharing)} overlap. The {amount(shared, 'acre')} shared count once."
        )
    layout = Layout(units, site, acres, shared if sharing else 0.0, notices)
    if site and layout.unmapped:
        notices.append(f"No map was checked for what has no outline: {in_brief(layout.unmapped)}.")
    return layout


def acres_together(units: Sequence[PlacedUnit]) -> float:
    """Ground that two units share counts once, where both are known to treat it."""
    whole = [each for each in units if each.measured and not each.is_partly_treated]
    total = sum(each.acres for each in units)
    if not whole:
        return round(total, 2)
    ground = measure.acres(shapely.union_all([each.geometry for each in whole]))
    return round(total - sum(each.measured for each in whole) + ground, 1)


def harvest_acres(project: Project, layout: Layout) -> float | None:
    """The acres of all the cutting, where the units' own work tells it from the rest."""
    known = vocabulary().actions

    def harvests(actions: Sequence[str]) -> set[str]:
        sold = bool(project.commercial)
        return {a for a in actions if known[a].harvest or (sold and known[a].cuts_trees)}

    cut = [each for each in layout.units if harvests(each.actions)]
    if project.harvest_acres:
        named = acres_together([each for each in cut if each.unit.actions])
        return max(project.harvest_acres, named)
    placed = {action for each in cut for action in each.actions}
    if not cut or len(cut) == len(layout.units) or harvests(project.actions) - placed:
        return None  # it is all cut, or some cutting could be anywhere
    outside_units = max((project.acres or 0) - layout.acres, 0)
    return round(acres_together(cut) + outside_units, 2)


def unit_feature(atlas: Atlas, name: str) -> Feature:
    feature = find_place(atlas, name)
    if vocabulary().sites[feature.layer].kind == "fire":
        raise InputError(f"{feature.name} is a whole fire. Add a sector, a unit or a boundary.")
    return feature


def _placed(project: Project, index: int, atlas: Atlas, notices: list[str]) -> PlacedUnit:
    unit = project.units[index]
    name, stated = unit_name(unit, index + 1), unit.area
    subject = f"Unit “{name}”" if unit.name or unit.feature else name
    actions = unit.actions or project.proposed_actions or project.actions
    try:
        geometry, notes = _outline(unit, atlas)
    except InputError as error:
        raise InputError(f"{subject}: {error}") from None
    notices += [f"{subject}: {note}" for note in notes]
    measured = measure.acres(geometry) if geometry is not None else 0.0
    if not measured:
        if stated is None or (geometry is not None and not stated):
            raise InputError(f"{subject} needs its acres, or its miles and width_feet.")
        return PlacedUnit(unit, name, actions, stated, geometry)
    # As for a site: a feature of the map may be treated in part, and a boundary is the unit itself.
    is_part = bool(unit.feature and stated and stated < round(measured, 1))
    is_stated = is_part or (stated or 0) > measured * (1 - 1e-3)
    if stated and not is_part and abs(measured - stated) > AGREEMENT * stated:
        notices.append(
            f"{subject} measures {amount(round(measured, 1), 'acre')}, but "
            f"{amount(stated, 'acre')} were stated. The larger figure was tested."
        )
    acres = stated if stated and is_stated else measured
    return PlacedUnit(unit, name, actions, acres, geometry, measured, is_part)


def _outline(unit: Unit, atlas: Atlas) -> tuple[BaseGeometry | None, list[str]]:
    """A unit with both a feature and a geometry is that feature, trimmed."""
    if unit.geometry is not None:
        geometry, notes = boundary_from_geojson(unit.geometry)
    elif unit.feature:
        geometry, notes = unit_feature(atlas, unit.feature).geometry, []
    else:
        return None, []
    if unit.width_feet and shapely.get_dimensions(geometry) == 1:
        if unit.width_feet > WIDEST_FEET:
            raise InputError(f"width_feet cannot be more than {WIDEST_FEET:,}.")
        geometry = widened(geometry, unit.width_feet / 2, flat_ends=True)
    return geometry, notes


def _buffered(
    units: list[PlacedUnit], feet: float, atlas: Atlas, notices: list[str]
) -> list[PlacedUnit]:
    mapped = {at: each.geometry for at, each in enumerate(units) if each.geometry is not None}
    outlines, said = without_streams(list(mapped.values()), feet, atlas)
    notices += said
    units = list(units)
    for at, outline in zip(mapped, outlines, strict=True):
        each, left = units[at], measure.acres(outline)
        if each.measured:
            net = each.acres - each.measured + left
            acres = min(each.acres, left) if each.is_partly_treated or not left else net
            units[at] = replace(each, geometry=outline, measured=left, acres=max(acres, 0.0))
    if not any(each.is_on_the_map for each in units):
        raise InputError(f"A stream buffer of {amount(feet, 'foot')} leaves nothing of the units.")
    return units


def _site(units: list[PlacedUnit]) -> Site | None:
    mapped = [each for each in units if each.is_on_the_map]
    if not mapped:
        return None
    # A point or a line takes up a foot here, so that the site is one kind of shape.
    outlines = [each.geometry if each.measured else widened(each.geometry, 1) for each in mapped]
    names = [each.name for each in mapped]
    name = listed(names) if len(names) <= MOST_NAMED else f"the site of {len(names)} units"
    return Site(name, "unit", shapely.union_all(outlines))


def _sharing(units: list[PlacedUnit]) -> list[str]:
    """The names of the units that treat some of the same ground."""
    whole = [each for each in units if each.measured and not each.is_partly_treated]
    if len(whole) < 2:
        return []
    tree = shapely.STRtree([measure.repaired(measure.to_metres(each.geometry)) for each in whole])
    pairs = tree.query(tree.geometries, predicate="intersects")
    pairs = pairs[:, pairs[0] < pairs[1]]
    shared = shapely.area(shapely.intersection(*tree.geometries[pairs]))
    sharing = pairs[:, shared > LEAST_SHARED * measure.SQUARE_METRES_PER_ACRE]
    return [whole[at].name for at in sorted(set(sharing.flat))]


def buffered_site(site: Site, feet: float, atlas: Atlas) -> Site:
    """A site that is not made of units, less its stream buffers."""
    [left], said = without_streams([site.geometry], feet, atlas)
    if left.is_empty:
        buffer = amount(feet, "foot")
        raise InputError(f"{capital(site.name)} lies wholly within {buffer} of streams.")
    site = replace(site, notes=(*site.notes, *said))
    if left.equals(site.geometry):
        return site
    return replace(site, name=f"{site.name} without stream buffers", geometry=left, feature=None)
