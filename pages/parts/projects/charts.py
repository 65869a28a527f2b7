"""A project's two charts: burn severity by unit, and its dates on a line."""

from datetime import date
from itertools import cycle
from typing import TYPE_CHECKING, Any

from core.nepa.calendar.days import later, written
from core.nepa.calendar.rules import calendar_rules
from core.nepa.calendar.schedule import Schedule
from core.nepa.screening.pathway import Screening
from core.nepa.slots import EVENTS

from ..map.palette import SEVERITIES

if TYPE_CHECKING:
    import altair as alt

MOST_BARS = 25  # with more units than this, only their total is charted
GREYS = ("#7fa58f", "#b9b9b2", "#6b6b66")  # for classes that the map has no colour for
OWN, OTHERS = "#23806f", "#9a9a94"
ROW = 30  # pixels


def severity_chart(screening: Screening) -> "alt.Chart | None":
    import altair as alt

    ground = {u.name: u.severity for u in screening.units if u.severity}
    if not 0 < len(ground) <= MOST_BARS:
        ground = {"Whole project": screening.severity} if screening.severity else {}
    classes = list(dict.fromkeys([*screening.severity, *(c for s in ground.values() for c in s)]))
    rows = [
        {"Unit": unit, "Severity": name, "Acres": acres, "rank": classes.index(name)}
        for unit, severity in ground.items()
        for name, acres in severity.items()
    ]
    if not rows:
        return None
    greys = cycle(GREYS)
    swatches = (SEVERITIES.get(name.lower().partition(" ")[0]) for name in classes)
    colours = alt.Scale(domain=classes, range=[s.color if s else next(greys) for s in swatches])
    chart: alt.Chart = (
        alt.Chart(alt.Data(values=rows), height=alt.Step(ROW))
        .mark_bar()
        .encode(
            alt.X("Acres:Q"),
            alt.Y("Unit:N", sort=None, title=None),
            alt.Color("Severity:N", scale=colours, legend=alt.Legend(orient="bottom", title=None)),
            alt.Order("rank:Q"),
            tooltip=["Unit:N", "Severity:N", "Acres:Q"],
        )
    )
    return chart


def timeline_chart(schedule: Schedule) -> "alt.LayerChart":
    """Each period from its event and, from the review's start, the time that others have taken."""
    import altair as alt

    spans = [(EVENTS[name], day, day, day) for name, day in schedule.events.items()]
    for each in schedule.in_order:
        title = each.label.replace("EA or EIS", schedule.review or "")
        spans.append((title, schedule.events[each.event], each.day, each.day))
    rows = [_span(*span, "This project") for span in sorted(spans, key=lambda span: span[3])]
    start = schedule.events.get("review_start")
    if start and schedule.review and schedule.procedure != "plan":
        taken = getattr(calendar_rules().history, schedule.review)
        first, last, median = (later(start, days, "day") for days in (*taken.middle, taken.median))
        rows.append(
            _span("Signed, in past decisions", first, last, median, "Middle half and median")
        )
    series = list(dict.fromkeys(row["series"] for row in rows))
    base = alt.Chart(alt.Data(values=rows)).encode(
        alt.Y("Step:N", sort=None, title=None, axis=alt.Axis(labelLimit=220)),
        alt.Color(
            "series:N",
            scale=alt.Scale(domain=series, range=[OWN, OTHERS]),
            legend=alt.Legend(orient="bottom", title=None) if len(series) > 1 else None,
        ),
        tooltip=["Step:N", "Date:N"],
    )
    # In UTC, or a browser west of Greenwich would show each date a day early.
    axis: dict[str, Any] = {
        "title": None,
        "scale": alt.Scale(type="utc"),
        "axis": alt.Axis(format="%b %-d, %Y", tickCount=4, grid=True),
    }
    bars = base.mark_bar(height=10, opacity=0.45).encode(alt.X("from:T", **axis), alt.X2("to:T"))
    points = base.mark_point(filled=True, size=90, opacity=1).encode(alt.X("at:T", **axis))
    chart: alt.LayerChart = (bars + points).properties(height=alt.Step(ROW))
    return chart


def _span(step: str, first: date, last: date, day: date, series: str) -> dict[str, str]:
    days = {"from": first, "to": last, "at": day}
    instants = {name: f"{each.isoformat()}T00:00:00Z" for name, each in days.items()}
    return {"Step": step, "Date": written(day), "series": series, **instants}
