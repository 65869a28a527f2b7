"""The commands that screen, review and keep Forest Service projects."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import InputError
from ..exports.text import printable
from ..settings import Settings
from ..store import LOCAL_OWNER
from .shell import Json, agent_and_answer, app, read_file, show, text, write

if TYPE_CHECKING:
    from ..agent.workspace import Workspace
    from ..store.projects.storage import Projects


projects_app = typer.Typer(help="Keep Forest Service projects.", no_args_is_help=True)
app.add_typer(projects_app, name="projects")
ProjectId = Annotated[
    str, typer.Argument(metavar="ID", parser=text, help="As `projects list` prints it.")
]


@app.command()
def screen(
    projects: Annotated[list[Path], typer.Argument(metavar="PROJECT.json...")],
    as_json: Json = False,
) -> None:
    """Say what NEPA review each project needs."""
    from ..agent.tools.nepa import screening_request
    from ..nepa.project import read_project

    read = [read_project(path) for path in projects]  # All are checked before any is screened.
    agent, answer = agent_and_answer()
    briefings = []
    for path, project in zip(projects, read, strict=True):
        briefing = answer(agent.start("nepa"), *screening_request(project))
        if briefing.outcome == "failed":
            raise InputError(f"{path.name}: {briefing.content.summary}")
        briefings.append(briefing)
    for briefing in briefings:
        show(briefing, as_json)


@app.command()
def review(
    drafts: Annotated[list[Path], typer.Argument(metavar="DRAFT...")],
    question: Annotated[str | None, typer.Option(parser=text, help="Answered first.")] = None,
    feature: Annotated[
        str | None, typer.Option(parser=text, help="A site to check the draft against.")
    ] = None,
    kind: Annotated[
        str | None, typer.Option(help="EA, EIS, CE, FONSI, decision or other, if it is misread.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Find the gaps, defects and bad citations in a draft NEPA document."""
    from ..agent.tools.review import review_request
    from ..nepa.review.draft_files import MAX_BYTES, read_draft
    from ..store.database import Database
    from ..store.drafts.storage import Drafts

    # All are checked before any is reviewed.
    files = [(path, read_file(path, MAX_BYTES)) for path in drafts]
    requests = [review_request(read_draft(f, p.name), p.name, question, kind) for p, f in files]
    agent, answer = agent_and_answer()
    store = Drafts(Database(agent.workspace.settings))
    for (path, file), (message, call) in zip(files, requests, strict=True):
        briefing = answer(agent.start("nepa", feature), message, call)
        if briefing.outcome == "failed":
            raise InputError(f"{path.name}: {briefing.content.summary}")
        store.keep_reviewed(briefing, LOCAL_OWNER, file)
        show(briefing, as_json)


@projects_app.command("list")
def list_projects() -> None:
    """Print each project's id, when it last changed, and its name."""
    for project in _projects()[1].listed(LOCAL_OWNER):
        print(printable(f"{project.id}  {project.updated:%Y-%m-%d %H:%M} UTC  {project.name}"))


@projects_app.command("import")
def import_project(path: Annotated[Path, typer.Argument(metavar="PROJECT.json")]) -> None:
    """Save a project file or an export as a new project, and print its id."""
    from ..json_files import read_json
    from ..nepa.project import MAX_BYTES
    from ..store.projects import transfer

    document = read_json(path, MAX_BYTES)
    print(transfer.import_project(document, path.name, *_projects(), LOCAL_OWNER, path.stem).id)


@projects_app.command("export")
def export_project(project_id: ProjectId) -> None:
    """Print a project as JSON, with its edited documents and its reviews."""
    from ..store.projects import transfer

    _, projects = _projects()
    project = projects.open(project_id, LOCAL_OWNER)
    print(json.dumps(transfer.export_project(project, projects, LOCAL_OWNER), indent=2))


@projects_app.command("record")
def write_record(
    project_id: ProjectId, path: Annotated[Path, typer.Argument(metavar="FILE.zip")]
) -> None:
    """Write the project record."""
    from ..store.projects.archive import project_archive

    workspace, projects = _projects()
    project = projects.open(project_id, LOCAL_OWNER)
    write(path, project_archive(project, workspace, projects, LOCAL_OWNER))


@projects_app.command("copy")
def copy_project(project_id: ProjectId) -> None:
    """Copy a project, and print the copy's id."""
    print(_projects()[1].copy(project_id, LOCAL_OWNER).id)


@projects_app.command("rename")
def rename_project(
    project_id: ProjectId, name: Annotated[str, typer.Argument(parser=text)]
) -> None:
    """Give a project another name."""
    _, projects = _projects()
    project = projects.open(project_id, LOCAL_OWNER)
    projects.save(project, project.record.named(name), LOCAL_OWNER)


@projects_app.command("delete")
def delete_project(project_id: ProjectId) -> None:
    """Delete a project, with its documents and reviews."""
    _projects()[1].delete(project_id, LOCAL_OWNER)


def _projects() -> tuple["Workspace", "Projects"]:
    from ..agent.workspace import Workspace
    from ..store.history import History

    workspace = Workspace(Settings.from_environment())
    return workspace, History(workspace).projects
