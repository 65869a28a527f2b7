"""25 conversations at once over the API, each about a different restaurant."""

import tempfile
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import numpy as np

from tests.servers.dashboard import dashboard

CONVERSATIONS = 25


def converse(url, number):
    """The reply times, and what went wrong. A floor area of N thousand needs N spaces."""
    turns = [f"Parking for a {number},000 sq ft restaurant?", "It is in LB2", "And in LB1?"]
    times, session = [], None
    with httpx.Client(base_url=url, timeout=120) as client:
        for question in turns:
            body = {"domain": "zoning", "question": question, "session_id": session}
            started, reply = time.perf_counter(), client.post("/api/v1/query", json=body)
            times.append(time.perf_counter() - started)
            if not reply.is_success or reply.json()["outcome"] == "failed":
                return times, "error"
            session = reply.json()["correlation_id"]
        stored = [
            turn["question"] for turn in client.get(f"/api/v1/sessions/{session}").json()["turns"]
        ]
    own = reply.json()["result"].get("min_spaces") == number and stored == turns
    return times, None if own else "crossed"


def measure(home):
    with tempfile.TemporaryDirectory() as scratch:
        history = f"sqlite:///{scratch}/history.sqlite"
        with (
            dashboard(home, SITECITE_DATABASE_URL=history) as url,
            ThreadPoolExecutor(CONVERSATIONS) as pool,
        ):
            converse(url, 1)
            results = list(pool.map(converse, [url] * CONVERSATIONS, range(1, CONVERSATIONS + 1)))
    faults = [fault for _, fault in results]
    slow = np.percentile([seconds for times, _ in results for seconds in times], 95)
    return {
        "errors": faults.count("error"),
        "crossed contexts": faults.count("crossed"),
        "reply, 95th percentile": f"{slow:.2f} s",
    }
