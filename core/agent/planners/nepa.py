"""The built-in NEPA planner: work on a particular project, or else look the question up."""

from typing import Any

from ...briefing import Finding, ToolCall
from ...geo.atlas import Atlas
from ...geo.feature import Feature
from ...law.citation import find_citations
from ...nepa.citing import cite
from ...nepa.next_steps import button
from ...nepa.phrasing import quoted, work_named
from ...nepa.project import ROADS, parse_json
from ...nepa.tables import process
from ..planner import Plan
from ..tool import Context
from ..tools.nepa_notes import Notes, usual_work
from .nepa_facts import name_the_road, screening_arguments
from .nepa_follow_ups import draft_meant, focused, topic_of
from .nepa_intent import (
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
)
from .nepa_reading import BRIEF, Reading, read
from .review import review_call

INTRODUCTION = (
    "Ask about NEPA, consultation or objections. To screen a project, click its site and describe "
    "the work, such as “salvage 200 acres with half a mile of temporary road”."
)
SEPARATE = "Screened as a new project. If it goes with {}, name all the work together."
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
    reading, notes = read(context.question, context.atlas), Notes.of(context.conversation)
    site = notes.site(context.feature)
    points = reading.says("this") or (reading.says("it") and len(reading.items) <= BRIEF)
    on_site = bool(reading.sites) or reading.says("here") or (bool(site) and points)
    on_law = bool(find_citations(context.question)) or is_about_the_law(reading)
    underway = bool(notes.project.proposed_actions or notes.waiting)
    if site and site.kind != "fire" and is_terse_about_work(reading):
        on_site = True
    where = {"sites": reading.sites} if reading.sites else {}

    if "permanent_road_miles" in notes.waiting and not reading.has_size:
        name_the_road(reading, read(context.conversation.turns[-1].question, context.atlas))
    if all(item.is_cue("greeting") or item.kind == "stop" for item in reading.items):
        return Finding.asking(INTRODUCTION, *notes.waiting or ["question"], type="status_update")
    if asks_to_split(reading, underway):
        return _against_splitting(context, underway)
    earlier = context.conversation.turns[-1].question if context.conversation.turns else ""
    if kind := draft_wanted(reading, on_law) or draft_meant(reading, earlier, notes):
        return (yield from _after_screening(reading, notes, "draft_document", kind=kind))
    if not on_law and (topic := topic_of(reading, notes)):
        return focused((yield from _call("screen_project")), topic)
    if (site or where) and asks_to_trim(reading, on_site, on_law):
        avoid = reading.layers[0]
        return (yield from _after_screening(reading, notes, "trim_boundary", avoid=avoid))
    if asks_overlaps(reading, on_site, on_law):
        return (yield from _call("check_overlaps", layers=reading.layers[:5], **where))
    if reading.actions == ["closure_order"] and asks_to_close(reading, on_site, on_law):
        return (yield from _call("closure_authority"))
    if is_request(reading, on_site, on_law) or continues(reading, notes, on_law):
        arguments = screening_arguments(reading, notes)
        finding = yield from _call("screen_project", **arguments)
        if arguments.get("start_over") and not reading.says("restart"):
            finding.notices.insert(0, SEPARATE.format(work_named(notes.project.proposed_actions)))
        if unread := quoted(reading.leftovers.unread):
            finding.notices.insert(0, f"Read as background, not as work to screen: {unread}.")
        draft = Notes.of(context.conversation).draft
        if draft and finding.outcome == "answered":
            drafted = yield from _call("draft_document", kind=draft)
            return drafted.model_copy(update={"related": finding.related})
        return finding
    if len(reading.sites) == 1 and not on_law and only_names_a_site(reading):
        return (yield from _call("find_fire", name=reading.sites[0]))
    return (yield from _look_up(context, reading, notes))


def _call(tool: str, /, **arguments: Any) -> Plan:
    [finding] = yield [ToolCall(name=tool, arguments=arguments)]
    return finding


def _after_screening(reading: Reading, notes: Notes, tool: str, **arguments: Any) -> Plan:
    """Take in any work, numbers or site that the message gives, and then do what it asks."""
    described = reading.actions or reading.leftovers.work or reading.numbers or reading.has_size
    if described or reading.sites:
        screened = yield from _call("screen_project", **screening_arguments(reading, notes))
        if screened.outcome == "failed" or "location" in screened.result.get("missing", []):
            return screened
    return (yield from _call(tool, **arguments))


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
    work = [action for action in reading.actions if action not in ROADS.values()]
    if work and finding.outcome == "not_found" and reading.says("review") and reading.says("own"):
        return (yield from _call("screen_project", **screening_arguments(reading, notes)))
    if work and finding.outcome != "failed":
        label = f"Screen {work_named(work)}"
        offer = button("screen", label, "screen_project", proposed_actions=work)
        finding.suggested_actions = [*finding.suggested_actions, offer]
    return finding
