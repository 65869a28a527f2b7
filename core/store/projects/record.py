"""What is stored of a project, and moving it into and out of a conversation."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal, Self

from pydantic import BaseModel, Field, model_validator

from ...agent.conversation import Conversation
from ...agent.tool import Context
from ...agent.tools.nepa.notes import OUTLINE, Outline, ProjectNotes
from ...agent.workspace import Workspace
from ...errors import InputError
from ...nepa.project import Name, Project
from ...nepa.tables import SiteKind
from ...nepa.units.layout import has_mapped_units
from ...sheet import Change, Edit, Origin, Sheet

LONGEST_DOCUMENT = 2_000_000  # characters


class SavedSite(BaseModel):
    feature_id: Name | None = None
    kind: SiteKind | None = None
    outline: Outline | None = None
    sample: bool = False  # the ids are those of the sample map

    @property
    def place(self) -> str | None:
        return OUTLINE if self.outline else self.feature_id


class ProjectRecord(BaseModel):
    format: Literal[1] = 1
    plan: Project
    origins: dict[str, Origin] = {}
    doubt: float = Field(default=1.0, ge=0, le=1)  # as in `Notes`
    site: SavedSite = SavedSite()

    @model_validator(mode="after")
    def _units_are_the_site(self) -> Self:
        """Beside mapped units, a feature or an outline is only something that was pointed at."""
        if has_mapped_units(self.plan) and self.site.kind != "fire":
            self.site = SavedSite(sample=self.site.sample)
        return self

    @classmethod
    def of(cls, conversation: Conversation) -> Self:
        """The site is the one that the facts describe, whatever has been clicked since."""
        notes = ProjectNotes.of(conversation)
        site = SavedSite(
            feature_id=notes.outline.over if notes.outline else notes.place,
            kind=notes.kind,
            outline=notes.outline,
            sample=conversation.sample,
        )
        return cls(plan=notes.project, origins=notes.sheet.origins, doubt=notes.doubt, site=site)

    def notes(self) -> ProjectNotes:
        return ProjectNotes(
            sheet=Sheet[Project](plan=self.plan, origins=self.origins),
            doubt=self.doubt,
            outline=self.site.outline,
            place=self.site.place,
            kind=self.site.kind,
        )

    def conversation(self) -> Conversation:
        """A new one, with this project on its sheet."""
        site = self.site
        conversation = Conversation(domain="nepa", feature_id=site.feature_id, sample=site.sample)
        self.notes().keep(conversation)
        return conversation

    def context(self, workspace: Workspace) -> Context:
        """For putting the chat's own tools to work on a copy of the project."""
        atlas = workspace.atlas("nepa", sample=self.site.sample)
        return Context("", self.conversation(), workspace.library, atlas)

    def changed(self, changes: Sequence[Change]) -> Self:
        """With what a person set on a form. Raises InputError naming the field."""
        notes = self.notes()
        edits = [Edit(**change.model_dump(), origin=Origin(source="form")) for change in changes]
        # In the chat a new total replaces other areas. On a form all are in view, and all stay.
        sets_total = any(change.field == "acres" for change in changes)
        notes.sheet.apply(edits) if sets_total else notes.apply(edits)
        return self.model_copy(update={"plan": notes.project, "origins": notes.sheet.origins})

    def named(self, name: str) -> Self:
        return self.changed([Change(field="name", value=name)])

    def confirmed(self) -> Self:
        sheet = self.notes().sheet
        sheet.confirm(list(self.origins))
        return self.model_copy(update={"origins": sheet.origins, "doubt": 1.0})

    @property
    def name(self) -> str:
        if not self.plan.name:
            raise InputError("name: A project needs a name.")
        return self.plan.name


class ProjectSummary(BaseModel):
    id: str
    name: str
    version: int
    updated: datetime


class SavedProject(ProjectSummary):
    record: ProjectRecord


class DocumentEdit(BaseModel):
    format: Literal[1] = 1
    body: str = Field(max_length=LONGEST_DOCUMENT)  # Markdown
    filled: str = Field(max_length=LONGEST_DOCUMENT)  # what the facts gave when editing began


class SavedDocument(BaseModel):
    """A document's edits. Version 0 has never been saved."""

    version: int = 0
    edit: DocumentEdit | None = None

    @property
    def is_edited(self) -> bool:
        return self.edit is not None and self.edit.body != self.edit.filled

    def text(self, filled: str) -> str:
        """The edited text or, until there is one, what the facts give now."""
        return self.edit.body if self.edit and self.is_edited else filled

    def is_outdated(self, filled: str) -> bool:
        return self.edit is not None and self.is_edited and self.edit.filled != filled
