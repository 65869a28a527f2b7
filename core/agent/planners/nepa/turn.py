"""One turn: work on a particular project, or else look the question up."""

from typing import Any

from ....briefing import Finding, ToolCall
from ....geo.atlas import Atlas
from ....geo.feature import Feature
from ....law.citation import find_citations
from ....nepa.citing import cite
from ....nepa.phrasing import quoted, work_named
from ....nepa.project import ROADS, TEMPORARY_ROAD, parse_json
from ....nepa.screening.next_steps import button
from ....nepa.tables import process
from ...planner import Plan
from ...tool import Context
from ...tools.nepa.notes import Notes, usual_work
from ..review import review_call
from .clarifying import ASKS_ABOUT_A_FIGURE, accounted_for, choice_made
from .facts import changes
from .follow_ups import draft_meant, focused, screening_topics, topic_of
from .intent import (
    asks_overlaps,
    asks_to_close,
    asks_to_split,
    asks_to_trim,
    continues,
    draft_wanted,
    is_about_the_law,
    is_request,
    is_terse_about_work,
    only_names_a_site,
    revises,
    supposes,
)
from .reading import BRIEF, Reading, read

INTRODUCTION = (
    "Ask about NEPA, consultation or objections. To screen a project, click its site and describe "
    "the work, such as “salvage 200 acres with half a mile of temporary road”."
)
SEPARATE = "Screened as a new project. If it goes with {}, name all the work together."
UNCHANGED = "Nothing in that was read as a fact that an exclusion tests, so the answer stands."
MOST_TOPICS = 3
SUGGESTED = {
    None: [
        "Can I salvage 420 acres?",
        "What is the acreage limit for salvage?",
        "Is 36 CFR 220 still in force?",
        "How long can an EA be?",
    ],
    "fires": [
        "What does this fire overlap?",
        "Can I salvage 420 acres here?",
        "Can we replant 1,000 acres here?",
        "Can we close this area?",
    ],
    "sectors": [
        "Can I salvage 420 acres here?",
        "What does this sector overlap?",
        "Can we replant this sector?",
    ],
    "units": [
        "Can I salvage this unit?",
        "What does this unit overlap?",
        "Draft the Purpose and Need",
    ],
    "damage_points": [
        "What review does repairing this trail need?",
        "Can we close this trail?",
        "What if we rebuild this trail instead?",
    ],
}


def suggestions(feature: Feature | None, atlas: Atlas) -> list[str]:
    return list(SUGGESTED.get(feature.layer if feature else None, SUGGESTED[None]))


def plan(context: Context) -> Plan:
    if review := review_call(context):
        return (yield from _call(review.name, **review.arguments))
    if pasted := _pasted(context.question):
        return (yield from _call(pasted.name, **pasted.arguments))
    notes = Notes.of(context.conversation)
    site = notes.site(context.feature)
    has_spur = TEMPORARY_ROAD in notes.project.actions
    reading = read(context.question, context.atlas, has_temporary_road=has_spur)
    points = reading.says("this") or (reading.says("it") and len(reading.items) <= BRIEF)
    on_site = bool(reading.sites) or reading.says("here") or (bool(site) and points)
    cites = bool(find_citations(context.question))
    is_revision = not cites and revises(reading, notes)
    on_law = cites or (is_about_the_law(reading) and not is_revision)
    underway = bool(notes.project.proposed_actions or notes.waiting)
    if site and site.kind != "fire" and is_terse_about_work(reading):
        on_site = True
    where = {"sites": reading.sites} if reading.sites else {}

    if (chosen := choice_made(reading, context.conversation)) is not None:
        return (yield from _call("screen_project", **chosen))
    if all(item.is_cue("greeting") or item.kind == "stop" for item in reading.items):
        return Finding.asking(INTRODUCTION, *notes.waiting or ["question"], type="status_update")
    if asks_to_split(reading, underway):
        return _against_splitting(context, underway)
    earlier = context.conversation.turns[-1].question if context.conversation.turns else ""
    if kind := draft_wanted(reading, on_law) or draft_meant(reading, earlier, notes):
        return (yield from _after_screening(context, reading, notes, "draft_document", kind=kind))
    if not on_law and (topic := topic_of(reading, notes)):
        return focused((yield from _call("screen_project")), topic)
    if (site or where) and asks_to_trim(reading, on_site, on_law):
        avoid = reading.layers[0]
        return (yield from _after_screening(context, reading, notes, "trim_boundary", avoid=avoid))
    if asks_overlaps(reading, on_site, on_law):
        return (yield from _call("check_overlaps", layers=reading.layers[:5], **where))
    if reading.actions == ["closure_order"] and asks_to_close(reading, on_site, on_law):
        return (yield from _call("closure_authority"))
    if is_revision or is_request(reading, on_site, on_law) or continues(reading, notes, on_law):
        finding = yield from _screen(context, reading, notes)
        draft = Notes.of(context.conversation).draft
        if draft and finding.outcome == "answered":
            drafted = yield from _call("draft_document", kind=draft)
            return _with_alerts(drafted, finding)
        return finding
    if len(reading.sites) == 1 and not on_law and only_names_a_site(reading):
        return (yield from _call("find_fire", name=reading.sites[0]))
    return (yield from _look_up(context, reading, notes))


