"""Adding units to the project under discussion, and taking them out."""

from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel, Field
from pydantic.json_schema import SkipJsonSchema

from ....briefing import Finding
from ....errors import InputError
from ....nepa.phrasing import amount, capital
from ....nepa.project import MOST_UNITS, Actions, Amount, Name, Project, Unit
from ....nepa.site import Site, UnknownPlaceError
from ....nepa.units.changing import site_as_units, unit_names, with_units, without_unit
from ....nepa.units.layout import has_mapped_units, in_brief
from ....nepa.units.sources import feature_unit, units_in_geojson
from ...tool import Context, tool
from .notes import OUTLINE, ProjectNotes
from .screening import screened, with_alerts

NOTHING_TO_ADD = "Which unit? Click one, name it, draw or upload a boundary, or give its size."
STATED_EARLIER = "Stated earlier"


class NewUnits(BaseModel):
    features: list[Name] = Field(
        default=[], max_length=MOST_UNITS, description="Ids or names of the map's sectors or units."
    )
    geometry: dict[str, Any] | None = Field(
        default=None, description="GeoJSON, exactly as given. Each polygon feature is a unit."
    )
    name: Name | None = Field(default=None, description="For one new unit.")
    acres: Amount | None = Field(default=None, description="Of one new unit, if the user said.")
    miles: Amount | None = Field(default=None, description="A corridor's length.")
    width_feet: Amount | None = Field(default=None, description="A corridor's whole width.")
    actions: Actions = Field(default=[], description="Only if their work is not the project's.")
    notes: SkipJsonSchema[list[str]] = []  # how an uploaded file was repaired


@tool
def add_units(context: Context, arguments: NewUnits) -> Finding:
    """Add ground to the project, keeping the site that it has, and screen the whole again.

    Give features of the map, a boundary, a corridor (miles and width_feet) or just acres. With
    none of these, the selected feature or the boundary last drawn is added.
    """
    notes = ProjectNotes.of(context.conversation)
    try:
        units, notices = _new_units(arguments, notes, context)
    except UnknownPlaceError as error:
        asking = Finding.asking(str(error), "units")
        return with_alerts(asking, notes.site(context.feature), notes, context)
    notices += join(units, notes, context)
    finding = screened(notes.site(context.feature), notes, context, None)
    finding.notices[:0] = [*arguments.notes, *notices]
    return finding


class Unwanted(BaseModel):
    name: str = Field(min_length=1, max_length=200, description="As `units` in a result has it.")


@tool
def remove_unit(context: Context, arguments: Unwanted) -> Finding:
    """Take one unit out of the project, and screen the rest."""
    notes = ProjectNotes.of(context.conversation)
    notices = drop([arguments.name], notes, context)
    finding = screened(notes.site(context.feature), notes, context, None)
    finding.notices[:0] = notices
    return finding


def _new_units(
    arguments: NewUnits, notes: ProjectNotes, context: Context
) -> tuple[list[Unit], list[str]]:
    units, notices = units_in_geojson(arguments.geometry) if arguments.geometry else ([], [])
    units += [feature_unit(name, context.atlas) for name in arguments.features]
    size = arguments.model_dump(include={"acres", "miles", "width_feet"}, exclude_none=True)
    if size and len(units) > 1:
        raise InputError("acres, miles and width_feet describe one unit. Add them one at a time.")
    if not units and size:
        units = [Unit()]
    elif not units:
        pointed = notes.pointed_at(context.feature)
        if pointed is None or not pointed.is_footprint:
            raise UnknownPlaceError(NOTHING_TO_ADD)
        units = site_as_units(pointed, None)
    given = size | ({"name": arguments.name} if arguments.name and len(units) == 1 else {})
    given |= {"actions": arguments.actions} if arguments.actions else {}
    return [unit.model_copy(update=given) for unit in units], notices


