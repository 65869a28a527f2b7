"""What a review finds. These are the entries of a briefing's `result`."""

from typing import Literal

from pydantic import BaseModel

Status = Literal["addressed", "partial", "missing", "not_applicable"]
STATUS_ORDER: tuple[Status, ...] = ("missing", "partial", "addressed", "not_applicable")


class Spot(BaseModel):
    """The draft's own words, and where they are."""

    evidence: str = ""
    place: str = ""
    paragraph: int | None = None  # from 0


class Point(Spot):
    requirement: str
    title: str
    status: Status
    basis: Literal["required", "good_practice"] = "required"
    explanation: str
    lacking: list[str] = []
    fix: str = ""
    authority: list[str] = []
    confidence: float
    judged_by: Literal["rules", "model"] = "rules"

    @property
    def is_gap(self) -> bool:
        return self.status in ("missing", "partial")


class Cited(Spot):
    id: str
    status: Literal["in_force", "removed", "unknown", "unverified"]
    as_history: bool = False
    note: str = ""
    replaced_by: list[str] = []

    @property
    def is_bad(self) -> bool:
        return self.status == "unknown" or (self.status == "removed" and not self.as_history)


class Stated(Spot):
    value: str


class Contradiction(BaseModel):
    quantity: str
    values: list[Stated]

    @property
    def description(self) -> str:
        return " but ".join(f"{each.value} ({each.place})" for each in self.values)


class Changes(BaseModel):
    """Since the draft was last submitted, by title."""

    fixed: list[str]
    remaining: list[str]
    new: list[str]


class About(BaseModel):
    id: str
    name: str
    kind: Literal["EA", "EIS"]
    excerpt: bool
    words: int
    pages: int | None
    site: str | None = None


class Review(BaseModel):
    draft: About
    findings: list[Point]
    cited: list[Cited]
    contradictions: list[Contradiction]
    changes: Changes | None = None
    asked: list[str] = []  # the requirements that the question is about

    @property
    def faults(self) -> list[str]:
        """Everything to mend, worst first, by a name that holds from one version to the next."""
        return [
            *(point.title for point in self.findings if point.is_gap),
            *(f"Citation of {each.id}" for each in self.cited if each.is_bad),
            *(f"Two values for {each.quantity}" for each in self.contradictions),
        ]
