"""Adding the measured lot and its envelope to an answer."""

from ....briefing import Action, Finding
from ....results import SitePlan
from ....sheet import Change
from ....zoning.check.analysis import analyse
from ....zoning.envelope.site_plan import draw_site, envelope_of
from ....zoning.figures import listed
from ....zoning.measuring.outline import MeasuredOutline, lot_rules
from ....zoning.site import left_to_the_map, on_the_lot
from .cards import editing
from .inquiry import Inquiry

A_CLOSE_CALL = (
    "On {} this is a close call. The lot is measured from the map, and a survey could change it."
)
SPLIT = "No envelope is drawn, since the lot lies in more than one district."


def site_plan_of(inquiry: Inquiry) -> SitePlan | None:
    districts, site = inquiry.districts, inquiry.site if inquiry.is_on_site else None
    return draw_site(inquiry.proposal, districts[0], site) if len(districts) == 1 else None


def add_drawing(inquiry: Inquiry, finding: Finding) -> None:
    outline = inquiry.site.outline if inquiry.site and inquiry.is_on_site else None
    drawing = site_plan_of(inquiry)
    if drawing:
        finding.result["site_plan"] = drawing
        finding.notices += drawing["warnings"]
    if drawing and drawing["misfit"]:  # No one standard fails, so the verdicts do not show it.
        finding.summary, finding.severity = f"{drawing['misfit']} {finding.summary}", "warning"
    if not outline:
        return
    if drawing and drawing["origin"]:
        finding.result["envelope"] = envelope_of(drawing)
        finding.suggested_actions += _other_fronts(outline)
        finding.steps.append(" ".join(drawing["caption"]))
    elif len(inquiry.districts) > 1 and not inquiry.proposal.site.district:
        finding.notices.append(SPLIT)
    finding.notices += outline.notes
    if "checks" in finding.result and (close := _close_calls(inquiry)):
        finding.notices.insert(0, A_CLOSE_CALL.format(listed(close)))


def _other_fronts(outline: MeasuredOutline) -> list[Action]:
    return [
        editing(f"Put the front on {street or f'the {way}'}", Change(field="site.front", value=way))
        for way, street in outline.other_fronts.items()
    ]


def _close_calls(inquiry: Inquiry) -> list[str]:
    """The standards that fail on a lot a little smaller than measured, or larger, but not both."""
    site, slack = inquiry.site, lot_rules()["tolerance"]
    assert site
    mapped, proposal = left_to_the_map(inquiry.proposal.site, site), inquiry.proposal
    steps: dict[str, float] = {
        name: slack["feet"] for name in ("lot_width", "lot_depth") if name in mapped
    }
    if "lot_area" in mapped and site.parcel.properties.get("lot_area_measured"):
        steps["lot_area"] = mapped["lot_area"] * slack["percent_of_area"] / 100
    proposal = on_the_lot(proposal, site)

    def failing(sign: int) -> set[str]:
        sizes = {name: max(mapped[name] + sign * step, 1) for name, step in steps.items()}
        varied = proposal.model_copy(update={"site": proposal.site.model_copy(update=sizes)})
        return {
            verdict.title.lower()
            for district in inquiry.districts
            if district.has_tables
            for verdict in analyse(varied, district).having("fail")
        }

    return sorted(failing(-1) ^ failing(1)) if steps else []
