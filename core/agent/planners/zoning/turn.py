"""One turn: read the message, settle the site, and take the right errand."""

from dataclasses import replace

from ....briefing import Finding, ToolCall
from ....zoning.dimensions.outbuildings import OUTBUILDINGS
from ....zoning.overlays import overlay_for
from ....zoning.site import ZonedParcel, site_of
from ....zoning.uses.table import use_named
from ....zoning.wording.intent import asks_outbuilding_size
from ....zoning.wording.reading import Reading, read
from ....zoning.wording.sizes import impossible_size
from ....zoning.wording.understanding import Understanding, understand
from ...planner import Plan
from ...tool import Context
from ...tools.zoning.cards import say
from .asking import sureness, without_repeating
from .errand import Errand, call, call_each
from .notes import Notes
from .pointers import answer_extra, pointer_for
from .suggesting import suggestions
from .tables import SMALLEST_AREA, answer_dimension, answer_parking, answer_use
from .text import answer_text, search, weigh_against_the_text

INTRODUCTION = (
    "Ask about Milwaukee zoning: whether a use is allowed, how much parking it needs, how tall or "
    "how close to the lot line you can build, or what the code says about fences, signs and "
    "variances. Click a parcel, or type an address or a district such as LB2."
)

ANSWERS = {
    "use": answer_use,
    "where": answer_use,
    "parking": answer_parking,
    "bicycle": answer_parking,
    "dimension": answer_dimension,
    "extra": answer_extra,
}


def plan(context: Context) -> Plan:
    notes = Notes.of(context.conversation)
    reading = read(context.question, is_first=not context.conversation.turns)
    if reading.says("restart") and not reading.says("follow_up"):
        notes = Notes(site=notes.site)
    finding = yield from _answer(context, reading, notes)
    notes.waiting = finding.result.get("missing", []) if finding.outcome == "needs_input" else []
    notes.keep(context.conversation)
    return finding


def _answer(context: Context, reading: Reading, notes: Notes) -> Plan:
    if _is_small_talk(reading):
        return _introduce(context, reading, notes)
    if place := reading.elsewhere:
        return Finding(
            summary=f"SiteCite holds only the City of Milwaukee's zoning code, so it cannot answer "
            f"for {place}, which has rules of its own.",
            outcome="not_found",
        )
    if reading.message.find("off_subject") and not reading.asks("permission", "parking"):
        return Finding(
            summary="The zoning code does not cover that.", detail=INTRODUCTION, outcome="not_found"
        )
    if size := impossible_size(reading.quantities):
        typed = reading.message.text(size.start, size.end)[:60]
        question = (
            f"“{typed}” cannot be the size of a project. Send the question with the right figure."
        )
        return Finding.asking(question, *(notes.waiting or ["size"]))
    located = None
    if reading.address:
        [located] = yield [ToolCall(name="geocode_address", arguments={"address": reading.address})]
    site = site_of(context.feature, context.atlas)
    is_zoned = bool(site and site.districts)
    notes.move_to(context.conversation.feature_id, is_zoned=is_zoned)

    understood = _understand(context, reading, notes, site)
    reading, stated = understood.reading, understood.intent
    intent = notes.settle_intent(reading, stated)
    is_new = not reading.says("follow_up") and (stated == intent or intent != notes.intent)
    if is_zoned and (reading.is_here or (is_new and not _is_bare(reading))):
        notes.districts = []  # a district that was only being compared gives way to the site's
    notes.take_in(reading, intent, is_new=is_new)
    if located and located.outcome != "answered":
        return located
    if reading.unknown_code:
        notes.districts = []
        [declined] = yield [
            ToolCall(name="query_zoning_at_point", arguments={"district": reading.unknown_code})
        ]
        return declined
    finding = yield from _run(Errand(context, reading, notes, site, is_new, understood.is_inferred))
    _own_up(finding, understood)
    if located:
        finding.notices = [*located.notices, *finding.notices]
    if mended := reading.message.mended:
        finding.steps += [f"Read “{typed}” as “{meant}”." for typed, meant in mended.items()]
    return finding


