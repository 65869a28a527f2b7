"""Scores dates, from JSON and from words: python -m tests.bench.dates FILE... [-v]"""

import argparse
import json
from pathlib import Path

from core.agent.loop import Agent
from core.agent.tools.nepa import screening_request
from core.agent.workspace import Workspace
from core.briefing import LOW_CONFIDENCE
from core.nepa.project import project_from
from core.settings import Settings


def read_cases(path):
    lines = Path(path).read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines if line.strip()]


def as_json(agent, case):
    message, call = screening_request(project_from(case["project"], case["id"]))
    return agent.ask(agent.start("nepa"), message, call=call)


def as_text(agent, case):
    return agent.ask(agent.start("nepa"), case["text"])


def faults(case, briefing):
    """The date given for each that differs from the case's. A case expects null for no date."""
    given = {each["name"]: each["date"] for each in briefing.result.get("dates", [])}
    return {name: given.get(name) for name, day in case["expect"].items() if given.get(name) != day}


def measure(agent, cases, verbose=False, ways=(as_json, as_text)):
    figures = {}
    for way in ways:
        right = confidently_wrong = 0
        for case in cases:
            briefing = way(agent, case)
            found, confidence = faults(case, briefing), briefing.proof_layer.confidence
            right += not found
            is_sure = briefing.outcome == "answered" and confidence >= LOW_CONFIDENCE
            confidently_wrong += bool(found) and is_sure
            if verbose and found:
                print(f"{case['id']} {way.__name__} {confidence:.2f} {found} {case['expect']}")
                print(f"  {case['text']}\n  {briefing.content.summary[:200]}")
                print(f"  {[f'{f.field}={f.value}' for f in briefing.content.understood]}")
        figures[way.__name__] = f"{right}/{len(cases)} right, {confidently_wrong} confidently wrong"
    return figures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("-v", "--verbose", action="store_true", help="list the misses")
    parser.add_argument("--json-only", action="store_true")
    arguments = parser.parse_args()
    agent = Agent(Workspace(Settings.from_environment()))
    ways = (as_json,) if arguments.json_only else (as_json, as_text)
    for path in arguments.files:
        print(path, json.dumps(measure(agent, read_cases(path), arguments.verbose, ways)))


if __name__ == "__main__":
    main()
