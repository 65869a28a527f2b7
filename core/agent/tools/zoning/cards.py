"""The buttons and the questions that the zoning tools put on a card."""

from collections.abc import Sequence

from ....briefing import Action, Finding, ToolCall
from ....geo.catalogue import slug
from ....sheet import Change
from ....zoning.districts import base_districts
from ....zoning.figures import listed
from ....zoning.proposal import Proposal
from ....zoning.uses.table import use_named

AGENT = "zoning_interpreter"


def say(label: str) -> Action:
    """A button that sends its label as the next message."""
    return Action(action_id=slug(label), label=label, target_agent=AGENT)


def calling(label: str, tool: str, /, **arguments: object) -> Action:
    """A button that calls a tool, so that there is nothing to misread."""
    call = ToolCall(name=tool, arguments=arguments)
    return Action(action_id=slug(label), label=label, target_agent=AGENT, call=call)


def editing(label: str, *changes: Change) -> Action:
    return calling(label, "edit_sheet", changes=[change.model_dump() for change in changes])


def no_such_district(typed: str) -> Finding:
    codes = [each.code for each in base_districts()]
    alike = [code for code in codes if code[:2] == typed[:2].upper()]
    return Finding(
        summary=f"Milwaukee has no zoning district called {typed.upper()}.",
        detail=f"The {'nearest' if alike else 'base'} districts are {listed(alike or codes)}. "
        "Type one of them, or an address.",
        outcome="not_found",
    )


def unlisted_use(name: str, choices: Sequence[str], proposal: Proposal) -> Finding:
    unlisted = f"The ordinance lists no use called “{name}”."
    if not choices:
        return Finding.asking(f"{unlisted} What would happen on the site, in other words?", "use")
    place = 0 if len(proposal.uses) == 1 else None
    return which_use(f"{unlisted} Is it one of these?", choices, place)


def which_use(question: str, choices: Sequence[str], place: int | None) -> Finding:
    """`place` is the use on the sheet that the choice settles, or None for one more."""

    def chosen(use: str) -> list[Change]:
        if place is None:
            return [Change(op="add", field="uses", value={"use": use})]
        row = f"uses.{place}"
        return [Change(field=f"{row}.use", value=use), Change(op="remove", field=f"{row}.could_be")]

    names = {use: use_named(use).name for use in choices}
    return Finding.asking(
        question,
        "use",
        detail="\n".join(f"- {name}" for name in names.values()),
        result={"choices": list(names)},
        suggested_actions=[editing(name, *chosen(use)) for use, name in names.items()],
    )