def _understand(
    context: Context, reading: Reading, notes: Notes, site: ZonedParcel | None
) -> Understanding:
    """The message's own meaning, unless the site or the project so far settles it."""
    mapped = [district for district, _ in site.districts] if site else []
    districts = reading.districts or mapped or notes.typed_districts
    families: set[str] = {district.family for district in districts}
    if asks_outbuilding_size(reading) and families == {"residential"}:
        sizing = replace(reading, inferred={"measure": "floor_area"})
        return Understanding(sizing, "dimension", is_inferred=True)
    is_bare = not reading.subjects and reading.doubt < 3 and not reading.asks("parking", "where")
    if is_bare and (notes.uses or not reading.districts) and pointer_for(reading, families):
        return Understanding(reading, "text")  # "Can we serve beer?" describes no new business
    return understand(reading, context.library, has_site=bool(mapped or notes.districts))


def _own_up(finding: Finding, understood: Understanding) -> None:
    """Says what was guessed, and lets a doubtful reading lower the confidence."""
    if finding.outcome != "answered":
        return
    if understood.certainty < 1:
        finding.relevance = min(finding.relevance or 1, understood.certainty)
    finding.notices[:0] = understood.notices
    names = [use_named(use).name for use in understood.other_uses]
    finding.suggested_actions += [say(f"I meant: {name}", f"I meant {name}") for name in names]


def _run(errand: Errand) -> Plan:
    notes, intent = errand.notes, errand.notes.intent
    # One table covers sheds and accessory dwellings on any house lot, so no address is needed.
    is_accessory = notes.dimension.get("building", "").startswith(("adu", *OUTBUILDINGS))
    if intent == "dimension" and is_accessory and not errand.districts:
        return (yield from search(errand))
    if intent == "text":
        return without_repeating((yield from answer_text(errand)), notes)
    if intent in ANSWERS:
        finding = yield from ANSWERS[intent](errand)
    elif (
        intent == "overlay" and notes.overlay and errand.reading.asks("meaning") and not errand.site
    ):
        finding = Finding(summary=overlay_for(notes.overlay).explained)
    elif intent == "overlay":
        finding = yield from call("check_overlays", layer=notes.overlay)
    elif intent is None and notes.sizes and not errand.districts and not errand.reading.address:
        finding = Finding.asking("What will the space be used for?", "use")
    elif intent == "report":
        areas = [q.value for q in errand.reading.quantities if q.unit in ("area", "")]
        if areas and areas[0] >= SMALLEST_AREA:
            notes.lot["lot_area"], notes.sizes = areas[0], {}
        lot = {"lot_area": notes.lot.get("lot_area")}
        finding = yield from call_each("site_report", errand.cases(lot))
    else:
        finding = yield from call_each("query_zoning_at_point", errand.cases({}))
    if finding.outcome == "answered":
        is_anchored = bool(notes.districts) or errand.is_inferred
        finding.relevance = sureness(errand.reading, is_located=is_anchored)
    is_plain_parking = intent in ("parking", "bicycle") and bool(notes.uses or errand.districts)
    if errand.is_new and intent in ANSWERS and intent != "extra" and not is_plain_parking:
        finding = yield from weigh_against_the_text(errand, finding)
    return without_repeating(finding, notes)


def _is_bare(reading: Reading) -> bool:
    """A question such as "And the parking?", which leans on the last one for its subject."""
    return not reading.subjects and len(reading.message.words) < 5


def _is_small_talk(reading: Reading) -> bool:
    message = reading.message
    if reading.address or message.unexplained or reading.quantities:
        return False
    spoken = message.find("talk", "greeting", "help", "thanks", "restart")
    others = [
        phrase
        for phrase in message.phrases
        if phrase.kind not in ("talk", "link", "asks", "unit", "part")
        or (phrase.kind == "asks" and phrase.value not in ("permission", "amount", "zoning"))
    ]
    asks_zoning = reading.asks("zoning") and not reading.says("help")
    return not message.words or (bool(spoken) and not others and not asks_zoning)


def _introduce(context: Context, reading: Reading, notes: Notes) -> Finding:
    summary = "You're welcome. Ask another question whenever you like."
    return Finding.asking(
        summary if reading.says("thanks") else INTRODUCTION,
        *(notes.waiting or ["question"]),
        type="status_update",
        suggested_actions=[say(each) for each in suggestions(context.feature, context.atlas)],
    )
