"""Each numeric limit of the categories that matter, with the project's figure against it."""

from dataclasses import dataclass
from typing import Literal

from ...briefing import Table
from ..phrasing import amount
from ..tables import Category, Limit, vocabulary
from .exclusions import Verdict, limit_subject, project_figure
from .pathway import Screening


@dataclass(frozen=True)
class LimitUse:
    category: Category
    subject: str  # such as "Harvest area"
    unit: str  # singular, as `amount` takes it
    limit: float  # more than zero
    is_inclusive: bool  # a figure equal to the limit is within it
    value: float | None  # None while it is unstated
    status: Literal["pass", "fail", "unknown"]

    @property
    def share(self) -> float | None:
        """The length of a bar on which the limit is 1."""
        return None if self.value is None else self.value / self.limit

    @property
    def allowed(self) -> str:
        return f"{'At most' if self.is_inclusive else 'Under'} {amount(self.limit, self.unit)}"

    @property
    def proposed(self) -> str:
        return "Not stated" if self.value is None else amount(self.value, self.unit)


def limits(screening: Screening) -> list[LimitUse]:
    """Of the categories relied on, awaited, missed or on offer. A limit of zero is left out."""
    verdicts = [
        *screening.relied_on,
        *screening.awaited,
        *screening.obstacles,
        *screening.available_if,
    ]
    if not verdicts and screening.pathway != "barred":
        verdicts = screening.verdicts[:1]
    in_force = {v.category.id: v for v in verdicts if v.category.status == "in_force"}
    return [
        _use(verdict, limit, screening)
        for verdict in in_force.values()
        for limit in verdict.category.limits
        if limit.edge
    ]


def _use(verdict: Verdict, limit: Limit, screening: Screening) -> LimitUse:
    figures = [project_figure(screening.project, fact, verdict.category) for fact in limit.facts]
    excess = next((each for each in verdict.excesses if each.limit == limit), None)
    total = None if None in figures else round(sum(filter(None, figures)), 6)
    # The map's date of the fire may fail a time limit that the months stated would meet.
    is_open = total is None or ("months_since_fire" in limit.facts and verdict.status == "fails")
    return LimitUse(
        verdict.category,
        limit_subject(limit),
        vocabulary().numbers[limit.facts[0]].unit,
        limit.edge,
        is_inclusive=limit.most is not None,
        value=excess.value if excess else total,
        status="fail" if excess else "unknown" if is_open else "pass",
    )


def limits_table(uses: list[LimitUse], *, leads: bool) -> Table:
    return Table(
        title="Limits",
        columns=["Limit", "Allowed", "This project"],
        rows=[
            [f"{each.category.id}: {each.subject}", each.allowed, each.proposed] for each in uses
        ],
        marks=[each.status for each in uses],
        leads=leads,
    )
