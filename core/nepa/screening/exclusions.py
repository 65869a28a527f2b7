"""Testing a project against each categorical exclusion that could cover some of it."""

from dataclasses import dataclass, field
from itertools import combinations
from typing import Literal

from ..phrasing import amount, listed, lower, work_named
from ..project import ROADS, TEMPORARY_ROAD, Project
from ..site import layer_title
from ..tables import Category, Limit, Requirement, categories, vocabulary

Status = Literal["fits", "needs_fact", "available_if", "fails"]
BEST_FIRST: tuple[Status, ...] = ("fits", "needs_fact", "available_if", "fails")
PAPERWORK = ("none", "fanec", "statute", "decision_memo")  # least first


@dataclass(frozen=True)
class Setting:
    """What the site adds to the project's own facts."""

    inside: frozenset[str] = frozenset()  # layers that the work is known to overlap
    clear_of: frozenset[str] = frozenset()
    confirmed: frozenset[str] = frozenset()
    after_fire: bool = False
    fire_year: int | None = None
    months_at_least: float = 0  # since that fire, by today's date


@dataclass(frozen=True)
class Excess:
    limit: Limit
    value: float

    @property
    def over(self) -> str:
        by = round(self.value - self.limit.edge, 6)
        return f"{_amount(self.limit, by)} over" if by else "not under"

    @property
    def text(self) -> str:
        stated = f"{_subject(self.limit)} is {_amount(self.limit, self.value)}"
        return f"{stated}, {self.over} the limit of {_edge(self.limit)}"


@dataclass
class Verdict:
    category: Category
    covers: list[str]
    passed: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    excesses: list[Excess] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    unconfirmed: list[Requirement] = field(default_factory=list)
    assumptions: list[str] = field(default_factory=list)
    doubt: str = ""  # an assumption that the map gives reason to disbelieve

    @property
    def status(self) -> Status:
        if self.failures:
            return "fails"
        return "available_if" if self.unconfirmed else "needs_fact" if self.missing else "fits"

    @property
    def provided(self) -> str:
        wanted = [requirement.text for requirement in self.unconfirmed]
        limits = [
            f"the {_subject(limit).lower()} is {_bound(limit)}"
            for limit in self.category.limits
            if any(_asked_as(fact) in self.missing for fact in limit.facts)
        ]
        return "; and ".join(filter(None, ["; ".join(wanted), listed(limits)]))

    @property
    def explanation(self) -> str:
        note = self.category.status_note if self.status != "fails" else ""
        return f"{self._outcome} {note}." if note else self._outcome

    @property
    def _outcome(self) -> str:
        match self.status:
            case "fails":
                return f"Does not fit. {'. '.join(self.failures)}."
            case "available_if":
                return f"Available if {self.provided}."
            case "needs_fact":
                return f"Needs a fact. Fits if {self.provided}."
        fits = "Fits only if finished in time" if self.doubt else "Fits"
        fits += "" if self.category.limits else ", with no numeric limit"
        return ". ".join(filter(None, [fits, self.doubt, *self.passed])) + "."


def weigh(project: Project, setting: Setting) -> list[Verdict]:
    """A verdict on each candidate, the most promising first."""
    verdicts = []
    for category in categories():
        main = {*category.covers, *(category.after_fire if setting.after_fire else ())}
        if main.intersection(project.actions):
            covered = [a for a in project.actions if a in main or a in category.supports]
            verdicts.append(_verdict(category, covered, project, setting))
    return sorted(verdicts, key=lambda verdict: BEST_FIRST.index(verdict.status))


def _verdict(category: Category, covers: list[str], project: Project, setting: Setting) -> Verdict:
    verdict = Verdict(category, covers)
    if category.status != "in_force":
        verdict.failures.append(category.status_note)
        return verdict
    if ruled_out := [action for action in category.not_with if action in project.actions]:
        verdict.failures.append(f"It excludes {work_named(ruled_out)}")
    for layer in category.not_in:
        if layer in setting.inside:
            plain = f"It cannot be used in {layer_title(layer).lower()}"
            verdict.failures.append(category.inferred.get(layer, plain))
        elif layer not in setting.clear_of:
            verdict.assumptions.append(f"The work is outside {layer_title(layer).lower()}")
    for limit in category.limits:
        _test_limit(verdict, limit, project, setting)
    for condition in category.conditions:
        broken = getattr(project, condition.unless) if condition.unless else None
        if broken:
            verdict.failures.append(f"It requires that {lower(condition.text)}")
        elif broken is None:
            verdict.assumptions.append(condition.text)
    verdict.unconfirmed = [
        each for each in category.eligibility if setting.confirmed.isdisjoint(each.any_of)
    ]
    return verdict


