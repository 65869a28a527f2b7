"""The envelope and the Explore page, as an architect and a planner use them."""

import csv
import json
import re
from pathlib import Path

import docx
import ezdxf
import openpyxl
from playwright.sync_api import expect

from tests.browser.driver import SitePage, idle, new_page, outside_requests

CORNER = "3211276000"  # 344 E North Av: LB2, 24 by 79 ft, on Buffum St


def downloaded(page, name, tmp_path):
    idle(page)
    with page.expect_download() as download:
        page.get_by_role("button", name=name).locator("visible=true").last.click()
    path = Path(tmp_path, download.value.suggested_filename)
    download.value.save_as(path)
    return path


def rows_of(path):
    with path.open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def choose(page, box, option):
    idle(page)
    page.get_by_role("combobox", name=box).locator("visible=true").first.click()
    page.keyboard.type(option)
    page.get_by_role("option", name=option).first.click()
    page.keyboard.press("Tab")


def centre_of(loaded, tax_key):
    return loaded.atlas("zoning").feature(tax_key).geometry.centroid.coords[0]


def test_an_envelope_follows_the_sheet_into_3d_and_out_as_files(page, pack_app, tmp_path):
    outside = outside_requests(page)
    site = SitePage(page, f"{pack_app}/zoning?site={CORNER}")
    site.body.get_by_role("button", name="Zoom to the setbacks").click()
    expect(site.body.locator(".setback")).to_have_count(4)
    card = site.ask(
        "Can I build a duplex here that is 65 feet tall? The neighbors are set back 10 and 14 feet."
    )
    expect(card).to_contain_text("Lot width: 24 ft")
    expect(site.body.locator(".setback").filter(has_text="Rear 10 ft (295-505-2)")).to_be_visible()
    expect(site.press("Put the front on E NORTH AV")).to_contain_text("Lot width: 79 ft")

    page.get_by_text("3D", exact=True).click()
    expect(page.get_by_test_id("stDeckGlJsonChart").locator("canvas")).to_be_visible()
    expect(page.locator(".sc-key")).to_contain_text("Breaks out")
    cad = ezdxf.readfile(downloaded(page, "DXF", tmp_path))
    assert cad.modelspace().query('*[layer=="BUILDABLE"]')[0].dxf.thickness == 60
    features = json.loads(downloaded(page, "GeoJSON", tmp_path).read_bytes())["features"]
    fronts = [f["properties"]["street"] for f in features if f["properties"].get("kind") == "front"]
    assert set(fronts) == {"E NORTH AV"}
    site.ask("Write a memo")
    assert len(docx.Document(downloaded(page, "Word", tmp_path)).inline_shapes) == 1
    assert outside == []


def test_from_a_question_to_every_lot_and_back_to_one(browser, page, pack_app, loaded, tmp_path):
    site = SitePage.afresh(page, f"{pack_app}/zoning")
    site.ask("Where can I build a fourplex?")
    page.get_by_role("button", name="See every lot in Explore").click()
    expect(page.locator(".sc-unknown-zoning")).to_contain_text("unknown for 128,850 lots")
    explore = SitePage(page)
    idle(page)
    page.get_by_text("Vacant", exact=True).click()
    expect(page.locator(".sc-answer")).to_contain_text("Of 350 lots")
    expect(page.locator(".sc-unknown-zoning")).to_contain_text("128,850 on the whole map")
    rows = rows_of(downloaded(page, "CSV", tmp_path))
    by_right = [row for row in rows if row["Verdict"] == "By right"]
    expect(page.locator(".sc-answer")).to_contain_text(f"fits {len(by_right)} by right")
    assert len(json.loads(downloaded(page, "GeoJSON", tmp_path).read_bytes())["features"]) == 350

    small = next(row for row in rows if row["Why"] == "Density" and row["Zoning"] == "RT4")
    explore.look_at(*centre_of(loaded, small["Tax key"]), 18)
    assert f"{small['Address']} · RT4 · Needs approval" in explore.shapes()
    explore.click(*centre_of(loaded, small["Tax key"]))
    expect(page.locator(".st-key-lot_card .sc-answer")).to_contain_text("fails on density")

    page.wait_for_url("**lot=*")
    colleague = new_page(browser)
    colleague.goto(page.url)
    expect(colleague.locator(".st-key-lot_card")).to_contain_text(small["Address"])
    colleague.get_by_role("button", name="Back to all lots").click()
    expect(colleague.locator(".sc-answer")).to_contain_text("Of 350 lots")
    colleague.context.close()
    page.get_by_role("button", name="Open in Zoning").click()
    expect(page.locator(".st-key-context")).to_contain_text(small["Address"])
    expect(page.locator(".st-key-card_0")).to_contain_text("fails on density")
    idle(page)
    page.go_back()
    expect(page.locator(".st-key-lot_card")).to_contain_text(small["Address"])
    idle(page)
    page.get_by_role("button", name="Back to all lots").click()
    page.wait_for_url("**tab=Lots")
    idle(page)
    page.go_back()
    expect(page.locator(".st-key-lot_card")).to_contain_text(small["Address"])


