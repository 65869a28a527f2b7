"""One card from several answers: a lot in two districts, or a question that could go two ways."""

from collections.abc import Iterable
from typing import TypeVar

from ..briefing import Finding

T = TypeVar("T")
ANSWER_KEYS = ("use_status", "min_spaces", "max_spaces", "value")


def agree(findings: list[Finding], keys: tuple[str, ...] = ANSWER_KEYS) -> bool:
    answers = [[finding.result.get(key) for key in keys] for finding in findings]
    answered = all(finding.outcome == "answered" for finding in findings)
    given = any(value is not None for value in answers[0])
    return answered and given and all(answer == answers[0] for answer in answers)


def side_by_side(cases: list[tuple[str, Finding]], lead: str = "") -> Finding:
    """`result` keeps only what the cases share, and lists each one's own under `cases`."""
    findings = [finding for _, finding in cases]
    first = findings[0]
    if len(cases) == 1:
        return first
    shared = {
        key: value
        for key, value in first.result.items()
        if all(key in other.result and other.result.get(key) == value for other in findings)
    }
    own = [
        {"case": label} | {key: value for key, value in f.result.items() if key not in shared}
        for label, f in cases
    ]
    lines = [_labelled(label, finding.summary) for label, finding in cases]
    answered = any(finding.outcome == "answered" for finding in findings)
    return first.model_copy(
        update={
            "summary": " ".join([lead, *lines]).strip(),
            "detail": "\n\n".join(_once(p for f in findings for p in f.detail.split("\n\n") if p)),
            "outcome": "answered" if answered else first.outcome,
            "result": shared | {"cases": own},
            "facts": [fact for fact in first.facts if all(fact in f.facts for f in findings)],
            "tables": _once(
                table
                if all(table in other.tables for other in findings) or not label
                else table.model_copy(update={"title": f"{label}: {table.title}"})
                for label, f in cases
                for table in f.tables
            ),
            "references": _once(reference for f in findings for reference in f.references),
            "notices": _once(notice for f in findings for notice in f.notices),
            "steps": _once(step for f in findings for step in f.steps),
            "attachments": _once(each for f in findings for each in f.attachments),
        }
    )


def _labelled(label: str, summary: str) -> str:
    return summary if label.lower() in summary.lower() else f"{label}: {summary}"


def _once(items: Iterable[T]) -> list[T]:
    kept: list[T] = []
    for item in items:
        if item not in kept:
            kept.append(item)
    return kept
