"""Testing a project against each categorical exclusion that could cover some of it."""

from dataclasses import dataclass, field
from datetime import date
from itertools import combinations
from typing import Literal

from dateutil.relativedelta import relativedelta

from ..phrasing import amount, listed, lower, work_named
from ..project import ROADS, TEMPORARY_ROAD, Project
from ..site import layer_title
from ..tables import Category, Condition, Limit, Requirement, categories, vocabulary

Status = Literal["fits", "needs_fact", "available_if", "fails"]
BEST_FIRST: tuple[Status, ...] = ("fits", "needs_fact", "available_if", "fails")
PAPERWORK = ("none", "plan_approval", "fanec", "statute", "decision_memo")  # least first


@dataclass(frozen=True)
class MappedFire:
    """When the fire on the map burned, for the time limit on rehabilitation."""

    day: date  # of its discovery, or the last of its year if the map has only that
    is_exact: bool
    today: date

    @property
    def when(self) -> str:
        return (
            f"was discovered on {_day(self.day)}" if self.is_exact else f"burned in {self.day.year}"
        )

    def after(self, months: float) -> date:
        later: date = self.day + relativedelta(months=int(months))
        return later


@dataclass(frozen=True)
class Setting:
    """What the site adds to the project's own facts."""

    inside: frozenset[str] = frozenset()  # layers that the work is known to overlap
    clear_of: frozenset[str] = frozenset()
    confirmed: frozenset[str] = frozenset()
    after_fire: bool = False
    fire: MappedFire | None = None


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
        stated = f"{limit_subject(self.limit)} is {_amount(self.limit, self.value)}"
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

    @property
    def status(self) -> Status:
        if self.failures:
            return "fails"
        return "available_if" if self.unconfirmed else "needs_fact" if self.missing else "fits"

    @property
    def provided(self) -> str:
        wanted = [requirement.text for requirement in self.unconfirmed]
        limits = [
            f"the {limit_subject(limit).lower()} is {_bound(limit)}"
            for limit in self.category.limits
            if any(_asked_as(fact) in self.missing for fact in limit.facts)
        ]
        return "; and ".join(filter(None, ["; ".join(wanted), listed(limits)]))

    @property
    def explanation(self) -> str:
        note = (
            self.category.status_note
            if self.status != "fails" or self.category.source == "unheld"
            else ""
        )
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
        fits = "Fits" if self.category.limits else "Fits, with no numeric limit"
        return ". ".join([fits, *self.passed]) + "."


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
        _test_limit(verdict, limit, project)
        if "months_since_fire" in limit.facts and setting.fire:
            _test_finish(verdict, limit, project.events.work_ends, setting.fire)
    for condition in category.conditions:
        if condition.when and set(condition.when).isdisjoint(covers):
            continue
        broken = _is_broken(condition, project)
        if broken:
            verdict.failures.append(f"It requires that {lower(condition.text)}")
        elif broken is None:
            verdict.assumptions.append(condition.text)
    verdict.unconfirmed = [
        each
        for each in category.eligibility
        if setting.confirmed.isdisjoint(each.any_of) and set(covers).isdisjoint(each.met_by_work)
    ]
    return verdict


def _is_broken(condition: Condition, project: Project) -> bool | None:
    """None when the project does not say."""
    if condition.plan:
        conflicts = any(each.finding == "inconsistent" for each in project.plan_findings.values())
        return True if conflicts and "plan_amendment" not in project.actions else None
    return getattr(project, condition.unless) if condition.unless else None


def _test_finish(verdict: Verdict, limit: Limit, ends: date | None, fire: MappedFire) -> None:
    """Work with no stated end cannot end before today."""
    last = fire.after(limit.edge)
    by = _day(last) if fire.is_exact else f"{last.year} at the latest"
    if (ends or fire.today) <= last:
        verdict.passed.append(f"The fire {fire.when}, so the work must be finished by {by}")
    elif ends:
        verdict.failures.append(
            f"The fire {fire.when}, so the work must be finished by {by}, not {_day(ends)}"
        )
    else:
        verdict.failures.append(f"The fire {fire.when}, so the work had to be finished by {by}")


def _day(day: date) -> str:
    return f"{day:%B} {day.day}, {day.year}"


def _test_limit(verdict: Verdict, limit: Limit, project: Project) -> None:
    values = {fact: project_figure(project, fact, verdict.category) for fact in limit.facts}
    total = round(sum(value or 0 for value in values.values()), 6)
    unknown = [_asked_as(fact) for fact, value in values.items() if value is None]
    stated = f"{limit_subject(limit)} is {_amount(limit, total)}"
    if limit.edge == 0:
        if total or unknown:  # a road that is proposed, though its length is not given
            verdict.failures.append(f"It allows no {limit_subject(limit).lower()}")
    elif not limit.allows(total):
        verdict.excesses.append(Excess(limit, total))
        verdict.failures.append(verdict.excesses[-1].text)
    elif unknown and limit.assume:
        verdict.assumptions.append(limit.assume)
    elif unknown:
        verdict.missing += unknown
    elif total:
        verdict.passed.append(f"{stated}, within the limit of {_edge(limit)}")
    if limit.assume and not unknown and limit.allows(total):
        verdict.assumptions.append(limit.assume)  # the three years run to the end of the work


def project_figure(project: Project, fact: str, category: Category) -> float | None:
    """A number for the whole project, so that no two categories can share out one acreage."""
    value: float | None = getattr(project, fact)
    if fact == "harvest_acres" and value is None:
        return project.acres
    if fact not in ROADS:
        return value
    if ROADS[fact] in project.actions:
        # Replacing a bridge is reconstruction of no length. A new road always has some.
        return value if fact == "road_reconstruction_miles" else value or None
    # Harvest usually needs a spur, so an unstated temporary road is asked about, never assumed.
    return value if ROADS[fact] == TEMPORARY_ROAD and TEMPORARY_ROAD in category.supports else 0


def _asked_as(fact: str) -> str:
    return vocabulary().numbers[fact].asked_as or fact


def limit_subject(limit: Limit) -> str:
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
        sum(len(verdict.unconfirmed) for verdict in chosen),
        len({fact for verdict in chosen for fact in verdict.missing}),
        max(PAPERWORK.index(verdict.category.document) for verdict in chosen),
        len(chosen),
        sum(len(verdict.assumptions) for verdict in chosen),
    )
