"""Fits data/reader/calibration.toml to messages that the reader never saw: `make calibrate`."""

from pathlib import Path
from unittest.mock import patch

from sklearn.linear_model import LogisticRegression

from core.agent import compose
from core.agent.loop import Agent
from core.agent.workspace import Workspace
from core.reader.calibration import FILE, log_odds
from core.settings import Settings
from tests.bench.accuracy import is_right, last_answer, read_cases
from tests.bench.proposals import as_text, faults
from tests.bench.scoring import read_lines

CASES = Path(__file__).parent.parent / "cases"
PROPOSALS = CASES / "proposals" / "development.jsonl"
FILES = {"zoning": "calibration-zoning.jsonl", "nepa": "calibration-projects.jsonl"}
HEADING = "# Written by `make calibrate`. docs/reader.md gives the method.\nformat = 1\n"


def readings(answers):
    """The reader's own chance for each verdict that rests on facts, and whether it was right."""
    with patch.object(compose, "calibrated", side_effect=lambda chance, _: chance) as calibrated:
        for briefing, right in answers:
            if briefing.outcome == "answered" and briefing.content.understood:
                yield calibrated.call_args.args[0], right


def answers(agent, domain):
    for case in read_cases(CASES / "reading" / FILES[domain]):
        _, briefing = last_answer(agent, case)
        yield briefing, is_right(case, briefing)
    for case in read_lines(PROPOSALS) if domain == "zoning" else ():
        briefing = as_text(agent, case)
        yield briefing, not faults(case, briefing)


def main():
    agent, lines = Agent(Workspace(Settings.from_environment())), [HEADING]
    for domain in FILES:
        chances, rights = zip(*readings(answers(agent, domain)), strict=True)
        fit = LogisticRegression().fit([[log_odds(chance)] for chance in chances], rights)
        slope, intercept = fit.coef_[0, 0], fit.intercept_[0]
        lines.append(f"{domain} = {{ slope = {slope:.3f}, intercept = {intercept:.3f} }}\n")
        print(f"{domain}: {sum(rights)} of {len(rights)} right; {lines[-1]}", end="")
    FILE.write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
