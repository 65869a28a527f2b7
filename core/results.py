"""The computed facts of an answer, by key. Every key is optional, and every value is JSON.

The docs of each domain say what the keys mean.
"""

from typing import Any, Literal

from pydantic import ConfigDict, with_config
from typing_extensions import TypedDict

Figure = int | float | None  # None: no limit, no single number, or not worked out
UseStatus = Literal["permitted", "limited", "special", "prohibited"]
UseOutcome = Literal["by_right", "special", "prohibited", "depends"]
Pathway = Literal["CE", "EA", "EIS", "barred"]
DateName = Literal[
    "comments_close",
    "objections_close",
    "objection_response_due",
    "earliest_decision",
    "consultation_ends",
    "biological_opinion_due",
    "shpo_review_ends",
    "document_due",
]
LineKind = Literal["front", "side", "side_street", "rear", "rear_street"]
LotShape = Literal[
    "rectangle", "irregular", "triangle", "flag", "through", "landlocked", "parts", "no_street"
]
Standing = Literal["by_right", "unknown", "needs_approval", "not_allowed"]
Geometry = dict[str, Any]  # as GeoJSON writes one
Rows = list[dict[str, Any]]


class Condition(TypedDict):
    citation: str
    text: str


class Standard(TypedDict):
    measure: str
    bound: str
    text: str
    value: Figure


class Check(TypedDict):
    standard: str
    title: str
    status: Literal["pass", "fail", "unknown", "not_applicable"]
    required: str
    proposed: str
    citation: str
    cure: str
    note: str
    missing: list[str]


class Approval(TypedDict):
    kind: str
    name: str
    granted_by: str
    citation: str
    reasons: list[str]
    findings: list[Condition]


class MeasuredLot(TypedDict):
    area: int
    width: float | None
    depth: float | None
    corner: bool | None
    shape: LotShape
    front: str | None  # a point of the compass


class Envelope(TypedDict):
    geometry: Geometry  # in longitude and latitude
    footprint_area: int
    height: Figure
    most_footprint: int  # once lot coverage is counted too
    sure: bool  # false while a setback waits on a missing fact


class DrawnLine(TypedDict):
    kind: LineKind
    street: str
    lot_line: Geometry
    setback_line: Geometry
    middle: list[float]  # of its longest edge
    outward: list[float]
    setback: float  # as drawn
    farthest: float | None  # that a building may stand back, where that is a known figure
    required: str
    citation: str
    sure: bool


class DrawnBuilding(TypedDict):
    """Its footprint in three parts, by whether each keeps the setbacks."""

    inside: Geometry
    in_doubt: Geometry
    outside: Geometry
    height: float | None  # as drawn
    allowed_height: float | None  # above which it breaks out


class SitePlan(TypedDict):
    """A drawing, in feet east and north of `origin`."""

    origin: list[float] | None  # longitude and latitude; None for a rectangle from typed sizes
    lot: Geometry
    lines: list[DrawnLine]
    buildable: Geometry
    most_footprint: int
    height: Figure
    building: DrawnBuilding | None
    caption: list[str]
    misfit: str  # that the footprint is more than the setbacks leave, if it is
    warnings: list[str]  # what bears on whether the plan complies
    notes: list[str]  # how it was drawn


class RuledOut(TypedDict):
    standard: str
    title: str
    lots: int


class Candidate(TypedDict):
    id: str
    status: Literal["fits", "needs_fact", "available_if", "fails"]
    covers: list[str]
    why: str


class UnitResult(TypedDict):
    name: str
    acres: float
    actions: list[str]
    mapped: bool
    severity: dict[str, float]
    overlaps: Rows
    not_checked: list[str]


class LimitResult(TypedDict):
    category: str
    citation: str
    subject: str
    unit: str
    limit: float
    value: float | None
    status: Literal["pass", "fail", "unknown"]


class ResourceResult(TypedDict):
    resource: str
    map: Literal["overlap", "clear", "not_checked"]
    units: list[str]
    finding: str | None
    note: str
    effect: Literal["none", "open", "no_ce", "eis"]


class ProjectDate(TypedDict):
    name: DateName
    date: str  # YYYY-MM-DD
    authority: str


class PlanComponent(TypedDict):
    id: str
    key: str  # in a project's `plan_findings`
    kind: str
    text: str
    citation: str
    why: list[str]
    finding: Literal["consistent", "inconsistent", "not_applicable"] | None


class _OfAnyAnswer(TypedDict, total=False):
    missing: list[str]
    choices: list[str]
    candidates: list[str] | list[Candidate]  # addresses, or the exclusions tested
    asks_about_a_figure: bool
    provisional: bool
    cases: Rows
    differs: bool


class _OfASite(TypedDict, total=False):
    district: str
    districts: dict[str, float]
    taxkey: str
    address: str
    feature_id: str
    overlaps: Rows
    lot: MeasuredLot
    envelope: Envelope
    site_plan: SitePlan


class _OfAUse(TypedDict, total=False):
    use: str
    use_name: str
    use_status: UseStatus
    uses: list[str] | dict[str, list[str]]  # in a site report, by status
    conditions: list[Condition]
    existing_only: bool
    meets_conditions: bool
    most_units: int
    max_dwelling_units: Figure
    shading: dict[str, str]
    parcels_with_zoning: int


class _OfParking(TypedDict, total=False):
    min_spaces: int | None
    max_spaces: int | None
    bike_long: int | None
    bike_short: int | None
    credits: Rows


class _OfADimension(TypedDict, total=False):
    measure: str
    bound: str
    value: Figure
    unit: str | None
    no_limit: bool
    building: str
    outbuilding_area: int
    standards: list[Standard]


class _OfACheck(TypedDict, total=False):
    use_outcome: UseOutcome
    checks: list[Check]
    approvals: list[Approval]
    duties: list[Condition]
    not_checked: list[Condition]
    outcomes: dict[str, str]  # by district
    lot_area_needed: Figure
    most_lots: int


class _OfASearch(TypedDict, total=False):
    taxkeys: list[str]
    counts: dict[Standing, int]
    unknown_zoning: int
    unknown_lot_area: int
    ruled_out_by: list[RuledOut]


class _OfAScreening(TypedDict, total=False):
    pathway: Pathway
    dates: list[ProjectDate]
    categories: list[str]
    relied_on: list[str]
    plan_components: list[PlanComponent]
    assumptions: list[str]
    proposed_actions: list[str]
    acres: Figure
    harvest_acres: Figure
    shared_acres: float
    units: list[UnitResult]
    severity: dict[str, float]
    limits: list[LimitResult]
    worksheet: list[ResourceResult]


class _OfADraft(TypedDict, total=False):
    """A review's parts are typed in core.nepa.review.results."""

    draft: str | dict[str, Any]  # the kind that was written, or the one reviewed
    blanks: int
    findings: Rows
    cited: Rows
    contradictions: Rows
    defects: Rows
    coverage: dict[str, list[str]]
    responses: dict[str, Any]
    changes: dict[str, Any] | None
    asked: list[str]


@with_config(ConfigDict(extra="forbid"))
class Result(
    _OfAnyAnswer,
    _OfASite,
    _OfAUse,
    _OfParking,
    _OfADimension,
    _OfACheck,
    _OfASearch,
    _OfAScreening,
    _OfADraft,
    total=False,
):
    pass
