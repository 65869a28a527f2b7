"""The model-written questions that the search is fitted to, and how an answer to one is marked."""

import re
from dataclasses import dataclass

from core.settings import PROJECT_ROOT
from tests.bench.accuracy import is_under, read_cases


@dataclass(frozen=True)
class Case:
    question: str
    domain: str
    sections: list[str]  # none if the library does not answer it
    patterns: list[str]  # what the opening must say

    def is_cited_by(self, citations):
        return any(is_under(each, self.sections) for each in citations)

    def is_said_by(self, text):
        return all(re.search(each, text, re.IGNORECASE) for each in self.patterns)


def law_cases(*names):
    """The questions of law in these files of tests/cases."""
    return [
        Case(
            case.get("question") or case["turns"][-1],
            case["domain"],
            expect.get("sections", []),
            expect.get("lead_has") or [re.escape(each) for each in [expect.get("fact")] if each],
        )
        for name in names
        for case in read_cases(PROJECT_ROOT / "tests" / "cases" / f"{name}.jsonl")
        if "sections" in (expect := case["expect"]) or expect.get("abstain")
    ]
