"""A saved project with other ground: another site, or units added or taken out."""

from collections.abc import Sequence

from ...agent.tools.nepa.notes import ProjectNotes
from ...agent.tools.nepa.screening import go_to
from ...agent.tools.nepa.units import drop, join
from ...agent.workspace import Workspace
from ...nepa.project import Location, Project, Unit
from ...nepa.units.changing import place_of, unit_names
from ...sheet import Change
from .record import ProjectRecord, SavedSite

Changed = tuple[ProjectRecord, list[str]]  # and what the planner should be told


def site_at(location: Location, workspace: Workspace, *, sample: bool = False) -> SavedSite:
    context = ProjectRecord(plan=Project(), site=SavedSite(sample=sample)).context(workspace)
    notes = ProjectNotes()
    go_to(location, notes, context)
    notes.keep(context.conversation)
    return ProjectRecord.of(context.conversation).site


def on_site(record: ProjectRecord, name: str, workspace: Workspace) -> Changed:
    """On a feature of the map, or on none, with every fact kept."""
    site = site_at(Location(sectors=[name] if name else []), workspace, sample=record.site.sample)
    return record.model_copy(update={"site": site}), []


def adding_units(record: ProjectRecord, units: Sequence[Unit], workspace: Workspace) -> Changed:
    context, notes = record.context(workspace), record.notes()
    notices = join(units, notes, context)
    notes.keep(context.conversation)
    return ProjectRecord.of(context.conversation), notices


def dropping_unit(record: ProjectRecord, place: int, workspace: Workspace) -> Changed:
    name = unit_names(record.plan)[place]
    if place_of(record.plan, name) != place:  # An earlier unit has the same name.
        return record.changed([Change(op="remove", field=f"units.{place}")]), []
    context, notes = record.context(workspace), record.notes()
    notices = drop([name], notes, context)
    notes.keep(context.conversation)
    return ProjectRecord.of(context.conversation), notices
