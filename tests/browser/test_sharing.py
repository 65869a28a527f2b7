"""Several people on one server."""

import httpx
from playwright.sync_api import expect

from tests.browser.driver import SitePage, idle, new_page
from tests.servers.dashboard import free_port
from tests.servers.oidc import oidc_provider

QUESTIONS = ("Is a tavern allowed in LB2?", "Is a duplex allowed in RT4?")


def check_each_sees_only_their_own(pages, url):
    for page, question in zip(pages, QUESTIONS, strict=True):
        SitePage(page, f"{url}/zoning").ask(question)
    for page, question in zip(pages, QUESTIONS, strict=True):
        expect(SitePage(page, f"{url}/zoning").transcript.locator(".sc-question")).to_have_text(
            [question]
        )
        page.goto(f"{url}/history")
        expect(page.locator(".sc-asked")).to_have_text([question])


def can_change_library(page, url):
    page.goto(f"{url}/library")
    expect(page.get_by_role("heading", name="Library")).to_be_visible()
    idle(page)
    return any(button.is_enabled() for button in page.get_by_role("button", name="Sync").all())


def test_two_people_sign_in_and_neither_sees_the_others_work(browser, serve, tmp_path):
    port = free_port()
    with oidc_provider(f"http://localhost:{port}") as secrets:
        (tmp_path / ".streamlit").mkdir()
        (tmp_path / ".streamlit" / "secrets.toml").write_text(secrets)
        settings = {"SITECITE_ADMINS": "Admin@example.org", "SITECITE_LIVE": "1"}
        settings["SITECITE_MIRROR"] = f"http://127.0.0.1:{free_port()}"
        url = serve(tmp_path / "home", port=port, cwd=tmp_path, **settings)
        pages = [new_page(browser), new_page(browser)]
        for page, user in zip(pages, ("admin", "planner"), strict=True):
            page.goto(url)
            page.get_by_role("button", name="Sign in").click()
            page.get_by_label("User").fill(user)
            page.get_by_label("User").press("Enter")
            expect(page.get_by_role("link", name="Sign out")).to_be_visible()
        check_each_sees_only_their_own(pages, url)
        assert [can_change_library(page, url) for page in pages] == [True, False]
        for closed in ("/api/v1/history", "/map/zoning/parcels.geojson"):
            assert httpx.get(url + closed, timeout=60).status_code == 403


def test_without_a_login_visitors_are_kept_apart_and_the_library_is_read_only(
    browser, serve, tmp_path
):
    # Any address but the three usual names for this machine counts as shared.
    url = serve(tmp_path, host="127.1")
    pages = [new_page(browser), new_page(browser)]
    check_each_sees_only_their_own(pages, url)
    assert not can_change_library(pages[0], url)
    assert httpx.get(f"{url}/api/v1/history", timeout=60).status_code == 403
