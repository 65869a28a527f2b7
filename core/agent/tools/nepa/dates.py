"""The tool that counts a project's dates."""

from collections.abc import Sequence
from datetime import date
from typing import Literal

from pydantic import BaseModel, Field

from ....briefing import Finding, ToolCall
from ....nepa.calendar.report import calendar_answer
from ....nepa.calendar.schedule import events_of
from ....results import DateName
from ....sheet import Change
from ...tool import Context, tool
from .notes import ProjectNotes
from .screening import kept, with_usual_work

EventName = Literal[
    "comment_notice",
    "objection_notice",
    "formal_consultation_start",
    "shpo_received",
    "review_start",
]


class Dates(BaseModel):
    comment_notice: date | None = Field(
        default=None,
        description="The legal notice for comment, or an EIS's notice of availability.",
    )
    objection_notice: date | None = None
    formal_consultation_start: date | None = None
    shpo_received: date | None = Field(default=None, description="Received, not mailed.")
    review_start: date | None = Field(
        default=None,
        description="The soonest of: deciding that the EA or EIS is needed, a notice of intent, "
        "and notice that a right-of-way application is complete.",
    )
    objections_filed: bool | None = None
    document: Literal["EA", "EIS"] | None = Field(default=None, description="If the user says.")
    hfra: bool | None = Field(
        default=None, description="Under the Healthy Forests Restoration Act."
    )
    asked: list[DateName | EventName] = Field(
        default=[], max_length=20, description="The dates asked for, to put first."
    )


@tool
def project_calendar(context: Context, arguments: Dates) -> Finding:
    """Count the dates of a review: when comments and objections close, when consultation and the
    SHPO's review end, when the EA or EIS is due, and the earliest signing day. Never count a date
    yourself. Give only what the user has just stated, as YYYY-MM-DD. It needs no work or site."""
    notes = ProjectNotes.of(context.conversation)
    site = notes.site(context.feature)
    stated = arguments.model_dump(mode="json", exclude={"asked"}, exclude_none=True)
    notes.take(
        context,
        [Change(field=k if k == "hfra" else f"events.{k}", value=v) for k, v in stated.items()],
    )
    project = notes.project
    pathway = with_usual_work(site, notes, context).pathway if project.has_work else None
    first: Sequence[str] = arguments.asked or list(stated.keys() & events_of(project))
    finding = calendar_answer(project, pathway, context.library, first)
    assumed = []
    if events_of(project) and not (pathway or project.events.document):
        assumed.append(notes.fact("events.document", "EA", "assumed"))
    if project.hfra is None and (project.events.comment_notice or project.events.objection_notice):
        assumed.append(notes.fact("hfra", False, "assumed"))
    paths = [f"events.{name}" for name in type(project.events).model_fields] + ["hfra"]
    if pathway and not project.events.document:  # the level of review rests on these
        paths += ["proposed_actions", "acres", "significant_effects"]
    notes.read_back(finding, paths)
    finding.understood += assumed
    asked = {"asked": arguments.asked} if arguments.asked else {}
    return kept(
        finding, notes, context, question=ToolCall(name="project_calendar", arguments=asked)
    )
