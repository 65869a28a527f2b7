"""The conditions of limited and special uses, as tests on a plan.

data/zoning/conditions/README.md explains the fields.
"""

import operator
import re
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal

from pydantic import BaseModel

from ..datafiles import FOLDER, read_toml
from ..districts import District
from ..plan import Plan, is_residential, units_of
from ..proposal import Use
from .conditions import section_of
from .names import building_for
from .table import use_cell

QUESTIONS, EVERYWHERE = "questions.toml", "everywhere.toml"
COMPARISON = re.compile(r"(\w+) (<=|>=|<|>) ([\d.]+)")
OPERATORS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class Requirement(BaseModel, frozen=True, extra="forbid"):
    citation: str
    uses: tuple[str, ...]
    text: str
    districts: tuple[str, ...] = ()
    status: Literal["limited", "special"] = "limited"
    needs: tuple[str, ...] = ()
    when: tuple[str, ...] = ()
    otherwise: Literal["special", "prohibited"] = "special"
    is_general: bool = False  # it goes with no one table


class Question(BaseModel, frozen=True, extra="forbid"):
    question: str
    near: tuple[str, ...] = ()
    within: float = 0
    with_uses: tuple[str, ...] = ()
    on_parcel: tuple[str, ...] = ()
    built_before: int = 0
    former_use: Literal["non_residential", "non_industrial", "same", ""] = ""
    work: tuple[str, ...] = ()
    building: tuple[str, ...] = ()
    street_class: tuple[str, ...] = ()
    presumed: bool | None = None
    fact: Literal["site.corner", "uses.owner_occupied", ""] = ""


@dataclass(frozen=True)
class Truth:
    holds: bool | None
    path: str = ""  # of the fact that decides it, or would
    presumed: tuple[str, ...] = ()  # the questions whose usual answers it rests on

    def negated(self) -> "Truth":
        return Truth(None if self.holds is None else not self.holds, self.path, self.presumed)


@cache
def all_requirements() -> tuple[Requirement, ...]:
    names = sorted(path.name for path in (FOLDER / "conditions").glob("*.toml"))
    return tuple(
        Requirement(**entry, is_general=name == EVERYWHERE)
        for name in names
        if name != QUESTIONS
        for entry in read_toml(f"conditions/{name}")["condition"]
    )


@cache
def all_questions() -> dict[str, Question]:
    entries = read_toml(f"conditions/{QUESTIONS}").items()
    return {name: Question(**entry) for name, entry in entries if isinstance(entry, dict)}


@cache
def requirements_for(use: str, district: District, status: str) -> tuple[Requirement, ...]:
    cell = use_cell(use, district)
    return tuple(
        each
        for each in all_requirements()
        if cell and use in each.uses and each.status == status
        if each.is_general or section_of(each.citation) == section_of(cell.row["citation"])
        if not each.districts or district.base in each.districts
    )


def is_met(requirement: Requirement, plan: Plan, place: int) -> Truth | None:
    """For the use at that place on the sheet. None if the requirement does not apply."""
    excuses = [_test(each, plan, place).negated() for each in requirement.when]
    if any(each.holds for each in excuses):
        return None
    needs = [_test(each, plan, place) for each in requirement.needs]
    return _any([*needs, *excuses]) if needs else Truth(None)


def _any(truths: list[Truth]) -> Truth:
    order = {True: 0, None: 1, False: 2}
    best = min(truths, key=lambda truth: (order[truth.holds], len(truth.presumed)))
    presumed = tuple(name for truth in truths for name in truth.presumed)
    return replace(best, presumed=presumed) if best.holds is False else best


def _test(test: str, plan: Plan, place: int) -> Truth:
    if match := COMPARISON.fullmatch(test):
        figure, path = _figure(match[1], plan, place)
        return Truth(None if figure is None else OPERATORS[match[2]](figure, float(match[3])), path)
    name = test.removeprefix("not ")
    question, holds = all_questions()[name], plan.proposal.answers.get(name)
    holds = _from_the_sheet(question, plan, plan.uses[place]) if holds is None else holds
    truth = Truth(holds, f"answers.{name}")
    if holds is None and question.presumed is not None:
        truth = Truth(question.presumed, truth.path, (name,))
    return truth if name == test else truth.negated()


def _figure(name: str, plan: Plan, place: int) -> tuple[float | None, str]:
    proposal, row = plan.proposal, plan.uses[place]
    whole = plan.building.floor_area if len(plan.uses) == 1 else None
    elsewhere = {
        "lot_area": (proposal.site.area, "site.lot_area"),
        "lot_width": (proposal.site.lot_width, "site.lot_width"),
        "height": (plan.building.height, "building.height"),
        "vacant_months": (
            float("inf") if plan.work == "new" else proposal.existing.vacant_months,
            "existing.vacant_months",
        ),
    }
    # People give a home's residents, or a hall's audience, under either name.
    stand_ins = {
        "floor_area": whole,
        "storage_area": row.floor_area or whole,
        "beds": row.people,
        "people": row.beds or row.seats,
        "seats": row.people,
    }
    if name in elsewhere:
        return elsewhere[name]
    own = getattr(row, name)
    return stand_ins.get(name) if own is None else own, f"uses.{place}.{name}"


def _from_the_sheet(question: Question, plan: Plan, row: Use) -> bool | None:
    proposal, is_new = plan.proposal, plan.work == "new"
    proposed = {other.use for other in plan.uses.values() if other is not row}
    before = set() if is_new else {other.use for other in plan.existing_uses}
    if question.near:
        feet = [each.distance for each in proposal.nearby if each.use in question.near]
        if any(each is not None and each <= question.within for each in feet):
            return True
        return False if feet and None not in feet else None
    if question.with_uses:
        is_told = bool(plan.work or proposal.nearby) and not before & {*question.with_uses}
        return True if proposed & {*question.with_uses} else False if is_told else None
    if question.on_parcel:
        there = proposed | before
        return bool(there & {*question.on_parcel}) if there else None
    if question.built_before:
        built = proposal.existing.year_built
        is_known = built and built != question.built_before
        return False if is_new else built < question.built_before if built and is_known else None
    if question.former_use:
        return False if is_new else _was(question.former_use, plan, row)
    if question.fact:
        return plan.corner if question.fact == "site.corner" else row.owner_occupied
    kind = None if plan.kind == "adu" else plan.kind
    among = [
        (question.work, plan.work),
        (question.building, kind),
        (question.street_class, proposal.site.street_class),
    ]
    return next((held in options for options, held in among if options and held), None)


def _was(former: str, plan: Plan, row: Use) -> bool | None:
    rows = plan.existing_uses
    if not rows:
        return None
    if former == "non_residential":
        return not all(is_residential(each.use) for each in rows)
    if former == "non_industrial":
        return any(building_for(each.use) != "industrial" for each in rows)
    same = [each for each in rows if each.use == row.use]
    before = units_of(same[0]) if same else None
    # That it is the same use does not say that it was lawful, or since when.
    return False if not same or (before and (units_of(row) or 0) > before) else None
