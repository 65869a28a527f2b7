"""Scores question files as the cases' README says: python -m tests.bench.accuracy FILE... [-v]"""

import argparse
import json
import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from core.agent.loop import Agent
from core.agent.workspace import Workspace
from core.briefing import LOW_CONFIDENCE, Briefing, ToolCall
from core.exports.text import briefing_text
from core.law.citation import Citation
from core.settings import Settings


@dataclass
class Scored:
    case: dict
    briefing: Briefing
    right: bool
    right_once_corrected: bool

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
    domain = "zoning" if Path(path).stem == "zoning" else "nepa"
    lines = Path(path).read_text(encoding="utf-8").splitlines()
    return [
        {"domain": domain, "kind": Path(path).stem} | json.loads(line)
        for line in lines
        if line.strip()
    ]


def is_under(cited, sections):
    citation = Citation.parse(cited)
    wanted = [Citation.parse(section) for section in sections]
    return cited in sections or any(citation and w and w.contains(citation) for w in wanted)


def is_right(case, briefing):
    expect, citations = case["expect"], briefing.proof_layer.citations
    if case["kind"] == "unanswerable" or expect.get("abstain"):
        return briefing.outcome in ("not_found", "needs_input")
    lead, result = briefing.content.summary, briefing.result
    checks = {
        "sections": lambda wanted: any(is_under(c.id, wanted) for c in citations[:5]),
        "not_as_current": lambda stale: (
            not any(c.status == "in_force" and is_under(c.id, stale) for c in citations)
        ),
        "lead_has": lambda patterns: all(_matches(patterns, lead)),
        "lead_lacks": lambda patterns: not any(_matches(patterns, lead)),
        "lead_cites": lambda wanted: any(is_under(c.id, _several(wanted)) for c in citations[:1]),
        "category": lambda wanted: wanted in result.get("categories", []),
        "acres": lambda wanted: abs((result.get("acres") or 0) - wanted) <= wanted / 100,
        "status": lambda wanted: result.get("use_status") == wanted,
        "work": lambda wanted: set() < set(result.get("proposed_actions", [])) <= set(wanted),
        "fact": lambda _: True,  # counted apart, by `fact_shown`
    }
    return all(
        checks[key](wanted) if key in checks else result.get(key) == wanted
        for key, wanted in expect.items()
    )


def _several(one_or_more):
    return [one_or_more] if isinstance(one_or_more, str) else one_or_more


def _matches(patterns, text):
    return (re.search(pattern, text, re.I) for pattern in _several(patterns))


def one_correction_mends(agent, conversation, case):
    """Whether putting one fact right, as a card lets a person do, gives the right answer."""
    true = case.get("project", {})
    shown = [fact.field for fact in conversation.turns[-1].briefing.content.understood]
    for field in dict.fromkeys([*true, *shown]) if true else ():
        changes = [{"field": field, "value": true.get(field)}]
        call = ToolCall(name="edit_sheet", arguments={"changes": changes})
        if is_right(case, agent.ask(conversation.model_copy(deep=True), "Correct it.", call=call)):
            return True
    return False


def last_answer(agent, case):
    conversation = agent.start(case["domain"], case.get("feature"))
    for turn in case.get("turns") or [case["question"]]:
        briefing = agent.ask(conversation, turn)
    return conversation, briefing


def score(agent, cases):
    scored = []
    for case in cases:
        conversation, briefing = last_answer(agent, case)
        right = is_right(case, briefing)
        mended = right or one_correction_mends(agent, conversation, case)
        scored.append(Scored(case, briefing, right, mended))
    return scored


def summarise(scored):
    kinds = defaultdict(list)
    for each in scored:
        kinds[each.case["kind"]].append(each.right)
    figures = {kind: f"{sum(marks)}/{len(marks)}" for kind, marks in kinds.items()}
    if facts := [each.fact_shown for each in scored if each.case["expect"].get("fact")]:
        figures["fact on the card"] = f"{sum(facts)}/{len(facts)}"
    if described := [
        each.right_once_corrected for each in scored if each.case["kind"] == "project"
    ]:
        figures["project, after one correction"] = f"{sum(described)}/{len(described)}"
    wrong = [each.confidence for each in scored if each.wrong_answer]
    right = [e.confidence for e in scored if e.right and e.briefing.outcome == "answered"]
    figures["confidently wrong"] = f"{sum(c >= LOW_CONFIDENCE for c in wrong)}/{len(scored)}"
    figures["right and confident"] = f"{sum(c >= LOW_CONFIDENCE for c in right)}/{len(right)}"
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
            read = [f"{fact.field}={fact.value}" for fact in briefing.content.understood]
            print(f"    {read or [citation.id for citation in briefing.proof_layer.citations]}")


if __name__ == "__main__":
    main()
