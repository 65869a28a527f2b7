import io
import json

import docx
import ezdxf
import pytest
import shapely
from PIL import Image
from shapely import Polygon, box
from shapely.geometry import shape

from core.agent.loop import Agent
from core.briefing import ToolCall
from core.errors import InputError
from core.exports.word import markdown_to_docx
from core.geo.measure import to_feet
from core.zoning.envelope.files import site_plan_file
from core.zoning.envelope.layers import distance_of
from tests.zoning.test_measuring import DUPLEX, MAIN, WEST
from tests.zoning.town import ORIGIN, checked, key, town

CORNER, INTERIOR, WIDE, SHOP, TRIANGLE, TINY = range(6)


@pytest.fixture(scope="module")
def street(tmp_path_factory):
    lots = [
        box(0, 0, 40, 120),
        box(100, 0, 130, 120),
        {"shape": box(200, 0, 260, 150), "ZONING": "RS5"},
        {"shape": box(300, 0, 350, 100), "ZONING": "LB2"},
        Polygon([(400, 0), (500, 0), (400, 100)]),
        box(600, 0, 630, 20),
    ]
    return town(tmp_path_factory.mktemp("street"), lots, MAIN | WEST)


def drawn(street, lot, plan=DUPLEX, **building):
    site = {"feature": key(lot), "neighbor_setbacks": [10, 14]}
    return checked(street, site, **plan, building=building).result


def ground(result):
    return to_feet(shape(result["envelope"]["geometry"]), ORIGIN).bounds


def areas(result):
    building = result["site_plan"]["building"]
    return [shape(building[part]).area for part in ("inside", "in_doubt", "outside")]


def test_each_setback_is_on_its_own_side(street):
    result = drawn(street, INTERIOR)
    assert ground(result) == pytest.approx((101.5, 10, 127, 105), abs=0.05)  # west is the narrow
    envelope = result["envelope"]
    assert envelope["footprint_area"] == pytest.approx(25.5 * 95, abs=2)
    assert (envelope["height"], envelope["sure"]) == (48, True)
    assert {line["citation"] for line in result["site_plan"]["lines"]} == {"295-505-2"}


def test_a_corner_lot_has_a_side_street_setback_and_a_shorter_rear_one(street):
    assert ground(drawn(street, CORNER)) == pytest.approx((3, 10, 37, 110), abs=0.05)


def test_a_shop_may_fill_its_lot(street):
    shop = {"uses": [{"use": "retail-establishment-general"}]}
    envelope = drawn(street, SHOP, shop)["envelope"]
    assert (envelope["footprint_area"], envelope["height"]) == (pytest.approx(5000, abs=2), 60)


def test_the_sides_make_their_total_where_the_plan_leaves_room(street):
    house = {"uses": [{"use": "single-family-dwelling"}]}
    plain = drawn(street, WIDE, house)
    assert ground(plain)[::2] == pytest.approx((206, 254), abs=0.05)
    assert plain["envelope"]["most_footprint"] == 2700  # 30% of the lot
    lopsided = drawn(street, WIDE, house, setbacks={"side": [9, 3]})
    assert ground(lopsided)[::2] == pytest.approx((203, 251), abs=0.05) and areas(lopsided)[2] == 0
    assert areas(drawn(street, WIDE, house, setbacks={"side": [4, 7]}))[2] > 0


def test_an_unknown_front_setback_is_drawn_at_its_farthest_and_breaks_nothing(street):
    result = checked(street, INTERIOR, **DUPLEX, building={"setbacks": {"front": 5}}).result
    assert ground(result)[1] == pytest.approx(20, abs=0.05) and not result["envelope"]["sure"]
    _, in_doubt, outside = areas(result)
    assert in_doubt > 0 and outside == 0
    assert "Give the neighbors' setbacks" in " ".join(result["site_plan"]["notes"])


def test_the_building_is_red_just_where_it_breaks_out(street):
    yards = {"front": 12, "side": [2, 3], "rear": 5}
    result = drawn(street, INTERIOR, height=52, setbacks=yards)
    assert areas(result) == pytest.approx([25 * 93, 0, 25 * 10], abs=3)
    building = result["site_plan"]["building"]
    assert (building["height"], building["allowed_height"]) == (52, 48)


@pytest.mark.parametrize("lot", [CORNER, INTERIOR, TRIANGLE])
def test_a_footprint_that_fits_is_drawn_at_its_size_and_inside(street, lot):
    assert areas(drawn(street, lot, footprint=1100)) == pytest.approx([1100, 0, 0], abs=5)


def test_a_footprint_too_large_for_the_setbacks_is_said_to_be(street):
    result = drawn(street, INTERIOR, footprint=2500)
    assert sum(areas(result)) == pytest.approx(2500, abs=5) and areas(result)[2] > 0
    site = {"feature": key(INTERIOR), "neighbor_setbacks": [10, 14]}
    summary = checked(street, site, **DUPLEX, building={"footprint": 2500}).content.summary
    assert summary.startswith("The footprint of 2,500 sq ft does not fit")


