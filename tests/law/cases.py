"""Model-written questions of law, and how an answer to one is marked."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from core.briefing import Domain
from tests.bench.accuracy import is_under, read_cases


@dataclass(frozen=True)
class Case:
    question: str
    domain: Domain
    sections: list[str]  # none if the library does not answer it
    patterns: list[str]  # what the opening must say

    def is_cited_by(self, citations: Iterable[str]) -> bool:
        return any(is_under(each, self.sections) for each in citations)

    def is_said_by(self, text: str) -> bool:
        return all(re.search(each, text, re.IGNORECASE) for each in self.patterns)


def law_cases(*paths: Path) -> list[Case]:
    """The questions of law in these files, leaving out cases of other kinds."""
    return [
        Case(
            case.get("question") or case["turns"][-1],
            "zoning" if "zoning" in case["domain"] else "nepa",  # by default, the file's name
            expect.get("sections", []),
            expect.get("lead_has")
            or [_fact_pattern(each) for each in [expect.get("fact")] if each],
        )
        for path in paths
        for case in read_cases(path)
        if "sections" in (expect := case["expect"])
        or expect.get("abstain")
        or case["kind"] == "unanswerable"
    ]


def _fact_pattern(fact: str) -> str:
    """Matches the fact with or without a thousands comma."""
    return re.escape(fact).replace(",", ",?")
