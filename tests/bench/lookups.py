"""Scores the law search by itself: python -m tests.bench.lookups FILE... [-v]

`cited` counts an expected section among the citations. `right` also needs the opening to say
what the case expects, and `leads` needs that section to be the first citation as well.
"""

import argparse
import json
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, quantiles

from core.agent.confidence import confidence, measure
from core.briefing import LOW_CONFIDENCE, Finding
from core.law.library import Library
from core.law.search.lookup import look_up
from core.settings import Settings
from core.shelf import Shelf
from tests.law.cases import Case, law_cases


@dataclass(frozen=True)
class Scored:
    case: Case
    finding: Finding
    confidence: float
    milliseconds: float

    @property
    def answered(self) -> bool:
        return self.finding.outcome == "answered"

    @property
    def cited(self) -> bool:
        if not self.case.sections:
            return not self.answered
        return self.answered and self.case.is_cited_by(r.id for r in self.finding.references)

    @property
    def right(self) -> bool:
        return self.cited and self.case.is_said_by(self.finding.summary)

    @property
    def leads(self) -> bool:
        first = [each.id for each in self.finding.references[:1]]
        return self.right and (not self.case.sections or self.case.is_cited_by(first))


def score(library: Library, case: Case) -> Scored:
    started = time.perf_counter()
    finding = look_up(library, case.question, case.domain)
    elapsed = (time.perf_counter() - started) * 1000
    return Scored(case, finding, confidence(measure(finding, library)), elapsed)


def summarise(scored: list[Scored]) -> dict[str, float]:
    answered = [each for each in scored if each.answered]
    sure = [each for each in answered if each.confidence >= LOW_CONFIDENCE]
    return {
        "cases": len(scored),
        "cited": sum(each.cited for each in scored),
        "right": sum(each.right for each in scored),
        "leads": sum(each.leads for each in scored),
        "sure": len(sure),
        "sure and wrong": sum(not each.right for each in sure),
        "mean understanding": round(fmean(each.finding.understanding for each in answered), 2),
        "share of answers right": round(fmean(each.right for each in answered), 2),
        "p95 ms": round(quantiles([each.milliseconds for each in scored], n=20)[-1]),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("-v", "--verbose", action="store_true", help="list the misses")
    arguments = parser.parse_args()
    settings = Settings.from_environment()
    library = Library(Shelf(settings.home), settings)
    for path in arguments.files:
        cases = law_cases(path)
        score(library, cases[0])  # builds the index
        scored = [score(library, case) for case in cases]
        print(path.name, json.dumps(summarise(scored)))
        for miss in (each for each in scored if arguments.verbose and not each.right):
            print(f"  {miss.case.question} -> wanted {miss.case.sections}")
            print(f"    {miss.confidence:.2f}: {miss.finding.summary}")
            print(f"    {[each.id for each in miss.finding.references]}")


if __name__ == "__main__":
    main()
