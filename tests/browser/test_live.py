"""With nothing imported: the map services and Gemini, both on loopback."""

from playwright.sync_api import expect

from tests.browser.driver import SitePage
from tests.servers.arcgis import BRADY_STREET, ArcGISServer
from tests.servers.gemini import KEY, GeminiServer, error, parking_script

PARKING = "What parking do I need for a 3,000 sq ft restaurant?"


def test_a_served_parcel_gets_a_gemini_answer_and_a_failure_can_be_retried(page, serve, tmp_path):
    script = parking_script({"use": "restaurant", "floor_area": 3000})
    with ArcGISServer() as maps, GeminiServer(script, delay=0.5) as gemini:
        url = serve(tmp_path, SITECITE_LIVE="1", SITECITE_MIRROR=maps.url, **gemini.environment)
        site = SitePage(page, f"{url}/zoning")
        expect(page.get_by_text("sent to Google")).to_be_visible()
        expect(page.locator(".sc-banner")).to_have_count(0)
        site.look_at(*BRADY_STREET, zoom=18)
        assert any("LB2" in tip for tip in site.shapes())
        site.click(*BRADY_STREET)
        expect(site.context).to_contain_text("Brady", ignore_case=True)

        site.type(PARKING)
        expect(site.transcript).to_contain_text("Running calculate_parking")
        site.type("Is that the same for a cafe?")  # A second message, during the first answer.
        card = site.transcript.locator(".st-key-card_1")
        expect(card).to_contain_text("Gemini planner")
        expect(card).to_contain_text("the parking minimum is 3 spaces")
        expect(site.transcript.locator(".sc-kicker")).to_contain_text(["Gemini planner"] * 2)

        gemini.script = lambda request: error(429, "RESOURCE_EXHAUSTED", "Quota exceeded.")
        fallback = site.ask(PARKING)
        expect(fallback).to_contain_text("built-in planner")
        expect(fallback).to_contain_text("quota")
        gemini.script = script
        expect(site.press("Retry")).to_contain_text("Gemini planner")
        assert KEY not in page.content()
        assert KEY.encode() not in (tmp_path / "history.sqlite").read_bytes()
