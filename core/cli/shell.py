"""What the commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..agent.events import briefing_of
from ..briefing import Briefing, ToolCall
from ..errors import InputError
from ..exports.text import briefing_text
from ..settings import Settings
from ..store import LOCAL_OWNER

if TYPE_CHECKING:
    from ..agent.conversation import Conversation
    from ..agent.loop import Agent


def text(argument: str) -> str:
    """A terminal set to Latin-1 sends "é" as a byte that Python cannot read as UTF-8."""
    try:
        argument.encode()
    except UnicodeEncodeError:
        raise InputError("An argument is not UTF-8. Set the terminal to UTF-8.") from None
    return argument


app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
Json = Annotated[bool, typer.Option("--json", help="Print one briefing a line, as JSON.")]


def agent_and_answer() -> tuple[
    "Agent", Callable[["Conversation", str, ToolCall | None], Briefing]
]:
    """The agent, and a way to ask it that keeps each turn in the history."""
    from ..agent.loop import Agent
    from ..agent.workspace import Workspace
    from ..store.history import History

    agent = Agent(Workspace(Settings.from_environment()))
    history = History(agent.workspace)

    def answer(conversation: "Conversation", message: str, call: ToolCall | None) -> Briefing:
        events = agent.run(conversation, message, call=call)
        return briefing_of(history.recording(events, conversation, LOCAL_OWNER, "cli"))

    return agent, answer


def show(briefing: Briefing, as_json: bool) -> None:
    text = (
        briefing.model_dump_json(ensure_ascii=True) if as_json else briefing_text(briefing) + "\n"
    )
    print(text, flush=True)


def write(path: Path, content: bytes) -> None:
    try:
        path.write_bytes(content)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from None


def read_file(path: Path, most_bytes: int) -> bytes:
    """No more of it than shows that it is too large."""
    try:
        with path.open("rb") as source:
            return source.read(most_bytes + 1)
    except OSError as error:
        cause = (error.strerror or str(error)).lower()
        raise InputError(f"Cannot read {path.name}: {cause}.") from error
