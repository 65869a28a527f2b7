"""The components that bear on a project, as a finding."""

from collections.abc import Collection, Sequence
from textwrap import shorten

from ...briefing import Finding, Mark, Table
from ...law.library import Library
from ...results import PlanComponent
from ..citing import cite
from ..phrasing import amount, capital, listed, work_named
from ..project import PlanFinding, Project
from .component import CONSTRAINTS, Component
from .notices import LONGEST_QUOTE, conflict_notice, inconsistent
from .plans import components, of_the_forest, plan_titles
from .ranking import Suggestion, bearing_on

RULE = "36 CFR 219.15"
MOST_LEADING = 8  # rows on the card; the rest are in a second table
MOST_CITED = 3
MARKS: dict[str | None, Mark] = {
    "consistent": "pass",
    "inconsistent": "fail",
    "not_applicable": "not_applicable",
    None: "unknown",
}
NO_PLAN = (
    "No forest plan is imported, so consistency with it was not checked. Add your forest's plan "
    "in the Library, and its standards and guidelines will be listed."
)
ONLY_SUGGESTED = (
    "These are suggested from their wording. Others may apply, and each finding is the planner's."
)
SEVERAL_PLANS = (
    "Components of several plans are listed, and those with the same number share one finding. "
    "Give the project's forest, or keep only its plan in the Library."
)


def plan_report(project: Project, library: Library, overlaps: Collection[str] = ()) -> Finding:
    held = of_the_forest(project, components(library))
    finding = _suggested(project, held, library, overlaps) if held else _nothing_held(library)
    finding.references += cite(library, [RULE])
    if conflicts := inconsistent(project, held):
        finding.summary = f"{conflict_notice(conflicts)} {finding.summary}"
    return finding


def _nothing_held(library: Library) -> Finding:
    summary = NO_PLAN
    if titles := plan_titles(library):
        summary = (
            f"No standard or guideline could be picked out of {listed(titles)}, so consistency "
            "was not checked. The text can still be searched."
        )
    return Finding(summary=summary, outcome="not_found", result={"plan_components": []})


def _suggested(
    project: Project, held: Sequence[Component], library: Library, overlaps: Collection[str]
) -> Finding:
    titles = list(dict.fromkeys(each.document for each in held))
    constraints = [each for each in held if each.kind in CONSTRAINTS]
    if project.actions:
        chosen = bearing_on(project, held, library, overlaps)
    else:
        chosen = [Suggestion(each, (), 0) for each in constraints]
    rows = [_row(each, project) for each in chosen]
    summary = f"{listed(titles)}: {amount(len(constraints), 'requirement')} found"
    if not project.actions:
        summary += ". Say what work is proposed, to see which of them bear on it."
    elif rows:
        left = sum(row["finding"] is None for row in rows)
        summary += (
            f", and {len(rows)} may bear on {work_named(project.actions)}. "
            f"Still without a finding: {left or 'none'}."
        )
    else:
        summary += ", and none seems to bear on this work. That is not a finding of consistency."
    tables = [
        _table("Forest plan components", rows[:MOST_LEADING], leads=True),
        _table("More forest plan components", rows[MOST_LEADING:], leads=False),
    ]
    return Finding(
        summary=summary,
        detail=ONLY_SUGGESTED if project.actions else "",
        tables=[table for table in tables if table.rows],
        notices=[SEVERAL_PLANS] if len(titles) > 1 else [],
        references=[each.component.reference() for each in chosen[:MOST_CITED]],
        result={"plan_components": rows},
        steps=[f"Read {amount(len(held), 'component')} from {listed(titles)}."],
    )


def _row(suggestion: Suggestion, project: Project) -> PlanComponent:
    component = suggestion.component
    return PlanComponent(
        id=component.id,
        key=component.key,
        kind=component.kind,
        text=component.text,
        citation=component.citation,
        why=list(suggestion.why),
        finding=project.plan_findings.get(component.key, PlanFinding()).finding,
    )


def _table(title: str, rows: Sequence[PlanComponent], *, leads: bool) -> Table:
    return Table(
        title=title,
        columns=["Component", "Text", "Why", "Finding"],
        rows=[
            [
                f"{row['id']}, {row['kind']} ({row['citation']})",
                shorten(row["text"], LONGEST_QUOTE, placeholder=" …"),
                "; ".join(row["why"]) or "–",
                capital((row["finding"] or "none yet").replace("_", " ")),
            ]
            for row in rows
        ],
        marks=[MARKS[row["finding"]] for row in rows],
        leads=leads,
    )
