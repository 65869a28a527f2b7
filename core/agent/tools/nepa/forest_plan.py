"""The tool that holds a project to its forest plan."""

from typing import Literal

from pydantic import BaseModel, Field

from ....briefing import Finding, ToolCall
from ....errors import InputError
from ....geo.catalogue import slug
from ....nepa.forest_plan import components
from ....nepa.forest_plan.report import plan_report
from ....sheet import Edit, Origin
from ...tool import Context, tool
from .notes import ProjectNotes
from .screening import kept, with_usual_work


class Stated(BaseModel):
    component: str = Field(max_length=200, description="Its id, such as FW-STD-WL-01.")
    finding: Literal["consistent", "inconsistent", "not_applicable"]
    note: str = Field(default="", max_length=5_000, description="The user's reason, if given.")


class Findings(BaseModel):
    findings: list[Stated] = Field(
        default=[], max_length=200, description="Only findings that the user has just stated."
    )


@tool
def check_forest_plan(context: Context, arguments: Findings) -> Finding:
    """List the standards and guidelines of the imported forest plan that bear on the project, and
    record the user's finding on any of them. Never make a finding yourself. Call screen_project
    first if the user has given new facts."""
    notes = ProjectNotes.of(context.conversation)
    site = notes.site(context.feature)
    if arguments.findings:
        _record(arguments.findings, notes, context)
    screening = with_usual_work(site, notes, context)
    finding = plan_report(screening.project, context.library, screening.survey.layers("overlap"))
    return kept(finding, notes, context, screening, ToolCall(name="check_forest_plan"))


def _record(stated: list[Stated], notes: ProjectNotes, context: Context) -> None:
    findings = {key: each.model_dump() for key, each in notes.project.plan_findings.items()}
    known = {each.key for each in components(context.library)} | findings.keys()
    for each in stated:
        if (key := slug(each.component, "_")) not in known:
            raise InputError(f"No imported forest plan has a component “{each.component}”.")
        note = each.note or findings.get(key, {}).get("note")
        findings[key] = {"finding": each.finding, "note": note}
    origin = Origin(source="form" if context.editor == "form" else "message")
    notes.apply([Edit(field="plan_findings", value=findings, origin=origin)])
