"""The edits that a message makes to a project."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from ..reader.changes import GUESS, Changes, as_label, surest
from ..reader.reading import Figure, Name
from .calendar.edits import edit_events
from .project import OTHER, ROADS, Project
from .resources import STATED_AS, WILDERNESS
from .tables import process, vocabulary

WIDTH, BUFFER = "fuel_break_width_feet", "stream_buffer_feet"
NEW_ROADS = ("temporary_road_miles", "permanent_road_miles")
PLAIN_FIGURES = ("months_since_fire", "duration_months", "pipeline_miles", "drill_sites")
FLAGS = ("herbicide", "even_aged", "type_conversion", "commercial", "hfra")
HOLDS = {"stated": True, "added": True, "denied": False}
LIES_IN = HOLDS | {"nearby": False}
DOUBTS = ("stated", "added", "unsure")  # roles that leave a circumstance open


@dataclass(frozen=True)
class Background:
    """What the conversation adds to a message."""

    is_question: bool  # the message asks for a screening or a draft
    asks_the_map: bool  # so a resource that it names is asked about, and not stated
    waiting: Sequence[str]  # the facts last asked for
    measured_acres: float | None
    is_lasting: bool = False  # the project has a name or units, so no message starts another
    is_laid_out: bool = False  # its units stay, whatever total is stated
    new_units: Sequence[int] = ()  # the places in its list of those that this message added


def edit_project(changes: Changes[Project], background: Background) -> None:
    own, leaning = changes.figures(background.waiting)
    if is_another_project(changes, background):
        for name in changes.plan.model_dump(exclude_defaults=True, exclude={"location"}):
            changes.put(name, None)
    had_work = changes.plan.main_actions
    if not _edit_work_of_new_units(changes, background):
        _edit_work(changes, background)
    likely = _likely_labels(changes.plan, background)
    figures = [*own, *changes.placed(leaning, likely)]
    figures = [_as_a_road(changes, f, likely) if f.label == "road_miles" else f for f in figures]

    def given(*labels: str) -> list[Figure]:
        return [figure for figure in figures if figure.label in labels]

    acres = _edit_acres_of_new_units(changes, given("acres"), background)
    _edit_acres(changes, acres, given("harvest_acres"), had_work, background)
    miles, widths = given("corridor_miles"), given("corridor_width", "corridor_side")
    _edit_corridor(changes, miles, widths, background)
    changes.reckon(BUFFER, given("buffer_feet"))
    _edit_roads(changes, given(*ROADS), background)
    for label in PLAIN_FIGURES:
        changes.reckon(label, given(label))
    edit_events(changes)
    _edit_flags(changes, background)
    _edit_eligibilities(changes, given("designation_year"))
    _edit_significance(changes)


def is_another_project(changes: Changes[Project], background: Background) -> bool:
    """A question of its own about other work, with nothing that ties it to the project so far."""
    if background.is_lasting:
        return False
    named, held = (
        _main_work(changes.reading.named(*vocabulary().actions)),
        changes.plan.main_actions,
    )
    is_tied = any(name.role in ("added", "denied") or name.label in held for name in named)
    is_sized = any(f.change != "add" for f in changes.reading.measuring("acres", "corridor_miles"))
    is_whole = is_sized or len(changes.reading.sentences) > 2
    meant = [name for name in named if name.is_meant]
    return bool(held and meant) and background.is_question and is_whole and not is_tied


def _main_work(names: Sequence[Name]) -> list[Name]:
    return [name for name in names if name.label not in ROADS.values()]


def _edit_work_of_new_units(changes: Changes[Project], background: Background) -> bool:
    """Work named beside a unit that joins the project is that unit's, and replaces no other."""
    named, held = (
        _main_work(changes.reading.meant(*vocabulary().actions)),
        changes.plan.main_actions,
    )
    labels = list(dict.fromkeys(name.label for name in named))
    is_own = background.new_units and held and labels and set(labels) != set(held)
    if not is_own or OTHER in labels:
        return False
    for at in background.new_units:
        changes.put(f"units.{at}.actions", labels, *named, chance=GUESS)
    return True


