"""What to do after a screening: buttons that do the work, and work for other specialists."""

from typing import Any

from ...briefing import Action, ToolCall
from ..phrasing import listed
from ..project import OTHER, OTHER_WORK
from ..resources import HABITAT, ROADLESS, WILDERNESS
from ..site import layer_title
from ..tables import vocabulary
from .pathway import Screening

DRAFTS = {
    "purpose_and_need": "Purpose and Need",
    "compliance_summary": "Compliance Summary",
    "ea_outline": "EA outline",
    "fanec": "FANEC",
    "biological_assessment": "Biological Assessment outline",
    "scoping_letter": "scoping letter",
    "comment_legal_notice": "legal notice for comment",
    "objection_legal_notice": "legal notice for objections",
    "fonsi": "FONSI and decision notice",
    "statutory_decision": "statutory CE decision",
}
AVOIDED = (WILDERNESS, ROADLESS, HABITAT, "wetlands")
WET = ("wetlands", "floodplains", "streams", "lakes")
DESK_WORK = ("closure_order", "administrative_procedure", "land_management_plan", "plan_amendment")


def button(action_id: str, label: str, tool: str, /, **arguments: Any) -> Action:
    call = ToolCall(name=tool, arguments=arguments)
    return Action(action_id=action_id, label=label, target_agent="nepa_advisor", call=call)


def draft(kind: str) -> Action:
    return button(f"draft_{kind}", f"Draft the {DRAFTS[kind]}", "draft_document", kind=kind)


def trim(screening: Screening, layer: str) -> list[Action]:
    """The what-if, where the site has ground both inside the layer and outside it."""
    site = screening.site
    largest = max((hit.acres or 0 for hit in screening.survey.hits(layer)), default=0)
    if not (site and site.is_footprint and 0 < largest < site.acres * 0.999):
        return []
    label = f"Trim to avoid {layer_title(layer).lower()}"
    return [button(f"trim_{layer}", label, "trim_boundary", avoid=layer)]


def refine_boundary(screening: Screening) -> Action:
    harvest = any(work.harvest for work in screening.project.work)
    return Action(
        action_id="refine_boundary",
        label="Refine the boundary",
        target_agent="cruising_assistant" if harvest else "burn_analyst",
        description=f"Lay out the ground that really needs treatment{_at(screening)}.",
        rationale="The project as a whole is over an exclusion's limit.",
    )


def next_steps(screening: Screening) -> list[Action]:
    steps = [action for layer in AVOIDED for action in trim(screening, layer)]
    if screening.missing == [OTHER_WORK]:
        whole = [*screening.project.proposed_actions, OTHER]
        return [
            button("keep_other", "Yes, include it", "screen_project", proposed_actions=whole),
            button("drop_other", "No, screen the rest", "screen_project", other_work=[]),
        ]
    if screening.pathway is None:
        if "temporary_road_miles" in screening.missing:
            label = "No temporary road"
            steps.insert(0, button("no_road", label, "screen_project", temporary_road_miles=0))
        return steps
    if screening.pathway == "barred":
        return trim(screening, WILDERNESS)
    wanted = [each.any_of for verdict in screening.available_if for each in verdict.unconfirmed]
    for name in dict.fromkeys(options[0] for options in wanted):
        label = f"Confirm {vocabulary().eligibilities[name].label}"
        steps.append(button(f"confirm_{name}", label, "screen_project", confirmed=[name]))
    if any(verdict.category.document != "none" for verdict in screening.relied_on):
        steps.append(draft("statutory_decision" if screening.is_statutory else "fanec"))
    elif screening.pathway == "EA":
        steps.append(draft("ea_outline"))
    if screening.pathway != "CE":
        steps.append(draft("purpose_and_need"))
    return [*steps, draft("compliance_summary"), *_hand_offs(screening)]


def _hand_offs(screening: Screening) -> list[Action]:
    actions, place = screening.project.actions, _at(screening)
    if set(actions).issubset(DESK_WORK):
        return []
    wet = [layer_title(layer).lower() for layer in WET if screening.survey.hits(layer)]
    offered = [
        Action(
            action_id="section_106_survey",
            label="Request a Section 106 survey",
            target_agent="recovery_coordinator",
            description=f"Have heritage staff identify historic properties{place}.",
            rationale="Section 106 applies at every level of review, and maps omit most sites.",
        )
    ]
    if wet:
        offered.append(
            Action(
                action_id="wetland_delineation",
                label="Request a wetland delineation",
                target_agent="recovery_coordinator",
                description=f"Have wetlands and riparian areas delineated{place}.",
                rationale=f"The site meets mapped {listed(wet)}.",
            )
        )
    if any(action.startswith("trail_") for action in actions):
        offered.append(
            Action(
                action_id="trail_scope",
                label="Confirm the trail work's scope",
                target_agent="trail_assessor",
                description=f"Say whether the work{place} is repair or reconstruction.",
                rationale="Reconstruction needs a written finding, and repair does not.",
            )
        )
    return offered


def _at(screening: Screening) -> str:
    return f" at {screening.site.name}" if screening.site else ""
