"""The project record: everything that a project holds, as one zip."""

import json
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from io import BytesIO
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

from ...agent.workspace import Workspace
from ...briefing import Briefing, Table
from ...errors import InputError
from ...exports.text import SAMPLE_NOTE, describe, printable
from ...exports.word import markdown_to_docx
from ...geo.catalogue import slug
from ...law.library import Library
from ...nepa.calendar.ics import calendar_file
from ...nepa.calendar.report import calendar_table, other_readings
from ...nepa.calendar.schedule import schedule_of
from ...nepa.documents.kinds import document_kinds
from ...nepa.forest_plan.report import plan_report
from ...nepa.phrasing import capital
from ...nepa.project import PlanFinding
from ...nepa.review.exports import review_docx
from ...nepa.review.results import Review
from ...nepa.screening.pathway import Screening
from ...nepa.screening.worksheet import TITLE, worksheet, worksheet_table
from ...nepa.units.export import boundaries, boundaries_geojson, boundaries_shapefile
from ...text.markdown import escape_markdown, markdown_table
from .assessment import Assessment, assess
from .documents import filled_document
from .record import ProjectSummary, SavedDocument, SavedProject
from .storage import Projects
from .transfer import export_project


class _File(NamedTuple):
    name: str
    content: str | bytes | None  # None for a part that the project does not have
    about: str


def file_stem(project: ProjectSummary) -> str:
    """Plain enough for any file system, and for an HTTP header."""
    return slug(project.name.encode("ascii", "ignore").decode())[:60].strip("-") or "project"


def project_archive(
    project: SavedProject, workspace: Workspace, projects: Projects, owner: str
) -> bytes:
    export = json.dumps(export_project(project, projects, owner), indent=2)
    files = [_File("project.json", export, "The project, to import again.")]
    documents = projects.documents(project.id, owner)
    try:
        assessment = assess(project.record, workspace)
    except InputError as error:  # What the planner wrote is still handed over.
        verdict = f"The project could not be screened. {error}"
        files += [_edited(kind, each, "") for kind, each in documents.items() if each.is_edited]
    else:
        briefing = assessment.briefing
        verdict = " ".join([briefing.content.summary, *[SAMPLE_NOTE] * briefing.sample])
        files += _screened(project.name, assessment, workspace.library)
        files += _documents(assessment.screening, documents, workspace.library)
    files += _reviews(projects.reviews(project.id, owner))
    made = f"Version {project.version}, put together {datetime.now(UTC):%Y-%m-%d %H:%M} UTC."
    listing = "\n".join(f"{f.name}: {'Left out. ' * (f.content is None)}{f.about}" for f in files)
    packed = BytesIO()
    with ZipFile(packed, "w", ZIP_DEFLATED) as archive:
        archive.writestr(
            "contents.txt", printable(f"{project.name}\n{made}\n\n{verdict}\n\n{listing}\n")
        )
        for file in files:
            if file.content is not None:
                archive.writestr(file.name, file.content)
    return packed.getvalue()


def _screened(name: str, assessment: Assessment, library: Library) -> Iterator[_File]:
    screening, briefing = assessment.screening, assessment.briefing
    sample = [SAMPLE_NOTE] * briefing.sample
    yield _File("screening.docx", _screening(name, briefing), "The screening, with its citations.")
    yield _File("screening.json", briefing.model_dump_json(indent=2), "The same, as a briefing.")
    rows = worksheet_table(worksheet(screening)).model_copy(update={"title": ""})
    about = "Each resource, what the map found, and the specialist's finding."
    yield _File("worksheet.docx", _word(f"{TITLE}: {name}", [about, *sample], [rows]), about)
    yield _plan_findings(name, screening, library)
    schedule = schedule_of(screening.project, screening.pathway)
    if schedule.deadlines:
        notes = [*schedule.problems.values(), *schedule.cautions]
        notes += other_readings(schedule, is_assumed=False)
        dates = calendar_table(schedule).model_copy(update={"title": ""})
        yield _File(
            "calendar.docx", _word(f"Calendar: {name}", notes, [dates]), "Each date's rule."
        )
        yield _File("calendar.ics", calendar_file(schedule).body, "The dates, for a calendar.")
    else:
        yield _File("calendar", None, "No deadline follows from the dates given.")
    if boundaries(screening):
        yield _File("boundaries/units.geojson", boundaries_geojson(screening), "As screened.")
        yield _File("boundaries/units-shapefile.zip", boundaries_shapefile(screening), "The same.")
    else:
        yield _File("boundaries", None, "Nothing is mapped.")