def _edit_acres_of_new_units(
    changes: Changes[Project], figures: list[Figure], background: Background
) -> list[Figure]:
    """In "add SU-4, 120 acres" the acres are the unit's. Returns the figures that are left."""
    if not background.new_units:
        return figures
    if len(figures) == len(background.new_units) and all(
        f.quantity.dimension != "factor" and f.change != "subtract" for f in figures
    ):
        for at, figure in zip(background.new_units, figures, strict=True):
            changes.put(f"units.{at}.acres", changes.size(figure), figure, chance=GUESS)
        return []
    return [figure for figure in figures if figure.change == "set"]  # the rest are counted already


def _edit_work(changes: Changes[Project], background: Background) -> None:
    """Other work takes the place of the earlier work, unless it is added to it or is a road."""
    every = changes.reading.named(*vocabulary().actions)
    named = changes.without_strays(_main_work(every))
    named += [name for name in every if name.label in ROADS.values()]
    changes.doubts += [
        1 - name.roles["stated"] for name in named if name.role in ("former", "nearby")
    ]
    verdicts = {
        label: surest([n for n in named if n.label == label], HOLDS)
        for label in dict.fromkeys(n.label for n in named)
    }
    found = [each for each in verdicts.values() if each]
    meant = [(name, chance) for name, chance in found if name.is_meant]
    held, main = changes.plan.main_actions, _main_work([name for name, _ in meant])
    denied = [name for name, _ in found if not name.is_meant and name.label not in NEW_ROAD_WORK]
    dropped = [name for name in denied if name.label in changes.plan.proposed_actions]
    if (
        not main
        and {*held} <= {name.label for name in dropped}
        and changes.reading.measuring("acres")
    ):
        dropped = []  # "drop the salvage to 150 acres" cannot leave acres and no work
    joins = any(name.role == "added" or name.label in held for name in main)
    if main and held and not (joins or dropped):
        meant = [(name, chance * GUESS) for name, chance in meant]  # it may have been added
        changes.put("proposed_actions", held, op="remove")
        changes.put("other_work", None)
        changes.put("harvest_acres", None)
    if not main and any(f.change == "set" for f in changes.reading.measuring("acres")):
        changes.strays += dropped  # it may only have been made smaller
    for name in dropped:
        changes.put("proposed_actions", name.label, name, op="remove")
        if name.label == OTHER:
            changes.put("other_work", None)
        else:
            _without_its_acres(changes)
    for name, chance in meant:
        if name.label not in changes.plan.proposed_actions:
            changes.put("proposed_actions", name.label, name, op="add", chance=chance)
        if name.label == OTHER:
            changes.put("other_work", name.text[:200], name, op="add")
    changes.used += [name for name in named if name.is_meant]
    if background.waiting == ["other_work"] and changes.reading.asks("yes", "no"):
        if changes.reading.asks("yes"):
            changes.put("proposed_actions", OTHER, op="add")
        else:
            changes.put("other_work", None)


def _without_its_acres(changes: Changes[Project]) -> None:
    """Work that is dropped takes its acres along, where the cutting was told from the rest."""
    plan, known = changes.plan, vocabulary().actions
    cuts = {known[action].harvest for action in plan.main_actions}
    if plan.harvest_acres and plan.acres and len(cuts) == 1:
        if not changes.reading.measuring("acres"):
            left = plan.harvest_acres if cuts.pop() else plan.acres - plan.harvest_acres
            changes.put("acres", left)
        changes.put("harvest_acres", None)


NEW_ROAD_WORK = {ROADS[fact]: fact for fact in NEW_ROADS}


