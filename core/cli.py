"""The `sitecite` command. Each command imports what it needs, so that the others start quickly."""

import io
import json
import logging
import os
import runpy
import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .agent.events import briefing_of
from .batch import BatchLine, read_batch
from .briefing import Briefing, Domain, ToolCall
from .errors import InputError, SiteCiteError
from .exports.text import briefing_text, printable
from .settings import PROJECT_ROOT, Settings
from .shelf import Change, Shelf, Source
from .store import LOCAL_OWNER

if TYPE_CHECKING:
    from .agent.conversation import Conversation
    from .agent.loop import Agent
    from .agent.workspace import Workspace
    from .store.projects.storage import Projects


def text(argument: str) -> str:
    """A terminal set to Latin-1 sends "é" as a byte that Python cannot read as UTF-8."""
    try:
        argument.encode()
    except UnicodeEncodeError:
        raise InputError("An argument is not UTF-8. Set the terminal to UTF-8.") from None
    return argument


app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
projects_app = typer.Typer(help="Keep Forest Service projects.", no_args_is_help=True)
app.add_typer(projects_app, name="projects")
sources_app = typer.Typer(help="List, remove and repair what the library holds.")
app.add_typer(sources_app, name="sources")
ProjectId = Annotated[
    str, typer.Argument(metavar="ID", parser=text, help="As `projects list` prints it.")
]
Json = Annotated[bool, typer.Option("--json", help="Print one briefing a line, as JSON.")]


@app.callback(invoke_without_command=True)
def default(context: typer.Context) -> None:
    """Click a site, ask a question, get an answer you can check against the law."""
    if context.invoked_subcommand is None:
        serve()


@app.command()
def serve(
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="Default: 8501.")] = None,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "localhost",
) -> None:
    """Start the dashboard."""
    Settings.from_environment()
    # The arrays here are small, and idle maths threads spin on the cores that the page needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    options = [f"--server.address={host}", *([f"--server.port={port}"] if port else [])]
    # As `python -m streamlit run`, which finds the packaged .streamlit; `App.run()` does not.
    sys.argv = ["streamlit", "run", str(PROJECT_ROOT / "app.py"), *options]
    runpy.run_module("streamlit", run_name="__main__")


@app.command("import")
def import_(
    paths: Annotated[list[Path], typer.Argument(help="A pack folder, a document or a layer.")],
    domain: Annotated[Domain | None, typer.Option(help="For a file that does not say.")] = None,
    layer: Annotated[str | None, typer.Option(help="Default: the file's name.")] = None,
    take: Annotated[
        list[str] | None, typer.Option(help="Which layer of a file that holds several.")
    ] = None,
    replace: Annotated[
        bool | None,
        typer.Option(
            "--replace/--keep-both",
            help="For a document titled as another. Default: ask, or in a script keep both.",
        ),
    ] = None,
) -> None:
    """Add documents and map layers to the library."""
    from .loading.importing import import_paths

    def replaces(held: Source, file: str) -> bool:
        if replace is not None:
            return replace
        clash = printable(f"{file} has the same title as {held.name}, from {held.file}.")
        if sys.stdin and sys.stdin.isatty():
            return typer.confirm(f"{clash} Replace it? No keeps both.", err=True)
        print(f"{clash} Both are kept; `sitecite sources remove` takes one out.", file=sys.stderr)
        return False

    settings = Settings.from_environment()
    changes = import_paths(
        paths,
        settings,
        domain=domain,
        layer=layer,
        take=take or (),
        replaces=replaces,
        progress=_progress,
    )
    _report(changes)
    _caution(settings)