def _screening(name: str, briefing: Briefing) -> bytes:
    content = briefing.content
    lines = [
        content.summary,
        *(f"{fact.label}: {fact.value}" for fact in content.facts),
        *(each.content.summary for each in briefing.related),
        *content.detail.splitlines(),
        *content.notices,
        *[SAMPLE_NOTE] * briefing.sample,
    ]
    facts = [[f.label, f.shown, "yes" if f.sure else "to confirm"] for f in content.understood]
    cited = [[each.id, describe(each), each.excerpt] for each in briefing.proof_layer.citations]
    tables = [
        Table(title="Facts it rests on", columns=["Fact", "Value", "Sure"], rows=facts),
        *content.tables,
        Table(title="Authorities", columns=["Citation", "Standing", "Text"], rows=cited),
    ]
    return _word(f"Screening: {name}", lines, tables)


def _plan_findings(name: str, screening: Screening, library: Library) -> _File:
    found = screening.project.plan_findings
    report = plan_report(screening.project, library, screening.survey.layers("overlap"))
    components = {
        row["key"]: [f"{row['id']} ({row['citation']})", row["text"]]
        for row in report.result["plan_components"]
    }
    for key in found:
        components.setdefault(key, [key.upper().replace("_", "-"), "Its text is not at hand."])
    rows = [
        [*cells, capital((each.finding or "none yet").replace("_", " ")), each.note or ""]
        for key, cells in components.items()
        for each in [found.get(key, PlanFinding())]
    ]
    table = Table(title="", columns=["Component", "Text", "Finding", "Note"], rows=rows)
    lines = [report.summary, report.detail, *report.notices]
    word = _word(f"Forest plan consistency: {name}", lines, [table])
    return _File("forest-plan.docx", word, report.summary)


def _documents(
    screening: Screening, saved: dict[str, SavedDocument], library: Library
) -> Iterator[_File]:
    fitting = [each.kind for each in document_kinds(screening) if each.fits]
    edited = [kind for kind, each in saved.items() if each.is_edited]
    for kind in dict.fromkeys([*fitting, *edited]):
        filled = filled_document(kind, screening, library) if kind in fitting else None
        if kind in edited and filled is None:
            yield _edited(kind, saved[kind], " It no longer suits the project.")
        elif kind in edited and filled:
            is_old = saved[kind].is_outdated(filled.body)
            yield _edited(kind, saved[kind], " The project's facts have changed since." * is_old)
        elif filled:
            word = markdown_to_docx(filled.body)
            yield _File(f"documents/{kind}.docx", word, "A draft, filled from the project.")


def _edited(kind: str, saved: SavedDocument, caution: str) -> _File:
    return _File(f"documents/{kind}.docx", markdown_to_docx(saved.text("")), f"As edited.{caution}")


def _reviews(reviews: Sequence[Briefing]) -> Iterator[_File]:
    for number, briefing in enumerate(reversed(reviews), start=1):
        draft = Review.model_validate(briefing.result).draft.name
        name = f"reviews/{number}-{slug(draft)[:50].strip('-')}.docx"
        yield _File(name, review_docx(briefing), f"The review of {draft}.")


def _word(title: str, lines: Iterable[str], tables: Iterable[Table]) -> bytes:
    blocks = [f"# {escape_markdown(title)}", *map(escape_markdown, lines)]
    for table in (each for each in tables if each.rows):
        blocks += [f"## {escape_markdown(table.title)}"] * bool(table.title)
        blocks.append(markdown_table(table.columns, table.rows))
    return markdown_to_docx("\n\n".join(blocks))
