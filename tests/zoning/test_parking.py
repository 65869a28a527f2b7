import pytest

from core.errors import InputError
from core.zoning.districts import District
from core.zoning.parking.cars import calculate_parking
from core.zoning.requests import ParkingRequest
from core.zoning.uses.table import all_uses

CAFE = "restaurant-without-drive-through-facility"
FLATS = "multi-family-dwelling"


@pytest.fixture
def parking(fresh):
    def ask(district, *uses, **fields):
        request = ParkingRequest(uses=list(uses), **fields)
        return calculate_parking(request, District.parse(district), fresh.library)

    return ask


@pytest.mark.parametrize(
    ("district", "use", "size", "least", "most"),
    [
        ("LB2", CAFE, {"floor_area": 2500}, 3, 8),
        ("C9A(B)", CAFE, {"floor_area": 4001}, 5, 14),
        ("LB2", CAFE, {"floor_area": 5000, "storage_area": 1000}, 4, 14),
        ("LB2", CAFE, {"floor_area": 200}, 1, None),  # the maximum rounds down to 0
        ("RB1", "general-office", {"floor_area": 1200}, 3, None),
        ("RB1", "catering-service", {"floor_area": 2600}, 5, None),
        ("RM4", FLATS, {"units": 10}, 10, None),
        ("RM5", FLATS, {"units": 10}, 7, None),
        ("RM7", FLATS, {"units": 31, "housing": "elderly"}, 16, None),
        ("RM2", FLATS, {"units": 30, "housing": "elderly"}, 20, None),
        ("RM2", FLATS, {"units": 30, "housing": "public"}, 15, None),
        ("RT2", FLATS, {"units": 3}, None, None),
        ("RT4", "two-family-dwelling", {}, 0, 4),
        ("LB1", "funeral-home", {"floor_area": 150}, 4, None),
        ("RO2", "bed-and-breakfast", {"rooms": 3}, 4, None),
        ("LB2", "day-care-center", {}, 2, None),
        ("RB2", "light-motor-vehicle-sales-facility", {}, 0, None),
        ("LB2", "light-motor-vehicle-sales-facility", {}, None, None),
        ("C9G", CAFE, {}, 0, None),
        ("RED", FLATS, {}, 0, None),
    ],
)
def test_car_spaces(parking, district, use, size, least, most):
    finding = parking(district, {"use": use, **size})
    assert finding.outcome == "answered"
    assert (finding.result["min_spaces"], finding.result["max_spaces"]) == (least, most)
    assert finding.references[0].id == "295-403-2-a"


@pytest.mark.parametrize(
    ("use", "size", "long_term", "short_term"),
    [
        (FLATS, {"units": 9}, 3, 2),
        ("general-office", {"floor_area": 12000}, 0, 2),
        ("general-office", {"floor_area": 12001}, 3, 2),
        ("retail-establishment-general", {"floor_area": 90000}, 10, 20),
        ("manufacturing-light", {"floor_area": 9000}, 0, 2),
        ("manufacturing-light", {"floor_area": 50000, "office_area": 18000}, 3, 3),
        ("theater", {"screens": 3}, 3, 12),
        ("filling-station", {}, None, None),  # a special use: the board decides
    ],
)
def test_bicycle_spaces(parking, use, size, long_term, short_term):
    finding = parking("RB2", {"use": use, **size}, focus="bicycle")
    assert (finding.result["bike_long"], finding.result["bike_short"]) == (long_term, short_term)


@pytest.mark.parametrize(
    ("district", "uses", "focus", "missing"),
    [
        ("LB2", [], "car", ["use"]),
        ("LB2", [CAFE, FLATS], "car", ["floor_area", "units"]),
        ("RS5", ["religious-assembly"], "car", ["seats"]),
        ("C9G", [], "car", None),
        ("C9G", [CAFE], "bicycle", ["floor_area"]),
        ("RS5", ["school-elementary-or-secondary"], "car", None),
    ],
)
def test_only_a_fact_that_changes_the_answer_is_asked(parking, district, uses, focus, missing):
    finding = parking(district, *({"use": use} for use in uses), focus=focus)
    assert finding.result.get("missing") == missing


def test_the_downtown_exemption_leaves_the_maximum_open(parking):
    finding = parking("C9F(A)", {"use": CAFE, "floor_area": 2000})
    assert finding.summary == "No car parking spaces are required in C9F(A)."
    assert "downtown" in finding.references[0].excerpt
    assert "is 7 spaces" in finding.detail and "does not say" in finding.detail


@pytest.mark.parametrize(
    ("credits", "eligible", "least"),
    [
        ({}, True, 12),
        ({"transit": True}, None, 9),
        ({"transit": True}, False, 12),
        ({"shared": 3}, None, 10),
        ({"motorcycle": 9}, None, 11),
        ({"off_site": 40}, None, 0),
        ({"on_street": 2, "transit": True}, True, 8),
    ],
)
def test_only_claimed_credits_count(parking, credits, eligible, least):
    shop = {"use": "secondhand-store", "floor_area": 12000}
    result = parking("LB1", shop, credits=credits, transit_eligible=eligible).result
    assert (result["min_spaces"], result["max_spaces"]) == (least, 42)


def test_the_transit_reduction_is_offered_with_its_figure(parking):
    finding = parking("RM4", {"use": FLATS, "units": 10}, transit_eligible=True)
    offer = next(each for each in finding.result["credits"] if each["id"] == "transit")
    assert (offer["min_spaces"], offer["claimed"]) == (8, False)


def test_a_mix_adds_its_uses_and_shows_the_arithmetic(parking):
    finding = parking("LB2", {"use": FLATS, "units": 8}, {"use": "tavern", "floor_area": 1100})
    assert (finding.result["min_spaces"], finding.result["max_spaces"]) == (8, None)
    assert "Added the uses: 6 + 2 = 8." in finding.steps


@pytest.mark.parametrize("district", ["RT3", "LB2", "C9A", "C9E", "IH", "PK", "DPD", "RED"])
@pytest.mark.parametrize("focus", ["car", "bicycle"])
def test_supplying_what_is_asked_answers_for_every_use(parking, district, focus):
    for use in all_uses():
        missing = parking(district, {"use": use.id}, focus=focus).result.get("missing", [])
        finding = parking(district, {"use": use.id} | dict.fromkeys(missing, 70), focus=focus)
        assert finding.outcome == "answered" and finding.references, use.id


@pytest.mark.parametrize(
    "use", [{"use": "spaceport"}, {"use": CAFE, "floor_area": 900, "storage_area": 1000}]
)
def test_impossible_input_is_refused(parking, use):
    with pytest.raises(InputError):
        parking("LB2", use)