@sources_app.callback(invoke_without_command=True)
def default_sources(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        list_sources()


@sources_app.command("list")
def list_sources() -> None:
    """Print each source's state, domain, key and edition."""
    settings = Settings.from_environment()
    shelf = Shelf(settings.home)
    for source in shelf.manifest().sources:
        state = "ok" if shelf.is_whole(source) else "damaged"
        print(printable(f"{state:8} {source.domain:7} {source.key}  {source.edition}".rstrip()))
    _caution(settings)


@sources_app.command("remove")
def remove(
    keys: Annotated[
        list[str],
        typer.Argument(metavar="KEY...", parser=text, help="As `sources list` prints it."),
    ],
) -> None:
    """Take sources out of the library."""
    from .loading.uploads import remove_sources

    _report(remove_sources(Settings.from_environment(), keys))


@sources_app.command("repair")
def repair_sources() -> None:
    """Rebuild a damaged list of sources, and import damaged sources again from their files."""
    from .loading.repair import repair

    settings = Settings.from_environment()
    shelf = Shelf(settings.home)
    manifest = shelf.manifest()
    changes = repair(settings)
    if manifest.rebuilt:
        print(f"Rebuilt the list of sources: {len(manifest.sources)} found.")
    if changes or not manifest.rebuilt:
        _report(changes)
    _caution(settings)
    raise typer.Exit(int(bool(shelf.damaged() or shelf.nameless())))


def _caution(settings: Settings) -> None:
    from .loading.inventory import cautions, maps_without_sites

    shelf = Shelf(settings.home)
    for caution in (*cautions(shelf), *maps_without_sites(shelf.manifest())):
        print(printable(caution), file=sys.stderr)


@app.command()
def sync(
    names: Annotated[list[str] | None, typer.Argument(hidden=True)] = None,
    only: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME...",
            help='cfr, statutes, directives, ordinance, maps, or a source such as "7 CFR 1b".',
        ),
    ] = None,
) -> None:
    """Fetch the law and the City's maps from their publishers."""
    from .loading import sync as syncing

    # An option takes one value, so the rest of `--only A B` arrive as arguments.
    wanted = [*(only or ()), *(names or ())]
    outcomes = syncing.sync(Settings.from_environment(), wanted, progress=_progress)
    print(printable(syncing.report(outcomes)))
    raise typer.Exit(int(any(outcome.status == "failed" for outcome in outcomes)))


@app.command()
def doctor() -> None:
    """Try each service and model once, and say which work."""
    from .loading.doctor import examine, report

    checks = examine(Settings.from_environment())
    print(printable(report(checks)))
    raise typer.Exit(int(any(check.status == "failed" for check in checks)))


@app.command()
def ask(
    domain: Annotated[Domain, typer.Option()],
    question: Annotated[str | None, typer.Argument(parser=text)] = None,
    feature: Annotated[
        str | None, typer.Option(parser=text, help="A tax key, or a fire's id.")
    ] = None,
    batch: Annotated[Path | None, typer.Option(help="A file of conversations.")] = None,
    as_json: Json = False,
) -> None:
    """Ask a question, or a file of them."""
    if batch and question is None:
        lines = read_batch(batch)
    elif question is not None and not batch:
        lines = [BatchLine(turns=[question])]
    else:
        raise InputError("Give either a question or --batch FILE.")
    from .agent.loop import check_question

    agent, answer = _agent()
    conversations = []
    for number, line in enumerate(lines, start=1):  # All are checked before any is answered.
        try:
            for turn in line.turns:
                check_question(turn)
            conversations.append(agent.start(domain, line.feature or feature))
        except InputError as error:
            raise InputError(f"{batch}, entry {number}: {error}") if batch else error from None
    for conversation, line in zip(conversations, lines, strict=True):
        briefings = [answer(conversation, turn, None) for turn in line.turns]
        _show(briefings[-1], as_json or batch is not None)


