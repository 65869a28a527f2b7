"""What a message changes in the project so far."""

from typing import Any

from ...nepa.project import OTHER, OTHER_WORK, ROADS
from ...nepa.tables import vocabulary
from ..tools.nepa_notes import Notes
from .nepa_reading import BRIEF, Reading, builds_unnamed_road
from .nepa_words import Item

MOST_PHRASES = 10
FEWEST_ACRES = 20  # a smaller bare number could as well be miles of road


def name_the_road(reading: Reading, before: Reading) -> None:
    """After "a mile of road", the one word "temporary" says which kind it was."""
    kinds = [fact for fact, action in ROADS.items() if action in reading.actions]
    lengths = [each.number for each in before.loose if each.value == "road"]
    if len(kinds) == len(lengths) == 1:
        reading.numbers |= {"temporary_road_miles": 0, "permanent_road_miles": 0}
        reading.numbers[kinds[0]] = lengths[0]


def bare_answers(reading: Reading, notes: Notes) -> dict[str, float]:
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
    revises = reading.says("what_if", "correct") and len(reading.items) <= BRIEF
    if revises and notes.tested_acres and not open_ and len(reading.loose) == 1:
        [only] = reading.loose
        if not only.value and only.number >= FEWEST_ACRES:  # "go back to 230"
            answered["acres"] = only.number
    bare_no = reading.says("no") and all(i.kind in ("cue", "stop") for i in reading.items)
    if (reading.says("none") or bare_no) and not reading.says("unsure"):
        answered |= {fact: 0 for fact in open_ if fact in ROADS}
    return answered


def screening_arguments(reading: Reading, notes: Notes) -> dict[str, Any]:
    earlier, named = notes.project.proposed_actions, reading.actions
    answered = bare_answers(reading, notes)
    main = [action for action in named if action not in ROADS.values()]
    goes_on = reading.items[:1] == [Item("word", "and")]
    adds = reading.says("add") or goes_on or (not reading.is_question and bool(notes.waiting))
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
    elif OTHER_WORK in notes.waiting and not is_new:
        actions = [*earlier, *named, *([OTHER] if keeps_other_work(reading) else [])]
    if builds_unnamed_road(reading) and not answered:
        actions = [*actions, "road_construction"]  # so that it asks which kind
    actions = [action for action in dict.fromkeys(actions) if action not in reading.dropped]
    arguments = reading.facts | answered | _acreage(reading, notes, is_new)
    other = _other_work(reading, notes, is_new)
    if other != ([] if is_new else notes.project.other_work):
        arguments[OTHER_WORK] = other
    stated = {"proposed_actions": actions, "sites": reading.sites, "start_over": is_new}
    return arguments | {name: value for name, value in stated.items() if value}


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