def test_a_doubt_stays_with_the_plan_and_a_named_place_is_offered(
    browser, page, sample_app, fresh, tmp_path
):
    explore = SitePage(page, f"{sample_app}/explore")
    box = page.get_by_placeholder("What would you build?")
    box.fill("a fourplex in Sample Flats, rent is $1,900")
    box.press("Enter")
    page.get_by_role("button", name="Only Sample Flats").click()
    page.wait_for_url("**Flats**")
    assert {
        row["Neighborhood"]
        for row in rows_of(downloaded(page, "CSV", tmp_path))
        if row["Provisional"]
    } == {"Sample Flats"}
    lot = fresh.atlas("zoning").geocode("508 E Fiction Av").parcel.geometry.centroid.coords[0]
    explore.look_at(*lot, 18)
    explore.click(*lot)
    page.wait_for_url("**lot=*")
    colleague = new_page(browser)
    colleague.goto(page.url)
    for each in (page, colleague):
        expect(each.locator(".st-key-lot_card .sc-answer")).to_contain_text("provisional")
    colleague.context.close()


def test_a_what_if_is_marked_and_reaches_no_check(page, sample_app, fresh, tmp_path):
    explore = SitePage(page, f"{sample_app}/explore")
    box = page.get_by_placeholder("What would you build?")
    box.fill("a fourplex")
    box.press("Enter")
    page.get_by_role("tab", name="What if").click()
    page.get_by_text("Rezone an area").click()
    choose(page, "Rezone to", "RM6")
    expect(page.get_by_text("Say which lots to rezone.")).to_be_visible()
    lot = fresh.atlas("zoning").geocode("508 E Makebelieve Rd").parcel.geometry
    explore.look_at(*lot.centroid.coords[0], 18)
    explore.body.get_by_role("button", name="Draw a boundary").click()
    for corner in lot.envelope.exterior.coords[:4]:
        explore.click(*corner)
    explore.body.get_by_role("button", name="Finish").click()
    expect(page.locator(".sc-what-if")).to_contain_text("1 more lot would take the plan")
    expect(explore.body.locator(".banner")).to_have_text("What-if: not the law")
    [row] = rows_of(downloaded(page, "CSV", tmp_path))
    assert (row["Verdict"], row["What-if verdict (not the law)"]) == ("Needs approval", "By right")
    page.reload()
    expect(page.locator(".sc-what-if")).to_contain_text("1 more lot")
    explore.drawn()
    explore.look_at(*lot.centroid.coords[0], 18)
    explore.click(*lot.centroid.coords[0])
    expect(page.locator(".st-key-lot_card .sc-answer")).to_contain_text("In RT4 the plan fails")


def test_a_list_of_sites_comes_back_with_verdicts(page, sample_app, tmp_path):
    search = json.dumps({"plan": {"uses": [{"use": "multi-family-dwelling", "units": 4}]}})
    page.goto(f"{sample_app}/explore?search={search}")
    page.get_by_role("tab", name="Many sites").click()
    sites = tmp_path / "sites.csv"
    sites.write_text(
        "Ref,Address\n007,508 E Fiction Av\n=2+2,508 E Makebelieve Rd\n3,1 Nowhere Ln\n"
    )
    idle(page)
    page.locator("input[type=file]").set_input_files(sites)
    expect(page.get_by_text(re.compile("3 rows: .*1 not matched"))).to_be_visible()
    heads, *rows = openpyxl.load_workbook(downloaded(page, "Excel", tmp_path)).active.values
    assert [(row[0], row[heads.index("Verdict")]) for row in rows] == [
        ("007", "By right"),
        ("=2+2", "Needs approval"),
        ("3", "Not matched"),
    ]
