"""The built-in NEPA planner: work on a particular project, or else look the question up."""

from typing import Any

from ...briefing import Finding, ToolCall
from ...geo.atlas import Atlas
from ...geo.feature import Feature
from ...law.citation import find_citations
from ...nepa.citing import cite
from ...nepa.next_steps import button
from ...nepa.phrasing import work_named
from ...nepa.project import ROADS, parse_json
from ...nepa.tables import process, vocabulary
from ..planner import Plan
from ..tool import Context
from ..tools.nepa_notes import Notes, usual_work
from .nepa_reading import Reading, builds_unnamed_road, read

BRIEF = 7  # words; a message this short leans on the one before it
PARTLY_UNDERSTOOD = 0.3  # a relevance that always puts the answer below the confidence threshold
INTRODUCTION = (
    "Ask about NEPA, consultation or objections. To screen a project, click its site and describe "
    "the work, such as “salvage 200 acres with half a mile of temporary road”."
)
ONLY_LISTED = (
    "Only the work listed above was understood and screened. Anything else to be built is part of "
    "the same project: add it with the Screen form."
)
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
    if pasted := _pasted(context.question):
        return (yield from _call(pasted.name, **pasted.arguments))
    reading, notes = read(context.question, context.atlas), Notes.of(context.conversation)
    site = notes.site(context.feature)
    points = reading.says("this") or (reading.says("it") and len(reading.items) <= BRIEF)
    on_site = bool(reading.sites) or reading.says("here") or (bool(site) and points)
    on_law = bool(find_citations(context.question))
    on_law |= reading.is_question and reading.says("law", "amount")
    underway = bool(notes.project.proposed_actions or notes.waiting)
    where = {"sites": reading.sites} if reading.sites else {}

    if "permanent_road_miles" in notes.waiting and not reading.has_size:
        _name_the_road(reading, read(context.conversation.turns[-1].question, context.atlas))
    if all(item.is_cue("greeting") or item.kind == "stop" for item in reading.items):
        return Finding.asking(INTRODUCTION, *notes.waiting or ["question"], type="status_update")
    if _asks_to_split(reading, underway):
        return _against_splitting(context, underway)
    if kind := _draft_wanted(reading, on_law):
        if reading.actions or reading.facts or reading.has_size or where:
            screened = yield from _call("screen_project", **_arguments(reading, notes))
            if screened.outcome == "failed" or "location" in screened.result.get("missing", []):
                return screened
        return (yield from _call("draft_document", kind=kind))
    trims = reading.says("trim") and reading.layers and not (on_law or reading.has_size)
    if (
        trims
        and (site or where)
        and (not reading.is_question or on_site or reading.says("what_if", "permission"))
    ):
        return (yield from _call("trim_boundary", avoid=reading.layers[0], **where))
    if _asks_overlaps(reading, on_site, on_law):
        return (yield from _call("check_overlaps", layers=reading.layers[:5], **where))
    if reading.actions == ["closure_order"] and _asks_to_close(reading, on_site, on_law):
        return (yield from _call("closure_authority"))
    if _is_request(reading, on_site, on_law) or _continues(reading, notes, on_law):
        finding = yield from _call("screen_project", **_arguments(reading, notes))
        if reading.has_unknown_work:
            finding.notices.insert(0, ONLY_LISTED)
            finding.relevance = PARTLY_UNDERSTOOD
        draft = Notes.of(context.conversation).draft
        if draft and finding.outcome == "answered":
            drafted = yield from _call("draft_document", kind=draft)
            return drafted.model_copy(update={"related": finding.related})
        return finding
    if len(reading.sites) == 1 and not on_law and _only_names_a_site(reading):
        return (yield from _call("find_fire", name=reading.sites[0]))
    return (yield from _look_up(context, reading, notes))


def _call(tool: str, /, **arguments: Any) -> Plan:
    [finding] = yield [ToolCall(name=tool, arguments=arguments)]
    return finding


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


