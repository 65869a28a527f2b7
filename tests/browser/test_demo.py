"""The four stories, and what axe makes of every page."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.driver import PHONE, SitePage, idle, new_page, outside_requests

# Streamlit's own controls are not ours to mend.
OUR_MARKUP = {"include": [[".stHtml"]]}


def faults(page_or_frame, context=None):
    found = Axe().run(page_or_frame, context).response["violations"]
    serious = [each for each in found if each["impact"] in ("serious", "critical")]
    return [(each["id"], node["html"][:160]) for each in serious for node in each["nodes"]]


def start(page, url, story, data="Sample data"):
    page.goto(url)
    page.get_by_role("button", name="Start the story").nth(story).click()
    expect(page.locator(".st-key-story_bar")).to_contain_text(data)


def fits_the_screen(page):
    return page.get_by_test_id("stMain").evaluate("e => e.scrollHeight <= e.clientHeight + 1")


@pytest.mark.parametrize("color_scheme", ["light", "dark"])
def test_the_fourplex_is_drawn_on_a_real_lot_when_the_city_is_loaded(
    browser, pack_app, color_scheme
):
    page = new_page(browser, color_scheme=color_scheme)
    outside = outside_requests(page)
    start(page, pack_app, 0, "Real lots")
    site = SitePage(page)
    expect(site.context).to_contain_text("RT4")
    site.on_map("void (window.neverRemounted = true)")
    expect(site.press("Next")).to_contain_text("height and rear setback")
    expect(site.body.locator(".setback").filter(has_text="Rear 15 ft (295-505-2)")).to_be_visible()
    assert faults(page, OUR_MARKUP) + faults(site.iframe.element_handle().content_frame()) == []
    assert site.on_map("window.neverRemounted") and fits_the_screen(page)
    expect(site.ask("Can I open a tavern here?")).to_contain_text("avern")  # Off the script.
    page.get_by_role("button", name="Next").click()
    expect(page.get_by_test_id("stDeckGlJsonChart")).to_be_visible()
    expect(page.locator(".sc-key")).to_contain_text("Breaks out")
    expect(site.press("Next")).to_contain_text("fails none")
    expect(page.locator(".sc-key")).not_to_contain_text("Breaks out")
    expect(site.press("Next")).to_contain_text("The memo is ready")
    assert fits_the_screen(page) and outside == []
    page.wait_for_url("**step=5")
    page.reload()
    expect(site.transcript.locator(".sc-answer")).to_have_count(3)
    idle(page)
    # Only a card that stays drawn can open its citations.
    expect(site.transcript.get_by_role("button", name="Show in full")).to_have_count(2)
    site.transcript.get_by_role("button", name="Show in full").first.click()
    site.transcript.locator(".st-key-card_0").get_by_role("button", name="295-").first.click()
    expect(page.get_by_role("dialog")).to_contain_text("295-505")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Reset").click()
    expect(site.transcript.locator(".sc-question")).to_have_count(0)
    page.context.close()


def test_the_lots_that_take_a_fourplex(page, sample_app):
    start(page, sample_app, 1)
    said = ["this plan fits", "What rules lots out", "by right in RT4", "not the law"]
    for number, words in enumerate(said, start=1):
        page.wait_for_url(f"**step={number}")
        expect(page.locator(".st-key-transcript")).to_contain_text(words)
        idle(page)
        assert faults(page, OUR_MARKUP) == [] and fits_the_screen(page)
        if number < len(said):
            page.get_by_role("button", name="Next").click()
    page.reload()
    expect(page.locator(".sc-what-if")).to_contain_text(re.compile(r"^[1-9]\d* more lots"))


def test_on_a_phone_the_story_is_read_whole_and_back_goes_back(browser, sample_app):
    page = new_page(browser, viewport=PHONE)
    start(page, sample_app, 0)
    site, narration = SitePage(page), page.locator(".sc-narration")
    expect(narration).to_be_in_viewport(ratio=1)
    page.wait_for_url("**step=1")
    site.press("Next")
    page.wait_for_url("**step=2")
    page.go_back()
    expect(page.locator(".st-key-story_bar")).to_contain_text("step 1 of")
    idle(page)
    site.iframe.evaluate("e => e.scrollIntoView({block: 'end'})")
    site.search("99999 Nowhere St")
    expect(page.get_by_role("alert").last).to_be_in_viewport(ratio=1)
    page.go_back()
    expect(page.get_by_role("button", name="Start the story")).to_have_count(4)

    page.goto(f"{sample_app}/library")
    lines = (
        "e => { const r = new Range(); r.selectNodeContents(e); return r.getClientRects().length }"
    )
    headers = page.locator(".sc-sources[open] th")
    expect(headers.first).to_be_visible()
    assert set(headers.evaluate_all(f"all => all.map({lines})")) == {1}
    page.context.close()


def test_the_salvage_sale_becomes_a_project_with_a_calendar(page, sample_app):
    start(page, sample_app, 2)
    site = SitePage(page)
    expect(site.context).to_contain_text("SU-2")
    expect(site.press("Next")).to_contain_text("environmental assessment is needed")
    expect(page.get_by_role("dialog")).to_contain_text("spotted owl")
    site.answer_to(page.get_by_role("dialog").get_by_role("button", name="Trim to avoid").click)
    expect(site.press("Next")).to_contain_text("A categorical exclusion fits")
    assert faults(page, OUR_MARKUP) == []
    expect(site.press("Next").locator(".sc-answer")).to_contain_text(
        re.compile("^An environmental assessment is needed: harvest is 409.6 acres")
    )
    notice = site.press("Next")
    expect(notice).to_contain_text("The legal notice for comment is drafted")
    expect(notice.get_by_role("button", name="Word")).to_be_visible()

    page.get_by_role("button", name="Next").click()
    page.wait_for_url("**step=6")
    for _ in ("as played", "reloaded"):
        expect(page.get_by_test_id("stVegaLiteChart")).to_be_visible()
        idle(page)
        for step, rule in (("Comments close", "218.25"), ("Earliest signing day", "218.12")):
            row = page.get_by_role("row").filter(has_text=step)
            expect(row).to_contain_text(f"36 CFR {rule}")
            expect(row).to_be_in_viewport()
        expect(page.locator(".sc-answer")).not_to_contain_text("provisional")
        assert faults(page, OUR_MARKUP) == []
        page.reload()
    page.goto(f"{sample_app}/projects")
    expect(page.get_by_text("No projects yet")).to_be_visible()


def test_the_draft_shows_its_defects_and_then_its_citations(page, sample_app):
    start(page, sample_app, 3)
    steps = [
        ("3 defects", "accepted for 21 days"),
        ("adds up to 402, not 420", "Total"),
        ("36 CFR 220.7(b) has been removed", "prepared under"),
        ("falls short on watershed", "Ember Creek"),
    ]
    for number, (said, quoted) in enumerate(steps, start=1):
        page.wait_for_url(f"**step={number}")
        if number == 2:
            page.reload()
        expect(page.locator(".sc-answer").first).to_contain_text(said)
        expect(page.locator(".st-key-chosen_finding .sc-quotation")).to_contain_text(quoted)
        expect(page.locator(".sc-manuscript mark").first).to_contain_text(quoted)
        idle(page)
        assert faults(page, OUR_MARKUP) == [] and fits_the_screen(page)
        page.get_by_role("button", name="Next" if number < len(steps) else "All stories").click()
    expect(page.get_by_role("button", name="Start the story")).to_have_count(4)


@pytest.mark.parametrize("path", ["", "draft_review", "library", "history"])
def test_axe_finds_no_serious_fault(page, sample_app, path):
    page.goto(f"{sample_app}/{path}")
    expect(page.get_by_role("heading").first).to_be_visible()
    idle(page)
    assert faults(page, {"include": [[".stMain"]]}) == []