def test_a_farthest_setback_is_labelled_and_a_typed_corner_does_not_guess_its_compass(street):
    site = {"district": "RT4", "lot_width": 50, "lot_depth": 120, "corner": True}
    labels = map(distance_of, checked(street, site, **DUPLEX).result["site_plan"]["lines"])
    assert {"Side street 3 to 15 ft (295-505-2)", "Side up to 3 ft (295-505-2)"} < set(labels)


def test_what_stands_already_is_not_red(street):
    yards = {"setbacks": {"rear": 5}}
    site = {"feature": key(INTERIOR)}
    result = checked(street, site, **DUPLEX, work="addition", building=yards, existing=yards).result
    assert areas(result)[2] == 0


def test_a_lot_with_no_room_says_so(street):
    result = drawn(street, TINY, height=20)
    assert result["envelope"]["footprint_area"] == 0
    assert result["site_plan"]["caption"][0] == "The setbacks leave no ground to build on."
    assert Image.open(io.BytesIO(site_plan_file(".png", result["site_plan"]))).size == (1300, 1000)


@pytest.mark.parametrize("site", [{"district": "RT4"}, {"feature": key(INTERIOR)}])
def test_typed_sizes_draw_a_plain_rectangle_with_no_place_on_the_map(street, site):
    site = site | {"lot_width": 60, "lot_depth": 100, "neighbor_setbacks": [10, 14]}
    result = checked(street, site, **DUPLEX).result
    assert "envelope" not in result and result["site_plan"]["origin"] is None
    assert shape(result["site_plan"]["buildable"]).area == pytest.approx(55.5 * 75)
    with pytest.raises(InputError, match="no place on the map"):
        site_plan_file(".geojson", result["site_plan"])


def test_it_follows_the_sheet_and_another_front_is_one_press_away(street):
    agent = Agent(street)
    conversation = agent.start("zoning", key(CORNER))
    first = agent.ask(
        conversation, "Check", call=ToolCall(name="check_proposal", arguments={"proposal": DUPLEX})
    )
    [other] = [a for a in first.content.suggested_actions if "front" in a.label]
    assert other.label == "Put the front on N 1ST ST"
    second = agent.ask(conversation, other.label, call=other.call)
    assert (first.result["lot"]["width"], second.result["lot"]["width"]) == (40, 120)
    assert ground(second.result)[0] == pytest.approx(20, abs=0.05)


def test_the_files_hold_the_same_drawing(street):
    result = drawn(street, INTERIOR, height=30, setbacks={"rear": 5})
    drawing, area = result["site_plan"], result["envelope"]["footprint_area"]
    features = json.loads(site_plan_file(".geojson", drawing))["features"]
    [buildable] = [f for f in features if f["properties"]["layer"] == "buildable"]
    assert buildable["geometry"] == result["envelope"]["geometry"]
    lines = [f["properties"] for f in features if f["properties"]["layer"] == "setback"]
    assert sorted(each["setback_ft"] for each in lines) == [1.5, 3, 10, 15]

    cad = ezdxf.read(io.StringIO(site_plan_file(".DXF", drawing).decode()))
    [outline] = cad.modelspace().query('LWPOLYLINE[layer=="BUILDABLE"]')
    assert shapely.Polygon(outline.get_points("xy")).area == pytest.approx(area, abs=1)
    assert (cad.units, outline.dxf.thickness, cad.audit().has_errors) == (ezdxf.units.FT, 48, False)
    assert cad.modelspace().query('*[layer=="BUILDING_OUTSIDE"]')
    assert "Rear 15 ft (295-505-2)" in [each.dxf.text for each in cad.modelspace().query("TEXT")]


def test_the_memo_has_the_diagram(street):
    agent = Agent(street)
    conversation = agent.start("zoning", key(INTERIOR))
    agent.ask(
        conversation, "Check", call=ToolCall(name="check_proposal", arguments={"proposal": DUPLEX})
    )
    [memo] = agent.ask(conversation, "Memo", call=ToolCall(name="write_memo")).content.attachments
    word = docx.Document(io.BytesIO(markdown_to_docx(memo.body)))
    assert len(word.inline_shapes) == 1
    assert not any("base64" in each.text for each in word.paragraphs)


@pytest.mark.parametrize("source", ["data:image/png;base64,AAAA", "https://example.org/a.png"])
def test_a_damaged_or_distant_picture_leaves_its_words(source):
    word = docx.Document(io.BytesIO(markdown_to_docx(f"![Site diagram]({source})")))
    assert not word.inline_shapes and word.paragraphs[0].text == "Site diagram"


def test_the_command_writes_drawings(sitecite, tmp_path):
    path = tmp_path / "plan.json"
    path.write_text(json.dumps({"site": {"address": "500 E Demo St"}, **DUPLEX}))
    assert sitecite("check", path, "--drawing", tmp_path / "lot.dxf")[0] == 0
    assert ezdxf.readfile(tmp_path / "lot.dxf").modelspace().query('*[layer=="LOT"]')
    assert "must end in .dxf" in sitecite("check", path, "--drawing", tmp_path / "lot.svg")[0]
    path.write_text(json.dumps({"site": {"district": "RT4"}, **DUPLEX}))
    assert "An envelope needs" in sitecite("check", path, "--drawing", tmp_path / "no.dxf")[0]
