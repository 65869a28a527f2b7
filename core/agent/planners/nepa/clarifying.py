"""Telling the user what became of each figure, and asking about any that was not understood."""

from typing import Any

from ....briefing import Action, Finding
from ....nepa.phrasing import amount, lower, quoted
from ....nepa.project import ROADS
from ....nepa.screening.next_steps import button
from ....nepa.tables import categories, vocabulary
from ...conversation import Conversation
from .placing import WIDTH, Placing
from .quantities import Quantity
from .reading import BRIEF, ROAD_FACTS, Reading

ASKS_ABOUT_A_FIGURE = "asks_about_a_figure"
CHOICE, NEITHER = "figure_", "figure_aside"
EXAMPLE = "Give each total with what it measures, such as “0.4 miles of temporary road”."


def accounted_for(finding: Finding, placing: Placing) -> Finding:
    """The screening, or a question in its place while a figure could still change it."""
    if finding.outcome == "failed":
        return finding
    numbers = vocabulary().numbers
    finding.steps[:0] = [
        f"Read “{figure.text}” as {lower(numbers[fact].label)}, which is now "
        f"{amount(placing.numbers[fact], numbers[fact].unit)}."
        for figure, fact in placing.placed
    ]
    if aside := quoted(figure.text for figure in placing.aside):
        finding.notices.insert(0, f"Read as background, and tested against no limit: {aside}.")
    if placing.unplaced:
        question, missing, choices = _question(placing)
        if not _stands_anyway(finding, placing):
            return _in_place_of(finding, question, missing, choices)
        finding.notices.insert(0, f"{question} It can only add to the project.")
        finding.suggested_actions[:0] = choices
    elif floors := _floors_that_matter(finding, placing):
        question = f"The exclusion has a limit. How far above {quoted(floors.values())} is it?"
        return _in_place_of(finding, f"{question} {EXAMPLE}", list(floors), [])
    return finding


def _question(placing: Placing) -> tuple[str, list[str], list[Action]]:
    figures = placing.unplaced
    missing = list(dict.fromkeys(fact for each in figures for fact in placing.candidates(each)))
    choices = _choices(placing, figures[0]) if len(figures) == 1 else []
    said = quoted(figure.text for figure in figures)
    if not choices:
        return f"SiteCite cannot work out a total from {said}. {EXAMPLE}", missing, []
    options = "; ".join(lower(choice.label) for choice in choices)
    neither = button(NEITHER, "It is only background", "screen_project")
    return (
        f"Which does “{figures[0].text}” mean? It could be {options}.",
        missing,
        [*choices, neither],
    )


def _choices(placing: Placing, figure: Quantity) -> list[Action]:
    numbers = vocabulary().numbers
    return [
        button(
            f"{CHOICE}{fact}_{index}",
            f"{numbers[fact].label} of {amount(value, numbers[fact].unit)}",
            "screen_project",
            **{fact: value},
        )
        for fact in placing.candidates(figure)
        for index, value in enumerate(placing.outcomes(figure, fact))
    ]


def _stands_anyway(finding: Finding, placing: Placing) -> bool:
    """A first road, of whichever kind, cannot bring a project back within an exclusion."""
    facts = {fact for figure in placing.unplaced for fact in placing.candidates(figure)}
    only_adds = facts <= set(ROADS) and not placing.roads
    return only_adds and finding.result.get("pathway") in ("EA", "EIS", "barred")


def _floors_that_matter(finding: Finding, placing: Placing) -> dict[str, str]:
    relied_on = (each for each in categories() if each.id in finding.result.get("relied_on", ()))
    facts = (fact for each in relied_on for limit in each.limits for fact in limit.facts)
    limited = {vocabulary().numbers[fact].asked_as or fact for fact in facts}
    return {fact: each.text for each, fact in placing.placed if each.is_floor and fact in limited}


def _in_place_of(
    screened: Finding, question: str, missing: list[str], choices: list[Action]
) -> Finding:
    return Finding.asking(
        question,
        *missing,
        result={"overlaps": screened.result["overlaps"], ASKS_ABOUT_A_FIGURE: True},
        suggested_actions=choices,
        related=screened.related,
        geo_reference=screened.geo_reference,
    )


def choice_made(reading: Reading, conversation: Conversation) -> dict[str, Any] | None:
    """The arguments of the button that a reply such as "temporary" or "neither" stands for."""
    offered = (
        conversation.turns[-1].briefing.content.suggested_actions if conversation.turns else []
    )
    choices = [a.call.arguments for a in offered if a.call and a.action_id.startswith(CHOICE)]
    if not choices or reading.quantities or reading.is_question or len(reading.items) > BRIEF:
        return None
    named = {ROAD_FACTS[action] for action in reading.actions if action in ROAD_FACTS}
    signs = {
        "acres": "acre" in reading.all("unit") or "area" in reading.all("object"),
        "road_reconstruction_miles": "rebuild" in reading.all("verb"),
        "months_since_fire": reading.says("since"),
        WIDTH: reading.says("width"),
    }
    named |= {fact for fact, is_said in signs.items() if is_said}
    if any(item.text in ("neither", "background", "ignore") for item in reading.items):
        return {}
    meant = [arguments for arguments in choices if named.intersection(arguments)]
    return meant[0] if len(meant) == 1 else None
