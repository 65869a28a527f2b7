"""What a screening card must say of the forest plan."""

from collections.abc import Sequence
from textwrap import shorten

from ...briefing import Action, Finding, ToolCall
from ...law.library import Library
from ..citing import cite
from ..phrasing import listed
from ..project import Project
from .component import Component
from .plans import components, of_the_forest
from .prohibitions import prohibitions

CONFLICT_RULE = "36 CFR 219.15(c)"
MOST_QUOTED = 3
LONGEST_QUOTE = 500  # characters; the citation holds the whole component


def add_plan_notices(finding: Finding, project: Project, library: Library) -> None:
    """Adds the components found inconsistent, and the prohibitions that have no finding yet."""
    held = of_the_forest(project, components(library))
    judged = {key for key, each in project.plan_findings.items() if each.finding}
    unjudged = prohibitions(project, [each for each in held if each.key not in judged])
    notices = [
        f"The forest plan restricts {each.work}. {each.component.id} "
        f"({each.component.citation}): “{shorten(each.sentence, LONGEST_QUOTE, placeholder=' …')}” "
        "Check whether it applies here."
        for each in unjudged[:MOST_QUOTED]
    ]
    if rest := unjudged[MOST_QUOTED:]:
        notices.append(f"Further restrictions in the forest plan, not quoted here: {len(rest)}.")
    finding.references += [each.component.reference() for each in unjudged[:MOST_QUOTED]]
    # Every plan bans harvest in some management area, which is no reason to qualify the answer.
    work = listed(each.work for each in unjudged if not each.component.is_for_one_area)
    if conflicts := inconsistent(project, held):
        notices.insert(0, conflict_notice(conflicts))
        finding.references += cite(library, [CONFLICT_RULE])
        finding.summary += " As proposed, it is inconsistent with the forest plan."
    elif work and finding.result.get("pathway") in ("CE", "EA", "EIS"):
        finding.summary += f" The forest plan restricts {work}."
    finding.notices[:0] = notices
    if held:
        finding.suggested_actions.append(
            Action(
                action_id="check_forest_plan",
                label="Check the forest plan",
                target_agent="nepa_advisor",
                call=ToolCall(name="check_forest_plan"),
            )
        )


def inconsistent(project: Project, held: Sequence[Component]) -> list[str]:
    """Their ids. A finding still counts after its plan has left the library."""
    ids = {each.key: each.id for each in held}
    return [
        ids.get(key, key.upper().replace("_", "-"))
        for key, each in project.plan_findings.items()
        if each.finding == "inconsistent"
    ]


def conflict_notice(ids: Sequence[str]) -> str:
    return (
        f"The project was found inconsistent with {listed(ids)} of the forest plan. It must be "
        f"changed or dropped, or the plan amended ({CONFLICT_RULE})."
    )
