"""The drafts that a conversation is working on. core/store/drafts keeps the lasting records."""

from typing import Any, Literal, Self
from uuid import NAMESPACE_OID, uuid5

from pydantic import BaseModel, Field

from ..briefing import Briefing, new_id
from ..nepa.project import Project
from ..nepa.review.model_claims import ProposedClaim
from ..nepa.review.model_judgement import Opinion
from ..nepa.review.results import Kind, Response
from ..nepa.review.versions import likeness, title_of
from ..nepa.site import Site
from ..nepa.units.sources import as_geojson
from .conversation import Conversation
from .tools.nepa.notes import Outline

KEY = "review"  # in a conversation's memory
MOST_OPEN = 3


class Version(BaseModel):
    format: Literal[1] = 1
    id: str = Field(default_factory=new_id)  # `result.draft.id` in its reviews
    name: str
    text: str
    opinions: list[Opinion] | None = None  # kept, so that follow-ups agree with the review
    claims: list[ProposedClaim] = []
    is_stored: bool = False  # so if its draft is not in the database, it was deleted


class DraftRecord(BaseModel):
    """What holds for all the versions of a draft."""

    format: Literal[1] = 1
    id: str = Field(default_factory=new_id)
    title: str = ""
    kind: Kind | None = None  # only if the user corrected it
    site: Outline | None = None
    project_id: str | None = None  # a saved project, whose ground takes the place of `site`
    responses: dict[str, Response] = {}  # by the finding's title


class LinkedProject(BaseModel):
    """A saved project as it was last read."""

    id: str
    version: int
    plan: Project
    site: Outline | None


class EarlierReview(BaseModel):
    """The version before the one in hand, kept so that a follow-up need not review it again."""

    basis: int  # a checksum of what it was reviewed against
    faults: list[str]
    obstacle: str  # why the two cannot be compared, or ""


class OpenDraft(BaseModel):
    record: DraftRecord = Field(default_factory=DraftRecord)
    versions: list[Version] = []  # the last is in hand, after the one that it revises
    project: LinkedProject | None = None
    comparison: EarlierReview | None = None

    @property
    def version(self) -> Version:
        return self.versions[-1]

    @property
    def site(self) -> Site | None:
        outline = (self.project and self.project.site) or self.record.site
        return outline.site if outline else None


class OpenDrafts(BaseModel):
    format: Literal[2] = 2
    drafts: list[OpenDraft] = []  # the last is in hand

    @classmethod
    def of(cls, conversation: Conversation) -> Self:
        stored = conversation.memory.get(KEY, {})
        if stored.get("format") == 1:
            return cls._upgraded(stored["versions"], conversation.id)
        return cls.model_validate(stored)

    @classmethod
    def _upgraded(cls, versions: list[dict[str, Any]], conversation_id: str) -> Self:
        """Format 1 kept the last three texts, whichever drafts they were of."""
        drafts = cls()
        for version in map(Version.model_validate, versions):
            own = DraftRecord(id=str(uuid5(NAMESPACE_OID, conversation_id + version.id)))
            held = drafts.revised_by(version.text) or OpenDraft(record=own)
            earlier = held.versions
            drafts.add(version, held).versions = [*earlier, version]
        return drafts

    def keep(self, conversation: Conversation) -> None:
        if self.drafts:
            conversation.memory[KEY] = self.model_dump(mode="json")
        else:
            conversation.memory.pop(KEY, None)

    @property
    def in_hand(self) -> OpenDraft | None:
        return self.drafts[-1] if self.drafts else None

    def revised_by(self, text: str) -> OpenDraft | None:
        """For a text sent with no word on whether it is a new version."""
        alike = {likeness(held.version.text, text): held for held in self.drafts}
        return alike[max(alike)] if any(alike) else None

    def add(self, version: Version, held: OpenDraft | None) -> OpenDraft:
        """Takes in hand a new version of `held`, or else a new draft."""
        held = held or OpenDraft()
        held.versions = [*held.versions[-1:], version]
        held.record.title = held.record.title or title_of(version.text) or version.name
        self.take_in_hand(held)
        return held

    def take_in_hand(self, held: OpenDraft) -> None:
        self.drop(held.record.id)
        self.drafts = [*self.drafts, held][-MOST_OPEN:]

    def drop(self, draft_id: str) -> None:
        self.drafts = [held for held in self.drafts if held.record.id != draft_id]


def version_reviewed(briefing: Briefing) -> str | None:
    """The id of the version that the briefing reviews, if it is a review."""
    return briefing.result["draft"]["id"] if "findings" in briefing.result else None


def outline_of(site: Site) -> Outline:
    return Outline(name=site.name, kind=site.kind, geometry=as_geojson(site.geometry))


def storable(text: str) -> str:
    """Without what JSON or PostgreSQL cannot hold."""
    return text.encode(errors="replace").decode().replace("\0", "")
