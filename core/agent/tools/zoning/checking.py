"""Holding the sheet's whole proposal to the rules: for its own card, or beside another answer."""

from collections.abc import Collection
from dataclasses import replace

from ....briefing import Action, Finding
from ....zoning.check.analysis import Analysis, analyse
from ....zoning.check.card import check_finding, cite, result_of, verdicts_table
from ....zoning.check.feasibility import comparison, in_brief
from ....zoning.check.wording import verdict_sentence
from ....zoning.districts import District
from ....zoning.figures import listed
from ....zoning.overlays import on_site, use_overlay
from ....zoning.plan import Plan
from ....zoning.proposal import Proposal, for_any_lot, too_large_for
from ....zoning.site import ZonedParcel, on_the_lot, site_of
from ....zoning.untabled import explain_untabled
from ....zoning.uses.fit import check_use_on
from ....zoning.worksheet import Worksheet
from .cards import calling, which_use
from .conditions import answer_buttons, note_assumptions
from .inquiry import Inquiry, compared

CHECK = "check_proposal"
NO_PLAN = "What is proposed? Give its use and its sizes, or open the sheet."
WHICH_MEANING = "The ordinance treats that as more than one use. Which is yours?"
WHOLE_SHEET = (
    *("uses", "site.lot_area", "site.lot_width", "site.lot_depth", "site.corner", "site.alley"),
    "site.front",
    *("site.neighbor_setbacks", "site.near_residential", "site.street_class", "site.other_sites"),
    *("work", "building", "parking_spaces", "bike_long", "bike_short", "credits", "existing"),
    *("nearby", "signs", "fences", "answers"),
)


def analysed(proposal: Proposal, district: District, site: ZonedParcel | None) -> Analysis:
    is_counted = site and (proposal.parking_spaces is not None or proposal.credits.transit)
    return analyse(
        on_the_lot(proposal, site),
        district,
        transit=site.transit()[0] if site and is_counted else None,
        overlay=use_overlay(site) if site else None,
    )


def check_answer(
    inquiry: Inquiry, *, on_approvals: bool = False, for_a_memo: bool = False
) -> Finding:
    proposal, library = inquiry.proposal, inquiry.context.library
    plan = Plan(proposal)
    inquiry.rests_on(*WHOLE_SHEET)
    if not (plan.uses or plan.kind or plan.has_figures):
        return Finding.asking(NO_PLAN, "use")
    if problem := too_large_for(on_the_lot(proposal, inquiry.site)):
        return Finding(summary=f"{problem}.", outcome="failed", severity="warning")
    cases: list[tuple[str, Analysis, Finding]] = []

    def rule(district: District, site: ZonedParcel | None, of: Proposal = proposal) -> Finding:
        if not district.has_tables:
            return explain_untabled(Worksheet(district, library))
        analysis = analysed(of, district, site)
        if asking := _which_meaning(inquiry, analysis, site):
            return asking
        finding = check_finding(analysis, library, on_approvals=on_approvals, in_full=for_a_memo)
        if len(plan.uses) == 1:  # with the keys that a question about the use alone has
            [row], area = plan.uses.values(), analysis.plan.proposal.site.area
            alone = check_use_on(site, row, district, area, library)
            finding.result = alone.result | finding.result
        finding.suggested_actions = _after_check(analysis, on_approvals)
        is_named = site and proposal.site.other_sites
        cases.append(
            (
                f"{site.address} ({district})" if site and is_named else str(district),
                analysis,
                finding,
            )
        )
        return finding

    finding = inquiry.in_each_district(rule)
    if finding.outcome != "answered" or not (inquiry.districts and cases):
        return finding
    for address in proposal.site.other_sites:
        elsewhere = for_any_lot(proposal)
        match = inquiry.context.atlas.geocode(address)
        found = match.parcel if match.status == "found" else None
        site = site_of(found, inquiry.context.atlas, elsewhere)
        if not (site and site.districts and site.districts[0][0].has_tables):
            why = "its zoning is not in the tables held here" if site else "it was not found"
            finding.notices.append(f"{address} was not compared: {why}.")
            continue
        others = [on_site(rule(district, site, elsewhere), site) for district, _ in site.districts]
        finding = (
            compared([("", each) for each in (finding, *others)])
            if finding.outcome == "answered"
            else finding
        )
    note_assumptions(inquiry, plan, cases[0][1].uses)
    return (
        _side_by_side(finding, cases)
        if len(cases) > 1 and finding.outcome == "answered"
        else finding
    )


