"""What a message changes in the project so far."""

from typing import Any

from ....nepa.project import OTHER, OTHER_WORK, ROADS, TEMPORARY_ROAD, Project
from ....nepa.tables import vocabulary
from ...tools.nepa.notes import Notes
from .placing import Placing, covers_ground, place
from .reading import ROAD_FACTS, Reading
from .words import Item

MOST_PHRASES = 10


def answered_none(reading: Reading, notes: Notes) -> dict[str, float]:
    """ "None", or a bare no, as the reply to a question about roads."""
    bare_no = reading.says("no") and all(i.kind in ("cue", "stop") for i in reading.items)
    if (reading.says("none") or bare_no) and not reading.says("unsure"):
        return {fact: 0 for fact in notes.waiting if fact in ROADS}
    return {}


def changes(reading: Reading, notes: Notes) -> tuple[dict[str, Any], Placing]:
    """The arguments for `screen_project`, and what became of each figure in the message."""
    actions, is_new = _work(reading, notes)
    project = Project() if is_new else notes.project
    acres = project.acres or notes.tested_acres
    waiting = [] if is_new else notes.waiting
    placing = place(reading, project.model_copy(update={"acres": acres}), actions, waiting)
    # A figure outranks a negation, even a figure that has yet to be asked about.
    in_doubt = {fact for figure in placing.unplaced for fact in placing.candidates(figure)}
    implied = reading.facts | answered_none(reading, notes) | _follows(reading, project, actions)
    arguments = {name: value for name, value in implied.items() if name not in in_doubt}
    arguments |= placing.numbers
    if project.harvest_acres and placing.numbers.get("acres") == project.harvest_acres:
        lowered = {each.subject for each, _ in placing.placed if each.role == "down"}
        actions = [action for action in actions if action not in lowered]
    other = _other_work(reading, notes, is_new)
    if other != project.other_work:
        arguments[OTHER_WORK] = other
    stated = {"proposed_actions": actions, "sites": reading.sites, "start_over": is_new}
    return arguments | {name: value for name, value in stated.items() if value}, placing


def _follows(reading: Reading, project: Project, actions: list[str]) -> dict[str, float]:
    """Numbers that change with no figure given: "make the road temporary", "skip replanting"."""
    kinds = {TEMPORARY_ROAD, "road_construction"}
    named, known = kinds.intersection(reading.actions), vocabulary().actions
    converts = reading.says("correct") or any(
        item.text.startswith("make") for item in reading.items
    )
    if len(named) == 1 and converts and not reading.says("add"):
        new, old = ROAD_FACTS[min(named)], ROAD_FACTS[min(kinds - named)]
        if getattr(project, old) and not getattr(project, new):
            return {new: getattr(project, old), old: 0}
    left = {known[action].harvest for action in actions if covers_ground(action)}
    if reading.dropped and project.acres and project.harvest_acres and len(left) == 1:
        rest = project.acres - project.harvest_acres
        return {"acres": project.harvest_acres if True in left else rest}
    return {}


def _work(reading: Reading, notes: Notes) -> tuple[list[str], bool]:
    """All the work after this message, and whether it begins a new project."""
    earlier, named = notes.project.proposed_actions, reading.actions
    main = [action for action in named if action not in ROADS.values()]
    goes_on = reading.items[:1] == [Item("word", "and")]
    adds = reading.says("add") or goes_on or (not reading.is_question and bool(notes.waiting))
    swaps = reading.says("correct", "what_if") and not reading.says("add")
    # "What if we decommission the road?" and "what if we replant afterward?" keep the salvage.
    differs = any(map(covers_ground, earlier)) != any(map(covers_ground, main))
    later = any(word.startswith(("after", "later")) for word in reading.all("word"))
    if swaps and earlier and not reading.says("correct") and (differs or later):
        adds, swaps = True, False
    is_new = reading.says("restart")
    if not main and (not reading.is_question or swaps or adds or not named):
        actions = [*earlier, *named]
    elif set(named) <= set(earlier) and not (swaps and _is_only(reading)):
        actions = list(earlier)
    elif reading.dropped and not set(reading.dropped).isdisjoint(earlier):
        actions = [*earlier, *named]
    elif swaps or reading.dropped:
        actions = [*named, *(a for a in earlier if reading.dropped or a in ROADS.values())]
    elif adds or set(named) & set(earlier):
        actions = [*earlier, *named]
    else:
        actions, is_new = named, is_new or bool(earlier)
    if reading.says("restart"):
        actions = named
    elif OTHER_WORK in notes.waiting and not is_new:
        actions = [*earlier, *named, *([OTHER] if keeps_other_work(reading) else [])]
    return [action for action in dict.fromkeys(actions) if action not in reading.dropped], is_new


def _is_only(reading: Reading) -> bool:
    """ "What if we only salvage?", but not "what if we only salvage 90 acres?"."""
    return not reading.quantities and not {"only", "just"}.isdisjoint(reading.all("word"))


def keeps_other_work(reading: Reading) -> bool:
    agrees = not {"yes", "yeah", "yep", "keep"}.isdisjoint(reading.all("word"))
    return agrees and not (reading.says("no") or reading.actions or reading.is_question)


def drops_other_work(reading: Reading) -> bool:
    """A bare no, "leave it out" or "drop that", but not "no roads"."""
    refuses = reading.says("no", "none", "trim") or "leave" in reading.all("word")
    other_news = reading.facts or reading.dropped or reading.is_question or reading.says("unsure")
    return refuses and not other_news


def _other_work(reading: Reading, notes: Notes, is_new: bool) -> list[str]:
    earlier = [] if is_new else notes.project.other_work
    asked = OTHER_WORK in notes.waiting or notes.waiting == ["proposed_actions"]
    kept = [phrase for phrase in earlier if not reading.leftovers.denies(phrase)]
    if asked and kept == earlier:
        renames = len(earlier) == 1 and reading.actions and not reading.says("add")
        if renames or drops_other_work(reading):
            kept = []
        elif keeps_other_work(reading):
            return kept
    return list(dict.fromkeys([*kept, *reading.leftovers.work]))[:MOST_PHRASES]
