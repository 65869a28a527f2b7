"""The zoning tools. Each answers from the sheet, on the selected site or in the district named."""

from collections.abc import Callable
from datetime import date

from pydantic import BaseModel

from ....briefing import Finding, ToolCall
from ....errors import InputError
from ....geo.feature import Feature
from ....sheet import Change
from ....zoning import overlays, report
from ....zoning.check.card import MOST_CITED
from ....zoning.check.memo import memo
from ....zoning.districts import District
from ....zoning.proposal import Proposal
from ....zoning.site import ZonedParcel
from ...notes import Revision
from ...tool import Context, tool
from . import answers, checking, feasibility, fittings
from .arguments import (
    Address,
    Checking,
    Dimensions,
    Fitting,
    Layers,
    Lot,
    NamedUse,
    Nothing,
    Parking,
    Place,
    Searching,
    Spot,
    UseHere,
    take_facts,
)
from .cards import calling, say
from .drawing import add_drawing
from .finding_lots import lots_answer
from .inquiry import LOT_SIZE, Inquiry
from .notes import ProposalNotes

NEEDS_A_SITE = "Which property? Type its address or click it on the map."
REPORT = "Report: what can I build here?"
ADDRESS = "site.address"
DRAWN = (checking.CHECK, "look_up_dimensions", "site_report")  # their answers carry the envelope
FIND, FIND_THE_LOTS = "find_lots", "Find the lots that take this plan."
QUESTION_ARGUMENTS = {
    "measure",
    "bound",
    "side",
    "street",
    "focus",
    "layer",
    "fitting",
}  # the rest are facts


@tool
def geocode_address(context: Context, arguments: Address) -> Finding:
    """Find a Milwaukee address or tax key, and select its parcel for the other tools.

    Call it, by itself, before any tool that needs the site. If there is no such address it
    offers neighbors: let the user choose, and never pick one for them.
    """
    match = context.atlas.geocode(arguments.address)
    if match.status == "found" and match.parcel:
        site = _select(context, match.parcel)
        found = Finding(
            summary=f"Found {site.address}.",
            notices=[match.message] if match.message else [],
            steps=[f"Matched “{arguments.address}” to tax key {site.parcel.id}."],
            result={"taxkey": site.parcel.id, "address": site.parcel.name},
            geo_reference=site.drawing([]),
        )
        found.result |= {"district": site.districts[0][0].code} if site.districts else {}
        return found
    # What follows is about the address that was typed, so the old site must not answer for it.
    context.conversation.feature_id = None
    summary = match.message or f"No parcel was found at {arguments.address}."
    if match.status == "outside":
        return Finding(summary=summary, outcome="not_found")
    names = dict.fromkeys(each.name for each in match.candidates if each.name)
    return Finding.asking(
        summary,
        "address",
        result={"candidates": list(names)},
        suggested_actions=[say(name) for name in names],
    )


@tool
def query_zoning_at_point(context: Context, arguments: Spot) -> Finding:
    """Say which zoning district the selected site is in, what it is for, and which overlays apply.

    With a longitude and latitude, it first selects the parcel there. With a district, it
    describes that district, or says that there is none.
    """
    x, y = arguments.longitude, arguments.latitude
    if x is not None and y is not None:
        if not (parcels := context.atlas.at(x, y)):
            outside = context.atlas.inside_city(x, y) is False
            summary = "That point is outside the City of Milwaukee." if outside else ""
            return Finding(summary=summary or "No parcel is mapped there.", outcome="not_found")
        _select(context, parcels[0])

    def rule(district: District, site: ZonedParcel | None) -> Finding:
        finding = report.describe(district, site, context.library)
        if district.has_tables:
            finding.suggested_actions = [
                calling(REPORT if site else f"Report on {district}", "site_report"),
                calling("What is the height limit?", "look_up_dimensions", measure="height"),
            ]
        return finding

    place = Place(district=arguments.district)
    return _ask(context, "query_zoning_at_point", place, lambda it: it.in_each_district(rule))


@tool
def check_use(context: Context, arguments: UseHere) -> Finding:
    """Say whether a use is permitted, limited, special or prohibited, from the use tables.

    Gives a limited use's conditions and a special use's route to approval. Not for fences,
    signs, garages or home businesses: search the law for those.
    """
    return _ask(context, "check_use", arguments, answers.use_answer)


