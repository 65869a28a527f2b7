"""A schedule on a card: as the answer to a question, or as part of a screening."""

from collections.abc import Collection
from datetime import date

from ...briefing import Finding, Table
from ...law.library import Library
from ...results import Pathway, ProjectDate
from ..citing import cite, cited
from ..phrasing import amount, capital, listed, lower
from ..project import Project
from ..slots import EVENTS
from .days import later, written
from .ics import calendar_file
from .rules import calendar_rules
from .schedule import DECISION, Deadline, Schedule, events_of, schedule_of

CALENDAR, HISTORY = "Calendar", "How long such decisions have taken"
WHICH_DATE = (
    "Which date should be counted from? Give the day, month and year of the notice or other event."
)


def add_calendar(finding: Finding, project: Project, pathway: Pathway | None) -> None:
    """Gives a screening its dates. A date that cannot be used costs it nothing else."""
    if not events_of(project):
        return
    schedule = schedule_of(project, pathway)
    _show(finding, schedule)
    finding.notices += [*schedule.problems.values(), *map(cited, schedule.no_periods)]
    finding.notices += other_readings(schedule, is_assumed=False)


def calendar_answer(
    project: Project, pathway: Pathway | None, library: Library, asked: Collection[str] = ()
) -> Finding:
    """`asked` names the dates to put first, or the events that they run from."""
    schedule = schedule_of(project, pathway or "EA")
    if schedule.problems:
        missing = (f"events.{name}" for name in schedule.problems)
        return Finding.asking(" ".join(schedule.problems.values()), *missing)
    if not (schedule.deadlines or schedule.no_periods or schedule.cautions):
        return _which_date(schedule, library)
    wanted = [each for each in schedule.in_order if each.name in asked or each.event in asked]
    unanswered = {*asked} - {word for each in wanted for word in (each.name, each.event)}
    reasons = [cited(rule) for rule in schedule.no_periods]
    leading = wanted or schedule.in_order
    dated = [_sentence(leading, schedule)] if leading else []
    lead = [*reasons, *dated] if unanswered else [*dated, *reasons]
    finding = Finding(summary=" ".join(lead or schedule.cautions), relevance=1.0)
    _show(finding, schedule)
    is_assumed = not (pathway or project.events.document)
    lines = other_readings(schedule, is_assumed=is_assumed)
    if schedule.review in ("EA", "EIS") and "objections_close" not in schedule.deadlines:
        lines.append("The signing day is counted from the objection notice, once you give it.")
    finding.detail = "\n".join(f"- {line}" for line in lines)
    authorities = [
        citation
        for each in (*leading, *schedule.in_order)
        for citation in (each.authority, each.rolled_under)
        if citation
    ]
    finding.references = cite(library, [*authorities, *schedule.no_periods])
    return finding


def _show(finding: Finding, schedule: Schedule) -> None:
    finding.result["dates"] = [
        ProjectDate(name=each.name, date=each.day.isoformat(), authority=each.authority)
        for each in schedule.in_order
    ]
    finding.notices += [each for each in schedule.cautions if each not in finding.summary]
    finding.steps += [f"{d.label}, {written(d.day)}: {d.counted}" for d in schedule.in_order]
    if schedule.deadlines:
        finding.tables += filter(None, [calendar_table(schedule), history_table(schedule)])
        finding.attachments.append(calendar_file(schedule))


def _sentence(deadlines: list[Deadline], schedule: Schedule) -> str:
    def clause(deadline: Deadline) -> str:
        says = calendar_rules().dates[deadline.name].says
        words = says.format(written(deadline.day, weekday=True), review=schedule.review)
        is_open = schedule.project.events.objections_filed is None
        may_change = is_open and "objections_close" in schedule.deadlines
        return f"if nobody objects, {words}" if deadline.name == DECISION and may_change else words

    return capital("; ".join(map(clause, deadlines))) + "."


def other_readings(schedule: Schedule, *, is_assumed: bool) -> list[str]:
    """What would change if a fact that was taken for granted is wrong.

    `is_assumed` says that the level of review is one of them.
    """
    project, review = schedule.project, schedule.review
    others: dict[str, Schedule] = {}
    if review is None:
        return []
    if is_assumed:
        others["An EA is assumed. For an EIS"] = schedule_of(project, "EIS")
    if review == "CE" and schedule.no_periods:
        others["If you are preparing an EA instead"] = schedule_of(project, "EA")
    if project.hfra is None:
        opening = (
            "It is assumed not to be a Healthy Forests Restoration Act (HFRA) project. If it is"
        )
        others[opening] = schedule_of(project.model_copy(update={"hfra": True}), review)
    lines = []
    for opening, other in others.items():
        days = {name: each.day for name, each in schedule.deadlines.items()}
        moved = [each for each in other.in_order if each.day != days.get(each.name)]
        parts = [lower(_sentence(moved, other))] if moved else []
        gone = [cited(rule) for rule in other.no_periods if rule not in schedule.no_periods]
        if parts or gone:
            lines.append(f"{opening}, {lower(' '.join([*parts, *gone]))}")
    return lines


def calendar_table(schedule: Schedule) -> Table:
    """The events and the dates that follow from them, in order."""
    rows: list[tuple[date, list[str]]] = [
        (day, [EVENTS[name], "As given.", "–"]) for name, day in schedule.events.items()
    ]
    for each in schedule.in_order:
        label = each.label.replace("EA or EIS", schedule.review or "")
        rows.append((each.day, [label, each.counted, listed(_under(each))]))
    rows.sort(key=lambda row: row[0])
    return Table(
        title=CALENDAR,
        columns=["Date", "Step", "How it is counted", "Under"],
        rows=[[f"{day:%a %b} {day.day}, {day.year}", *cells] for day, cells in rows],
        leads=True,
    )


def _under(deadline: Deadline) -> list[str]:
    return [each for each in (deadline.authority, deadline.rolled_under) if each]


def history_table(schedule: Schedule) -> Table | None:
    if schedule.review is None or schedule.procedure == "plan":
        return None
    history = calendar_rules().history
    taken = getattr(history, schedule.review)
    rows = [
        ["Decisions", f"{taken.decision}: {taken.count:,}"],
        ["Start to signing, median", amount(taken.median, "day")],
        ["Middle half", "{:,} to {:,} days".format(*taken.middle)],
    ]
    if start := schedule.events.get("review_start"):
        rows.append(["The median, from your start", written(later(start, taken.median, "day"))])
    rows.append(["Source", history.source])
    return Table(title=HISTORY, columns=["Measure", "Record"], rows=rows)


def _which_date(schedule: Schedule, library: Library) -> Finding:
    rules = calendar_rules()
    labels = EVENTS | {name: wording.label for name, wording in rules.dates.items()}
    starts = {*EVENTS, *(period.name for period in schedule.periods)}
    periods = [period for period in schedule.periods if period.start in starts]
    rows = [
        [labels[p.name], amount(p.length, p.unit), labels[p.start], p.citation] for p in periods
    ]
    none = [r for r in rules.no_period if r.applies(schedule.review, schedule.procedure)]
    title = f"Periods of {'a' if schedule.review == 'CE' else 'an'} {schedule.review}"
    return Finding.asking(
        " ".join([*map(cited, none[:1]), WHICH_DATE]),
        "events",
        tables=[
            Table(title=title, columns=["Date", "Is", "After", "Under"], rows=rows, leads=True)
        ],
        references=cite(library, [*none, *periods]),
    )
