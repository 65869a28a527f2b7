"""One standard, guideline or other piece of direction in a forest plan."""

from dataclasses import dataclass
from typing import Literal

from ...briefing import Reference
from ...geo.catalogue import slug

# "direction" is a requirement that the plan does not call a standard or a guideline.
Kind = Literal[
    "standard", "guideline", "suitability", "direction", "desired condition", "objective", "goal"
]
# These constrain a project, strictest first. The other kinds are what the forest works toward.
CONSTRAINTS: tuple[Kind, ...] = ("standard", "direction", "suitability", "guideline")


@dataclass(frozen=True)
class Component:
    id: str
    kind: Kind
    text: str
    section: str
    page: int | None
    document: str  # the plan's title
    citation: str  # of the library's passage in which it starts

    @property
    def key(self) -> str:
        """Where `Project.plan_findings` keeps the planner's finding."""
        return slug(self.id, "_")

    @property
    def is_for_one_area(self) -> bool:
        """Its number puts it in a management or geographic area, as in MA1b-STD-01."""
        return self.id.startswith(("MA", "GA-"))

    def reference(self) -> Reference:
        return Reference(
            source_type="document",
            id=self.citation,
            title=self.id,
            excerpt=self.text,
            kind="quotation",
            page=self.page,
        )
