"""Which of the ordinance's uses a message names, and which of them it is about."""

from dataclasses import dataclass, replace
from typing import Any

from ..datafiles import read_toml
from .phrases import USE_KINDS, Message, Phrase, activity_verbs
from .quantities import Quantity

DRIVE_THROUGH = "non-restaurant-drive-through-facility"
JOINS = {"and", "or", "with", "plus", "vs", "versus"}


@dataclass(frozen=True)
class Mention:
    choices: tuple[str, ...]  # use ids: one, unless the name is ambiguous
    typed: str
    start: int
    end: int
    general: bool = False  # "shop", "house"
    role: str = ""  # a key of [link] in the cues: proposes, owns, sets_aside, denies

    @property
    def is_activity(self) -> bool:
        """Said with a verb, as in "grow vegetables", and so only a guess at the use."""
        return " " in self.typed and self.typed.split()[0] in activity_verbs()

    @property
    def rank(self) -> int:
        by_role = {"proposes": 4, "": 3, "owns": 2, "sets_aside": -2, "denies": -9}
        return by_role[self.role] - (2 if self.general else 0)


def find_mentions(message: Message, quantities: list[Quantity]) -> list[Mention]:
    """Every use named, in reading order, with modifiers and counts applied."""
    mentions: list[Mention] = []
    for phrase in message.phrases:
        if phrase.kind not in USE_KINDS or _is_something_else(message, phrase, quantities):
            continue
        settles = any(link.start == phrase.end for link in message.find("link", "settles"))
        mention = Mention(
            tuple(phrase.value.split()),
            message.text(phrase.start, phrase.end),
            phrase.start,
            phrase.end,
            phrase.kind == "general_use",
            "proposes" if settles else _role(message, phrase.start, quantities),
        )
        if mentions and mentions[-1].start == mention.start:
            continue
        if mentions and _is_compound(message, mentions[-1], mention):
            mention = _compound(mentions.pop(), mention)
        mentions.append(mention)
    if [(m.choices, m.role) for m in mentions] == [(("accessory-dwelling-unit",), "sets_aside")]:
        # "Converting the space over the garage" names what the space would become.
        before = message.text(max(mentions[0].start - 3, 0), mentions[0].start)
        if "convert" in before or "turn" in before:
            mentions = [replace(mentions[0], role="proposes")]
    units = next((q for q in quantities if q.unit == "units"), None)
    # "Twelve units" or "a 6-plex" names the use, where nothing else clearly does.
    if units and all(m.general or m.rank < 0 or m.choices[1:] for m in mentions):
        typed = message.text(units.start, units.end)
        role = _role(message, units.start, [])
        mentions.insert(
            0, Mention(("multi-family-dwelling",), typed, units.start, units.end, False, role)
        )
    return [replace(m, choices=refine(m.choices, message, quantities)) for m in mentions]


def subjects(message: Message, mentions: list[Mention]) -> list[Mention]:
    """The use asked about, then any joined to it: "a bar or a restaurant"."""
    if not (candidates := message.standing([m for m in mentions if m.role != "denies"])):
        return []
    chosen = [
        max(
            candidates,
            key=lambda m: m.rank - bool(m.choices[1:]) + 1.1 * message.words[m.start].asked,
        )
    ]
    for mention in candidates[candidates.index(chosen[0]) + 1 :]:
        between = [word.form for word in message.words[chosen[-1].end : mention.start]]
        is_new = all(mention.choices != each.choices for each in chosen)
        if is_new and mention.rank > 2 and len(between) < 4 and JOINS.intersection(between):
            chosen.append(mention)
    return chosen


def refine(choices: tuple[str, ...], message: Message, counts: list[Quantity]) -> tuple[str, ...]:
    """Applies "with a drive-through", "for semis", "five dentists" and the like."""
    rules = read_toml("wording/uses.toml")
    for modifier in message.find("modifier"):
        changes = rules["becomes"].get(modifier.value, {})
        if message.is_denied(modifier):
            undone = modifier.value == "drive_through"
            changes = {after: before for before, after in changes.items()} if undone else {}
        elif picked := [use for use in choices if use in rules["picks"].get(modifier.value, [])]:
            choices = tuple(picked)
        choices = tuple(dict.fromkeys(changes.get(use, use) for use in choices))
    for rule in rules["by_count"]:
        count = next((q.value for q in counts if q.unit == rule["count"]), None)
        if count:
            choices = tuple(dict.fromkeys(_by_count(use, count, rule) for use in choices))
    return choices


def _by_count(use: str, count: float, rule: dict[str, Any]) -> str:
    steps: dict[str, float] = rule["steps"]
    if use not in steps or (rule.get("upward_only") and count <= steps[use]):
        return use
    return next((step for step, most in steps.items() if count <= most), use)


def _is_something_else(message: Message, phrase: Phrase, quantities: list[Quantity]) -> bool:
    before = [word.form for word in message.words[max(phrase.start - 2, 0) : phrase.start]]
    if phrase.kind == "general_use" and before[-1:] in (["i"], ["we"], ["to"]):
        return True  # a verb: "Can I store ...?"
    if phrase.value.startswith("parking-") and before in (["in", "a"], ["on", "a"]):
        return True
    if phrase.value.startswith("parking-") and message.at(phrase.start, "credit"):
        return bool(message.find("asks", "amount"))
    if phrase.value == "parking-lot-principal-use parking-lot-accessory-use":
        is_for_a_use = quantities and message.find("use") and message.find("measure", "floor_area")
        return bool(message.find("asks", "amount") or message.find("obliges") or is_for_a_use)
    counted = any(q.end - 1 == phrase.start and q.unit == "practitioners" for q in quantities)
    return (counted and phrase.kind == "general_use") or bool(
        message.at(phrase.start, "part")
        and any(q.part == "counted_room" for q in quantities)
        and phrase.end - phrase.start == 1
    )


def _role(message: Message, start: int, quantities: list[Quantity]) -> str:
    size = next((q for q in quantities if 0 <= start - q.end < 2), None)
    links = message.lead_in(size.start if size else start, reach=4)
    roles = [link for link in links if link in ("proposes", "owns", "sets_aside")]
    if "denies" in message.lead_in(start, reach=2):
        return "denies"
    if roles[:1] == ["owns"] and len(roles) > 1:  # "open my own bar", "next to my bar"
        return roles[1]
    return roles[0] if roles else ""


def _is_compound(message: Message, first: Mention, second: Mention) -> bool:
    words = message.words
    return first.end == second.start and words[first.start].clause == words[second.start].clause


def _compound(first: Mention, second: Mention) -> Mention:
    """The last noun is the thing ("hotel bar"), unless it is vaguer ("tattoo studio")."""
    vaguer = second.general or (len(second.choices) > 1 and "parking" not in second.typed)
    head = first if vaguer and not first.general else second
    if "parking" in second.typed and not first.general:  # a church parking lot serves the church
        becomes = read_toml("wording/uses.toml")["becomes"]["accessory"]
        head = replace(head, choices=(becomes.get(head.choices[0], head.choices[0]),))
    typed = f"{first.typed} {second.typed}"
    return replace(head, typed=typed, start=first.start, end=second.end, role=first.role)
