"""Conversations that last, the History page, and links."""

import json

from playwright.sync_api import expect

from tests.browser.driver import SitePage, idle
from tests.servers.dashboard import dashboard

TAVERN, DUPLEX = "Can I open a tavern here?", "Can I build a duplex here?"


def test_a_conversation_outlives_the_page_and_the_server(page, tmp_path):
    with dashboard(tmp_path) as url:
        site = SitePage(page, f"{url}/zoning?site=3920658000")
        site.ask(TAVERN)
        site.search("704 E Fable St")
        expect(site.context).to_contain_text("RT4")
        site.ask(DUPLEX)
        page.get_by_role("link", name="Fire Recovery").click()
        expect(site.context).to_contain_text("No site selected")
        page.get_by_role("link", name="Zoning").click()
        expect(site.transcript.locator(".sc-question")).to_have_text([TAVERN, DUPLEX])

    with dashboard(tmp_path) as url:
        site = SitePage(page, f"{url}/zoning")
        expect(site.transcript.locator(".sc-question")).to_have_text([TAVERN, DUPLEX])
        page.get_by_role("link", name="History").click()
        page.get_by_label("Search questions and answers").fill("open tavern")
        expect(page.locator(".sc-asked")).to_have_text([TAVERN])
        with page.expect_download() as download:
            page.get_by_role("button", name="JSON").click()
        assert json.loads(download.value.path().read_text())["result"]["use_status"] == "permitted"
        page.get_by_role("button", name="Reopen").click()
        expect(site.body).to_have_attribute("data-selected", "3920658000")

        page.get_by_role("link", name="History").click()
        page.get_by_role("button", name="Delete conversation").first.click()
        page.get_by_role("dialog").get_by_role("button", name="Delete").click()
        expect(page.get_by_text("Nothing yet")).to_be_visible()


def test_a_link_carries_the_site_and_the_layers(page, sample_app):
    fire = SitePage(page, f"{sample_app}/fire_recovery?site=SU-1&layers=trails")
    expect(fire.context).to_contain_text("SU-1")
    expect(fire.body.locator(".legend")).to_contain_text("Trails")
    expect(fire.body.locator(".legend")).not_to_contain_text("Wilderness")
    fire.search("NW-4")
    page.wait_for_url("**/fire_recovery?site=NW-4&layers=trails")
    page.go_back()
    expect(fire.context).to_contain_text("SU-1")
    SitePage(page, f"{sample_app}/fire_recovery?site=nowhere")
    idle(page)
    expect(page.get_by_role("alert")).to_contain_text("not on the map")
