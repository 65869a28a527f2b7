"""A project as one JSON file, to keep or to take to another installation."""

import json
from typing import Annotated, Any

import shapely
from pydantic import AfterValidator, ConfigDict, Field, ValidationError

from ...agent.workspace import Workspace
from ...briefing import Briefing
from ...errors import InputError
from ...nepa.project import Location, Project
from ...nepa.review.results import Review
from ...nepa.site import boundary_site
from ...sheet import Origin, facts_of
from .assessment import assess
from .ground import site_at
from .record import DocumentEdit, ProjectRecord, SavedProject
from .storage import Projects

UNNAMED = "Unnamed project"


def _is_review(briefing: Briefing) -> Briefing:
    try:
        Review.model_validate(briefing.result)
    except ValidationError as error:
        raise ValueError(str(InputError.from_validation(error, "result"))) from None
    if len(briefing.event_id) > 36 or not briefing.event_id.isprintable():
        raise ValueError("event_id must be an id of at most 36 characters")
    return briefing


class Export(ProjectRecord):
    model_config = ConfigDict(extra="forbid")

    documents: dict[Annotated[str, Field(pattern=r"^[a-z0-9_]{1,64}$")], DocumentEdit] = Field(
        default={}
    )
    reviews: list[Annotated[Briefing, AfterValidator(_is_review)]] = Field(default=[])


def export_project(project: SavedProject, projects: Projects, owner: str) -> dict[str, Any]:
    record, edits = project.record, projects.edits(project.id, owner)
    return record.model_dump(mode="json") | {
        "plan": record.plan.model_dump(mode="json", exclude_defaults=True),
        "documents": {kind: edit.model_dump() for kind, edit in edits.items()},
        "reviews": [each.model_dump(mode="json") for each in projects.reviews(project.id, owner)],
    }


def import_project(
    document: dict[str, Any],
    subject: str,
    workspace: Workspace,
    projects: Projects,
    owner: str,
    name: str = UNNAMED,
) -> SavedProject:
    """Stores an export or a plain project as a new project, called `name` if it has none."""
    try:
        if "format" in document or "plan" in document:
            export = _from_export(document)
        else:
            export = Export(**dict(_from_plain(Project.model_validate(document), workspace)))
        record = ProjectRecord(**{key: getattr(export, key) for key in ProjectRecord.model_fields})
        record = record if record.plan.name else record.named(name[:200].strip() or UNNAMED)
        assess(record, workspace)  # so that a unit or boundary which cannot be used is named now
    except ValidationError as error:
        raise InputError.from_validation(error, subject) from None
    except InputError as error:
        raise InputError(f"{subject}: {error}") from None
    return projects.create(record, owner, export.documents, export.reviews)


def _from_export(document: dict[str, Any]) -> Export:
    if isinstance(version := document.get("format"), int) and version > 1:
        raise InputError(f"format: {version} needs a newer release of SiteCite.")
    export = Export.model_validate(document)
    held = facts_of(export.plan)
    export.origins = {path: export.origins.get(path, Origin(source="form")) for path in held}
    if outline := export.site.outline:
        try:
            site = boundary_site(outline.geometry, outline.name)
        except InputError as error:
            raise InputError(f"site.outline.geometry: {error}") from None
        outline.geometry = json.loads(shapely.to_geojson(site.geometry))
        outline.over = export.site.feature_id
    return export


def _from_plain(project: Project, workspace: Workspace) -> ProjectRecord:
    if not (project.name or project.has_work):
        raise InputError("give a name, or proposed_actions.")
    try:
        site = site_at(project.location, workspace)
    except InputError as error:
        raise InputError(f"location: {error}") from None
    plan = project.model_copy(update={"location": Location(fire_id=project.location.fire_id)})
    origins = dict.fromkeys(facts_of(plan), Origin(source="form"))
    return ProjectRecord(plan=plan, origins=origins, site=site)
