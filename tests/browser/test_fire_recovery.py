"""The Fire Recovery page's map and questions."""

import json

import shapely
from playwright.sync_api import expect

from core.loading.importing import import_paths
from tests.browser.driver import SitePage

PAGE_LIMIT = "What is the page limit for an environmental assessment?"


def test_click_cedar_creek_toggle_a_layer_and_ask(page, pack_app, loaded):
    fire = SitePage.afresh(page, f"{pack_app}/fire_recovery")
    perimeter = loaded.atlas("nepa").feature("cedar-creek-2022").geometry
    inside = shapely.maximum_inscribed_circle(perimeter, 0.005).coords[0]
    fire.look_at(*inside, zoom=10)
    fire.click(*inside)
    expect(fire.context).to_contain_text("Cedar Creek")

    assert any("Waldo Lake" in tip for tip in fire.shapes())
    page.get_by_role("button", name="Layers").click()
    page.get_by_test_id("stCheckbox").filter(has_text="Wilderness").click()
    expect(fire.body.locator(".legend")).not_to_contain_text("Wilderness")
    page.keyboard.press("Escape")
    assert not any("Waldo Lake" in tip for tip in fire.shapes())

    card = fire.ask(PAGE_LIMIT)
    expect(card.locator(".sc-quotation").first).to_contain_text("shall not exceed 75 pages")
    card.get_by_role("button", name="42 U.S.C. 4336a(e)").first.click()
    expect(page.get_by_role("dialog").locator("mark").first).to_be_visible()


def test_the_sample_answers_from_summaries(page, sample_app, fresh):
    fire = SitePage.afresh(page, f"{sample_app}/fire_recovery")
    damage = fresh.atlas("nepa").feature("HC-004").geometry
    fire.look_at(damage.x, damage.y, zoom=12)
    fire.click(damage.x, damage.y)
    expect(fire.context).to_contain_text("debris flow")
    card = fire.ask(PAGE_LIMIT)
    expect(card).to_contain_text("75 pages")
    expect(card.locator(".sc-quotation")).to_have_count(0)


def test_a_features_name_stays_text(page, serve, settings, tmp_path):
    name = "<img src=x onerror=alert(1)> ${alert(1)} `{{ 7*7 }}`"
    outline = shapely.geometry.mapping(shapely.box(-122, 43.7, -121.99, 43.71))
    unit = {"type": "Feature", "properties": {"id": "U1", "name": name}, "geometry": outline}
    (tmp_path / "units.geojson").write_text(
        json.dumps({"type": "FeatureCollection", "features": [unit]})
    )
    import_paths([tmp_path / "units.geojson"], settings)
    fire = SitePage(page, f"{serve(settings.home)}/fire_recovery")
    fire.click(-121.995, 43.705)
    expect(fire.body.locator(".leaflet-tooltip")).to_have_text(name)
    expect(fire.context.locator(".sc-site")).to_have_text(name)