def _name_the_road(reading: Reading, before: Reading) -> None:
    """After "a mile of road", the one word "temporary" says which kind it was."""
    kinds = [fact for fact, action in ROADS.items() if action in reading.actions]
    lengths = [each.number for each in before.loose if each.value == "road"]
    if len(kinds) == len(lengths) == 1:
        reading.numbers |= {"temporary_road_miles": 0, "permanent_road_miles": 0}
        reading.numbers[kinds[0]] = lengths[0]


def _asks_to_split(reading: Reading, underway: bool) -> bool:
    about_work = reading.actions or reading.has_size or reading.says("review")
    limit = reading.says("permission", "what_if") and (underway or reading.says("law"))
    return reading.says("split") and reading.is_question and bool(about_work or limit)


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


def _draft_wanted(reading: Reading, on_law: bool) -> str | None:
    """ "Write the EA outline" and "Can you draft it?", but not "Do I have to prepare an EA?"."""
    items = reading.items
    verb = next((at for at, item in enumerate(items) if item.is_cue("write")), None)
    if verb is None or on_law or not reading.all("draft"):
        return None
    lead = {item.value for item in items[:verb]}
    polite = lead <= {"please", "now", "ok", "then", "next", "lets", "help", "me", ",", "."}
    asked = "you" in lead and not lead & {"do", "have", "must", "should", "how"}
    return reading.all("draft")[0] if polite or asked or not reading.is_question else None


def _asks_overlaps(reading: Reading, on_site: bool, on_law: bool) -> bool:
    if reading.actions or reading.has_size or reading.says("review", "permission") or not on_site:
        return False
    if on_law:  # "How much of this fire is wilderness?"
        return bool(reading.layers) and reading.says("amount") and not reading.says("law")
    is_within = reading.items[0].value == "is" and bool(reading.layers)
    return is_within or (reading.says("overlap") and _names_the_map(reading))


def _names_the_map(reading: Reading) -> bool:
    unexplained = [item for item in reading.items if item.kind == "word" and len(item.value) > 5]
    return bool(reading.layers) or not unexplained or bool(reading.sites)


def _asks_to_close(reading: Reading, on_site: bool, on_law: bool) -> bool:
    about_authority = "authority" in reading.all("word")
    return about_authority or (not on_law and (on_site or reading.says("permission", "plan")))


def _is_request(reading: Reading, on_site: bool, on_law: bool) -> bool:
    """About some particular work. When in doubt it is not, and the question is looked up."""
    if reading.items and reading.says("screen") and not on_law:
        return on_site or not reading.is_question or bool(reading.actions)
    asks_review = reading.says("review") or "ea_outline" in reading.all("draft")
    works = bool(reading.actions) or (on_site and bool(reading.all("verb")))
    if on_law:
        return works and reading.says("review") and reading.says("own") and reading.has_size
    if works and reading.has_size:
        return (
            not reading.is_question or reading.says("own", "permission") or asks_review or on_site
        )
    if works and on_site:
        return (
            not reading.is_question or asks_review or reading.says("permission", "what_if", "plan")
        )
    if works:
        return reading.says("plan") and (asks_review or not reading.is_question)
    if reading.acres_by_work:
        return not reading.is_question or (on_site and reading.says("permission"))
    return asks_review and on_site and len(reading.items) <= BRIEF + 2


def _continues(reading: Reading, notes: Notes, on_law: bool) -> bool:
    """An answer to what was asked, a correction, or a what-if."""
    if reading.says("restart") and not reading.is_question:
        return True
    if on_law or not (notes.project.proposed_actions or notes.waiting):
        return False
    shrugs = notes.waiting and reading.says("unsure") and not reading.is_question
    if shrugs or _answer(reading, notes):
        return True
    if reading.has_size:
        return (
            len(reading.items) <= BRIEF or not reading.is_question or reading.says("own", "what_if")
        )
    news = reading.facts or reading.actions or reading.dropped or reading.sites
    return bool(news) and (not reading.is_question or reading.says("what_if", "correct"))