def join(units: Sequence[Unit], notes: ProjectNotes, context: Context) -> list[str]:
    """Adds the units as one step to undo. Returns what the planner should be told."""
    selected = context.feature
    # A click is not acted on until the next message, so the project is still on its earlier site.
    is_adding_it = selected is not None and any(unit.feature == selected.id for unit in units)
    site = notes.own_site(context.atlas) if is_adding_it else None
    if site and site.is_footprint and (notes.project.has_work or notes.is_lasting):
        context.conversation.feature_id = notes.outline.over if notes.outline else notes.place
    else:
        site = notes.screened_site(notes.site(selected), context.atlas)
    trimmed_from = _trimmed_from(notes, context)
    project, notices = _with_its_site_as_a_unit(notes.project, site, units, trimmed_from)
    project, said = with_units(project, units, context.atlas)
    new = unit_names(project)[len(notes.project.units) :]
    notes.take_units(context, project)
    if has_mapped_units(project):
        notes.drop_outline()
        if selected and is_adding_it:  # with units as its ground, a selection cannot move it
            context.conversation.feature_id = selected.id
    return [f"Now in the project: {in_brief(new)}."] * bool(new) + notices + said


def _trimmed_from(notes: ProjectNotes, context: Context) -> str | None:
    """The id of the feature that the project's outline was cut from."""
    over = notes.outline.over if notes.outline and notes.place == OUTLINE else None
    return over if over and notes.is_trimmed_from(context.atlas.feature(over)) else None


def _with_its_site_as_a_unit(
    project: Project, site: Site | None, added: Sequence[Unit], trimmed_from: str | None = None
) -> tuple[Project, list[str]]:
    if project.units:
        return project, []  # they already say what ground it has
    first, notices = [Unit(name=STATED_EARLIER, acres=project.acres)] if project.acres else [], []
    if site and site.is_footprint:
        # A boundary drawn in a sector says where in it the work is.
        is_only_context = site.kind == "sector" and all(unit.geometry for unit in added)
        if project.acres or not is_only_context:
            first = site_as_units(site, project.acres)
            if trimmed_from and first[0].geometry:  # or that feature would seem to be left out
                first[0].feature = trimmed_from
        if project.acres and len(first) > 1:
            notices.append(f"Measured acres replace the {amount(project.acres, 'acre')} stated.")
    elif site and site.kind == "spot" and project.has_work:
        if project.acres:
            first = site_as_units(site, project.acres)
        else:
            notices.append(f"{capital(site.name)} has no area, so it is not one of the units.")
    if len(first) == 1 and (again := [unit for unit in added if _is_on(unit, first[0])]):
        given = again[0].model_dump(exclude_defaults=True)
        first = [first[0].model_copy(update=given)]
    first = [
        unit if unit.name or unit.feature else unit.model_copy(update={"name": "Unit 1"})
        for unit in first
    ]
    return project.model_copy(update={"units": first, "acres": None}), notices


def _is_on(unit: Unit, other: Unit) -> bool:
    ground = (unit.feature, unit.geometry)
    return any(ground) and ground == (other.feature, other.geometry)


def drop(names: Sequence[str], notes: ProjectNotes, context: Context) -> list[str]:
    """Removes the units as one step to undo. Returns what the planner should be told."""
    project = notes.project
    notices: list[str] = []
    if not project.units and notes.outline and notes.outline.feature_ids:
        project, notices = _with_its_site_as_a_unit(project, notes.own_site(context.atlas), [])
    had_mapped = has_mapped_units(project)
    for name in names:
        project, said = without_unit(project, name, context.atlas)
        notices += said
    notes.take_units(context, project)
    if had_mapped:
        notes.drop_outline()
        left = [unit.feature for unit in project.units if unit.feature]
        if context.conversation.feature_id not in left:
            context.conversation.feature_id = next(iter(left), None)
        notes.relocate(context.feature)
    return [f"Taken out of the project: {in_brief(names)}.", *notices]