@app.command()
def screen(
    projects: Annotated[list[Path], typer.Argument(metavar="PROJECT.json...")],
    as_json: Json = False,
) -> None:
    """Say what NEPA review each project needs."""
    from .agent.tools.nepa import screening_request
    from .nepa.project import read_project

    read = [read_project(path) for path in projects]  # All are checked before any is screened.
    agent, answer = _agent()
    briefings = []
    for path, project in zip(projects, read, strict=True):
        briefing = answer(agent.start("nepa"), *screening_request(project))
        if briefing.outcome == "failed":
            raise InputError(f"{path.name}: {briefing.content.summary}")
        briefings.append(briefing)
    for briefing in briefings:
        _show(briefing, as_json)


@app.command()
def check(
    proposals: Annotated[list[Path], typer.Argument(metavar="PROPOSAL.json...")],
    memo: Annotated[Path | None, typer.Option(help="Write a Word memo to this file.")] = None,
    drawing: Annotated[
        list[Path] | None, typer.Option(help="Write the envelope to this .dxf, .geojson or .png.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Hold each zoning proposal to the rules that apply to it."""
    from .agent.tools.zoning import checking_request
    from .json_files import read_json
    from .zoning.proposal import MAX_BYTES, proposal_from

    if (memo or drawing) and len(proposals) > 1:
        raise InputError(f"{'--memo' if memo else '--drawing'} takes one proposal.")
    read = [proposal_from(read_json(path, MAX_BYTES), path.name) for path in proposals]
    agent, answer = _agent()
    briefings = []
    for path, proposal in zip(proposals, read, strict=True):
        conversation = agent.start("zoning")
        briefing = answer(conversation, *checking_request(proposal))
        if briefing.outcome == "failed":
            raise InputError(f"{path.name}: {briefing.content.summary}")
        briefings.append(briefing)
        for file in drawing or ():
            _save_drawing(briefing, file)
        if memo:
            _save_memo(answer(conversation, "Write a memo.", ToolCall(name="write_memo")), memo)
    for briefing in briefings:
        _show(briefing, as_json)


@app.command()
def find(
    proposal: Annotated[Path, typer.Argument(metavar="PROPOSAL.json")],
    out: Annotated[
        Path | None, typer.Option(help="Write every lot's verdict to this .csv, .xlsx or .geojson.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Try a zoning proposal with no site on every lot in the city."""
    from .agent.tools.zoning import finding_request
    from .json_files import read_json
    from .zoning.find import search
    from .zoning.find.listing import lots_file
    from .zoning.proposal import MAX_BYTES, plan_from

    plan = plan_from(read_json(proposal, MAX_BYTES), proposal.name)
    agent, answer = _agent()
    briefing = answer(agent.start("zoning"), *finding_request(plan))
    if briefing.outcome == "failed":
        raise InputError(f"{proposal.name}: {briefing.content.summary}")
    if out:
        found = search.find(plan, agent.workspace.atlas("zoning"))
        _write(out, lots_file(out.suffix, found, found.kept))
    _show(briefing, as_json)


def _save_drawing(briefing: Briefing, path: Path) -> None:
    from .zoning.envelope.files import NOTHING_DRAWN, site_plan_file

    if "site_plan" not in briefing.result:
        raise InputError(f"{path.name} was not written. {NOTHING_DRAWN}")
    _write(path, site_plan_file(path.suffix, briefing.result["site_plan"]))


def _save_memo(briefing: Briefing, path: Path) -> None:
    from .exports.word import markdown_to_docx

    if not briefing.content.attachments:
        raise InputError(f"No memo was written. {briefing.content.summary}")
    _write(path, markdown_to_docx(briefing.content.attachments[0].body))


def _write(path: Path, content: bytes) -> None:
    try:
        path.write_bytes(content)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from None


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
    from .agent.tools.review import review_request
    from .nepa.review.draft_files import read_draft, read_file
    from .store.database import Database
    from .store.drafts.storage import Drafts

    # All are checked before any is reviewed.
    files = [(path, read_file(path)) for path in drafts]
    requests = [review_request(read_draft(f, p.name), p.name, question, kind) for p, f in files]
    agent, answer = _agent()
    store = Drafts(Database(agent.workspace.settings))
    for (path, file), (message, call) in zip(files, requests, strict=True):
        briefing = answer(agent.start("nepa", feature), message, call)
        if briefing.outcome == "failed":
            raise InputError(f"{path.name}: {briefing.content.summary}")
        store.keep_reviewed(briefing, LOCAL_OWNER, file)
        _show(briefing, as_json)


@projects_app.command("list")
def list_projects() -> None:
    """Print each project's id, when it last changed, and its name."""
    for project in _projects()[1].listed(LOCAL_OWNER):
        print(printable(f"{project.id}  {project.updated:%Y-%m-%d %H:%M} UTC  {project.name}"))


@projects_app.command("import")
def import_project(path: Annotated[Path, typer.Argument(metavar="PROJECT.json")]) -> None:
    """Save a project file or an export as a new project, and print its id."""
    from .json_files import read_json
    from .nepa.project import MAX_BYTES
    from .store.projects import transfer

    document = read_json(path, MAX_BYTES)
    print(transfer.import_project(document, path.name, *_projects(), LOCAL_OWNER, path.stem).id)


@projects_app.command("export")
def export_project(project_id: ProjectId) -> None:
    """Print a project as JSON, with its edited documents and its reviews."""
    from .store.projects import transfer

    _, projects = _projects()
    project = projects.open(project_id, LOCAL_OWNER)
    print(json.dumps(transfer.export_project(project, projects, LOCAL_OWNER), indent=2))


@projects_app.command("record")
def write_record(
    project_id: ProjectId, path: Annotated[Path, typer.Argument(metavar="FILE.zip")]
) -> None:
    """Write the project record."""
    from .store.projects.archive import project_archive

    workspace, projects = _projects()
    project = projects.open(project_id, LOCAL_OWNER)
    _write(path, project_archive(project, workspace, projects, LOCAL_OWNER))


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
    from .agent.workspace import Workspace
    from .store.history import History

    workspace = Workspace(Settings.from_environment())
    return workspace, History(workspace).projects


def _agent() -> tuple["Agent", Callable[["Conversation", str, ToolCall | None], Briefing]]:
    """The agent, and a way to ask it that keeps each turn in the history."""
    from .agent.loop import Agent
    from .agent.workspace import Workspace
    from .store.history import History

    agent = Agent(Workspace(Settings.from_environment()))
    history = History(agent.workspace)

    def answer(conversation: "Conversation", message: str, call: ToolCall | None) -> Briefing:
        events = agent.run(conversation, message, call=call)
        return briefing_of(history.recording(events, conversation, LOCAL_OWNER, "cli"))

    return agent, answer


def _show(briefing: Briefing, as_json: bool) -> None:
    text = (
        briefing.model_dump_json(ensure_ascii=True) if as_json else briefing_text(briefing) + "\n"
    )
    print(text, flush=True)


def _progress(done: int, total: int, name: str) -> None:
    if name:
        print(printable(f"[{done + 1}/{total}] {name}"), file=sys.stderr, flush=True)


def _report(changes: list[tuple[Change, Source]]) -> None:
    for change, source in changes:
        if change != "unchanged":
            print(printable(f"{change}: {source.title} ({source.edition or source.kind})"))
    counts = Counter(change for change, _ in changes)
    print(", ".join(f"{count} {change}" for change, count in counts.items()) or "Nothing changed")


def main() -> None:
    console = logging.StreamHandler()
    console.setLevel(logging.WARNING)  # On the handler, since bm25s sets its own logger to DEBUG.
    logging.basicConfig(handlers=[console], format="%(message)s")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # Not every terminal can print "÷" or "§".
    try:
        app(prog_name="sitecite")
    except SiteCiteError as error:
        sys.exit(printable(f"sitecite: {error}"))


if __name__ == "__main__":
    main()
