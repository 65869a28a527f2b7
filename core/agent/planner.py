"""What the loop asks of a planner."""

from collections.abc import Callable, Generator
from dataclasses import dataclass

from ..briefing import Finding, ToolCall
from .tool import Context


@dataclass(frozen=True)
class Thought:
    text: str


# A plan yields the calls to make next and is sent their findings, in order; calls yielded together
# run in parallel, and one that fails gives a finding whose outcome is `failed`. It may also yield
# a thought, and is sent an empty list. It returns the answer, or the question to put to the user.
# The loop records every tool's `steps`, so a plan adds only steps of its own.
Plan = Generator[list[ToolCall] | Thought, list[Finding], Finding]
Planner = Callable[[Context], Plan]
