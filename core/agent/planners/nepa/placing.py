"""Giving each figure in a message to a fact of the project.

Every figure ends in exactly one of `Placing`'s lists, and one that no rule claims is asked about.
"""

from dataclasses import dataclass, field

from ....geo.measure import METRES_PER_MILE
from ....nepa.project import ROADS, Project
from ....nepa.tables import categories, vocabulary
from .quantities import LENGTHS, ROAD, SHARE, Quantity
from .reading import ROAD_FACTS, Reading
from .words import is_among, wording

FEET_PER_MILE = METRES_PER_MILE / 0.3048
WIDTH = "fuel_break_width_feet"
FEWEST_ACRES, MOST_MILES = 20, 5  # a bare number between the two could be either


@dataclass
class Placing:
    project: Project  # before the message, with the acres that were tested
    work: list[str]  # after it
    waiting: list[str]
    numbers: dict[str, float] = field(default_factory=dict)
    placed: list[tuple[Quantity, str]] = field(default_factory=list)
    aside: list[Quantity] = field(default_factory=list)  # no limit turns on them
    replaced: list[Quantity] = field(default_factory=list)  # "from 1.5 miles"
    unplaced: list[Quantity] = field(default_factory=list)

    def now(self, fact: str) -> float:
        return self.numbers.get(fact, getattr(self.project, fact)) or 0

    @property
    def roads(self) -> list[str]:
        return [f for f, action in ROADS.items() if action in self.work or self.now(f)]

    def limited(self, unit: str) -> list[str]:
        """The facts in this unit that some category for this work sets a limit on."""
        meant = (each for each in categories() if set(each.covers).intersection(self.work))
        facts = (fact for each in meant for limit in each.limits for fact in limit.facts)
        return [f for f in dict.fromkeys(facts) if vocabulary().numbers[f].unit == unit]

    def candidates(self, figure: Quantity) -> list[str]:
        if figure.subject in ROAD_FACTS:
            return [ROAD_FACTS[figure.subject]]
        if figure.unit == "month":
            return self.limited("month")
        if figure.subject == ROAD or figure.unit in LENGTHS:
            widths = self.limited("foot") if figure.unit == "foot" and not figure.subject else []
            return [*widths, *(self.roads if figure.is_aimed and self.roads else ROADS)]
        return ["acres", *([] if figure.unit == "acre" else self.roads)]

    def outcomes(self, figure: Quantity, fact: str) -> list[float]:
        """What the fact could become. The figure is understood if there is just one."""
        now, size = self.now(fact), figure.value
        if figure.unit == SHARE:
            size *= now
        elif figure.unit == "foot" and fact != WIDTH:
            size /= FEET_PER_MILE
        elif figure.unit == "mile" and fact == WIDTH:
            size *= FEET_PER_MILE
        is_unknown = fact in ROADS and ROADS[fact] in self.project.proposed_actions and not now
        if figure.role == "vague" or (figure.unit == SHARE and not now):
            return []
        if figure.role == "up" and is_unknown:
            return []
        ways = {"is": [size], "up": [now + size], "down": [now - size]}
        either = [size, now - size, now + size] if now else [size]
        values = (round(value, 4) for value in ways.get(figure.role, either))
        return [
            value for value in dict.fromkeys(values) if value > 0 or (fact in ROADS and not value)
        ]


def place(reading: Reading, project: Project, work: list[str], waiting: list[str]) -> Placing:
    placing, areas = Placing(project, work, waiting), list[Quantity]()
    named_first = sorted(reading.quantities, key=lambda each: each.subject in ("", ROAD))
    for figure in named_first:
        if figure.role == "was":
            placing.replaced.append(figure)
        elif _is_untested(figure, reading, placing):
            placing.aside.append(figure)
        elif (fact := _fact_of(figure, reading, placing, bool(areas))) == "acres":
            areas.append(figure)
        elif not (fact and _set(placing, figure, fact)):
            placing.unplaced.append(figure)
    if areas and (acreage := _acreage(areas, reading, placing)):
        placing.numbers |= acreage
        placing.placed += [(figure, "acres") for figure in areas]
    else:
        placing.unplaced += areas
    return placing


def _is_width(figure: Quantity, reading: Reading) -> bool:
    near = reading.items[max(figure.start - 3, 0) : figure.end + 2]
    return figure.unit in LENGTHS and any(item.is_cue("width") for item in near)


def _is_untested(figure: Quantity, reading: Reading, placing: Placing) -> bool:
    if figure.role == "aside":
        return True
    if figure.unit == "month":
        return not figure.subject and not placing.limited("month")
    if _is_width(figure, reading):
        return "fuel_break" not in placing.work or figure.subject not in ("", "fuel_break")
    if figure.unit == "foot" and figure.subject == "fuel_break":
        return any(item.text == "long" for item in reading.items[figure.end :][:1])
    return figure.unit in LENGTHS and figure.subject not in ("", ROAD, *ROAD_FACTS)