def _likely_labels(plan: Project, background: Background) -> dict[str, float | None]:
    """What "make it 200" may be: a fact just asked for, or else one that the project has."""
    labels = {name: name for name in ("acres", *ROADS, *PLAIN_FIGURES)} | {WIDTH: "corridor_width"}
    labels |= {BUFFER: "buffer_feet"}
    held = plan.model_dump(include=set(labels)) | {"acres": _acres_so_far(plan, background)}
    likely = {label: held[name] for name, label in labels.items() if held[name]}
    likely |= {"corridor_miles": plan.units[0].miles} if plan.is_one_corridor else {}
    asked = dict.fromkeys(labels[name] for name in background.waiting if name in labels)
    return asked | {k: v for k, v in likely.items() if k not in asked} or {"acres": None}


def _acres_so_far(plan: Project, background: Background) -> float | None:
    if background.is_laid_out:
        return max(plan.acres or 0, background.measured_acres or 0) or None
    return plan.total_acres or background.measured_acres


def _as_a_road(
    changes: Changes[Project], figure: Figure, likely: dict[str, float | None]
) -> Figure:
    """Miles of "road" are of the one road that the project has, or else of the likeliest kind."""
    roads = {
        fact: likely.get(fact)
        for fact, action in ROADS.items()
        if fact in likely or action in changes.plan.actions
    }
    if roads:
        return changes.placed([figure], roads)[0]
    return as_label(figure, max(ROADS, key=lambda fact: figure.chances.get(fact, 0)), GUESS)


def _edit_acres(
    changes: Changes[Project],
    figures: list[Figure],
    harvests: list[Figure],
    had_work: list[str],
    background: Background,
) -> None:
    plan, known = changes.plan, vocabulary().actions
    before = _acres_so_far(plan, background)
    named = _main_work(changes.reading.meant(*known))
    work = {f.start: min(named, key=f.gap_to).label for f in figures if named}
    if before and set(had_work) & set(plan.main_actions):
        # The acres of work that joins the project are more acres.
        fresh = [
            f
            for f in figures
            if f.change in ("set", "part") and work.get(f.start, had_work[0]) not in had_work
        ]
        if len(fresh) == len(figures):
            figures = [
                replace(f, change="add", change_chance=min(f.change_chance, GUESS)) for f in fresh
            ]
    if len(set(work.values())) > 1 and len(work) == len(set(work.values())):
        # Each kind of work has a figure of its own, so none is the total.
        if any(f.change == "part" for f in figures):
            figures = [replace(f, change="part") if f.change == "set" else f for f in figures]
    elif len(figures) == 1 and work and len(had_work) == 2 and plan.harvest_acres and plan.acres:
        figures = [_as_a_difference(changes, figures[0], known[work[figures[0].start]].harvest)]
    if figures:
        cut = _acres_cut(changes, figures, work, before, had_work)
        changes.put("harvest_acres", None)
        changes.reckon("acres", figures, base=before, times=changes.reading.measuring("count"))
        if changes.plan.acres and plan.units and not background.is_laid_out:
            changes.put("units", [])
        if cut and not harvests and cut < (changes.plan.acres or 0):
            changes.put("harvest_acres", cut, chance=min(f.chance for f in figures))
    if harvests:
        has_total = changes.plan.total_acres or background.is_laid_out
        changes.reckon("harvest_acres" if has_total else "acres", harvests)


def _as_a_difference(changes: Changes[Project], figure: Figure, is_harvest: bool) -> Figure:
    """New acres for one of two kinds of work change the total by the difference."""
    if figure.change not in ("set", "part") or figure.quantity.dimension == "factor":
        return figure
    cut, total = changes.plan.harvest_acres or 0, changes.plan.acres or 0
    more = changes.size(figure) - (cut if is_harvest else total - cut)
    quantity = replace(figure.quantity, value=Fraction(abs(more)), unit="acre")
    return replace(figure, quantity=quantity, change="add" if more > 0 else "subtract")


