"""What every visitor to this server shares."""

import logging
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from threading import Condition, Event, Thread
from typing import TypeVar

from cachetools import cached
from starlette.concurrency import run_in_threadpool
from starlette.types import ASGIApp, Receive, Scope, Send

from core.agent.loop import Agent
from core.agent.workspace import Workspace
from core.briefing import SOURCE_AGENTS
from core.settings import Settings
from core.store.history import History

from .access import is_local

T = TypeVar("T")
warmed = Event()


def _once(make: Callable[[], T]) -> Callable[[], T]:
    return cached({}, condition=Condition())(make)


@_once
def agent() -> Agent:
    return Agent(Workspace(Settings.from_environment()))


def workspace() -> Workspace:
    return agent().workspace


@_once
def history() -> History:
    return History(workspace())


@_once
def _api() -> ASGIApp:
    from core.api.routes import create_api  # Slow to import, and the pages do not need it.

    return create_api(agent(), history(), local=is_local())


async def api(scope: Scope, receive: Receive, send: Send) -> None:
    await (await run_in_threadpool(_api))(scope, receive, send)


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    Thread(target=_warm, daemon=True).start()
    yield


def _warm() -> None:
    try:
        for domain in SOURCE_AGENTS:
            workspace().atlas(domain)
        for domain in SOURCE_AGENTS:
            workspace().library.warm(domain)
        agent().warm()
    except Exception as error:  # The page that needs it will meet the same error, and show it.
        logging.getLogger(__name__).warning("Could not prepare the library: %s", error)
    warmed.set()
