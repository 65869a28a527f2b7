"""The real app, started as a user starts it."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager

import httpx

from core.settings import PROJECT_ROOT

STARTUP_LIMIT = 120  # seconds


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def running(command, port, environment=None, cwd=PROJECT_ROOT):
    """Run a Streamlit server until the block ends, and give its address."""
    url = f"http://localhost:{port}"
    variables = os.environ | {"STREAMLIT_SERVER_HEADLESS": "true"} | (environment or {})
    with tempfile.TemporaryFile("w+") as log:
        server = subprocess.Popen(command, cwd=cwd, env=variables, stdout=log, stderr=log)
        try:
            deadline = time.monotonic() + STARTUP_LIMIT
            while not _is_up(port):
                assert server.poll() is None and time.monotonic() < deadline, "it did not start"
                time.sleep(0.05)
            yield url
        finally:
            server.kill()
            server.wait()
            log.seek(0)
            print(log.read(), file=sys.stderr)  # pytest shows it when a test fails


def dashboard(home, *, port=None, host="localhost", cwd=PROJECT_ROOT, **environment):
    port = port or free_port()
    command = [sys.executable, "-m", "core.cli", "serve", "--port", str(port), "--host", host]
    defaults = {"SITECITE_HOME": str(home), "SITECITE_LIVE": "0", "PYTHONPATH": str(PROJECT_ROOT)}
    return running(command, port, defaults | environment, cwd)


def _is_up(port):
    try:
        with socket.create_connection(("localhost", port), timeout=1):
            pass
        return httpx.get(f"http://localhost:{port}/_stcore/health", trust_env=False).is_success
    except (OSError, httpx.HTTPError):
        return False
