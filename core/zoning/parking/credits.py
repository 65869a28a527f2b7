"""The optional credits against a car parking minimum."""

from fractions import Fraction
from functools import cache
from math import ceil
from typing import Any

from pydantic import BaseModel

from ...briefing import Table
from ..datafiles import read_toml
from ..figures import exact, written
from ..requests import ParkingRequest
from ..worksheet import Worksheet


class Credit(BaseModel, frozen=True, extra="forbid"):
    id: str  # its field in `Credits`, if it can be claimed
    citation: str
    name: str
    text: str
    each: float = 0
    per: int = 1
    percent: int = 0

    @property
    def share_left(self) -> Fraction:
        return Fraction(100 - self.percent, 100)


@cache
def all_credits() -> dict[str, Credit]:
    return {each["id"]: Credit(**each) for each in read_toml("parking/adjustments.toml")["credit"]}


def apply_credits(required: int, request: ParkingRequest, sheet: Worksheet) -> int:
    """The minimum after the credits claimed. The others are offered on the sheet."""
    transit = all_credits()["transit"]
    claimed = _claimed_spaces(request, sheet)
    spaces = sum(claimed.values(), Fraction(0))
    left = max(required - spaces, Fraction(0))
    takes_transit = request.credits.transit and request.transit_eligible is not False
    if claimed:
        sheet.steps.append(f"Credits: {required:,} − {written(spaces)} leaves {written(left)}.")
    if takes_transit:
        sheet.steps.append(
            f"Transit area: {written(left)} less {transit.percent}% = "
            f"{written(left * transit.share_left)}."
        )
        sheet.cite(transit.citation)
        left *= transit.share_left
        other_order = max(ceil(required * transit.share_left - spaces), 0)
        if other_order != ceil(left):
            sheet.explain(
                "The ordinance gives no order for combining credits. This is the cautious one; "
                f"taking the {transit.percent}% first would leave {other_order:,}."
            )
    elif request.credits.transit:
        sheet.notices.append("The transit reduction was not applied: the site does not qualify.")
    if left != ceil(left):
        sheet.steps.append(f"{written(left)} is rounded up to {ceil(left):,}.")

    taken = [*claimed, *(["transit"] if takes_transit else [])]
    if ceil(left) or taken:
        _offer(ceil(left), None if takes_transit else left, taken, request, sheet)
    return ceil(left)


def _claimed_spaces(request: ParkingRequest, sheet: Worksheet) -> dict[str, Fraction]:
    claimed = {}
    for credit in all_credits().values():
        if credit.each and (count := getattr(request.credits, credit.id)):
            claimed[credit.id] = count // credit.per * exact(credit.each)
            sheet.steps.append(
                f"{credit.name}: {count:,} claimed, worth {written(claimed[credit.id])}."
            )
            sheet.cite_own(credit.citation, summary=f"{credit.text}.", title=credit.name)
    return claimed


def _offer(
    least: int, uncut: Fraction | None, taken: list[str], request: ParkingRequest, sheet: Worksheet
) -> None:
    offers: list[dict[str, Any]] = [
        {"id": each.id, "citation": each.citation, "text": each.text, "claimed": each.id in taken}
        for each in all_credits().values()
    ]
    transit = all_credits()["transit"]
    if request.transit_reason:
        sheet.steps.append(request.transit_reason)
    if uncut is not None and request.transit_eligible is not False:
        cut = ceil(uncut * transit.share_left)
        offer = next(each for each in offers if each["id"] == transit.id)
        offer |= {"eligible": request.transit_eligible, "min_spaces": cut}
        if cut < least and request.transit_eligible:
            sheet.explain(
                f"This site qualifies for the {transit.percent}% transit reduction, which would "
                f"bring the minimum to {cut:,}. {request.transit_reason}".strip(),
                transit.citation,
            )
        elif cut < least:
            sheet.explain(
                f"If the site qualifies for the {transit.percent}% transit reduction, the minimum "
                f"would be {cut:,}. {request.transit_reason}".strip(),
                transit.citation,
            )
    sheet.result["credits"] = offers
    rows = [
        [each.name, each.text, "Counted" if each.id in taken else "Not counted", each.citation]
        for each in all_credits().values()
    ]
    columns = ["Credit", "What it gives", "In this answer", "Section"]
    sheet.tables.append(Table(title="Optional credits", columns=columns, rows=rows))