@tool
def calculate_parking(context: Context, arguments: Parking) -> Finding:
    """Work out the least and most car spaces, and the bicycle spaces, for a use of a given size.

    Pass only what the user said: it asks for whatever else it needs. Pass a credit only if the
    user claims it; the others are offered. Not for the size, paving or location of spaces.
    """
    focus = arguments.focus
    return _ask(
        context, "calculate_parking", arguments, lambda it: answers.parking_answer(it, focus)
    )


@tool
def look_up_dimensions(context: Context, arguments: Dimensions) -> Finding:
    """Read the height, setback, lot size, coverage, density or floor area standards.

    Covers main buildings, accessory dwellings, garages, sheds and decks. Pass only what the user
    said; the site's own lot area is filled in. Not for fences, signs, pools or driveways.
    """
    asked = arguments.model_dump(include=QUESTION_ARGUMENTS, exclude_none=True)
    return _ask(
        context, "look_up_dimensions", arguments, lambda it: answers.dimension_answer(it, asked)
    )


@tool
def check_overlays(context: Context, arguments: Layers) -> Finding:
    """Say whether the selected site is in a TIF district, historic district, floodplain or other
    overlay, and what that means. A layer that is not_checked is unknown, never clear.
    """

    def answer(inquiry: Inquiry) -> Finding:
        if (site := inquiry.site) is None:
            meaning = overlays.overlay_for(arguments.layer).explained if arguments.layer else ""
            return Finding.asking(f"{meaning} {NEEDS_A_SITE}".strip(), "address")
        finding = overlays.screen(site, arguments.layer, context.library)
        if site.districts and site.districts[0][0].has_tables:
            finding.suggested_actions = [calling(REPORT, "site_report")]
        return finding

    return _ask(context, "check_overlays", arguments, answer)


@tool
def site_report(context: Context, arguments: Lot) -> Finding:
    """Answer "What can I build here?": the uses allowed, the most dwelling units, height,
    setbacks, parking and overlays, with a document to download.
    """

    def answer(inquiry: Inquiry) -> Finding:
        inquiry.rests_on(*LOT_SIZE)
        area = inquiry.proposal.site.area
        finding = inquiry.in_each_district(
            lambda district, site: report.survey(district, site, context.library, area)
        )
        if finding.outcome == "answered":
            sample = context.atlas.is_sample
            finding.attachments = [report.document(finding, date.today(), sample=sample)]
        return finding

    return _ask(context, "site_report", arguments, answer)


@tool
def where_allowed(context: Context, arguments: NamedUse) -> Finding:
    """List the districts where a use is permitted, limited or special, and shade the map."""
    return _ask(context, "where_allowed", arguments, answers.where_answer)


@tool
def check_proposal(context: Context, arguments: Checking) -> Finding:
    """Check a whole plan: its uses and their conditions, density, height, setbacks, coverage,
    parking, signs and fences, each as pass, fail or unknown, with the approvals it needs.

    Use it whenever the user proposes a figure and asks whether it works. Name a use by its
    everyday name, such as tavern or duplex.
    """
    if arguments.proposal and (located := _begin(context, arguments.proposal)):
        return located
    on_approvals = arguments.focus == "approvals"
    question = Checking(focus=arguments.focus)
    return _ask(
        context,
        checking.CHECK,
        question,
        lambda it: checking.check_answer(it, on_approvals=on_approvals),
    )


@tool
def write_memo(context: Context, arguments: Nothing) -> Finding:
    """Write the check of the sheet's plan as a dated memo, to download as Word."""

    def answer(inquiry: Inquiry) -> Finding:
        return checking.check_answer(inquiry, for_a_memo=True)

    finding = _ask(context, checking.CHECK, arguments, answer)  # what a later edit asks again
    if finding.outcome == "answered":
        sample = context.atlas.is_sample
        finding.attachments = [memo(finding, context.library, date.today(), sample=sample)]
        finding.summary = f"The memo is ready to download. {finding.summary}"
        finding.tables, finding.suggested_actions = finding.tables[:1], []
        finding.references = finding.references[:MOST_CITED]
    return finding


@tool
def districts_for_plan(context: Context, arguments: Nothing) -> Finding:
    """Check the sheet's plan in every district, list those that take it, and shade the map."""
    return _ask(context, "districts_for_plan", arguments, feasibility.districts_answer)


