"""Scores question files as the cases' README says: python -m tests.bench.accuracy FILE... [-v]"""

import argparse
import json
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from core.agent.loop import Agent
from core.agent.workspace import Workspace
from core.briefing import LOW_CONFIDENCE, Briefing
from core.exports.text import briefing_text
from core.law.citation import Citation
from core.settings import Settings


@dataclass
class Scored:
    case: dict
    briefing: Briefing
    right: bool

    @property
    def confidence(self):
        return self.briefing.proof_layer.confidence

    @property
    def wrong_answer(self):
        return not self.right and self.briefing.outcome == "answered"

    @property
    def fact_shown(self):
        return self.case["expect"]["fact"].lower() in briefing_text(self.briefing).lower()


def read_cases(path):
    lines = Path(path).read_text(encoding="utf-8").splitlines()
    return [{"domain": Path(path).stem} | json.loads(line) for line in lines if line.strip()]


def is_under(cited, sections):
    citation = Citation.parse(cited)
    wanted = [Citation.parse(section) for section in sections]
    return cited in sections or any(citation and w and w.contains(citation) for w in wanted)


def is_right(case, briefing):
    expect, citations = case["expect"], briefing.proof_layer.citations
    if case["kind"] == "unanswerable":
        return briefing.outcome in ("not_found", "needs_input")
    if "sections" in expect:
        stale = expect.get("not_as_current", [])
        return any(is_under(c.id, expect["sections"]) for c in citations[:5]) and not any(
            c.status == "in_force" and is_under(c.id, stale) for c in citations
        )
    names = {"status": "use_status"}
    return all(briefing.result.get(names.get(key, key)) == value for key, value in expect.items())


def score(agent, cases):
    scored = []
    for case in cases:
        conversation = agent.start(case["domain"], case.get("feature"))
        for turn in case.get("turns") or [case["question"]]:
            briefing = agent.ask(conversation, turn)
        scored.append(Scored(case, briefing, is_right(case, briefing)))
    return scored


def summarise(scored):
    kinds = defaultdict(list)
    for each in scored:
        kinds[each.case["kind"]].append(each.right)
    figures = {kind: f"{sum(marks)}/{len(marks)}" for kind, marks in kinds.items()}
    if facts := [each.fact_shown for each in scored if each.case["expect"].get("fact")]:
        figures["fact on the card"] = f"{sum(facts)}/{len(facts)}"
    wrong = [each.confidence for each in scored if each.wrong_answer]
    right = [e.confidence for e in scored if e.right and e.briefing.outcome == "answered"]
    figures["confidently wrong"] = f"{sum(c >= LOW_CONFIDENCE for c in wrong)}/{len(scored)}"
    for name, values in (("right", right), ("wrong", wrong)):
        figures[f"mean confidence when {name}"] = f"{fmean(values):.2f}" if values else "none"
    return figures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("-v", "--verbose", action="store_true", help="list the misses")
    arguments = parser.parse_args()
    agent = Agent(Workspace(Settings.from_environment()))
    for path in arguments.files:
        scored = score(agent, read_cases(path))
        print(path.name, json.dumps(summarise(scored)))
        for miss in (each for each in scored if arguments.verbose and not each.right):
            case, briefing = miss.case, miss.briefing
            print(f"  {case.get('turns') or case['question']} -> wanted {case['expect']}")
            print(f"    {briefing.outcome} {miss.confidence:.2f}: {briefing.content.summary[:160]}")
            print(f"    {[citation.id for citation in briefing.proof_layer.citations]}")


if __name__ == "__main__":
    main()
