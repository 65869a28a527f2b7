"""Reviewing a draft, and answering questions about the one in hand."""

from zlib import crc32

from pydantic import BaseModel, Field
from pydantic.json_schema import SkipJsonSchema

from ...briefing import Fact, Finding, Overlap, ToolCall
from ...errors import InputError, ServiceError, TooLargeError
from ...nepa.phrasing import listed
from ...nepa.review import checking
from ...nepa.review.claims.reading import Claims
from ...nepa.review.draft import Draft, check_draft, parse
from ...nepa.review.model_claims import add_model_claims
from ...nepa.review.model_judgement import ask_model, weigh
from ...nepa.review.progress import UNWATCHED, Progress
from ...nepa.review.report import report
from ...nepa.review.results import KIND_NAMES, Kind, Review
from ...nepa.review.rules import cue, plain, requirements
from ...nepa.review.versions import changes_since, title_of, why_not_compared
from ...nepa.site import layer_title
from ..open_drafts import EarlierReview, OpenDraft, OpenDrafts, Version, outline_of, storable
from ..tool import Context, tool
from .nepa.notes import ProjectNotes

PASTED = "the pasted text"
LONGEST_QUESTION = 2000

Mapped = tuple[str, list[Overlap]] | None  # a site's name, and what it overlaps


class ReviewArguments(BaseModel):
    text: str | None = Field(
        default=None, description="The draft, word for word. Omit it for the draft already held."
    )
    name: str | None = Field(default=None, description="The draft's file name or title.")
    question: str | None = Field(default=None, description="What the user asks about the draft.")
    # A model is not offered these.
    kind: SkipJsonSchema[Kind | None] = None  # of `text`, in the user's word
    afresh: SkipJsonSchema[bool] = False  # lead with the review as a whole, as for a new text


def review_request(
    text: str, name: str | None, question: str | None, kind: str | None = None
) -> tuple[str, ToolCall]:
    """A turn's message and call. Raises InputError for a draft that cannot be reviewed."""
    name = checked_name(text, name)
    message, call = review_in_hand(name, question)
    call.arguments |= {"text": text, "name": name} | ({"kind": _kind(kind)} if kind else {})
    return message, call


def review_in_hand(name: str, question: str | None = None) -> tuple[str, ToolCall]:
    """The same for the version that the conversation already holds."""
    question = (question or "").strip()
    if len(question) > LONGEST_QUESTION:
        raise TooLargeError(f"The question is longer than {LONGEST_QUESTION:,} characters.")
    arguments = {"afresh": True} | ({"question": question} if question else {})
    return f"{opening(name)} {question}".strip(), ToolCall(name="review_draft", arguments=arguments)


def opening(name: str) -> str:
    """How the message that asks for a review begins. Any question follows."""
    return f"Review {name}."


def checked_name(text: str, name: str | None) -> str:
    """The file's name, or else the draft's own title. Raises InputError as `check_draft` does."""
    name = " ".join(storable(name or "").split())[:200]
    check_draft(text, name or PASTED)
    return name or storable(title_of(text)) or PASTED


def _kind(name: str) -> Kind:
    for kind in KIND_NAMES:
        if kind.lower() == name.strip().lower():
            return kind
    raise InputError(f"kind: It must be {listed(KIND_NAMES, 'or')}.")


@tool
def review_draft(context: Context, arguments: ReviewArguments) -> Finding:
    """Check a draft EA, EIS, finding or decision, or part of one, for defects and gaps.

    Also answers questions about the draft last reviewed: pass only `question`.
    """
    drafts, question = OpenDrafts.of(context.conversation), arguments.question or ""
    if arguments.text:
        _take_in(context, drafts, arguments.text, arguments)
    if (held := drafts.in_hand) is None:
        ask = "Attach the draft here, or paste or upload it on the Draft Review page."
        return Finding.asking(ask, "draft")
    site, progress = _mapped(context, held, question), Progress(context.progress)
    draft, review, doubt = _review(context, held, held.version, question, site, progress)
    review.responses = held.record.responses
    notices = [doubt, _unchecked(site), _compare(context, held, review, question, site)]
    follow_up = not (arguments.text or arguments.afresh)
    finding = report(review, draft, question, context.library, follow_up=follow_up)
    finding.notices += filter(None, notices)
    finding.facts += _names(held)
    if judged := sum(point.judged_by == "model" for point in review.findings):
        finding.steps.append(f"Gemini judged {judged} of them; its quotations matched the draft.")
    drafts.keep(context.conversation)
    return finding


