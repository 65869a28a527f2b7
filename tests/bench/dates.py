"""Scores dates, from JSON and from words: python -m tests.bench.dates FILE... [-v]"""

import argparse
import json
from pathlib import Path

from core.agent.loop import Agent
from core.agent.tools.nepa import screening_request
from core.agent.workspace import Workspace
from core.nepa.project import project_from
from core.settings import Settings
from tests.bench.scoring import read_lines, score_ways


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
    return score_ways(agent, cases, ways, faults, verbose)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("-v", "--verbose", action="store_true", help="list the misses")
    parser.add_argument("--json-only", action="store_true")
    arguments = parser.parse_args()
    agent = Agent(Workspace(Settings.from_environment()))
    ways = (as_json,) if arguments.json_only else (as_json, as_text)
    for path in arguments.files:
        print(path, json.dumps(measure(agent, read_lines(path), arguments.verbose, ways)))


if __name__ == "__main__":
    main()
