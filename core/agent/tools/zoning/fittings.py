"""The limits on signs and fences, as a table."""

from typing import Literal

from ....briefing import Finding, Table
from ....zoning.districts import District
from ....zoning.figures import capitalized
from ....zoning.plan import Plan
from ....zoning.signs.fences import fence_limits
from ....zoning.signs.signs import sign_limits
from ....zoning.site import ZonedParcel
from ....zoning.untabled import explain_untabled
from ....zoning.worksheet import Worksheet
from .inquiry import Inquiry

LIMITS = {"sign": sign_limits, "fence": fence_limits}
MOST_TOLD = 4  # rows that the summary spells out


def limits_answer(inquiry: Inquiry, fitting: Literal["sign", "fence"]) -> Finding:
    plan = Plan(inquiry.proposal)
    uses = [row.use for row in plan.uses.values() or plan.existing_uses]
    part = "uses" if plan.uses else "existing.uses"
    inquiry.rests_on(*(f"{part}.{place}.use" for place in range(len(uses))))

    def rule(district: District, site: ZonedParcel | None) -> Finding:
        sheet = Worksheet(district, inquiry.context.library)
        limits = LIMITS[fitting](district, uses)
        if not limits:
            return explain_untabled(sheet)
        rows = [[each.subject, capitalized(each.limit), each.citation] for each in limits]
        title = f"{capitalized(fitting)}s in {district}"
        sheet.tables.append(
            Table(title=title, columns=["What", "Limit", "Section"], rows=rows, leads=True)
        )
        sheet.cite(*dict.fromkeys(each.citation for each in limits))
        told = " ".join(
            f"{each.subject}: {each.limit.removesuffix('.')}." for each in limits[:MOST_TOLD]
        )
        opening = f"{title}. {told}" + " The table has the rest." * (len(limits) > MOST_TOLD)
        return sheet.finding(opening, relevance=1.0)

    return inquiry.in_each_district(rule)
