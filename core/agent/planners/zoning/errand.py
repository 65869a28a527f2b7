"""One turn's work for the zoning planner, and the ways it calls tools."""

from dataclasses import dataclass
from typing import Any

from ....briefing import Finding, ToolCall
from ....zoning.comparing import agree, side_by_side
from ....zoning.districts import District
from ....zoning.overlays import on_site
from ....zoning.site import ZonedParcel
from ....zoning.wording.reading import Reading
from ....zoning.wording.sizes import Fields
from ...planner import Plan
from ...tool import Context
from .notes import Notes

Cases = list[tuple[str, Fields]]  # a label, and the arguments of one call


@dataclass
class Errand:
    context: Context
    reading: Reading
    notes: Notes
    site: ZonedParcel | None
    is_new: bool  # the message asks a question of its own
    is_inferred: bool = False  # its meaning was understood, though some words are not listed

    @property
    def districts(self) -> list[District]:
        mapped = [district for district, _ in (self.site.districts if self.site else [])]
        return self.notes.typed_districts or mapped

    @property
    def bare_number(self) -> float | None:
        return next((q.value for q in reversed(self.reading.quantities) if not q.unit), None)

    def cases(self, arguments: Fields, label: str = "") -> Cases:
        """One case for each district typed, or one for the selected site."""
        codes = self.notes.districts or [""]
        return [(label, arguments | {"district": code}) for code in codes]

    def with_site(self, finding: Finding) -> Finding:
        """Adds the selected site, unless the question has moved to some other district."""
        if self.site is None or (self.site.districts and self.notes.districts):
            return finding
        return on_site(finding, self.site, explain=False)


def call(name: str, **arguments: Any) -> Plan:
    [finding] = yield [tool_call(name, arguments)]
    return finding


def call_each(name: str, cases: Cases) -> Plan:
    """Makes the calls together, and gives one card. `result["differs"]` if they disagree."""
    findings = yield [tool_call(name, arguments) for _, arguments in cases]
    if unsettled := next((f for f in findings if f.outcome in ("needs_input", "failed")), None):
        return unsettled
    merged = side_by_side([(case[0], f) for case, f in zip(cases, findings, strict=True)])
    if len(cases) > 1 and not agree(findings):
        merged.specificity, merged.result["differs"] = 1 / len(cases), True
    return merged


def tool_call(name: str, arguments: Fields) -> ToolCall:
    given = {key: value for key, value in arguments.items() if value not in (None, "", [])}
    return ToolCall(name=name, arguments=given)
