"""The `sitecite` command. Each command imports what it needs, so that the others start quickly."""

import io
import logging
import os
import runpy
import sys
from pathlib import Path
from typing import Annotated

import typer

from ..batch import BatchLine, read_batch
from ..briefing import Domain
from ..errors import InputError, SiteCiteError
from ..exports.text import printable
from ..settings import PROJECT_ROOT, Settings
from . import library, nepa, zoning
from .shell import Json, agent_and_answer, app, show, text

__all__ = ["app", "library", "main", "nepa", "zoning"]  # Importing a module adds its commands.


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
    from ..agent.loop import check_question

    agent, answer = agent_and_answer()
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
        show(briefings[-1], as_json or batch is not None)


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