def _test_limit(verdict: Verdict, limit: Limit, project: Project, setting: Setting) -> None:
    values = {fact: _value(project, fact, verdict.category) for fact in limit.facts}
    total = round(sum(value or 0 for value in values.values()), 6)
    unknown = [_asked_as(fact) for fact, value in values.items() if value is None]
    stated = f"{_subject(limit)} is {_amount(limit, total)}"
    if limit.edge == 0:
        if total or unknown:  # a road that is proposed, though its length is not given
            verdict.failures.append(f"It allows no {_subject(limit).lower()}")
    elif not limit.allows(total):
        verdict.excesses.append(Excess(limit, total))
        verdict.failures.append(verdict.excesses[-1].text)
    elif unknown and limit.assume:
        verdict.assumptions.append(limit.assume)
        if "months_since_fire" in unknown and not limit.allows(setting.months_at_least):
            verdict.doubt = (
                f"The fire burned in {setting.fire_year}, so its {_edge(limit)} appear to have "
                "run out"
            )
    elif unknown:
        verdict.missing += unknown
    elif total:
        verdict.passed.append(f"{stated}, within the limit of {_edge(limit)}")
    if limit.assume and not unknown and limit.allows(total):
        verdict.assumptions.append(limit.assume)  # the three years run to the end of the work


def _value(project: Project, fact: str, category: Category) -> float | None:
    """A number for the whole project, so that no two categories can share out one acreage."""
    value: float | None = getattr(project, fact)
    if fact == "harvest_acres" and value is None:
        return project.acres
    if fact not in ROADS:
        return value
    if ROADS[fact] in project.actions:
        return value or None
    # Harvest usually needs a spur, so an unstated temporary road is asked about, never assumed.
    return value if ROADS[fact] == TEMPORARY_ROAD and TEMPORARY_ROAD in category.supports else 0


def _asked_as(fact: str) -> str:
    return vocabulary().numbers[fact].asked_as or fact


def _subject(limit: Limit) -> str:
    first, *rest = (vocabulary().numbers[fact].label for fact in limit.facts)
    return listed([first, *map(str.lower, rest)], "plus")


def _amount(limit: Limit, value: float) -> str:
    return amount(value, vocabulary().numbers[limit.facts[0]].unit)


def _edge(limit: Limit) -> str:
    return _amount(limit, limit.edge)


def _bound(limit: Limit) -> str:
    return f"{'under' if limit.most is None else 'at most'} {_edge(limit)}"


def cover(actions: list[str], verdicts: list[Verdict], worst: Status = "fits") -> list[Verdict]:
    """The simplest set of categories, none worse than `worst`, that covers every action, or []."""
    usable = [v for v in verdicts if BEST_FIRST.index(v.status) <= BEST_FIRST.index(worst)]
    # A category that alone covers some action is in every answer, which keeps the search small.
    options = [[verdict for verdict in usable if action in verdict.covers] for action in actions]
    if not all(options):
        return []
    forced = [verdict for verdict in usable if [verdict] in options]
    free = [verdict for verdict in usable if verdict not in forced]
    covers = (
        [*forced, *extra]
        for size in range(min(len(free), len(actions)) + 1)
        for extra in combinations(free, size)
    )
    whole = (each for each in covers if {a for v in each for a in v.covers}.issuperset(actions))
    return sorted(min(whole, key=_burden), key=lambda v: min(map(actions.index, v.covers)))


def _burden(chosen: list[Verdict]) -> tuple[int, ...]:
    return (
        sum(bool(verdict.doubt) for verdict in chosen),
        sum(len(verdict.unconfirmed) for verdict in chosen),
        len({fact for verdict in chosen for fact in verdict.missing}),
        max(PAPERWORK.index(verdict.category.document) for verdict in chosen),
        len(chosen),
        sum(len(verdict.assumptions) for verdict in chosen),
    )
