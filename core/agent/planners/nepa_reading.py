"""What a message says about a project: its work, its numbers and its site."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ...geo.atlas import Atlas
from ...geo.catalogue import slug
from ...geo.measure import METRES_PER_MILE
from ...nepa.project import ROADS, TEMPORARY_ROAD
from ...nepa.resources import STATED_AS
from ...nepa.tables import vocabulary
from .nepa_leftovers import Leftovers, leftovers_of
from .nepa_words import Item, is_among, items_of, wording

BRIEF = 7  # words; a message this short leans on the one before it
REACH = 5  # how many words apart a number or verb may be from what it describes
FEET_PER_MILE = METRES_PER_MILE / 0.3048
ROAD_FACTS = {action: fact for fact, action in ROADS.items()}
FLAG_LAYERS = {flag: layer for layer, flag in STATED_AS.items()}
OPENS_A_QUESTION = re.compile(
    r"\W*(what|whats|which|how|who|when|where|why|is|are|do|does|did|can|could|may|must|should"
    r"|will|would)\b",
    re.IGNORECASE,
)
NAMED_FIRE = re.compile(r"\b[Tt]he ((?!Post|Prescribed|Wildland)(?:[A-Z]\w{1,20} ){1,3})[Ff]ire\b")


@dataclass
class Reading:
    items: list[Item]
    is_question: bool
    actions: list[str] = field(default_factory=list)
    dropped: list[str] = field(default_factory=list)
    numbers: dict[str, float] = field(default_factory=dict)
    flags: dict[str, bool] = field(default_factory=dict)
    confirmed: list[str] = field(default_factory=list)
    acres_by_work: list[tuple[str, float]] = field(default_factory=list)
    acres_change: float = 0
    has_length: bool = False  # "5 miles of trail": a size, though no limit turns on it
    loose: list[Item] = field(default_factory=list)  # numbers tied to nothing; `value` is the unit
    sites: list[str] = field(default_factory=list)
    leftovers: Leftovers = field(default_factory=Leftovers)

    def says(self, *cues: str) -> bool:
        return any(item.is_cue(*cues) for item in self.items)

    def all(self, kind: str) -> list[str]:
        return [item.value for item in self.items if item.kind == kind]

    @property
    def layers(self) -> list[str]:
        flagged = [FLAG_LAYERS[flag] for flag in self.all("flag") if flag in FLAG_LAYERS]
        return [*flagged, *self.all("layer")]

    @property
    def has_size(self) -> bool:
        sizes = (value for name, value in self.numbers.items() if name != "months_since_fire")
        return bool(self.acres_by_work or self.acres_change or self.has_length or any(sizes))

    @property
    def facts(self) -> dict[str, Any]:
        return self.numbers | self.flags | ({"confirmed": self.confirmed} if self.confirmed else {})


def read(message: str, atlas: Atlas) -> Reading:
    items = _with_pairs(items_of(message))
    reading = Reading(items, "?" in message or bool(OPENS_A_QUESTION.match(message)))
    for at, item in enumerate(items):
        denied = _is_denied(items, at)
        if item.kind == "action":
            (reading.dropped if denied else reading.actions).append(item.value)
        elif item.kind == "object" and item.value == "road" and denied:
            reading.numbers |= {"temporary_road_miles": 0, "permanent_road_miles": 0}
        elif item.kind == "flag" and not _is_hedged(items, at):
            reading.flags[item.value] = not denied
        elif item.kind == "confirmed" and not denied and not _is_hedged(items, at):
            reading.confirmed.append(item.value)
    reading.numbers |= {ROAD_FACTS[a]: 0 for a in reading.dropped if a in ROAD_FACTS}
    if reading.flags.get("even_aged") and not reading.actions:
        reading.actions.append("live_harvest")
    for at in range(len(items)):
        _read_quantity(reading, at)
    reading.actions = list(dict.fromkeys(reading.actions))
    reading.leftovers = leftovers_of(items)
    reading.sites = _sites(message, items, atlas)
    return reading


def _clause(
    items: list[Item], at: int, step: int, reach: int = REACH
) -> Iterator[tuple[int, Item]]:
    """The neighbours on one side, nearest first, as far as the punctuation."""
    for index in range(at + step, at + step * (reach + 1), step):
        if (
            not 0 <= index < len(items)
            or items[index].kind == "stop"
            or items[index].value == "but"
        ):
            return
        yield index, items[index]


def _with_pairs(items: list[Item]) -> list[Item]:
    """Each object that a verb governs becomes the action that the two name together."""
    paired = list(items)
    for at, item in enumerate(items):
        if item.kind == "object":
            follows = [each for _, each in _clause(items, at, 1, 1) if _is_verb(each)]
            precedes = [each for _, each in _clause(items, at, -1, 8) if _is_verb(each)]
            for verb in (*follows, *precedes[:1]):
                if action := wording()["pairs"].get(f"{verb.value} {item.value}"):
                    paired[at] = Item("action", action, text=item.text)
                    break
            # "Build no roads" rules out both kinds; "no road construction" does too.
            if paired[at].value == "road_construction" and _is_denied(items, at):
                paired[at] = item
    return paired


def _is_verb(item: Item) -> bool:
    """An unknown one too: in "fix the trail and pave the road", the road is not being fixed."""
    unknown = item.kind == "word" and is_among(item, "verbs")
    return unknown or item.kind == "verb" or item == Item("flag", "herbicide")


def _is_denied(items: list[Item], at: int) -> bool:
    listing = False  # "no herbicide or new roads" denies both
    for _, item in _clause(items, at, -1):
        listing |= item.value in ("or", "nor")
        if item.is_cue("no"):
            return True
        names_something = item.kind in ("action", "flag", "confirmed", "number", "draft")
        if (names_something and not listing) or item.value in ("and", "with", "more"):
            return False
    return False


def _is_hedged(items: list[Item], at: int) -> bool:
    before = any(item.is_cue("near", "unsure", "trim") for _, item in _clause(items, at, -1))
    return before or any(item.is_cue("unsure") for _, item in _clause(items, at, 1, 3))


def _read_quantity(reading: Reading, at: int) -> None:
    items = reading.items
    item, before = items[at], [each for _, each in _clause(items, at, -1, 2)]
    after = [each for _, each in _clause(items, at, 1, 4)]
    units = [(n, each) for n, each in enumerate(after[:3]) if each.kind == "unit"]
    is_one = item.value in ("a", "an") and after[:1] and after[0].kind == "unit"
    if item.kind != "number" and not (is_one and all(each.kind != "number" for each in before)):
        return
    value = 1 if is_one else item.number
    if before and before[0].is_cue("no", "from") and not reading.says("since"):
        return  # "240 acres, not 420"; "from 420 acres down to 240"
    between = after[: units[0][0]] if units else []
    if not units or any(each.kind == "number" for each in between):
        work = next((each.value for each in after[:2] if each.kind == "action"), "")
        if work in ROAD_FACTS:  # "0.4 temporary"
            reading.numbers[ROAD_FACTS[work]] = value
        elif not units:
            reading.loose.append(Item("number", "", value))
        return
    unit, factor = wording()["units"][units[0][1].value]
    value, end = round(value * factor, 4), at + 1 + units[0][0]
    rest = [each for _, each in _clause(items, end, 1)]
    reading.has_length |= unit == "mile" and rest[:1] == [Item("word", "of")]
    nearby = [*before, *between, *rest[:1]]
    if unit == "acre" and not (rest and rest[0].value in ("fire", "wildfire", "burn")):
        if any(each.is_cue("less") for each in nearby) or _shrinks_by(reading, before):
            reading.acres_change -= value
        elif any(each.is_cue("more", "by") or each.value == "add" for each in nearby) and not any(
            each.value == "than" for each in before
        ):
            reading.acres_change += value
        else:
            reading.acres_by_work.append((_work_near(items, at, end), value))
    elif unit == "month" and any(each.is_cue("since") for each in rest):
        reading.numbers["months_since_fire"] = value
    elif unit == "foot" and (reading.says("width") or _work_near(items, at, end) == "fuel_break"):
        reading.numbers["fuel_break_width_feet"] = value
    elif unit in ("mile", "foot") and (work := _work_near(items, at, end)) in ROAD_FACTS:
        miles = value if unit == "mile" else round(value / FEET_PER_MILE, 3)
        fact = ROAD_FACTS[work]
        reading.numbers[fact] = reading.numbers.get(fact, 0) + miles
    elif unit == "mile" and any(each == Item("object", "road") for each in rest):
        if not any(each.is_cue("along") or each.value == "on" for each in before):
            reading.loose.append(Item("number", "road", value))
    elif unit != "acre" and not _work_near(items, at, end):
        reading.loose.append(Item("number", unit, value))


def _shrinks_by(reading: Reading, before: list[Item]) -> bool:
    lessens = reading.says("shrink", "trim", "no") or "cut" in reading.all("verb")
    return lessens and any(each.is_cue("by") for each in before)


def _work_near(items: list[Item], start: int, end: int) -> str:
    """The action a quantity belongs to: "2 miles of temp road", or else "salvage 200 acres"."""
    for edge, step in ((end, 1), (start, -1)):
        for _, item in _clause(items, edge, step):
            if item.kind == "action":
                return item.value
            if item.kind in ("number", "unit") or item.value in ("and", "with", "add", "then"):
                break
            if item == Item("object", "road"):
                return ""
    return ""


def _sites(message: str, items: list[Item], atlas: Atlas) -> list[str]:
    """Sectors and units by id, or else a fire by name. One that is not mapped is kept, to ask."""
    ids = []
    for at, item in enumerate(items):
        introduced = at and items[at - 1].value in ("sector", "sectors", "unit", "units", "here")
        if item.kind == "id" and (introduced or atlas.feature(item.value) or _is_like(item, atlas)):
            ids.append(item.value.upper())
    words = f"-{slug(message)}-"
    for layer in vocabulary().sites:
        frame = atlas.frame(layer)
        if ids or frame is None:
            continue
        pairs = list(zip(frame["id"].tolist(), map(slug, frame["name"].tolist()), strict=True))
        ids = [key for key, _ in pairs if "-" in key and f"-{slug(key)}-" in words]
        # One plain word is a name only before "fire": fires are called Pyramid, Trail and Road.
        named = [
            (key, name)
            for key, name in pairs
            if f"-{name}-fire-" in words
            or ("-" in name and name[0].isalpha() and f"-{name}-" in words)
        ]
        if not ids and named:
            longest = max((name for _, name in named), key=len)
            same = [key for key, name in named if name == longest]
            dated = [key for key in same if f"-{key.rpartition('-')[2]}-" in words]
            ids = dated or same
            ids = ids if len(ids) == 1 else [longest.replace("-", " ")]
    if not ids and (fire := NAMED_FIRE.search(message)):
        ids = [fire.group(1).strip()]
    return list(dict.fromkeys(ids))


def _is_like(item: Item, atlas: Atlas) -> bool:
    """NW-44 is meant as a sector where there is an NW-1."""
    prefix = item.value.partition("-")[0]
    return prefix in ("nw", "ne", "sw", "se") or atlas.feature(f"{prefix}-1") is not None


def builds_unnamed_road(reading: Reading) -> bool:
    """A length of road, with no word on whether it is temporary or permanent."""
    named = {TEMPORARY_ROAD, "road_construction"}.intersection(reading.actions)
    return not named and any(each.value == "road" for each in reading.loose)
