"""Reviewing a draft, and remembering it for questions and for its next version."""

from typing import Literal, Self

from pydantic import BaseModel, Field

from ...briefing import Finding, Overlap, ToolCall
from ...errors import ServiceError, TooLargeError
from ...nepa.phrasing import listed
from ...nepa.review import checking
from ...nepa.review.draft import Draft, check_draft, parse
from ...nepa.review.model_judgement import Opinion, ask_model, weigh
from ...nepa.review.progress import Progress
from ...nepa.review.report import report
from ...nepa.review.results import Review
from ...nepa.review.rules import requirements
from ...nepa.site import layer_title
from ..conversation import Conversation
from ..tool import Context, tool
from .nepa.notes import ProjectNotes

KEY = "review"
PASTED = "the pasted text"
VERSIONS_KEPT = 3
LONGEST_QUESTION = 2000


class Version(BaseModel):
    id: str
    name: str
    text: str
    faults: list[str] = []
    before: list[str] | None = None  # the faults of the version it revises
    opinions: list[Opinion] | None = None  # kept, so that follow-ups agree with the review


class Drafts(BaseModel):
    format: Literal[1] = 1
    versions: list[Version] = []  # oldest first

    @classmethod
    def of(cls, conversation: Conversation) -> Self:
        return cls.model_validate(conversation.memory.get(KEY, {}))

    def text_of(self, draft_id: str) -> str | None:
        return next((each.text for each in self.versions if each.id == draft_id), None)


class ReviewArguments(BaseModel):
    text: str | None = Field(
        default=None, description="The draft, word for word. Omit it for the draft already held."
    )
    name: str | None = Field(default=None, description="The draft's file name or title.")
    question: str | None = Field(default=None, description="What the user asks about the draft.")


def review_request(text: str, name: str, question: str | None) -> tuple[str, ToolCall]:
    """A turn's message and call. Raises InputError for a draft that cannot be reviewed."""
    name, question = " ".join(name.split())[:200] or PASTED, (question or "").strip()
    check_draft(text, name)
    if len(question) > LONGEST_QUESTION:
        raise TooLargeError(f"The question is longer than {LONGEST_QUESTION:,} characters.")
    arguments = {"text": text, "name": name} | ({"question": question} if question else {})
    return f"Review {name}. {question}".strip(), ToolCall(name="review_draft", arguments=arguments)


@tool
def review_draft(context: Context, arguments: ReviewArguments) -> Finding:
    """Check a draft EA or EIS, or part of one, for gaps, bad citations and contradictions.

    Also answers questions about the draft last reviewed: pass only `question`.
    """
    drafts = Drafts.of(context.conversation)
    if arguments.text:
        _add_version(drafts, arguments.text, arguments.name or PASTED)
    if not drafts.versions:
        ask = "Attach the draft here, or paste or upload it on the Draft Review page."
        return Finding.asking(ask, "draft")
    version, question = drafts.versions[-1], arguments.question or ""
    progress = Progress(context.progress)
    draft, site = parse(version.text, progress), _site(context)
    review = checking.review(
        draft, (version.id, version.name), context.library, question, site, progress
    )
    progress.at("Asking Gemini" if context.model else "Writing the report")
    notices = [_second_opinion(context, version, draft, review), _unchecked(site)]
    version.faults = review.faults
    if version.before is not None:
        review.changes = checking.changes_since(version.before, review)
    finding = report(review, draft, question, context.library, follow_up=not arguments.text)
    finding.notices += filter(None, notices)
    if judged := sum(point.judged_by == "model" for point in review.findings):
        finding.steps.append(f"Gemini judged {judged} of them; its quotations matched the draft.")
    context.conversation.memory[KEY] = drafts.model_dump(mode="json")
    return finding


def _add_version(drafts: Drafts, text: str, name: str) -> None:
    check_draft(text, name)
    text = text.encode(errors="replace").decode().replace("\0", "")  # It will be stored as JSON.
    version = Version(id=checking.draft_id(text), name=name, text=text)
    for earlier in drafts.versions:
        if checking.is_revision(earlier.text, text):
            version.before = earlier.faults
    others = [each for each in drafts.versions if each.id != version.id]
    drafts.versions = [*others, version][-VERSIONS_KEPT:]


def _site(context: Context) -> tuple[str, list[Overlap]] | None:
    site = ProjectNotes.of(context.conversation).site(context.feature)
    if site is None:
        return None
    return site.name, [each.overlap for each in context.atlas.overlaps(site.geometry)]


def _unchecked(site: tuple[str, list[Overlap]] | None) -> str:
    layers = [
        layer_title(each.layer).lower()
        for each in (site[1] if site else [])
        if each.status == "not_checked" and each.layer in requirements().map
    ]
    return f"The site could not be checked for {listed(layers)}." * bool(layers)


def _second_opinion(context: Context, version: Version, draft: Draft, review: Review) -> str:
    if context.model and version.opinions is None:
        try:
            version.opinions = ask_model(context.model, draft, review.findings)
        except ServiceError as error:
            return f"{error} The built-in check judged the draft instead."
    points, notice = weigh(draft, review.findings, version.opinions or [])
    review.findings = checking.worst_first(points)
    return notice


TOOLS = (review_draft,)
