"""Counting days, business days and years around the federal holidays."""

from datetime import date, timedelta
from functools import cache

from .rules import TimeUnit

# Of an event. The holiday tables end with 2100, and a period may run for two years.
YEARS = range(1970, 2098)
SATURDAY = 5


@cache
def _holidays(year: int) -> dict[date, str]:
    import holidays

    return dict(holidays.country_holidays("US", years=year, categories=holidays.GOVERNMENT))


def day_off(day: date) -> str:
    """Why federal offices are closed, such as "a Saturday". Empty on a working day."""
    return f"a {day:%A}" if day.weekday() >= SATURDAY else _holidays(day.year).get(day, "")


def working_day_from(day: date) -> date:
    while day_off(day):
        day += timedelta(days=1)
    return day


def later(start: date, length: int, unit: TimeUnit) -> date:
    """The day after `start` is the first day counted."""
    if unit == "day":
        return start + timedelta(days=length)
    if unit == "year":
        # From February 29, the earlier of the two possible days is the one that is never late.
        is_leap_day = (start.month, start.day) == (2, 29)
        return start.replace(year=start.year + length, day=28 if is_leap_day else start.day)
    for _ in range(length):
        start = working_day_from(start + timedelta(days=1))
    return start


def written(day: date, *, weekday: bool = False) -> str:
    words = f"{day:%B} {day.day}, {day.year}"
    return f"{day:%A}, {words}" if weekday else words
