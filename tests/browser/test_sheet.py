"""Reading a long message back, correcting it, and filling the sheet in with no message."""

import docx
from playwright.sync_api import expect

from tests.browser.driver import SitePage, idle


def correct(site, card, chip, fill):
    card.get_by_role("button", name=chip).click()
    popover = site.page.get_by_test_id("stPopoverBody")
    fill(popover)
    return site.answer_to(popover.get_by_role("button", name="Apply").click)


def choose(page, box, typed):
    box.click()
    box.fill(typed)
    page.get_by_role("option", name=typed).first.click()


def test_a_proposal_is_read_back_and_corrected(page, sample_app):
    site = SitePage.afresh(page, f"{sample_app}/zoning")
    card = site.ask(
        "We are about to sign on an old shoe store in LB2, rent is 4,500 a month. It would be a "
        "2,400 sf taqueria with 6 staff. How many parking stalls do we need?"
    )
    expect(card).to_contain_text("at least 3")
    expect(card.locator(".sc-set-aside")).to_contain_text("rent is 4,500 a month")

    card = correct(site, card, "Floor area", lambda it: it.get_by_role("spinbutton").fill("4200"))
    expect(card).to_contain_text("at least 5")
    card = correct(
        site, card, "Use:", lambda it: choose(page, it.get_by_role("combobox"), "Tavern")
    )
    expect(card).to_contain_text("tavern (4,200 sq ft)")

    page.reload()
    site.drawn()
    expect(site.press("Undo")).to_contain_text("restaurant without drive-through facility (4,200")


def test_a_project_is_provisional_until_confirmed(page, sample_app):
    site = SitePage.afresh(page, f"{sample_app}/fire_recovery")
    card = site.ask(
        "The 2025 fire took 18,000 acres. We want to log the dead fir on 280 acres off FR 2610, "
        "with a quarter mile of temp road. It stays out of the wilderness. Is a CE enough?"
    )
    expect(card).to_contain_text("An environmental assessment is needed")
    expect(card.get_by_role("button", name="wilderness")).to_contain_text("unsure")

    card = correct(site, card, "280 ac", lambda it: it.get_by_role("spinbutton").fill("240"))
    expect(card).to_contain_text("A categorical exclusion fits")
    expect(card).to_contain_text("provisional")
    card = site.press("Confirm these facts")
    expect(card).to_contain_text("A categorical exclusion fits")
    expect(card).not_to_contain_text("provisional")


def test_the_form_answers_with_no_sentence_and_keeps_a_slip_open(page, sample_app):
    site = SitePage.afresh(page, f"{sample_app}/zoning")
    site.search("500 N Water St")
    expect(site.context).to_contain_text("500 N Water St", ignore_case=True)
    dialog = site.open_sheet()
    choose(page, dialog.get_by_role("combobox", name="Use").first, "Tavern")
    idle(page)
    area = dialog.get_by_label("Floor area (sq ft)").first
    area.fill("-5")
    area.press("Enter")
    idle(page)
    dialog.get_by_role("button", name="Get the answer").click()
    expect(dialog.get_by_role("alert")).to_contain_text("floor")

    area.fill("2000")
    area.press("Enter")
    idle(page)
    card = site.answer_to(dialog.get_by_role("button", name="Get the answer").click)
    expect(card).to_contain_text("Tavern is allowed by right")
    expect(card.get_by_role("button", name="Use:")).to_contain_text("you set")


def test_a_plan_is_shown_as_a_table_and_saved_as_a_memo(page, sample_app):
    site = SitePage.afresh(page, f"{sample_app}/zoning")
    card = site.ask(
        "24 apartments over 3,000 sq ft of retail, 52 ft tall, on a 100x120 LB2 corner. "
        "Does it comply?"
    )
    expect(card.locator("tr.sc-fail")).to_contain_text("Build 15, not 24")
    card = correct(site, card, "Dwelling units", lambda it: it.get_by_role("spinbutton").fill("15"))
    expect(card.locator("tr.sc-fail")).to_have_count(0)

    site.press("Write a memo")
    with page.expect_download() as download:
        page.get_by_role("button", name="Word").last.click()
    with download.value.path().open("rb") as file:
        assert docx.Document(file).paragraphs[0].text == "Zoning analysis: a lot in LB2"
