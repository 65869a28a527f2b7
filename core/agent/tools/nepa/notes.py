"""The project under discussion, and the sites that it has been tried on."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import shapely
from pydantic import BaseModel, Field
from shapely.geometry import shape

from ....briefing import ToolCall
from ....geo.feature import Feature
from ....nepa.phrasing import capital
from ....nepa.project import OTHER, ROADS, Project
from ....nepa.screening.comparison import Snapshot
from ....nepa.site import Site, site_of
from ....nepa.slots import circumstance_slot, slots
from ....nepa.tables import SiteKind, vocabulary
from ....sheet import Edit, Origin, Sheet, Slot, Version, slot_name
from ...notes import Notes
from ...tool import Context

OUTLINE = "outline"
ACREAGE = {"acres", "harvest_acres", "units"}
# What still holds when the same work is tried on another unit.
TRAVELS = {
    "proposed_actions",
    "other_work",
    "herbicide",
    "commercial",
    "even_aged",
    "type_conversion",
    "hfra",
}
MOST_VISITED = 20


class Outline(BaseModel):
    """A site that is not one feature of the map: drawn, uploaded, trimmed or several joined."""

    name: str
    kind: SiteKind
    geometry: dict[str, Any]
    properties: dict[str, Any] = {}
    over: str | None = None  # the selection at the time; any other was made later, and wins


class Visit(Version[Project]):
    """The project as it stood on a feature of the map."""

    feature_id: str


class ProjectNotes(Notes[Project]):
    KEY: ClassVar[str] = "screening"

    sheet: Sheet[Project] = Sheet[Project](plan=Project())
    visited: list[Visit] = Field(default=[])  # the sites before this one, oldest first
    outline: Outline | None = None
    place: str | None = None  # the feature's id, or OUTLINE, that the project's facts describe
    kind: SiteKind | None = None
    last: Snapshot = Field(default={})
    draft: str | None = None  # asked for before there was enough to write it

    @staticmethod
    def slots() -> Mapping[str, Slot]:
        return slots()

    @classmethod
    def slot(cls, path: str) -> Slot:
        """A project from a file may name a resource of its own."""
        resource = capital(path.partition(".")[2].replace("_", " "))
        return slots().get(slot_name(path)) or circumstance_slot(resource)

    @classmethod
    def upgraded(cls, stored: dict[str, Any]) -> dict[str, Any]:
        kept = {k: v for k, v in stored.items() if k not in ("format", "project", "tested_acres")}
        return kept | {"sheet": {"plan": stored.get("project", {})}}

    @property
    def project(self) -> Project:
        return self.sheet.plan

    @property
    def usual_question(self) -> ToolCall:
        return ToolCall(name="screen_project")

    def apply(self, edits: Sequence[Edit]) -> None:
        """Makes the edits, with those that must follow for the project to hold together."""
        before, changed = self.project, {edit.field for edit in edits}
        if "acres" in changed:
            edits = [
                *(
                    Edit(op="remove", field=name)
                    for name in sorted(ACREAGE - changed)
                    if not any(f.startswith(name) for f in changed)
                ),
                *edits,
            ]
        self.sheet.apply(edits)
        after, following = self.project, []
        for fact, action in ROADS.items():
            has_none = getattr(after, fact) == 0 and action in after.proposed_actions
            if has_none and fact not in changed and action not in before.proposed_actions:
                following.append(Edit(op="remove", field=fact))  # the earlier "no road" is gone
            elif has_none and fact in changed and after.proposed_actions != [action]:
                following.append(Edit(op="remove", field="proposed_actions", value=action))
        if OTHER in after.proposed_actions and before.other_work and not after.other_work:
            following.append(Edit(op="remove", field="proposed_actions", value=OTHER))
        if OTHER in before.proposed_actions and OTHER not in after.proposed_actions:
            following += [] if "other_work" in changed else [Edit(op="remove", field="other_work")]
        origin = self.sheet.origin_of("proposed_actions")
        self.sheet.apply(
            [e.model_copy(update={"origin": origin}) for e in following], undoable=False
        )

    def begin(self, context: Context, project: Project) -> None:
        """Puts a whole project in place of this one, as one step to undo."""
        origin = Origin(source="form" if context.editor == "form" else "message")
        facts = project.model_dump(mode="json")
        self.sheet.apply([Edit(field=k, value=v, origin=origin) for k, v in facts.items()])
        self.last, self.draft, self.doubt = {}, None, 1.0

    def site(self, selected: Feature | None) -> Site | None:
        """The selected feature or the boundary, whichever came last."""
        outline = self.outline
        if outline and outline.over == (selected.id if selected else None):
            geometry = shape(outline.geometry)
            return Site(outline.name, outline.kind, geometry, properties=outline.properties)
        return self.move_to(selected)

    def move_to(self, feature: Feature | None) -> Site | None:
        """One unit's acres and roads say nothing of the next unit's."""
        site = site_of([feature]) if feature else None
        place, kind = (feature.id, site.kind) if feature and site else (None, None)
        if place != self.place:
            self._leave()
        if place != self.place and self.kind not in (None, "fire"):
            self.forget(set(Project.model_fields) - TRAVELS)
            if "spot" in (kind, self.kind) and kind != self.kind:
                self.forget({"proposed_actions", "other_work"})
            self.last, self.sheet.earlier = {}, []
        elif place != self.place:
            self.forget({"location", *(ACREAGE if kind == "unit" else ())})
        self.outline, self.place, self.kind = None, place, kind
        return site

    def return_to(self, visit: Visit, feature: Feature) -> None:
        """Goes back to a site, and to the project as it stood there."""
        self.move_to(feature)
        self.sheet.plan, self.sheet.origins = visit.plan, visit.origins

    def outline_with(self, site: Site, over: str | None) -> None:
        self._leave()
        geometry = json.loads(shapely.to_geojson(site.geometry))
        self.outline = Outline(
            name=site.name, kind=site.kind, geometry=geometry, properties=site.properties, over=over
        )
        self.place, self.kind = OUTLINE, site.kind

    def _leave(self) -> None:
        if self.place not in (None, OUTLINE) and self.project.actions:
            self.visited[1:-MOST_VISITED] = []
            sheet = self.sheet
            self.visited.append(
                Visit(feature_id=self.place, plan=sheet.plan, origins=sheet.origins)
            )


def usual_work(site: Site | None) -> list[str]:
    """What a feature of this layer is for, such as trail repair at a damage point."""
    return list(vocabulary().sites[site.feature.layer].work) if site and site.feature else []
