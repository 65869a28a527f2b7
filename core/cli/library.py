"""The commands that fill and mend the library."""

import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..briefing import Domain
from ..exports.text import printable
from ..settings import Settings
from ..shelf import Change, Shelf, Source
from .shell import app, text

if TYPE_CHECKING:
    pass


sources_app = typer.Typer(help="List, remove and repair what the library holds.")
app.add_typer(sources_app, name="sources")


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
    from ..loading.importing import import_paths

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
    from ..loading.uploads import remove_sources

    _report(remove_sources(Settings.from_environment(), keys))


@sources_app.command("repair")
def repair_sources() -> None:
    """Rebuild a damaged list of sources, and import damaged sources again from their files."""
    from ..loading.repair import repair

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
    from ..loading.inventory import cautions, maps_without_sites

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
    from ..loading import sync as syncing

    # An option takes one value, so the rest of `--only A B` arrive as arguments.
    wanted = [*(only or ()), *(names or ())]
    outcomes = syncing.sync(Settings.from_environment(), wanted, progress=_progress)
    print(printable(syncing.report(outcomes)))
    raise typer.Exit(int(any(outcome.status == "failed" for outcome in outcomes)))


@app.command()
def doctor() -> None:
    """Try each service and model once, and say which work."""
    from ..loading.doctor import examine, report

    checks = examine(Settings.from_environment())
    print(printable(report(checks)))
    raise typer.Exit(int(any(check.status == "failed" for check in checks)))


def _progress(done: int, total: int, name: str) -> None:
    if name:
        print(printable(f"[{done + 1}/{total}] {name}"), file=sys.stderr, flush=True)


def _report(changes: list[tuple[Change, Source]]) -> None:
    for change, source in changes:
        if change != "unchanged":
            print(printable(f"{change}: {source.title} ({source.edition or source.kind})"))
    counts = Counter(change for change, _ in changes)
    print(", ".join(f"{count} {change}" for change, count in counts.items()) or "Nothing changed")
