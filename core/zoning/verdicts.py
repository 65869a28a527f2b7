"""One standard held against one figure of a proposal."""

from dataclasses import dataclass
from typing import Literal

Status = Literal["pass", "fail", "unknown", "not_applicable"]
NOT_STATED = "not stated"


@dataclass(frozen=True)
class Verdict:
    standard: str  # its name in `result.checks`, which a minimum and a maximum share
    title: str  # "Wall sign area"
    status: Status
    required: str  # "at most 75 sq ft"
    proposed: str  # "80 sq ft"
    citation: str
    cure: str = ""  # for a failure, the least change that ends it: "Cut it by 5 sq ft."
    missing: tuple[str, ...] = ()  # for an unknown, the paths of the facts that would settle it
    note: str = ""  # an exception or an assumption that the reader must know of
    relief: str = "dimensional_variance"  # for a failure, the approval that could excuse it

    @property
    def has_a_figure(self) -> bool:
        return self.proposed != NOT_STATED


@dataclass(frozen=True)
class Unchecked:
    """A rule that applies, but that the sheet's facts cannot decide."""

    title: str
    citation: str
