"""Every measured figure: python -m tests.bench [PART...] [--home FOLDER]"""

import argparse
import json
import os
import platform
import tempfile
from pathlib import Path

from core.agent.loop import Agent
from core.agent.workspace import Workspace
from core.settings import PROJECT_ROOT, Settings
from tests.bench import (
    accuracy,
    addresses,
    browser,
    conversations,
    dates,
    defects,
    engine,
    lots,
    plain_search,
    proposals,
    review,
    site_lists,
    units,
)
from tests.bench.scoring import read_lines
from tests.nepa.review.planted import DEFECTS

PACK = PROJECT_ROOT.parent / "shared"
OWN_CASES = PROJECT_ROOT / "tests" / "cases"
CASE_FILES = (PACK / "cases" / "zoning.jsonl", PACK / "cases" / "nepa.jsonl")
BLIND_FILES = sorted((OWN_CASES / "reading").glob("blind-*.jsonl"))


def questions(loaded, empty):
    figures = {}
    for path in (*CASE_FILES, *sorted(OWN_CASES.glob("*.jsonl"))):
        cases = accuracy.read_cases(path)
        for name, workspace in (("pack", loaded), ("first start", empty)):
            scored = accuracy.score(Agent(workspace), cases)
            figures[f"{path.name}, {name}"] = accuracy.summarise(scored)
    return figures


def reading(loaded):
    """Long and untidy messages, on which nothing was trained, tuned or calibrated."""
    theirs = [PACK / "cases" / f"{name}.jsonl" for name in ("misread", "screens", "nepa-lookups")]
    return {
        path.name: accuracy.summarise(accuracy.score(Agent(loaded), accuracy.read_cases(path)))
        for path in (*BLIND_FILES, *theirs)
    }


def parts(loaded, empty):
    home = loaded.settings.home
    zoning, nepa = map(accuracy.read_cases, CASE_FILES)
    drafts = [PACK / "cases" / "drafts", *(k.parent for k in sorted(OWN_CASES.rglob("key.jsonl")))]
    return {
        "browser": lambda: browser.measure(home),
        "answers": lambda: engine.warm_answers(Agent(loaded), zoning + nepa),
        "long-answers": lambda: engine.warm_answers(
            Agent(loaded), [case for path in BLIND_FILES for case in accuracy.read_cases(path)]
        ),
        "gemini": lambda: engine.gemini_overhead(loaded),
        "large-library": lambda: engine.large_library(home, [case["question"] for case in nepa]),
        "conversations": lambda: conversations.measure(home),
        "long-conversation": lambda: conversations.long_conversation(home),
        "questions": lambda: questions(loaded, empty),
        "reading": lambda: reading(loaded),
        "proposals": lambda: {
            os.path.relpath(path, PROJECT_ROOT): proposals.measure(Agent(loaded), read_lines(path))
            for path in (
                OWN_CASES / "proposals" / "blind.jsonl",
                PACK / "cases" / "proposals.jsonl",
            )
        },
        "dates": lambda: {
            os.path.relpath(path, PROJECT_ROOT): dates.measure(Agent(loaded), read_lines(path))
            for path in (OWN_CASES / "dates" / "blind.jsonl", PACK / "cases" / "dates.jsonl")
        },
        "plain-search": lambda: {
            cases[0]["domain"]: plain_search.measure(PACK, cases, loaded.settings)
            for cases in (zoning, nepa)
        },
        "addresses": lambda: addresses.measure(loaded.atlas("zoning")),
        "drafts": lambda: {
            os.path.relpath(folder, PROJECT_ROOT): review.accuracy(loaded, folder)
            for folder in drafts
        },
        "defects": lambda: {
            folder.name: defects.score(loaded, folder)
            for folder in (DEFECTS / "blind", PACK / "cases" / "defects")
        },
        "lots": lambda: lots.measuring(loaded),
        "find": lambda: lots.finding(PACK),
        "site-lists": lambda: site_lists.measure(loaded),
        "units": lambda: units.measure(Agent(loaded)),
        "review-speed": lambda: review.speed(loaded),
    }


def show(name, figures):
    print(name)
    for label, figure in figures.items():
        print(f"  {label}: {figure if isinstance(figure, str) else json.dumps(figure)}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help="default: all")
    parser.add_argument("--home", type=Path, help="keeps the imported pack between runs")
    arguments = parser.parse_args()
    if not (PACK / "pack.toml").exists():
        parser.error("the benchmark needs the data pack in ../shared")
    for name in [name for name in os.environ if name.startswith(("GEMINI_", "GOOGLE_"))]:
        del os.environ[name]
    with tempfile.TemporaryDirectory() as scratch:
        homes = (arguments.home or Path(scratch, "pack"), Path(scratch, "empty"))
        loaded, empty = (Workspace(Settings(home=home, live=False)) for home in homes)
        known = parts(loaded, empty)
        if set(arguments.parts) - set(known):
            parser.error(f"the parts are: {', '.join(known)}")
        print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
        if not loaded.shelf.manifest().sources:
            show("import", engine.importing(PACK, loaded.settings.home))
        for name in arguments.parts or known:
            show(name, known[name]())


if __name__ == "__main__":
    main()
