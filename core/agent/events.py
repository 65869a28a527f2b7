"""What the loop reports while it works."""

from collections.abc import Iterable
from typing import Any, Literal

from pydantic import BaseModel

from ..briefing import Briefing


class Event(BaseModel):
    type: Literal["THINKING", "TOOL_CALL", "TOOL_RESULT", "AGENT_RESPONSE", "DONE"]
    text: str | None = None  # THINKING
    tool: str | None = None  # TOOL_CALL and TOOL_RESULT
    arguments: dict[str, Any] | None = None  # TOOL_CALL
    briefing: Briefing | None = None  # AGENT_RESPONSE


def briefing_of(events: Iterable[Event]) -> Briefing:
    """Run a turn to its end."""
    [briefing] = [event.briefing for event in events if event.briefing]
    return briefing
