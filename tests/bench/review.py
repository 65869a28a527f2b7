"""Scores and times draft review: python -m tests.bench.review [FOLDER...] [--speed] [-v]"""

import argparse
import json
import resource
import time
from pathlib import Path

from core.agent.loop import Agent
from core.agent.tools.review import review_request
from core.agent.workspace import Workspace
from core.law.citation import Citation
from core.nepa.review.draft_files import read_draft
from core.nepa.review.rules import requirements
from core.settings import PROJECT_ROOT, Settings

DRAFTS = PROJECT_ROOT / "tests" / "cases" / "drafts"
GAP = ("missing", "partial")


def reviewed(agent, data, name):
    message, call = review_request(read_draft(data, name), name, None)
    briefing = agent.ask(agent.start("nepa"), message, call=call)
    assert briefing.outcome == "answered", briefing.content.summary
    return briefing.result


def accuracy(workspace, folder):
    """Against the folder's key.jsonl. A false alarm is a sure pass reported as a gap."""
    agent, tallies, errors = Agent(workspace), {}, []

    def count(kind, hit, wrong, what):
        tally = tallies.setdefault(kind, [0, 0])
        tally[0] += hit
        tally[1] += 1
        errors.extend([f"{key['file']}: {what}"] * wrong)

    for line in (Path(folder) / "key.jsonl").read_text(encoding="utf-8").splitlines():
        key = json.loads(line)
        result = reviewed(agent, (Path(folder) / key["file"]).read_bytes(), key["file"])
        gaps = {each["requirement"]: each for each in result["findings"] if each["status"] in GAP}
        said = {each["requirement"]: each["evidence"] for each in result["findings"]}
        for name in key["gaps"]:
            count("gaps_found", name in gaps, name not in gaps, f"missed {name}: {said.get(name)}")
        for name in key["addressed"]:
            why = name in gaps and f"{gaps[name]['lacking']} {said[name]}"
            count("false_alarms", name in gaps, name in gaps, f"false alarm on {name}: {why}")
        flagged = [
            (Citation.parse(each["id"]), each["status"])
            for each in result["cited"]
            if each["status"] in ("removed", "unknown") and not each["as_history"]
        ]
        bad = [
            (Citation.parse(cited), status)
            for status in ("removed", "unknown")
            for cited in key[f"{status}_citations"]
        ]
        for cited, status in bad:
            caught = any(cited.contains(found) and status == as_ for found, as_ in flagged)
            count("bad_citations_caught", caught, not caught, f"missed {status} {cited}")
        for found, _ in flagged:
            wrong = not any(cited.contains(found) for cited, _ in bad)
            count("citations_wrongly_flagged", wrong, wrong, f"wrongly flagged {found}")
        clashes = [[v["value"] for v in each["values"]] for each in result["contradictions"]]
        kind = "contradictions_found" if key["contradiction"] else "false_contradictions"
        count(kind, bool(clashes), bool(clashes) != key["contradiction"], f"{kind} {clashes}")
    scores = {
        kind: {"count": hits, "of": total, "share": round(hits / total, 3)}
        for kind, (hits, total) in tallies.items()
    }
    return scores | {"errors": errors}


def long_draft(pages):
    """The project's own drafts, repeated, on pages of the length that the estimate assumes."""
    files = sorted([*DRAFTS.glob("*.txt"), *DRAFTS.glob("*.md")])
    paragraphs = "\n\n".join(path.read_text(encoding="utf-8") for path in files).split("\n\n")
    written, at = [], 0
    for page in range(1, pages + 1):
        words = 0
        while words < requirements().words_a_page:
            written.append(paragraphs[at % len(paragraphs)].replace("\f", "") + "\n\n")
            words, at = words + len(written[-1].split()), at + 1
        written.append(f"Page {page}\n\f")
    return "".join(written)


def speed(workspace):
    """Seconds by the clock and on the processor, after one page has warmed the library."""
    agent, figures = Agent(workspace), {}
    reviewed(agent, long_draft(1).encode(), "draft.txt")
    for pages in (75, 750):
        data = long_draft(pages).encode()
        started, used = time.perf_counter(), time.process_time()
        reviewed(agent, data, "draft.txt")
        figures[f"seconds_{pages}_pages"] = round(time.perf_counter() - started, 2)
        figures[f"cpu_seconds_{pages}_pages"] = round(time.process_time() - used, 2)
    ratio = round(figures["seconds_750_pages"] / figures["seconds_75_pages"], 1)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024  # of the whole process
    return figures | {"ratio": ratio, "peak_memory_mb": peak}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--speed", action="store_true")
    parser.add_argument("-v", "--verbose", action="store_true", help="list each error")
    options = parser.parse_args()
    workspace = Workspace(Settings.from_environment())
    for folder in options.folders or [DRAFTS] * (not options.speed):
        scores = accuracy(workspace, folder)
        errors = scores.pop("errors")
        print(folder, *(f"{k} {v['count']}/{v['of']}" for k, v in scores.items()), sep="; ")
        for error in errors * options.verbose:
            print("  ", error[:330])
    if options.speed:
        print(json.dumps(speed(workspace)))


if __name__ == "__main__":
    main()
