"""Speed without a browser: answers, a model's turn, a large library, and importing."""

import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from unittest.mock import patch

import numpy as np

from core.agent.loop import Agent
from core.agent.workspace import Workspace
from core.law.stored_documents import PASSAGES, open_shelved
from core.settings import Settings
from core.shelf import Shelf, fingerprint
from tests.servers.gemini import GeminiServer, parking_script

MODEL_DELAY = 0.2  # seconds a reply
PAGES, PAGE = 10_000, 3_000  # a page is so many characters
CHANGED = "nepa/law/cfr/36-cfr-218.md"


def seconds(work, *arguments, **options):
    started = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - started


def warm_answers(agent, cases):
    """Each question is asked once, so that no cache of replies can help."""
    agent.warm()
    for domain in ("zoning", "nepa"):
        agent.ask(agent.start(domain), "Is a kennel allowed in IL1?")
    times = []
    for case in cases:
        conversation = agent.start(case["domain"], case.get("feature"))
        times += [
            seconds(agent.ask, conversation, turn)
            for turn in case.get("turns") or [case["question"]]
        ]
    return {"95th percentile": f"{np.percentile(times, 95) * 1000:.0f} ms"}


def gemini_overhead(workspace):
    script = parking_script({"use": "restaurant", "floor_area": 3000})
    with (
        GeminiServer(script, delay=MODEL_DELAY) as server,
        patch.dict(os.environ, server.environment),
    ):
        agent, added = Agent(workspace), []
        for _ in range(11):
            conversation, before = agent.start("zoning", "3920658000"), len(server.requests)
            total = seconds(agent.ask, conversation, "Parking for a 3000 sq ft restaurant?")
            assert conversation.turns[-1].briefing.planner == "Gemini"
            added.append(total - (len(server.requests) - before) * MODEL_DELAY)
    return {"added to the model's own time": f"{median(added[1:]):.3f} s"}


def large_library(home, questions):
    """The NEPA documents, repeated as a user's own until that one domain has 10,000 pages."""
    with tempfile.TemporaryDirectory() as scratch:
        large = Path(shutil.copytree(home, Path(scratch) / "home"))
        _repeat_documents(Shelf(large))
        figures = {}
        for name, folder in (("10,000 pages", large), ("the pack", home)):
            with ProcessPoolExecutor(1, get_context("spawn")) as apart:
                figures[name] = apart.submit(_retrieval, folder, questions).result()
    return figures


def importing(pack, home):
    """Leaves the unchanged pack imported in `home`."""

    def run(folder, into):
        command = [sys.executable, "-m", "core.cli", "import", folder]
        environment = os.environ | {"SITECITE_HOME": str(into)}
        return seconds(subprocess.run, command, env=environment, check=True, capture_output=True)

    with tempfile.TemporaryDirectory() as scratch:
        full = run(pack, home)
        edited = Path(shutil.copytree(pack, Path(scratch) / "pack", copy_function=shutil.copyfile))
        with (edited / CHANGED).open("a", encoding="utf-8") as document:
            document.write("\n\nA sentence added since the last import.\n")
        again = run(edited, shutil.copytree(home, Path(scratch) / "home"))
    return {"one document changed": f"{again:.1f} s against {full:.0f} s: {again / full:.3f} times"}


def _repeat_documents(shelf):
    sources = [s for s in shelf.manifest().sources if (s.kind, s.domain) == ("document", "nepa")]
    held = [(source, open_shelved(source, shelf.folder(source))) for source in sources]
    size = sum(len(p.text) for _, shelved in held for p in shelved.document.passages)
    with shelf.update() as update:
        for copy in range(PAGES * PAGE // size):
            for source, shelved in held:

                def build(folder, source=source, shelved=shelved, copy=copy):
                    shutil.copytree(shelved.folder, folder, dirs_exist_ok=True)
                    document = shelved.document.model_copy(deep=True)
                    document.key = f"Plan {copy} {fingerprint(source.key)[:6]}"
                    for number, passage in enumerate(document.passages):
                        passage.citation = f"{document.key}, part {number}"
                    (folder / PASSAGES).write_text(document.model_dump_json(), encoding="utf-8")
                    return source.model_copy(update={"key": document.key})

                update.add(fingerprint(source.key, copy), build, "upload")


def _retrieval(home, questions):
    library = Workspace(Settings(home=home, live=False)).library
    library.search("warm", "nepa")
    slow = np.percentile([seconds(library.search, q, "nepa") for q in questions], 95)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6  # Linux counts kilobytes.
    return f"{slow * 1000:.0f} ms at the 95th percentile, {peak:.2f} GB at peak"