def _only_names_a_site(reading: Reading) -> bool:
    return reading.says("find") or (not reading.is_question and len(reading.items) <= BRIEF)


def _answer(reading: Reading, notes: Notes) -> dict[str, float]:
    """Bare numbers, and "none", as replies to the numbers asked for, in the order asked."""
    numbers = vocabulary().numbers
    given = {*reading.numbers, *(["acres"] if reading.acres_by_work else [])}
    open_ = [fact for fact in notes.waiting if fact in numbers and fact not in given]
    answered = {}
    for loose in reading.loose:
        unit = "mile" if loose.value == "road" else loose.value
        fitting = [fact for fact in open_ if unit in ("", numbers[fact].unit)]
        if fitting and (unit or len(reading.items) <= BRIEF) and not reading.sites:
            answered[fitting[0]] = loose.number
            open_.remove(fitting[0])
    bare_no = reading.says("no") and all(i.kind in ("cue", "stop") for i in reading.items)
    if (reading.says("none") or bare_no) and not reading.says("unsure"):
        answered |= {fact: 0 for fact in open_ if fact in ROADS}
    return answered


def _arguments(reading: Reading, notes: Notes) -> dict[str, Any]:
    earlier, named = notes.project.proposed_actions, reading.actions
    answered = _answer(reading, notes)
    main = [action for action in named if action not in ROADS.values()]
    adds = reading.says("add") or (not reading.is_question and bool(notes.waiting))
    swaps = reading.says("correct", "what_if") and not reading.says("add")
    is_new = reading.says("restart")
    if not main and (not reading.is_question or swaps or adds or not named):
        actions = [*earlier, *named]
    elif set(named) <= set(earlier) and not (swaps and len(earlier) == 1):
        actions = list(earlier)
    elif swaps or reading.dropped:
        actions = [*named, *(a for a in earlier if reading.dropped or a in ROADS.values())]
    elif adds or set(named) & set(earlier):
        actions = [*earlier, *named]
    else:
        actions, is_new = named, is_new or bool(earlier)
    if reading.says("restart"):
        actions = named
    if builds_unnamed_road(reading) and not answered:
        actions = [*actions, "road_construction"]  # so that it asks which kind
    actions = [action for action in dict.fromkeys(actions) if action not in reading.dropped]
    arguments = reading.facts | answered | _acreage(reading, notes, is_new)
    stated = {"proposed_actions": actions, "sites": reading.sites, "start_over": is_new}
    return arguments | {name: value for name, value in stated.items() if value}


def _acreage(reading: Reading, notes: Notes, is_new: bool) -> dict[str, float]:
    project, known = notes.project, vocabulary().actions
    before = 0.0 if is_new else project.acres or notes.tested_acres or 0
    cut_before = project.harvest_acres or (before if any(w.harvest for w in project.work) else 0)
    parts = list(reading.acres_by_work)
    if reading.acres_change and not (reading.actions and not before):
        parts.append((next(iter(reading.actions), ""), reading.acres_change))
    elif reading.acres_change:
        return {"acres": abs(reading.acres_change)}
    if not parts:
        return {}
    total = sum(acres for _, acres in parts)
    cut = sum(acres for work, acres in parts if not work or known[work].harvest)
    fresh_work = all(work and work not in project.proposed_actions for work, _ in parts)
    if before and (reading.acres_change or (reading.says("add") and fresh_work)):
        total, cut = max(before + total, 0), max(cut_before + cut, 0)
    elif project.harvest_acres and not is_new and all(work for work, _ in parts):
        # Only one share of a mixed project is being corrected.
        rest = (total - cut) or before - cut_before
        cut = cut or cut_before
        total = cut + rest
    return {"acres": total} | ({"harvest_acres": cut} if 0 < cut < total else {})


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
    if work and finding.outcome == "answered":
        label = f"Screen {work_named(work)}"
        offer = button("screen", label, "screen_project", proposed_actions=work)
        finding.suggested_actions = [*finding.suggested_actions, offer]
    return finding