def with_verdicts(inquiry: Inquiry, finding: Finding, standards: Collection[str] = ()) -> Finding:
    """Adds the check to the answer to one question. `standards` are those that it asked about.

    A figure proposed for one of them is judged first. A failure elsewhere is told last, so that
    the answer is not taken for a pass.
    """
    proposal, districts = inquiry.proposal, inquiry.districts
    site = inquiry.site if inquiry.is_on_site else None
    plan = Plan(proposal)
    is_checkable = (
        len(districts) == 1 and districts[0].has_tables and (plan.uses or plan.has_figures)
    )
    if (
        finding.outcome != "answered"
        or not is_checkable
        or ("cases" in finding.result and any(row.could_be for row in proposal.uses))
    ):
        return finding
    if too_large_for(on_the_lot(proposal, site)):
        return finding
    analysis = analysed(proposal, districts[0], site)
    finding.result |= result_of(analysis)
    judged = [each for each in analysis.verdicts if each.has_a_figure]
    asked = [
        each for each in judged if each.standard in standards and each.status != "not_applicable"
    ]
    failed = [each for each in analysis.having("fail") if each not in asked]
    is_told = "max_dwelling_units" in finding.result  # a use's own answer counts the units
    failed = [each for each in failed if not (is_told and each.standard == "density")]
    if not (asked or failed):
        return finding
    inquiry.rests_on(*WHOLE_SHEET)
    note_assumptions(inquiry, plan, [])
    names = listed(list(dict.fromkeys(each.title.lower() for each in failed)))
    rest = (
        [f"The plan{' also' * any(e.status == 'fail' for e in asked)} fails on {names}."]
        if failed
        else []
    )
    finding.summary = " ".join(
        [*(verdict_sentence(e, districts[0]) for e in asked), finding.summary, *rest]
    )
    finding.tables.insert(0, verdicts_table("Your figures", [], [*asked, *failed]))
    finding.suggested_actions.insert(0, calling("Check the whole plan", CHECK))
    sheet = Worksheet(districts[0], inquiry.context.library)
    cite(replace(analysis, uses=[], verdicts=[*asked, *failed]), sheet)
    held = {each.id for each in finding.references}
    finding.references += [each for each in sheet.references_as_cited if each.id not in held]
    return finding


def _after_check(analysis: Analysis, on_approvals: bool) -> list[Action]:
    needs_the_board = analysis.standing in ("needs_approval", "not_allowed")
    route = calling("What would the board have to find?", CHECK, focus="approvals")
    where = calling("Which districts allow this plan?", "districts_for_plan")
    return [
        *answer_buttons(analysis.uses),
        *([route] if needs_the_board and not on_approvals else []),
        *([where] if needs_the_board and analysis.uses else []),
        calling("Write a memo", "write_memo"),
    ]


def _which_meaning(
    inquiry: Inquiry, analysis: Analysis, site: ZonedParcel | None
) -> Finding | None:
    """An ambiguous name is a question only where the choice would change the verdicts."""
    proposal = analysis.plan.proposal

    def verdicts(place: int, use: str) -> object:
        uses = [
            row.model_copy(update={"use": use}) if n == place else row
            for n, row in enumerate(proposal.uses)
        ]
        each = analysed(proposal.model_copy(update={"uses": uses}), analysis.district, site)
        return each.use_outcome, frozenset(verdict.standard for verdict in each.having("fail"))

    for place, row in enumerate(proposal.uses):
        if row.could_be and len({verdicts(place, use) for use in row.choices}) > 1:
            return which_use(
                WHICH_MEANING,
                row.choices,
                place,
            )
    return None


def _side_by_side(finding: Finding, cases: list[tuple[str, Analysis, Finding]]) -> Finding:
    lead = "This lot lies in more than one district. " * ("districts" in finding.result)
    briefs = [f"{name}: {in_brief(analysis)}." for name, analysis, _ in cases]
    tables = [
        table.model_copy(update={"title": f"{name}: {table.title}", "leads": False})
        for name, _, own in cases
        for table in own.tables
        if table.title in ("Zoning analysis", "Approvals", "Not checked")
    ]
    finding.summary = f"{lead}{' '.join(briefs)} Some rules were not checked."
    finding.tables = [comparison([(name, analysis) for name, analysis, _ in cases]), *tables]
    finding.result["cases"] = [
        {"case": name, "district": a.district.code, **result_of(a)} for name, a, _ in cases
    ]
    finding.specificity = 1.0
    return finding