def _acres_cut(
    changes: Changes[Project],
    figures: list[Figure],
    work: dict[int, str],
    before: float | None,
    had_work: list[str],
) -> float | None:
    """The acres of tree cutting, where the figures tell them apart from the rest."""
    known, plan = vocabulary().actions, changes.plan
    signs = {"part": 1, "add": 1, "subtract": -1}
    if any(f.change not in signs or f.quantity.dimension == "factor" for f in figures):
        return None
    had_harvest = any(known[action].harvest for action in had_work)
    is_change = all(figure.change != "part" for figure in figures)
    earlier = (plan.harvest_acres or (before or 0) * had_harvest) if is_change else 0
    cutting = [
        f
        for f in figures
        if (known[work[f.start]].harvest if work else had_harvest or not is_change)
    ]
    return earlier + sum(signs[f.change] * changes.size(f) for f in cutting)


def _edit_corridor(
    changes: Changes[Project], miles: list[Figure], widths: list[Figure], background: Background
) -> None:
    """A length by a width is the project's area, unless the message gives the acres too."""
    widths = [_both_sides(f) if f.label == "corridor_side" else f for f in widths]
    plan = changes.plan
    if "fuel_break" in plan.actions:
        changes.reckon(WIDTH, widths)
    has_acres = any(edit.field == "acres" and edit.value is not None for edit in changes.edits)
    has_width = widths or changes.plan.fuel_break_width_feet
    if background.is_laid_out:
        if not has_acres:
            _edit_corridor_among_units(changes, miles, widths)
        return
    if not plan.is_one_corridor and miles and has_width and not has_acres:
        changes.put("harvest_acres", None)
        changes.put("acres", None)
        changes.put("units", [{}])
        changes.put("units.0.width_feet", None if widths else plan.fuel_break_width_feet)
    elif not plan.is_one_corridor:
        return
    changes.reckon("units.0.miles", miles)
    changes.reckon("units.0.width_feet", widths)


def _edit_corridor_among_units(
    changes: Changes[Project], miles: list[Figure], widths: list[Figure]
) -> None:
    """A length and a width are one more unit. Either alone corrects the only corridor."""
    units = changes.plan.units
    corridors = [at for at, unit in enumerate(units) if unit.miles is not None]
    if miles and widths:
        size = {"miles": changes.size(miles[0]), "width_feet": changes.size(widths[0])}
        is_plain = not corridors and len(miles) == len(widths) == 1
        changes.put("units", size, miles[0], widths[0], op="add", chance=1 if is_plain else GUESS)
    elif len(corridors) == 1:
        changes.reckon(f"units.{corridors[0]}.miles", miles)
        changes.reckon(f"units.{corridors[0]}.width_feet", widths)


def _both_sides(figure: Figure) -> Figure:
    if figure.quantity.dimension == "factor":
        return as_label(figure, "corridor_width")
    doubled = replace(figure.quantity, value=2 * figure.quantity.value)
    return replace(
        as_label(figure, "corridor_width"),
        quantity=doubled,
        change="set" if figure.change == "each" else figure.change,
    )


def _edit_roads(changes: Changes[Project], figures: list[Figure], background: Background) -> None:
    reading = changes.reading
    if not figures:
        _change_the_kind_of_road(changes)
    for fact, action in ROADS.items():
        if given := [figure for figure in figures if figure.label == fact]:
            changes.reckon(fact, given, times=reading.measuring("count"))
            if not any(figure.quantity.unit for figure in given):  # "drop one of the spurs"
                changes.strays += [n for n in reading.named(action) if n.role == "denied"]
            continue
        labels = (action, "new_roads") if fact in NEW_ROADS else (action,)
        denials = [name for name in reading.named(*labels) if name.role == "denied"]
        if (
            denials
            and not reading.meant(action)
            and (fact in NEW_ROADS or getattr(changes.plan, fact))
        ):
            # Taking a road away can grant an exclusion, and "can't drop it" reads much like it.
            chance = GUESS if getattr(changes.plan, fact) else 1
            changes.put(fact, 0, max(denials, key=lambda name: name.chance), chance=chance)
        elif fact in background.waiting and reading.asks("no"):
            changes.put(fact, 0, chance=reading.chance_of("no"))


