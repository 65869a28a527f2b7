"""What a message says about a project: its work, its numbers and its site."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from ....geo.atlas import Atlas
from ....geo.catalogue import slug
from ....nepa.project import ROADS
from ....nepa.resources import STATED_AS
from ....nepa.tables import vocabulary
from .leftovers import Leftovers, leftovers_of
from .quantities import ROAD, Quantity, quantities_of
from .words import Item, is_among, items_of, wording

BRIEF = 7  # words; a message this short leans on the one before it
REACH = 5  # how many words apart a negation or verb may be from what it describes
ROAD_FACTS = {action: fact for fact, action in ROADS.items()}
FLAG_LAYERS = {flag: layer for layer, flag in STATED_AS.items()}
REFUSING = {"not", "dont", "cant", "cannot", "couldnt", "wont", "never"}
UNNEEDED = (("not", "isnt", "arent", "no longer"), ("needed", "used", "built", "included"))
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
    ruled_out: dict[str, float] = field(default_factory=dict)  # "no roads", as miles
    flags: dict[str, bool] = field(default_factory=dict)
    confirmed: list[str] = field(default_factory=list)
    quantities: list[Quantity] = field(default_factory=list)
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
        sizes = (each for each in self.quantities if each.unit != "month")
        return any(each.unit in ("acre", "mile") or each.subject for each in sizes)

    @property
    def has_area(self) -> bool:
        return any(each.unit == "acre" and each.role != "aside" for each in self.quantities)

    @property
    def facts(self) -> dict[str, Any]:
        confirmed = {"confirmed": self.confirmed} if self.confirmed else {}
        return self.ruled_out | self.flags | confirmed


def read(message: str, atlas: Atlas, *, has_temporary_road: bool = False) -> Reading:
    items = _with_pairs(items_of(message), has_temporary_road)
    reading = Reading(items, "?" in message or bool(OPENS_A_QUESTION.match(message)))
    reading.quantities = quantities_of(items)
    # What has a figure is being resized, not ruled out: "drop the road to 0.9 miles".
    sized = {each.subject_at for each in reading.quantities if each.role not in ("was", "aside")}
    for at, item in enumerate(items):
        is_resized = at in sized or _is_lessened(items, at)
        denied = not is_resized and (_is_denied(items, at) or _is_taken_out(items, at))
        if item.kind == "action":
            (reading.dropped if denied else reading.actions).append(item.value)
        elif item == Item("object", ROAD) and denied:
            reading.ruled_out |= {"temporary_road_miles": 0, "permanent_road_miles": 0}
            sized.add(at)
        elif item.kind == "flag" and denied and item.value not in FLAG_LAYERS:
            reading.flags[item.value] = False
        elif item.kind == "flag" and not _is_hedged(items, at):
            reading.flags[item.value] = not denied
        elif item.kind == "confirmed" and not denied and not _is_hedged(items, at):
            reading.confirmed.append(item.value)
    reading.ruled_out |= {ROAD_FACTS[a]: 0 for a in reading.dropped if a in ROAD_FACTS}
    if reading.flags.get("even_aged") and not reading.actions:
        reading.actions.append("live_harvest")
    reading.actions = list(dict.fromkeys(reading.actions))
    reading.leftovers = leftovers_of(
        [
            replace(item, kind="action") if at in sized and item.value == ROAD else item
            for at, item in enumerate(items)
        ]
    )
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


def _with_pairs(items: list[Item], has_temporary_road: bool) -> list[Item]:
    """Each object that a verb governs becomes the action that the two name together."""
    paired = list(items)
    for at, item in enumerate(items):
        if item.kind == "object":
            verb = item
            follows = [each for _, each in _clause(items, at, 1, 1) if _is_verb(each)]
            precedes = [each for _, each in _clause(items, at, -1, 8) if _is_verb(each)]
            for verb in (*follows, *precedes[:1]):
                if action := wording()["pairs"].get(f"{verb.value} {item.value}"):
                    paired[at] = Item("action", action, text=item.text)
                    break
            # "Build no roads" rules out both kinds; "no road construction" does too.
            # With a temporary road in the project, "build 0.4 miles of road" is that road.
            builds = paired[at].value == "road_construction" and verb.value == "build"
            if builds and (has_temporary_road or _is_denied(items, at)):
                paired[at] = item
    return paired


def _is_verb(item: Item) -> bool:
    """An unknown one too: in "fix the trail and pave the road", the road is not being fixed."""
    unknown = item.kind == "word" and is_among(item, "verbs")
    return unknown or item.kind == "verb" or item == Item("flag", "herbicide")


def _is_denied(items: list[Item], at: int) -> bool:
    listing = False  # "no herbicide or new roads" denies both
    for index, item in _clause(items, at, -1):
        listing |= item.value in ("or", "nor")
        if item.is_cue("no"):
            return not _is_refused(items, index)
        names_something = item.kind in ("action", "flag", "confirmed", "number", "draft")
        if (names_something and not listing) or item.value in ("and", "with", "more"):
            return False
    return False


def _is_lessened(items: list[Item], at: int) -> bool:
    """ "Drop the road by a lot" and "to the minimum" leave some of it."""
    after = " ".join(each.text for _, each in _clause(items, at, 1, 2)) + " "
    lowers = any(each.text.startswith("drop") for _, each in _clause(items, at, -1, 2))
    return lowers and after.startswith(("by ", "down ", "to the ", "to a ", "a bit", "a little"))


def _is_refused(items: list[Item], at: int) -> bool:
    """ "Don't drop the road" keeps it."""
    before = (each.text for _, each in _clause(items, at, -1, 3))
    is_verb = is_among(items[at], "lowering") or items[at].is_cue("trim") or " " in items[at].text
    return is_verb and not REFUSING.isdisjoint(before)


def _is_taken_out(items: list[Item], at: int) -> bool:
    """ "Leave out the replanting", "remove the road" or "herbicide is not needed"."""
    if items[at].value in FLAG_LAYERS:
        return False
    before = [
        each for _, each in _clause(items, at, -1, 3) if each.text not in ("the", "all", "any")
    ]
    after = [each.text for _, each in _clause(items, at, 1, 3) if each.text not in ("is", "are")]
    if after[:2] in ([no, word] for no in UNNEEDED[0] for word in UNNEEDED[1]):
        return True
    if not before or after[:1] not in ([], ["from"], ["and"], ["entirely"], ["altogether"]):
        return False
    # To remove hazard trees is to do the work.
    removes = before[0].text in ("remove", "removed", "cut") and (
        items[at].kind == "flag"
        or items[at].value in (ROAD, *ROAD_FACTS)
        or "ing" in items[at].text
    )
    if not REFUSING.isdisjoint(each.text for _, each in _clause(items, at, -1)):
        return False
    takes_out = [each.text for each in before[:2]] == ["out", "take"]
    return before[0].is_cue("trim") or takes_out or (removes and items[at].value != "dead")


def _is_hedged(items: list[Item], at: int) -> bool:
    before = any(item.is_cue("near", "unsure", "trim") for _, item in _clause(items, at, -1))
    return before or any(item.is_cue("unsure") for _, item in _clause(items, at, 1, 3))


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
