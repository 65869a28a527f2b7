"""What review and drafting may ask of a language model. The agent supplies one if it has one."""

from typing import Protocol, TypeVar

from pydantic import BaseModel

from ..briefing import Finding

T = TypeVar("T", bound=BaseModel)


class ProseModel(Protocol):
    """Both methods raise `ServiceError`, whose message is fit to show, when the model fails."""

    def judge(self, instructions: str, material: str, schema: type[T]) -> T:
        """The model's reading of `material`, which is sent as data and never as instructions.

        Only the shape is checked: the caller must find any words it quotes in the material.
        """
        ...

    def write(self, instructions: str, evidence: Finding) -> tuple[str, list[str]]:
        """Plain paragraphs that passed the proof check, and a reason for each sentence withheld.

        Every figure, section and quotation must come from `evidence`, so facts the prose may use
        go there and not in `instructions`. The prose is empty when nothing passed.
        """
        ...
