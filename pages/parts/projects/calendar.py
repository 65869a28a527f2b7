"""The Calendar tab: the dates that are known, and those that follow from them."""

import streamlit as st

from core.nepa.calendar.ics import calendar_file
from core.nepa.calendar.report import calendar_table, history_table, other_readings
from core.nepa.calendar.schedule import schedule_of
from core.nepa.citing import cited
from core.nepa.screening.pathway import Screening
from core.nepa.slots import EVENTS

from ..attachments import download
from ..markup import show, table, tag
from .charts import timeline_chart
from .editing import OpenProject

NO_DATES = "Give a date above, and those that follow from it are counted."
NO_START = "Give the day that the review began, to see past decisions on this line."


def calendar_tab(project: OpenProject) -> None:
    events = [f"events.{name}" for name in (*EVENTS, "objections_filed", "document")]
    project.inputs([*events, "hfra"], columns=5)
    calendar_view(project.assessment.screening)


def calendar_view(screening: Screening, *, has_inputs: bool = True) -> None:
    """Without the inputs above it, it does not ask for more dates."""
    schedule = schedule_of(screening.project, screening.pathway)
    notes = [*schedule.cautions, *map(cited, schedule.no_periods)]
    show(
        *(tag("div", each, style="notice critical") for each in schedule.problems.values()),
        *(tag("div", each, style="notice") for each in notes),
    )
    history = history_table(schedule)
    left, right = st.columns([2, 1], gap="large")
    with left:
        if schedule.events:
            st.altair_chart(timeline_chart(schedule), width="stretch")
        hint = NO_START if history and "review_start" not in schedule.events else ""
        if has_inputs:
            show(tag("p", hint if schedule.events else NO_DATES, style="quiet"))
    with right:
        show(table(history.title, history.columns, history.rows) if history else "")
    if schedule.deadlines:
        dates, file = calendar_table(schedule), calendar_file(schedule)
        show(
            table("", dates.columns, dates.rows),
            *(
                tag("div", line, style="notice")
                for line in other_readings(schedule, is_assumed=False)
            ),
        )
        download(file.title, file.body, file.filename, file.media_type, "calendar")
