import docx
from playwright.sync_api import expect

from core.nepa.review.rules import SAMPLE
from tests.browser.driver import SitePage, idle

TEXT = SAMPLE.read_text(encoding="utf-8")


def press(page, name):
    idle(page)
    page.get_by_role("button", name=name).click()


def ask(page, question):
    idle(page)
    box = page.get_by_test_id("stChatInputTextArea")
    box.fill(question)
    box.press("Enter")


def choose(page, field, option):
    idle(page)
    page.get_by_role("combobox", name=field).click()
    page.get_by_role("option", name=option).click()


def paste(page, text):
    idle(page)
    page.get_by_role("textbox", name="Paste a draft").fill(text)


def upload(page, path):
    page.locator("input[type=file]").set_input_files(path)
    expect(page.get_by_role("button", name=f"Remove {path.name}")).to_be_visible()
    press(page, "Review the draft")


def test_from_the_sample_to_a_commented_second_version(page, serve, tmp_path):
    page.goto(f"{serve(tmp_path / 'home')}/draft_review")
    paste(page, "Boil the rice for ten minutes.")
    press(page, "Review the draft")
    expect(page.get_by_role("alert")).to_contain_text("does not read as a NEPA document")

    press(page, "Try the Cedar Creek draft")
    answer, marks = page.locator(".sc-answer"), page.locator(".sc-manuscript mark")
    expect(answer).to_contain_text("falls short on watershed")
    expect(marks).to_contain_text("Ember Creek")
    press(page, "Listed species")
    expect(marks).to_contain_text("has not been initiated")
    expect(marks).to_be_in_viewport()
    page.get_by_label("Your note").fill("The letter went in May.")
    page.get_by_role("button", name="Dismiss", exact=True).click()
    expect(page.locator(".sc-tally")).to_contain_text("1 dismissed")

    ask(page, "Do the figures contradict each other?")
    expect(answer).to_contain_text("465 acres")

    document, path = docx.Document(), tmp_path / "second.docx"
    for text in [*TEXT.replace("465", "420").splitlines(), "<img src=x> costs $1 or $2."]:
        document.add_paragraph(text.lstrip("# "))
    cells = document.add_table(1, 2).rows[0].cells
    cells[0].text, cells[1].text = "Unit", "Method"
    document.save(path)
    press(page, "New version")
    upload(page, path)
    expect(answer).to_contain_text("1 fixed")
    expect(page.locator(".sc-manuscript")).to_contain_text("<img src=x> costs $1 or $2.")
    expect(page.locator(".sc-manuscript tr").last.locator("td")).to_have_text(["Unit", "Method"])

    page.reload()
    expect(answer).to_contain_text("1 fixed")
    expect(page.locator(".sc-tally")).to_contain_text("1 dismissed")
    with page.expect_download() as download:
        press(page, "Your file with comments")
    comments = docx.Document(str(download.value.path())).comments
    assert any("Dismissed: The letter went in May." in each.text for each in comments)

    press(page, "Change kind or site")
    choose(page, "Kind of document", "EIS")
    press(page, "Review it again")
    expect(page.locator(".st-key-draft_heading")).to_contain_text("Read as EIS")


def test_a_draft_attached_in_the_chat(page, serve, tmp_path):
    SitePage(page, f"{serve(tmp_path / 'home')}/fire_recovery")
    chat = page.get_by_test_id("stChatInput")
    chat.locator("input[type=file]").set_input_files(SAMPLE)
    expect(chat.get_by_role("button", name=f"Remove {SAMPLE.name}")).to_be_visible()
    chat.get_by_test_id("stChatInputTextArea").fill("Is the soils analysis adequate?")
    chat.get_by_test_id("stChatInputSubmitButton").click()
    expect(page.locator(".sc-answer")).to_contain_text("the draft addresses soils")

    tab = page.context.new_page()
    tab.goto(page.url.partition("/fire_recovery")[0] + "/draft_review")
    press(tab, "Delete")
    expect(tab.get_by_role("dialog")).to_contain_text("with 1 version, its files")
    tab.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(tab.get_by_text("Your drafts")).to_have_count(0)
    ask(page, "Can you review my draft?")
    expect(page.locator(".sc-answer")).to_contain_text("Attach the draft")


def test_a_site_counts_only_when_it_is_chosen(page, serve, tmp_path):
    page.goto(f"{serve(tmp_path)}/fire_recovery?site=SU-1")
    expect(page.locator(".st-key-context")).to_contain_text("SU-1")
    page.get_by_role("link", name="Draft Review").click()
    press(page, "Try the Cedar Creek draft")
    tally = page.locator(".sc-tally")
    expect(tally).to_contain_text("no map check")

    press(page, "Change kind or site")
    choose(page, "Site or project", "From Fire Recovery: Salvage unit SU-1")
    press(page, "Review it again")
    expect(tally).to_contain_text("the map of Salvage unit SU-1")

    press(page, "New version")
    paste(page, f"{TEXT}\n\nA last word.")
    choose(page, "Site or project", "Leave the map out")
    press(page, "Review the draft")
    expect(tally).to_contain_text("no map check")
    expect(page.locator(".sc-manuscript")).to_contain_text("A last word.")
    expect(page.locator(".sc-answer")).to_contain_text("0 fixed")


def test_each_draft_is_reopened_and_deleted_by_itself(page, serve, tmp_path):
    page.goto(f"{serve(tmp_path)}/draft_review")
    for creek, acres in (("Otter", "470"), ("Heron", "480")):
        paste(page, TEXT.replace("Cedar", creek).replace("465", acres))
        press(page, "Review the draft")
        expect(page.locator(".sc-asked")).to_contain_text(f"Review {creek} Creek Fire Salvage")
        address = page.url
        press(page, "All drafts")
    expect(page.locator(".st-key-drafts .sc-site")).to_have_count(2)

    page.get_by_role("link", name="History").click()
    page.get_by_role("button", name="Reopen").nth(1).click()
    expect(page.locator(".st-key-draft_heading")).to_contain_text("Otter Creek")
    ask(page, "Do the figures contradict each other?")
    expect(page.locator(".sc-answer")).to_contain_text("470 acres")

    tab = page.context.new_page()
    tab.goto(address)
    expect(tab.locator(".st-key-draft_heading")).to_contain_text("Heron Creek")
    page.get_by_role("link", name="History").click()
    page.get_by_role("button", name="Delete conversation").nth(1).click()
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(page.get_by_role("button", name="Reopen")).to_have_count(2)
    ask(tab, "What about soils?")
    expect(tab.get_by_role("alert")).to_contain_text("may have been deleted")
    expect(tab.locator(".st-key-drafts .sc-site")).to_contain_text("Otter Creek")