def _call(tool: str, /, **arguments: Any) -> Plan:
    [finding] = yield [ToolCall(name=tool, arguments=arguments)]
    return finding


def _screen(context: Context, reading: Reading, notes: Notes) -> Plan:
    """The one way from a message to a screening, so that none of its figures is passed over."""
    site = notes.site(context.feature)
    if site and site.is_footprint and not reading.sites:
        notes.tested_acres = site.acres
    elif reading.sites or not notes.project.acres:
        notes.tested_acres = None
    arguments, placing = changes(reading, notes)
    finding = yield from _call("screen_project", **arguments)
    if arguments.get("start_over") and not reading.says("restart"):
        finding.notices.insert(0, SEPARATE.format(work_named(notes.project.proposed_actions)))
    if unread := quoted(reading.leftovers.unread):
        finding.notices.insert(0, f"Read as background, not as work to screen: {unread}.")
    after = Notes.of(context.conversation)
    if supposes(reading) and (after.project, after.place) == (notes.project, notes.place):
        finding.notices[:0] = [UNCHANGED] * (not placing.unplaced)
    return accounted_for(finding, placing)


def _after_screening(
    context: Context, reading: Reading, notes: Notes, tool: str, **arguments: Any
) -> Plan:
    """Take in any work, numbers or site that the message gives, and then do what it asks."""
    described = reading.actions or reading.leftovers.work or reading.ruled_out or reading.quantities
    if not (described or reading.sites):
        return (yield from _call(tool, **arguments))
    screened = yield from _screen(context, reading, notes)
    is_lost = screened.outcome == "failed" or "location" in screened.result.get("missing", [])
    if is_lost or ASKS_ABOUT_A_FIGURE in screened.result:
        return screened
    finding = yield from _call(tool, **arguments)
    finding.notices[:0] = [notice for notice in screened.notices if "“" in notice]  # words unused
    return finding if "overlaps" in finding.result else _with_alerts(finding, screened)


def _with_alerts(finding: Finding, screened: Finding) -> Finding:
    result = finding.result | {"overlaps": screened.result["overlaps"]}
    return finding.model_copy(update={"result": result, "related": screened.related})


def _pasted(message: str) -> ToolCall | None:
    start = message.find("{")
    if start < 0 or not message[start + 1 :].lstrip().startswith(('"', "“", "'")):
        return None
    text = message[start : message.rfind("}") + 1 or None]
    document = parse_json(text, "What you pasted")
    if "type" in document and "proposed_actions" not in document:
        return ToolCall(
            name="set_boundary", arguments={"geometry": document, "name": "the boundary"}
        )
    return ToolCall(name="screen_project", arguments={"project_json": text})


def _against_splitting(context: Context, underway: bool) -> Finding:
    rules = process().rules
    splitting, level = rules["splitting"], rules["level"]
    return Finding(
        summary=f"{splitting.text}.",
        detail="Parts of one project are screened together, on their total acres and road miles. "
        "The former NEPA handbook said so, and is cited here as history. Courts are understood to "
        "allow separate review only of parts that would each go ahead without the others; neither "
        f"that case law nor the wording of 7 CFR part 1b was checked.\n\n{level.text}.",
        references=cite(context.library, [level, "7 CFR 1b.4", splitting]),
        suggested_actions=[button("screen", "Screen the whole project", "screen_project")]
        * underway,
        steps=["Read the question as one about dividing a project to fit a limit."],
        severity="warning",
        relevance=0.9,
    )


def _look_up(context: Context, reading: Reading, notes: Notes) -> Plan:
    turns, feature = context.conversation.turns, context.feature
    points = reading.says("this", "it", "here")
    about = []
    # After a screening the last message may be only "0.4", so the work stands in for it.
    screened = bool(turns) and "overlaps" in turns[-1].briefing.result
    if (
        turns
        and not screened
        and (points or reading.says("what_if") or len(reading.items) <= BRIEF)
    ):
        about.append(turns[-1].question)
    if points and (screened or feature):
        usual = usual_work(notes.site(feature))
        about.append(work_named(notes.project.proposed_actions or usual))
    arguments = {"about": " ".join(about)[:1000].strip()} if any(about) else {}
    finding = yield from _call("query_rag", query=context.question, **arguments)
    is_our_what_if = supposes(reading) and reading.says("own") and not reading.says("law")
    is_our_what_if &= bool(notes.project.proposed_actions)
    for topic in screening_topics(context.conversation, notes)[:MOST_TOPICS]:
        if finding.outcome == "not_found" and not is_our_what_if:
            finding = yield from _call("query_rag", query=context.question, about=topic)
    work = [action for action in reading.actions if action not in ROADS.values()]
    if work and finding.outcome == "not_found" and reading.says("review") and reading.says("own"):
        return (yield from _screen(context, reading, notes))
    if finding.outcome == "not_found" and is_our_what_if:
        return (yield from _screen(context, reading, notes))
    if work and finding.outcome != "failed":
        label = f"Screen {work_named(work)}"
        offer = button("screen", label, "screen_project", proposed_actions=work)
        finding.suggested_actions = [*finding.suggested_actions, offer]
    return finding
