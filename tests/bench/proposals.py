"""Scores zoning proposals, as JSON and as typed: python -m tests.bench.proposals FILE... [-v]"""

import argparse
from pathlib import Path

import numpy as np

from core.agent.loop import Agent
from core.agent.tools.zoning import checking_request
from core.agent.workspace import Workspace
from core.settings import Settings
from core.zoning.proposal import proposal_from
from tests.bench.engine import seconds
from tests.bench.scoring import read_lines, score_ways


def as_json(agent, case):
    message, call = checking_request(proposal_from(case["proposal"], case["id"]))
    return agent.ask(agent.start("zoning"), message, call=call)


def as_text(agent, case):
    return agent.ask(agent.start("zoning"), case["text"])


def faults(case, briefing):
    """How the answer differs from the case's: in what fails, what passes, or the use's outcome."""
    if briefing.outcome != "answered":
        return [briefing.outcome]
    expect, checks = case["expect"], briefing.result.get("checks", [])
    having = {s: {c["standard"] for c in checks if c["status"] == s} for s in ("pass", "fail")}
    found = [f"fails {sorted(having['fail'])}"] * (having["fail"] != set(expect["fails"]))
    found += [f"no pass for {name}" for name in expect["passes"] if name not in having["pass"]]
    outcome = briefing.result.get("use_outcome")
    return found + [f"use {outcome}"] * (expect.get("use_outcome", outcome) != outcome)


def measure(agent, cases, verbose=False, ways=(as_json, as_text)):
    figures = score_ways(agent, cases, ways, faults, verbose)
    times = [seconds(as_json, agent, case) for case in cases]
    return figures | {"a warm check, 95th percentile": f"{np.percentile(times, 95) * 1000:.0f} ms"}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("-v", "--verbose", action="store_true", help="list the misses")
    parser.add_argument("--json-only", action="store_true")
    arguments = parser.parse_args()
    agent = Agent(Workspace(Settings.from_environment()))
    ways = (as_json,) if arguments.json_only else (as_json, as_text)
    for path in arguments.files:
        print(path.name, measure(agent, read_lines(path), arguments.verbose, ways))


if __name__ == "__main__":
    main()
