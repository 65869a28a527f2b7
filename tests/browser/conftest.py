import os
from contextlib import ExitStack

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driver import find_chromium, launch, new_page
from tests.servers.dashboard import dashboard


@pytest.fixture(scope="module")
def browser():
    # By module: Playwright keeps an event loop running, which other tests must not meet.
    if not find_chromium():
        reason = "needs Chromium on PATH, or its path in CHROMIUM"
        pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture
def page(browser):
    page = new_page(browser)
    yield page
    page.context.close()


@pytest.fixture
def serve():
    """serve(home, **environment) starts the app for one test and gives its address."""
    with ExitStack() as servers:
        yield lambda *args, **environment: servers.enter_context(dashboard(*args, **environment))


@pytest.fixture(scope="session")
def sample_app(tmp_path_factory):
    with dashboard(tmp_path_factory.mktemp("first-start")) as url:
        yield url


@pytest.fixture(scope="session")
def pack_app(loaded, tmp_path_factory):
    history = f"sqlite:///{tmp_path_factory.mktemp('history') / 'history.sqlite'}"
    with dashboard(loaded.settings.home, SITECITE_DATABASE_URL=history) as url:
        yield url
