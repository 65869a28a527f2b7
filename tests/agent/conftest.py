from contextlib import ExitStack

import pytest

from tests.servers.gemini import GeminiServer


@pytest.fixture
def serve(fresh, monkeypatch):
    """An agent pointed at a loopback Gemini with this script, and the server."""
    from core.agent.loop import Agent

    with ExitStack() as stack:

        def serve(script, *, delay=0, **environment):
            server = stack.enter_context(GeminiServer(script, delay=delay))
            for name, value in (server.environment | environment).items():
                monkeypatch.setenv(name, value)
            return Agent(fresh), server

        yield serve
