import docx
from playwright.sync_api import expect

from core.nepa.review.rules import SAMPLE
from tests.browser.driver import SitePage, idle

TEXT = SAMPLE.read_text(encoding="utf-8")


def press(page, name):
    idle(page)
    page.get_by_role("button", name=name).click()


def upload(page, path):
    page.locator("input[type=file]").set_input_files(path)
    expect(page.get_by_role("button", name=f"Remove {path.name}")).to_be_visible()
    press(page, "Review the draft")


def test_from_the_sample_to_a_commented_second_version(page, serve, tmp_path):
    page.goto(f"{serve(tmp_path / 'home')}/draft_review")
    page.get_by_role("textbox", name="Paste a draft").fill("Boil the rice for ten minutes.")
    press(page, "Review the draft")
    expect(page.get_by_role("alert")).to_contain_text("does not read as a NEPA document")

    press(page, "Try the Cedar Creek draft")
    answer, marks = page.locator(".sc-answer"), page.locator(".sc-manuscript mark")
    expect(answer).to_contain_text("falls short on watershed")
    expect(marks).to_contain_text("Ember Creek")
    press(page, "Listed species")
    expect(marks).to_contain_text("has not been initiated")
    expect(marks).to_be_in_viewport()

    box = page.get_by_test_id("stChatInputTextArea")
    box.fill("Do the figures contradict each other?")
    box.press("Enter")
    expect(answer).to_contain_text("465 acres")

    document, path = docx.Document(), tmp_path / "second.docx"
    for text in [*TEXT.replace("465", "420").split("\n\n"), "<img src=x> costs $1 or $2."]:
        document.add_paragraph(text.lstrip("# "))
    document.save(path)
    press(page, "New version")
    upload(page, path)
    expect(answer).to_contain_text("1 fixed")
    expect(page.locator(".sc-manuscript")).to_contain_text("<img src=x> costs $1 or $2.")
    with page.expect_download() as download:
        press(page, "Your file with comments")
    comments = docx.Document(str(download.value.path())).comments
    assert any("Watershed" in each.text for each in comments)

    page.reload()
    expect(answer).to_contain_text("1 fixed")


def test_a_draft_attached_in_the_chat(page, serve, tmp_path):
    SitePage(page, f"{serve(tmp_path / 'home')}/fire_recovery")
    chat = page.get_by_test_id("stChatInput")
    chat.locator("input[type=file]").set_input_files(SAMPLE)
    expect(chat.get_by_role("button", name=f"Remove {SAMPLE.name}")).to_be_visible()
    chat.get_by_test_id("stChatInputTextArea").fill("Is the soils analysis adequate?")
    chat.get_by_test_id("stChatInputSubmitButton").click()
    expect(page.locator(".sc-answer")).to_contain_text("the draft addresses soils")


def test_a_site_from_another_project_can_be_left_out(page, serve, tmp_path):
    page.goto(f"{serve(tmp_path)}/fire_recovery?site=SU-1")
    expect(page.locator(".st-key-context")).to_contain_text("SU-1")
    page.get_by_role("link", name="Draft Review").click()
    page.get_by_role("button", name="Leave the map out").click()
    expect(page.get_by_text("No site is selected")).to_be_visible()
    page.get_by_role("button", name="Try the Cedar Creek draft").click()
    expect(page.locator(".sc-tally")).to_contain_text("no map check")