def _change_the_kind_of_road(changes: Changes[Project]) -> None:
    """ "Make it permanent" moves the miles of the one new road to the other kind."""
    for fact, other in (NEW_ROADS, NEW_ROADS[::-1]):
        named = [name for name in changes.reading.named(ROADS[fact]) if name.role == "stated"]
        miles = getattr(changes.plan, other)
        if named and miles and not getattr(changes.plan, fact):
            if not changes.reading.meant(ROADS[other]):
                changes.put(fact, miles, named[0], chance=GUESS)
                changes.put(other, 0)
            return


def _edit_flags(changes: Changes[Project], background: Background) -> None:
    reading = changes.reading
    for label in FLAGS:
        if found := surest(reading.named(label), HOLDS):
            changes.put(label, HOLDS[found[0].role], found[0], chance=found[1])
    for layer, fact in () if background.asks_the_map else STATED_AS.items():
        holds = HOLDS if fact == "listed_species" else LIES_IN
        if found := surest(reading.named(layer), holds):
            changes.put(fact, holds[found[0].role], found[0], chance=found[1])
        elif layer == WILDERNESS and (
            unsure := [n for n in reading.named(layer) if n.role == "unsure"]
        ):
            changes.put(fact, True, unsure[0], chance=GUESS)


def _edit_eligibilities(changes: Changes[Project], years: list[Figure]) -> None:
    for label, each in vocabulary().eligibilities.items():
        if each.only_with and each.only_with not in changes.plan.confirmed:
            continue
        if found := surest(changes.reading.named(label), LIES_IN):
            if LIES_IN[found[0].role]:
                changes.put("confirmed", label, found[0], op="add", chance=found[1])
            elif label in changes.plan.confirmed:
                changes.put("confirmed", label, found[0], op="remove")
    # A year alone settles only the deadlines of later years.
    for year in years[:1] if "designated_area" in changes.plan.confirmed else ():
        deadlines = {k: v.by_year for k, v in vocabulary().eligibilities.items() if v.by_year}
        if met := [label for label, by in deadlines.items() if year.quantity.value < by]:
            changes.put("confirmed", met[0], year, op="add")


def _edit_significance(changes: Changes[Project]) -> None:
    """A doubt outranks a denial in the same message, since it is the one that bars an exclusion."""
    reading = changes.reading
    effects, circumstances = reading.named("significant_effects"), reading.named("circumstances")
    doubts = [n for n in effects if n.role == "unsure"] + [
        n for n in circumstances if n.role in DOUBTS
    ]
    found = surest(effects, HOLDS)
    if found and (HOLDS[found[0].role] or not doubts):
        changes.put("significant_effects", HOLDS[found[0].role], found[0], chance=found[1])
    elif doubts:
        doubt = max(doubts, key=lambda name: name.chance)
        changes.put("significant_effects", None)
        changes.put(f"circumstances.{_resource_near(changes, doubt)}", "uncertain", doubt)
        return
    denials = [name for name in (*effects, *circumstances) if name.role == "denied"]
    open_ones = [
        k for k, v in changes.plan.circumstances.items() if v in ("uncertain", "significant")
    ]
    # "No significant effect on wetlands" settles nothing about the owl.
    spoken_of = {_resource_near(changes, name) for name in denials}
    settled = [k for k in open_ones if spoken_of & {k, "other"}]
    for resource in settled:
        changes.put(f"circumstances.{resource}", "not_significant", denials[0])
    if not open_ones and (cleared := [n for n in circumstances if n.role == "denied"]):
        changes.put("circumstances.other", "absent", cleared[0])


def _resource_near(changes: Changes[Project], doubt: Name) -> str:
    resources = {layer: each.id for each in process().resources for layer in each.layers}
    named = [name for name in changes.reading.named(*resources) if name.role != "denied"]
    return resources[min(named, key=doubt.gap_to).label] if named else "other"
