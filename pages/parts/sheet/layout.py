"""How each domain's facts are grouped on the form, and what the form can ask."""

from dataclasses import dataclass

from core.briefing import Domain, ToolCall
from core.nepa.tables import vocabulary


@dataclass(frozen=True)
class Group:
    title: str
    parts: tuple[str, ...]  # each is a fact's name, or the start of several
    note: str = ""


# The lists of a sheet, with what one row of each is called.
ROWS = {
    "uses": "use",
    "existing.uses": "existing use",
    "nearby": "nearby use",
    "signs": "sign",
    "fences": "fence",
    "units": "unit",
}
MOST_ROWS = 12  # drawn at once; a project may have hundreds of units
USUAL_IN_A_ROW = 6  # the rest of a row's facts are folded away
QUESTIONS: dict[Domain, dict[str, ToolCall]] = {
    "zoning": {
        "Does the plan comply?": ToolCall(name="check_proposal"),
        "Is the use allowed?": ToolCall(name="check_use"),
        "How much parking is needed?": ToolCall(name="calculate_parking"),
        "What are the height, setback and lot rules?": ToolCall(
            name="look_up_dimensions", arguments={"measure": "all"}
        ),
        "How many dwelling units fit?": ToolCall(
            name="look_up_dimensions", arguments={"measure": "dwelling_units"}
        ),
        "Where is the use allowed?": ToolCall(name="where_allowed"),
        "Which approvals does it need?": ToolCall(
            name="check_proposal", arguments={"focus": "approvals"}
        ),
        "Which districts allow this plan?": ToolCall(name="districts_for_plan"),
        "Which lots take this plan?": ToolCall(name="find_lots"),
        "How much land does it need?": ToolCall(
            name="look_up_dimensions", arguments={"measure": "lot_area"}
        ),
        "Can the lot be split?": ToolCall(name="split_lot"),
        "What signs are allowed?": ToolCall(
            name="sign_and_fence_limits", arguments={"fitting": "sign"}
        ),
        "How tall can a fence be?": ToolCall(
            name="sign_and_fence_limits", arguments={"fitting": "fence"}
        ),
        "Write a memo": ToolCall(name="write_memo"),
        "What can be built here?": ToolCall(name="site_report"),
        "Which overlays apply?": ToolCall(name="check_overlays"),
    },
    "nepa": {"Screen the project": ToolCall(name="screen_project")},
}


def groups_of(domain: Domain) -> list[Group]:
    if domain == "zoning":
        return [
            Group("Use", ("uses",)),
            Group("Lot", ("site",)),
            Group("Building", ("work", "building")),
            Group("Parking", ("credits", "parking_spaces", "bike_long", "bike_short")),
            Group("Existing and nearby", ("existing", "nearby")),
            Group("Signs and fences", ("signs", "fences")),
            Group("Conditions", ("answers",), "The questions that this plan's uses turn on."),
        ]
    known = vocabulary()
    return [
        Group("Work", ("proposed_actions", "other_work", *known.numbers)),
        Group("Conditions", ("confirmed", *known.flags)),
        Group("Units", ("stream_buffer_feet", "units")),
        Group("Findings", ("circumstances", "circumstance_notes")),
        Group("Name and dates", ("name", "events")),
    ]
