"""Trying the sheet's plan on every lot."""

from ....briefing import Finding
from ....reader.changes import GUESS
from ....zoning.find.card import search_finding
from ....zoning.find.search import find
from ....zoning.proposal import OF_ONE_SITE, for_any_lot
from .cards import which_use
from .checking import NO_PLAN, WHICH_MEANING, WHOLE_SHEET
from .inquiry import Inquiry

WHOLE_CITY = "This covers the whole city. What was said of one site or district is left out."


def lots_answer(inquiry: Inquiry, *, with_keys: bool) -> Finding:
    proposal, lot = inquiry.proposal, inquiry.proposal.site
    if not inquiry.uses:
        return Finding.asking(NO_PLAN, "use")
    for place, row in inquiry.uses.items():
        if row.could_be:
            return which_use(WHICH_MEANING, row.choices, place)
    left_out = OF_ONE_SITE if lot.feature else ("site",)
    inquiry.rests_on(*(part for part in WHOLE_SHEET if not part.startswith(left_out)))
    inquiry.is_citywide = True
    found = find(for_any_lot(proposal) if lot.feature else proposal, inquiry.context.atlas)
    finding = search_finding(found, inquiry.context.library, with_keys=with_keys)
    finding.notices += [WHOLE_CITY] * bool(lot.model_dump(exclude_defaults=True))
    if inquiry.context.intent and proposal.existing.uses:
        finding.understanding = GUESS  # no one use stands on every lot, so it may be proposed
    return finding
