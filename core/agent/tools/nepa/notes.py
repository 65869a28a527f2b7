"""The project under discussion, as a conversation remembers it."""

import json
from typing import Any, Self

import shapely
from pydantic import BaseModel
from shapely.geometry import shape

from ....geo.feature import Feature
from ....nepa.project import Project
from ....nepa.screening.comparison import Snapshot
from ....nepa.site import Site, site_of
from ....nepa.tables import SiteKind, vocabulary
from ...conversation import Conversation

KEY = "screening"
OUTLINE = "outline"
ACREAGE = {"acres", "harvest_acres"}
TRAVELS = {
    "proposed_actions",
    "other_work",
    "herbicide",
    "commercial",
    "even_aged",
    "type_conversion",
}


class Outline(BaseModel):
    """A site that is not one feature of the map: drawn, uploaded, trimmed or several joined."""

    name: str
    kind: SiteKind
    geometry: dict[str, Any]
    properties: dict[str, Any] = {}
    over: str | None = None  # the selection at the time; any other was made later, and wins


class Notes(BaseModel):
    format: int = 1
    project: Project = Project()
    outline: Outline | None = None
    place: str | None = None  # the feature's id, or OUTLINE, that the project's facts describe
    kind: SiteKind | None = None
    last: Snapshot = {}
    tested_acres: float | None = None  # stated or measured, for "add 50 acres"
    waiting: list[str] = []  # the facts last asked for
    draft: str | None = None  # asked for before there was enough to write it

    @classmethod
    def of(cls, conversation: Conversation) -> Self:
        return cls.model_validate(conversation.memory.get(KEY, {}))

    def keep(self, conversation: Conversation) -> None:
        conversation.memory[KEY] = self.model_dump(mode="json", exclude_defaults=True) | {
            "format": self.format
        }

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
        if place != self.place and self.kind not in (None, "fire"):
            self.forget(set(Project.model_fields) - TRAVELS)
            if "spot" in (kind, self.kind) and kind != self.kind:
                self.forget({"proposed_actions", "other_work"})
            self.last, self.tested_acres = {}, None
        elif place != self.place:
            self.forget({"location", *(ACREAGE if kind == "unit" else ())})
        self.outline, self.place, self.kind = None, place, kind
        return site

    def outline_with(self, site: Site, over: str | None) -> None:
        geometry = json.loads(shapely.to_geojson(site.geometry))
        self.outline = Outline(
            name=site.name, kind=site.kind, geometry=geometry, properties=site.properties, over=over
        )
        self.place, self.kind = OUTLINE, site.kind

    def forget(self, names: set[str]) -> None:
        self.project = Project.model_validate(self.project.model_dump(exclude=names))


def usual_work(site: Site | None) -> list[str]:
    """What a feature of this layer is for, such as trail repair at a damage point."""
    return list(vocabulary().sites[site.feature.layer].work) if site and site.feature else []
