"""A schedule as an iCalendar file."""

from datetime import UTC, datetime, timedelta
from uuid import NAMESPACE_URL, uuid5

from ...briefing import Attachment
from ...geo.catalogue import slug
from .schedule import Schedule


def calendar_file(schedule: Schedule) -> Attachment:
    """One all-day event for each date."""
    from icalendar import Calendar, Event

    name = "".join(c if c.isprintable() else " " for c in schedule.project.name or "")
    calendar = Calendar()
    calendar.add("prodid", "-//SiteCite//NEPA calendar//EN")
    calendar.add("version", "2.0")
    for deadline in schedule.in_order:
        event = Event()
        # A named project keeps its ids, so a second import moves its dates and adds none.
        event.add("uid", str(uuid5(NAMESPACE_URL, f"{name or deadline.day}/{deadline.name}")))
        event.add("dtstamp", datetime.now(UTC))
        event.add("dtstart", deadline.day)
        event.add("dtend", deadline.day + timedelta(days=1))
        event.add("summary", f"{name}: {deadline.label}" if name else deadline.label)
        event.add("description", f"{deadline.counted} Under {deadline.authority}.")
        event.add("transp", "TRANSPARENT")
        calendar.add_component(event)
    return Attachment(
        title="Calendar (.ics)",
        filename=f"{slug(name)[:60].strip('-') or 'project'}-calendar.ics",
        media_type="text/calendar",
        body=calendar.to_ical().decode(),
    )