@tool
def find_lots(context: Context, arguments: Searching) -> Finding:
    """Try the sheet's plan on every lot in the city. Counts the lots where it is by right, needs
    approval, is not allowed or is unknown, and says which standard rules out the most.

    Put the plan on the sheet first, with check_use or check_proposal.
    """
    if arguments.proposal:
        context.conversation.feature_id = None
        _begin(context, arguments.proposal)
    with_keys = arguments.proposal is not None
    return _ask(context, FIND, Nothing(), lambda it: lots_answer(it, with_keys=with_keys))


@tool
def split_lot(context: Context, arguments: Lot) -> Finding:
    """Say into how many lots the selected site, or a lot of the size on the sheet, can be split."""
    return _ask(context, "split_lot", arguments, feasibility.split_answer)


@tool
def sign_and_fence_limits(context: Context, arguments: Fitting) -> Finding:
    """List the sizes of sign, or the heights of fence, allowed on the site or in a district."""
    kind = arguments.fitting
    return _ask(
        context, "sign_and_fence_limits", arguments, lambda it: fittings.limits_answer(it, kind)
    )


@tool
def edit_sheet(context: Context, arguments: Revision) -> Finding:
    """Change the proposal's sheet, or undo the last change, and answer the last question again.

    Use it for a correction or for arithmetic, such as "add 500 sq ft". The fields are those that
    earlier results list under `understood`.
    """
    conversation, located = context.conversation, None
    for change in (each for each in arguments.changes if each.field == ADDRESS):
        conversation.feature_id = None
        located = geocode_address(context, {"address": change.value}) if change.value else None
    notes = ProposalNotes.on_site(context)
    rest = [change for change in arguments.changes if change.field != ADDRESS]
    notes.revise(context, arguments.model_copy(update={"changes": rest}))
    conversation.feature_id = notes.proposal.site.feature
    notes.keep(conversation)
    if located and located.outcome != "answered":
        return located
    return notes.ask_again(context, TOOLS)


def _ask(
    context: Context, name: str, arguments: BaseModel, answer: Callable[[Inquiry], Finding]
) -> Finding:
    inquiry = Inquiry(context, ProposalNotes.on_site(context))
    finding = take_facts(inquiry, arguments) or answer(inquiry)
    if finding.outcome == "answered" and (name in DRAWN or "checks" in finding.result):
        add_drawing(inquiry, finding)
    asked = arguments.model_dump(include=QUESTION_ARGUMENTS, exclude_defaults=True)
    return inquiry.close(ToolCall(name=name, arguments=asked), finding)


def _begin(context: Context, proposal: Proposal) -> Finding | None:
    """Puts a whole proposal in place of the sheet's. Returns why its site was not found."""
    lot, conversation = proposal.site, context.conversation
    if lot.feature:
        if not (parcel := context.atlas.feature(lot.feature.strip())):
            raise InputError(f"site.feature: no parcel has the tax key “{lot.feature[:40]}”.")
        _select(context, parcel)
    elif lot.address:
        located = geocode_address(context, {"address": lot.address})
        if located.outcome != "answered":
            return located
    notes = ProposalNotes.on_site(context)
    facts = proposal.model_dump(mode="json")
    facts["site"] |= notes.proposal.site.model_dump(include={"feature", "address"})
    if context.editor == "model" and not (lot.district or context.feature):
        facts["site"]["district"] = notes.proposal.site.district
    notes.take(context, [Change(field=name, value=value) for name, value in facts.items()])
    notes.doubt = 1.0
    notes.keep(conversation)
    return None


def checking_request(proposal: Proposal) -> tuple[str, ToolCall]:
    """A proposal handed over whole, as the message and the call that make it a turn."""
    arguments = {"proposal": proposal.model_dump(mode="json", exclude_defaults=True)}
    return "Check this proposal.", ToolCall(name=checking.CHECK, arguments=arguments)


def finding_request(proposal: Proposal) -> tuple[str, ToolCall]:
    arguments = {"proposal": proposal.model_dump(mode="json", exclude_defaults=True)}
    return FIND_THE_LOTS, ToolCall(name=FIND, arguments=arguments)


def _select(context: Context, parcel: Feature) -> ZonedParcel:
    context.conversation.feature_id = parcel.id
    return ZonedParcel(parcel, context.atlas)


TOOLS = (
    geocode_address,
    query_zoning_at_point,
    check_use,
    calculate_parking,
    look_up_dimensions,
    check_overlays,
    site_report,
    where_allowed,
    check_proposal,
    write_memo,
    districts_for_plan,
    find_lots,
    split_lot,
    sign_and_fence_limits,
    edit_sheet,
)
