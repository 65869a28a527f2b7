"""What a use is once the plan's facts are held to its conditions."""

from dataclasses import dataclass, field, replace
from typing import Literal

from ...results import UseOutcome
from ..datafiles import read_toml
from ..districts import District
from ..plan import Plan, units_of
from ..proposal import Use
from .names import DRIVE_THROUGH
from .requirements import Requirement, Truth, is_met, requirements_for
from .table import Status, use_cell, use_status

STRICTEST_FIRST: tuple[UseOutcome, ...] = ("prohibited", "special", "depends", "by_right")
Tested = tuple[Requirement, Truth]


@dataclass(frozen=True)
class UseVerdict:
    use: str
    letter: Status | None  # None where the table has no row for it
    citation: str  # of the table
    outcome: UseOutcome
    tested: list[Tested] = field(default_factory=list)
    duties: list[Requirement] = field(default_factory=list)
    continuing: Literal["", "may", "might", "lapsed"] = ""  # as a use that is there already
    lapsed_under: str = ""
    ask_first: str = ""  # the fact that would tell whether it may go on

    @property
    def unmet(self) -> list[Requirement]:
        """Those that make it what it is."""
        return [
            r for r, truth in self.tested if truth.holds is False and r.otherwise == self.outcome
        ]

    @property
    def open(self) -> list[Tested]:
        """The undecided ones that could still make it stricter, the gravest first."""
        stricter = STRICTEST_FIRST[: STRICTEST_FIRST.index(self.outcome)]
        found = [(r, t) for r, t in self.tested if t.holds is None and r.otherwise in stricter]
        return sorted(found, key=lambda each: each[0].otherwise != "prohibited")

    @property
    def missing(self) -> list[str]:
        paths = [self.ask_first, *(truth.path for _, truth in self.open)]
        return list(dict.fromkeys(filter(None, paths)))


def judge_uses(plan: Plan, district: District) -> list[UseVerdict]:
    verdicts = [_judge(row.use, place, plan, district) for place, row in plan.uses.items()]
    # A bank's window is a use of its own.
    windows = [
        n for n, row in plan.uses.items() if row.drive_through and "drive-through" not in row.use
    ]
    verdicts += [_judge(DRIVE_THROUGH, place, plan, district) for place in windows[:1]]
    return sorted(verdicts, key=lambda each: STRICTEST_FIRST.index(each.outcome))


def _judge(use: str, place: int, plan: Plan, district: District) -> UseVerdict:
    letter, cell = use_status(use, district), use_cell(use, district)
    topic = read_toml("approvals.toml")["lakefront" if letter else "unlisted"]
    citation = cell.row["citation"] if cell else topic["citations"][0]
    if letter is None or letter == "permitted":
        return UseVerdict(use, letter, citation, "by_right" if letter else "depends")
    tested = _tested(use, place, plan, district, "limited") if letter == "limited" else []
    outcome = _outcome(tested) if letter == "limited" else letter
    if outcome == "special":  # the board itself is barred by some facts
        tested += _tested(use, place, plan, district, "special")
        outcome = "prohibited" if _outcome(tested) == "prohibited" else outcome
    duties = [each for each, _ in tested if not each.needs]
    verdict = UseVerdict(use, letter, citation, outcome, [t for t in tested if t[0].needs], duties)
    return _if_there_already(verdict, plan, plan.uses[place])


def _tested(use: str, place: int, plan: Plan, district: District, status: str) -> list[Tested]:
    found = ((each, is_met(each, plan, place)) for each in requirements_for(use, district, status))
    return [(each, truth) for each, truth in found if truth]


def _outcome(tested: list[Tested]) -> UseOutcome:
    unmet = {each.otherwise for each, truth in tested if truth.holds is False}
    if unmet:
        return "prohibited" if "prohibited" in unmet else "special"
    return "depends" if any(r.needs and t.holds is None for r, t in tested) else "by_right"


def _if_there_already(verdict: UseVerdict, plan: Plan, row: Use) -> UseVerdict:
    """A lawful use may go on under a stricter rule, unless it grows or has lapsed."""
    lapse, existing = read_toml("check/rules.toml")["lapse"], plan.proposal.existing
    same = [each for each in plan.existing_uses if each.use == verdict.use]
    if verdict.outcome not in lapse["citations"] or not same or plan.work in ("new", "addition"):
        return verdict
    sizes = [
        (units_of(same[0]), units_of(row)),
        (same[0].floor_area or existing.floor_area, row.floor_area),
    ]
    lawful = plan.proposal.answers.get(lapse["question"])
    if lawful is False or any(before and after and after > before for before, after in sizes):
        return verdict
    if (existing.vacant_months or 0) >= lapse["months"]:
        return replace(
            verdict, continuing="lapsed", lapsed_under=lapse["citations"][verdict.outcome]
        )
    citation = lapse["may_continue"]
    first = "existing.vacant_months" if existing.vacant_months is None else ""
    first = first or f"answers.{lapse['question']}" * (lawful is None)
    if first:
        return UseVerdict(
            verdict.use, verdict.letter, citation, "depends", continuing="might", ask_first=first
        )
    return UseVerdict(verdict.use, verdict.letter, citation, "by_right", continuing="may")
