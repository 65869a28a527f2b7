"""Answering the first questions of a feasibility study from the sheet."""

from collections.abc import Callable

from ....briefing import Finding
from ....law.library import Library
from ....zoning.check.feasibility import districts_for, land_for, lots_from
from ....zoning.districts import District
from ....zoning.proposal import Proposal
from ....zoning.site import ZonedParcel, on_the_lot
from ....zoning.untabled import explain_untabled
from ....zoning.worksheet import Worksheet
from .checking import NO_PLAN, WHOLE_SHEET
from .inquiry import LOT_SIZE, Inquiry


def land_answer(inquiry: Inquiry) -> Finding:
    return _for_the_homes(inquiry, land_for)


def split_answer(inquiry: Inquiry) -> Finding:
    return _for_the_homes(inquiry, lots_from)


def districts_answer(inquiry: Inquiry) -> Finding:
    if not inquiry.uses:
        return Finding.asking(NO_PLAN, "use")
    inquiry.rests_on(*WHOLE_SHEET)
    site = inquiry.site if inquiry.is_on_site else None
    return districts_for(on_the_lot(inquiry.proposal, site), inquiry.context.library)


def _for_the_homes(
    inquiry: Inquiry, answer: Callable[[Proposal, District, Library], Finding]
) -> Finding:
    inquiry.rests_on(*(f"uses.{n}.{name}" for n in inquiry.uses for name in ("use", "units")))
    inquiry.rests_on(*LOT_SIZE, "site.near_residential")

    def rule(district: District, site: ZonedParcel | None) -> Finding:
        library = inquiry.context.library
        if not district.has_tables:
            return explain_untabled(Worksheet(district, library))
        return answer(on_the_lot(inquiry.proposal, site), district, library)

    return inquiry.in_each_district(rule)
