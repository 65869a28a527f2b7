"""The optional credits against a car parking minimum."""

from fractions import Fraction
from functools import cache
from math import ceil
from typing import Any

from pydantic import BaseModel

from ...briefing import Table
from ..datafiles import read_toml
from ..districts import District
from ..figures import exact, written
from ..proposal import ParkingCredits
from ..requests import Credits, ParkingRequest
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


def after_credits(required: float, credits: Credits, transit_eligible: bool | None) -> int:
    """Spaces claimed come off first, then the transit reduction, and the rest is rounded up."""
    left = max(exact(required) - sum(_worth(credits).values()), Fraction(0))
    takes_transit = credits.transit and transit_eligible is not False
    return ceil(left * all_credits()["transit"].share_left if takes_transit else left)


def credits_in_reach(
    credits: ParkingCredits, district: District, transit_eligible: bool | None
) -> tuple[Credits, list[str]]:
    """Withdraws a credit that its distance puts out of reach, and says so."""
    claimed = credits.model_dump(exclude_defaults=True)
    feet, reach = claimed.pop("distance", 0), read_toml("answers.toml")["reach"]
    distant = [name for name in claimed if name in reach]
    qualifies = distant == ["transit"] and transit_eligible
    if len(distant) == 1 and not qualifies:  # with two, the distance could be either's
        rule = reach[distant[0]]
        if feet > (most := rule.get("by_district", {}).get(district.base, rule["feet"])):
            del claimed[distant[0]]
            reason = f"{feet:,.0f} ft is beyond the {most:,} ft that {rule['citation']} allows"
            notice = f"That credit was not counted: {reason}. {rule.get('exceptions', '')}"
            return Credits(**claimed), [notice.strip()]
    return Credits(**claimed), []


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
    return after_credits(required, request.credits, request.transit_eligible)


def _claimed_spaces(request: ParkingRequest, sheet: Worksheet) -> dict[str, Fraction]:
    claimed = _worth(request.credits)
    for name, spaces in claimed.items():
        credit, count = all_credits()[name], getattr(request.credits, name)
        sheet.steps.append(f"{credit.name}: {count:,} claimed, worth {written(spaces)}.")
        sheet.cite_own(credit.citation, summary=f"{credit.text}.", title=credit.name)
    return claimed


def _worth(credits: Credits) -> dict[str, Fraction]:
    return {
        credit.id: count // credit.per * exact(credit.each)
        for credit in all_credits().values()
        if credit.each and (count := getattr(credits, credit.id))
    }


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
