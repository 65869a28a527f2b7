"""data/nepa/calendar.toml, typed and read once."""

from functools import cache
from typing import Literal

from ...results import DateName
from ..tables import Row, Rule, read_toml

Review = Literal["CE", "EA", "EIS"]
Procedure = Literal["project", "hfra", "plan"]
TimeUnit = Literal["day", "business day", "year"]


class Scoped(Row):
    reviews: tuple[Review, ...] = ()
    procedures: tuple[Procedure, ...] = ()

    def applies(self, review: Review | None, procedure: Procedure) -> bool:
        fits_review = not self.reviews or review in self.reviews
        return fits_review and (not self.procedures or procedure in self.procedures)


class Wording(Row):
    label: str
    says: str


class Period(Scoped, Rule):
    name: DateName
    start: str
    length: int
    unit: TimeUnit = "day"
    rolls_under: str = ""
    objections: bool | None = None  # applies only if some are filed, or only if none is
    text: str = ""


class Wait(Rule):
    after: DateName
    days: int


class NoPeriod(Scoped, Rule):
    events: tuple[str, ...]


class Order(Scoped):
    first: str
    then: str


class Duration(Row):
    decision: str
    count: int
    median: int
    middle: tuple[int, int]


class History(Row):
    source: str
    CE: Duration
    EA: Duration
    EIS: Duration


class CalendarRules(Row):
    format: Literal[1]
    edition: str
    dates: dict[DateName, Wording]
    period: tuple[Period, ...]
    wait: tuple[Wait, ...]
    no_period: tuple[NoPeriod, ...]
    order: tuple[Order, ...]
    pending: dict[Procedure, str]
    history: History


@cache
def calendar_rules() -> CalendarRules:
    return CalendarRules.model_validate(read_toml("calendar.toml"))
