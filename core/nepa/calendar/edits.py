"""The edits that a message makes to a project's dates."""

from datetime import date

from ...reader.changes import GUESS, Changes, surest
from ..project import Project
from ..slots import EVENTS

HOLDS = {"stated": True, "added": True, "denied": False}
# The names that decide how a date is counted: each one's field, and its values for yes and no.
FACTS = {
    "eis": ("events.document", "EIS", "EA"),
    "objections": ("events.objections_filed", True, False),
    "hfra": ("hfra", True, False),
}


def edit_events(changes: Changes[Project]) -> None:
    for event in EVENTS:
        if figures := changes.reading.measuring(event):
            days = {figure.quantity.value for figure in figures}
            # NEPA's clock runs from the soonest of its starting points.
            if event == "review_start":
                figure, chance = min(figures, key=lambda each: each.quantity.value), 1.0
            else:
                figure = max(figures, key=lambda each: each.chance)
                chance = 1.0 if len(days) == 1 else GUESS
            day = date.fromordinal(int(figure.quantity.value))
            changes.put(f"events.{event}", day.isoformat(), figure, chance=chance)


def edit_counting_facts(changes: Changes[Project]) -> None:
    for label, (field, yes, no) in FACTS.items():
        if found := surest(changes.reading.named(label), HOLDS):
            name, chance = found
            changes.put(field, yes if HOLDS[name.role] else no, name, chance=chance)