def _fact_of(figure: Quantity, reading: Reading, placing: Placing, has_area: bool) -> str | None:
    numbers, unit = vocabulary().numbers, "mile" if figure.unit in LENGTHS else figure.unit
    if _is_width(figure, reading) or (figure.unit, figure.subject) == ("foot", "fuel_break"):
        return WIDTH
    if figure.subject == "fire":
        return "months_since_fire"
    if figure.unit == "acre":
        return "acres"
    if figure.subject in (ROAD, *ROAD_FACTS) and not figure.unit and figure.value >= FEWEST_ACRES:
        return None  # "40 chains of temp road"
    if figure.subject in ROAD_FACTS:
        return ROAD_FACTS[figure.subject]
    given = {*placing.numbers, *(["acres"] if has_area else [])}
    is_road = figure.subject == ROAD
    asked = [
        fact
        for fact in placing.waiting
        if fact in numbers and fact not in given and (fact in ROADS or not is_road)
        if numbers[fact].unit in (unit, figure.unit) or not unit
    ]
    if asked and (is_road or figure.is_plain):
        return asked[0]
    roads = [fact for fact in placing.roads if fact not in given]
    if unit == "month":
        return "duration_months" if placing.limited(unit) == ["duration_months"] else None
    if is_road or (
        figure.is_plain and (unit == "mile" or (not unit and figure.value < MOST_MILES))
    ):
        facts = [
            *roads,
            *(placing.limited("foot") if figure.unit == "foot" and not is_road else []),
        ]
        return facts[0] if len(facts) == 1 else None
    is_area = figure.value >= FEWEST_ACRES if not unit else unit == SHARE
    if unit == SHARE and roads and not figure.subject:  # "halve it"
        is_area = reading.says("here") or any(is_among(each, "wholes") for each in reading.items)
    return "acres" if is_area and figure.is_plain else None


def _set(placing: Placing, figure: Quantity, fact: str) -> bool:
    values = placing.outcomes(figure, fact)
    if len(values) != 1:
        return False
    if fact in placing.numbers and figure.role == "is":
        if fact not in ROADS or figure.is_aimed:
            return False
        values[0] = round(values[0] + placing.numbers[fact], 4)  # a spur here and another there
    placing.numbers[fact] = values[0]
    placing.placed.append((figure, fact))
    return True


def _acreage(areas: list[Quantity], reading: Reading, placing: Placing) -> dict[str, float]:
    """The whole area and the part that is cut, or nothing if the figures do not settle them."""
    project, known = placing.project, vocabulary().actions
    kept = [w for w in project.proposed_actions if w in placing.work and covers_ground(w)]
    before = (project.acres or 0) if kept or not project.proposed_actions else 0
    if not before and any(each.unit == SHARE or each.is_aimed for each in areas):
        before = project.acres or 0
    cuts = any(known[work].harvest for work in kept or placing.work)
    shares = {True: project.harvest_acres or before * cuts}
    shares[False] = before - shares[True]
    stated: dict[bool, float] = {}
    wholes = []
    for figure in areas:
        work = figure.subject if figure.subject in known else ""
        is_cut = known[work].harvest if work else cuts
        size = figure.value * (before if figure.unit == SHARE else 1)
        is_fresh = bool(work) and work not in project.proposed_actions
        role = figure.role
        if role in ("either", "down") and reading.items[figure.start - 1].kind == "verb":
            role = "is" if is_fresh or not project.proposed_actions else role  # "cut 90 acres"
        if role in ("vague", "either") or not size or (role == "down" and not before):
            return {}
        if role == "down" and not work and project.harvest_acres:
            return {}  # from the cutting, or from the rest?
        if role != "is" or (is_fresh and kept and not set(kept) <= set(reading.actions)):
            if figure.unit == SHARE and role == "is":
                return {}
            (stated if is_cut in stated else shares)[is_cut] += -size if role == "down" else size
        elif work:
            stated[is_cut] = stated.get(is_cut, 0) + size
        elif before and kept and not (figure.is_plain or figure.is_aimed):
            return {}  # "20 acres are owl habitat", "use a helicopter on 60 acres"
        else:
            wholes.append(size)
    unnamed = [work for work in kept if work not in reading.actions]
    if any(known[work].harvest in stated for work in unnamed) and project.acres and not wholes:
        return {}  # one of two kinds of cutting, whose shares are not kept
    if stated and not unnamed:
        shares = {key: max(value - before, 0) for key, value in shares.items()}
    shares |= stated
    total, cut = sum(shares.values()), shares[True]
    if len(stated) == 1 and unnamed and not project.harvest_acres:
        total = max(before, *shares.values())  # both kinds of work were on the same ground
    if wholes:
        is_total = "total" in reading.all("word") and max(wholes) >= sum(stated.values())
        total = max(wholes) if is_total else sum(wholes) + sum(stated.values())
        cut = stated.get(True, 0) if is_total or len(stated) > 1 else 0
    elif False in stated and True not in stated and not unnamed:
        cut = 0
    if total <= 0 or min(shares.values()) < 0:
        return {}
    return {"acres": round(total, 4)} | (
        {"harvest_acres": round(cut, 4)} if 0 < cut < total else {}
    )


def covers_ground(action: str) -> bool:
    """Work that is measured in acres, unlike a road or a trail."""
    return action == "fuel_break" or action not in (*ROAD_FACTS, *wording()["lines"]["subjects"])
