"""The opening of a use's card, written from its result. It states the status, never yes or no."""

import re

from ...results import Result
from ..districts import District
from ..figures import capitalized, counted
from .table import use_named

SHORT_ENOUGH_TO_LEAD = 360  # characters of conditions that fit in the summary
# A summary stands alone in a search, but on this card its opening has just been said.
LEAD_IN = re.compile(r"^As a limited use in an? \w+ district, ")


def headline(result: Result, district: District, units: int | None = None) -> str:
    """`units` are the dwelling units that the lot must have room for."""
    use, status = use_named(result["use"]), result["use_status"]
    opening = f"{capitalized(use.spoken)} is a {status} use in {district}"
    most = result.get("max_dwelling_units")
    if "most_units" in result:
        return (
            f"{units:,} units are too many for one building in {district}: {use.label} is a "
            f"limited use there, for at most {result['most_units']} units. {_conditions(result)}"
        )
    if most is not None and units and most < units:
        room = f"This lot is too small: it has room for {counted(most, 'dwelling unit')}"
        return f"{room}, not {units:,}. {opening}, but on a larger lot."
    if status == "special":
        permit = "a special use permit from the Board of Zoning Appeals"
        return f"{opening}: it is allowed only with {permit}."
    if status == "permitted":
        return f"{opening}, so it needs no special use permit."
    if status == "prohibited":
        return f"{opening}."
    if not result["conditions"]:
        return f"{opening}, but the ordinance states no condition for it in this district."
    conditions = "" if conditions_apart(result) else f" {_conditions(result)}"
    if result.get("existing_only"):
        return f"{opening}, and the condition rules out a new one.{conditions}"
    return f"{opening}: it is allowed only if it meets the conditions that follow.{conditions}"


def conditions_apart(result: Result) -> list[str]:
    """The conditions as a paragraph of their own, if they are too long for the headline."""
    conditions = _conditions(result)
    return [conditions] if len(conditions) > SHORT_ENOUGH_TO_LEAD else []


def _conditions(result: Result) -> str:
    return " ".join(capitalized(LEAD_IN.sub("", each["text"])) for each in result["conditions"])
