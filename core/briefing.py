"""The one answer type, and the finding it is built from.

Every string here is plain text, never Markdown or HTML, except an attachment's body. In `detail`,
a blank line parts paragraphs and a line starting with "- " is a list item.
"""

from datetime import UTC, datetime
from typing import Any, Literal
from uuid import uuid4

from pydantic import BaseModel, Field, JsonValue

from .results import Result

Domain = Literal["zoning", "nepa"]
Outcome = Literal["answered", "needs_input", "not_found", "failed"]
BriefingType = Literal["insight", "alert", "action_required", "status_update"]
Severity = Literal["info", "warning", "critical"]
Target = Literal["panel_inject", "rail_pulse", "modal_interrupt"]
SourceAgent = Literal["zoning_interpreter", "nepa_advisor"]
LawStatus = Literal["in_force", "removed", "unverified"]
Source = Literal["message", "form", "map", "assumed"]

SOURCE_AGENTS: dict[Domain, SourceAgent] = {"zoning": "zoning_interpreter", "nepa": "nepa_advisor"}
LOW_CONFIDENCE = 0.75


def new_id() -> str:
    return str(uuid4())


class Reference(BaseModel):
    """One entry of a briefing's `citations`."""

    source_type: str
    id: str
    uri: str = ""
    excerpt: str
    kind: Literal["quotation", "summary", "table"]
    status: LawStatus = "in_force"
    edition: str = ""
    page: int | None = None
    relevance: float = Field(default=1.0, ge=0, le=1)
    title: str = ""


class Overlap(BaseModel):
    layer: str
    status: Literal["overlap", "clear", "not_checked"]
    name: str | None = None
    acres: float | None = None
    miles: float | None = None
    note: str = ""  # why it was not checked, or the layer's caveat


class ToolCall(BaseModel):
    name: str
    arguments: dict[str, Any] = {}


class Action(BaseModel):
    """A next step. Pressing it runs `call` if given, else sends `message` or else `label`."""

    action_id: str
    label: str
    target_agent: str
    description: str = ""
    rationale: str = ""
    call: ToolCall | None = None
    message: str | None = None

    @property
    def is_hand_off(self) -> bool:
        """Work for another specialist goes on a list instead."""
        return self.target_agent not in SOURCE_AGENTS.values()


class Fact(BaseModel):
    label: str
    value: str


class Understood(BaseModel):
    """A fact of the sheet that an answer rests on."""

    field: str  # its path in the sheet, such as "uses.0.floor_area"
    label: str
    value: JsonValue
    shown: str  # the value in words
    source: Source
    sure: bool = True
    words: str = ""  # what it was read from


Mark = Literal["pass", "fail", "unknown", "not_applicable"]


class Table(BaseModel):
    title: str
    columns: list[str]
    rows: list[list[str]]
    marks: list[Mark] = []  # one for each row, where the rows are verdicts
    leads: bool = False  # it is part of the answer, and the other tables are background


class Attachment(BaseModel):
    """A download. Markdown can be edited on the card, and saved as Word too."""

    title: str
    filename: str
    media_type: Literal["text/markdown", "application/geo+json", "text/calendar"]
    body: str


class Content(BaseModel):
    summary: str
    detail: str = ""
    suggested_actions: list[Action] = []
    facts: list[Fact] = []
    tables: list[Table] = []
    attachments: list[Attachment] = []
    notices: list[str] = []
    understood: list[Understood] = []
    set_aside: list[str] = []  # figures, negations and questions that the answer does not use


class UiBinding(BaseModel):
    target: Target = "panel_inject"
    geo_reference: dict[str, Any] | None = None


class Factors(BaseModel):
    retrieval_relevance: float
    citations_verified: float
    currency: float
    specificity: float
    understanding: float = 1.0  # the chance that the message was read right


class ProofLayer(BaseModel):
    confidence: float
    factors: Factors
    citations: list[Reference] = []
    reasoning_chain: list[str] = []


class Briefing(BaseModel):
    schema_version: Literal["1.0.0"] = "1.0.0"
    event_id: str = Field(default_factory=new_id)
    parent_event_id: str | None = None
    correlation_id: str
    timestamp: datetime = Field(default_factory=lambda: datetime.now(UTC))
    source_agent: SourceAgent
    type: BriefingType = "insight"
    severity: Severity = "info"
    ui_binding: UiBinding = UiBinding()
    content: Content
    proof_layer: ProofLayer
    outcome: Outcome
    result: dict[str, Any] = {}
    related: list["Briefing"] = []
    planner: str = "built-in"
    sample: bool = False


class Finding(Content):
    """What a rule, a search or a tool found: a briefing before ids and confidence are added."""

    outcome: Outcome = "answered"
    result: Result = Result()
    references: list[Reference] = []  # best first
    steps: list[str] = []  # what was really done, arithmetic included
    # These are measured by whoever read the question. Relevance defaults to the best reference's.
    relevance: float | None = None
    specificity: float = 1.0
    understanding: float = 1.0
    # The reader's own chance that all it read for this answer is right, before calibration.
    reading_chance: float = 1.0
    type: BriefingType = "insight"
    severity: Severity = "info"
    target: Target = "panel_inject"
    # A GeoJSON Feature to draw. Its `properties.parts` may list further features, each with
    # `properties.layer` and `properties.name`, such as the overlaps of a site.
    geo_reference: dict[str, Any] | None = None
    related: list["Finding"] = []

    @classmethod
    def asking(cls, question: str, *missing: str, **fields: Any) -> "Finding":
        result = {**fields.pop("result", {}), "missing": list(missing)}
        return cls(summary=question, outcome="needs_input", result=result, **fields)