def _take_in(context: Context, drafts: OpenDrafts, text: str, arguments: ReviewArguments) -> None:
    """A draft sent to a conversation concerns the site that is chosen there at the time."""
    version = Version(name=checked_name(text, arguments.name), text=storable(text))
    held = drafts.add(version, drafts.revised_by(version.text))
    held.record.kind = arguments.kind or held.record.kind
    if site := ProjectNotes.of(context.conversation).site(context.feature):
        held.record.site = outline_of(site)


def _mapped(context: Context, held: OpenDraft, question: str) -> Mapped:
    """The draft's own site. One selected later counts only for a question about the map."""
    site = held.site
    if site is None and cue("asks_map").search(plain(question)):
        site = ProjectNotes.of(context.conversation).site(context.feature)
    if site is None:
        return None
    return site.name, [each.overlap for each in context.atlas.overlaps(site.geometry)]


def _review(
    context: Context,
    held: OpenDraft,
    version: Version,
    question: str,
    site: Mapped,
    progress: Progress = UNWATCHED,
) -> tuple[Draft, Review, str]:
    draft, about = parse(version.text, progress, kind=held.record.kind), (version.id, version.name)
    plan = held.project.plan if held.project else None
    review, claims = checking.review(
        draft, about, context.library, question, site, progress, project=plan
    )
    progress.at("Asking Gemini" if context.model else "Writing the report")
    return draft, review, _second_opinion(context, version, claims, review)


def _compare(context: Context, held: OpenDraft, review: Review, question: str, site: Mapped) -> str:
    """Sets `review.changes`, or says why not.

    The last version is reviewed again, so that a change of site or of the checks is never a fix.
    """
    if len(held.versions) < 2:
        return ""
    basis = crc32(repr((held.version.id, held.record.kind, site, held.project)).encode())
    if not held.comparison or held.comparison.basis != basis:
        earlier = held.versions[-2]
        _, then, _ = _review(context, held, earlier, question, site)
        obstacle = why_not_compared(earlier.text, held.version.text, then.draft, review.draft)
        held.comparison = EarlierReview(basis=basis, faults=then.faults, obstacle=obstacle)
    if held.comparison.obstacle:
        return f"This was not compared with the last version: {held.comparison.obstacle}."
    review.changes = changes_since(held.comparison.faults, review)
    return ""


def _names(held: OpenDraft) -> list[Fact]:
    """History finds a review by its facts."""
    title = held.record.title * (held.record.title != held.version.name)
    named = {"Title": title, "Saved project": held.project and held.project.plan.name}
    return [Fact(label=label, value=value) for label, value in named.items() if value]


def _unchecked(site: Mapped) -> str:
    layers = [
        layer_title(each.layer).lower()
        for each in (site[1] if site else [])
        if each.status == "not_checked" and each.layer in requirements().map
    ]
    return f"The site could not be checked for {listed(layers)}." * bool(layers)


def _second_opinion(context: Context, version: Version, claims: Claims, review: Review) -> str:
    draft = claims.draft
    if context.model and version.opinions is None:
        try:
            reading = ask_model(context.model, draft, review.findings)
        except ServiceError as error:
            return f"{error} The built-in check judged the draft instead."
        version.opinions, version.claims = reading.opinions, reading.claims
    points, notice = weigh(draft, review.findings, version.opinions or [])
    review.findings = checking.worst_first(points)
    return f"{notice} {add_model_claims(claims, review, version.claims)}".strip()


TOOLS = (review_draft,)
