"""An invented street grid beside Water Street, with two real addresses."""

import shapely
from shapely import LineString, Point, box

from .sheet import Sheet

BLOCK_WIDTH, BLOCK_DEPTH, HALF_STREET = 130, 100, 9
SQUARE_FEET = 10.7639  # in a square metre

# From south to north, and from west to east.
STREETS = (
    *("PRETEND ST", "FABLE ST", "FICTION AV", "DEMO ST", "SAMPLE ST"),
    *("EXAMPLE AV", "STORYBOOK LA", "IMAGINARY ST", "MAKEBELIEVE RD"),
)
AVENUES = (
    *("WATER ST", "MOCKUP AV", "MYTH AV", "RIDDLE AV"),
    *("DAYDREAM AV", "FIGMENT AV", "WHIMSY AV", "NOWHERE AV"),
)
# North is up. A block has one district, or one for its south side and one for its north.
PLAN = """
C9A(A)  C9B(A)  RM6      RM4      RS5      RS3      RS1
C9F(A)  C9D(A)  RM7      RO2      RS6      RS5      RS2
C9F(B)  C9E     RO1      PK       RT4      RS6      RS4
C9C     C9F(C)  LB2/RM5  LB2/RT4  LB2/RT4  NS2/RT3  NS1/RT2
C9G     LB3     RM3/LB2  RT4/LB2  RT4/LB1  RT4/CS   RT1
C9G     C9H     PD       TL       RT4      RM2      RM1
IM      IM      RED      RB2      RB1      PK       RT4
IH      IL2     IL1      IC       IO2      IO1      PK
"""
LOTS_A_SIDE = {"RS1": 4, "RS2": 5, "RS3": 6, "RS4": 7, "RS": 8, "RT": 10, "RM": 5, "RO": 5}
LOTS_A_SIDE |= {"LB": 6, "NS": 6, "CS": 4, "RB": 2, "C9": 3, "IM": 3, "RED": 3, "I": 2}

VACANT = "8880"  # the City's land use code
SPLIT_LOT = "420 E SAMPLE ST"  # LB2 in front, RT4 behind
UNKNOWN_ZONING = "608 E FICTION AV"
CONDOMINIUM = "300 E STORYBOOK LA"
REAL_500 = box(9, 635, 62, 691)
REAL_125 = box(-105, 155, -9, 205)


def draw() -> Sheet:
    caveat = (
        "Sample data: the lots and streets are invented. 500 and 125 N Water St have their real "
        "tax keys and zoning (City of Milwaukee, 2025), on schematic outlines."
    )
    sheet = Sheet("zoning", (-87.9089, 43.0305), {"parcels": caveat})
    _streets(sheet)
    _real_addresses(sheet)
    for row, line in enumerate(reversed(PLAN.split("\n")[1:-1])):
        for column, districts in enumerate(line.split()):
            _block(sheet, column, row, districts)
    _narrow_lots(sheet)  # last, as a lot's tax key goes by its place in the drawing
    _overlays(sheet)
    return sheet


def _blocks(west: int, south: int, east: int, north: int) -> shapely.Polygon:
    """The ground between these streets' centre lines."""
    return box(west * BLOCK_WIDTH, south * BLOCK_DEPTH, east * BLOCK_WIDTH, north * BLOCK_DEPTH)


def _streets(sheet: Sheet) -> None:
    _, _, east, north = _blocks(0, 0, 7, 8).bounds
    for row, name in enumerate(STREETS):
        y = row * BLOCK_DEPTH
        sheet.add("streets", LineString([(0, y), (east, y)]), name=f"E {name}")
    for column, name in enumerate(AVENUES):
        x = column * BLOCK_WIDTH
        sheet.add("streets", LineString([(x, 0), (x, north)]), name=f"N {name}")
    for column in (1, 3, 5):
        corner = f"Sample St and {AVENUES[column].title()}"
        sheet.add("transit_stops", Point(column * BLOCK_WIDTH + 12, 405), name=f"Bus: {corner}")
    limits = box(-120, -25, east + 25, north + 60)
    sheet.add("city_limits", limits, name="Edge of the sample")
    # Invented overlays must not be read as clearing a real address.
    sheet.add("coverage", limits - (REAL_500 | REAL_125).buffer(-1), name="Sample")


def _real_addresses(sheet: Sheet) -> None:
    sheet.add("parcels", REAL_500, id="3920658000", name="500 N WATER ST", zoning="C9F(A)")
    sheet.add("parcels", REAL_125, id="3920231100", name="125 N WATER ST", zoning="C9G")
    water_street = {"direction": "N", "street": "WATER", "street_type": "ST"}
    for number in (117, 119, 125, 129):
        sheet.add("addresses", None, id="3920231100", number=number, **water_street)


def _block(sheet: Sheet, column: int, row: int, districts: str) -> None:
    inside = _blocks(column, row, column + 1, row + 1).buffer(-HALF_STREET)
    west, south, east, north = inside.bounds
    first_number = 100 * (column + 1)
    if districts in ("PK", "TL", "PD"):
        _lot(sheet, inside, f"{first_number} E {STREETS[row]}", districts, corner=True)
        return
    middle = (south + north) / 2
    sides = [(south, middle), (middle, north)]
    for side, (low, high) in enumerate(sides):
        district = districts.split("/")[-side]
        count = next(lots for prefix, lots in LOTS_A_SIDE.items() if district.startswith(prefix))
        width = (east - west) / count
        for place in range(count):
            lot = box(west + place * width, low, west + (place + 1) * width, high) - REAL_500
            address = f"{first_number + 4 * place + side} E {STREETS[row + side]}"
            if lot.area > 200:
                _lot(sheet, lot, address, district, corner=place in (0, count - 1))


def _narrow_lots(sheet: Sheet) -> None:
    """Along the northern edge, 30 by 125 ft: too small for four homes, for a what-if to change."""
    south = (len(STREETS) - 1) * BLOCK_DEPTH + HALF_STREET
    for place in range(24):
        west = 4 * BLOCK_WIDTH + 20 + place * 9.144
        address = f"{500 + 4 * place} E {STREETS[-1]}"
        _lot(sheet, box(west, south, west + 9.144, south + 38.1), address, "RT4", corner=False)


def _lot(sheet: Sheet, lot: shapely.Polygon, address: str, district: str, *, corner: bool) -> None:
    facts = {
        "name": address,
        "zoning": None if address == UNKNOWN_ZONING else district,
        "lot_area": round(lot.area * SQUARE_FEET, -1),
        "units": {"RS": 1, "RT": 2, "RM": 6}.get(district[:2], 0),
        "corner": corner,
        "true_outline": True,
        "land_use": VACANT if len(sheet.layers["parcels"]) % 4 == 0 else "In use",
    }
    if address in (CONDOMINIUM, SPLIT_LOT):
        facts["land_use"] = "In use"
    if facts["land_use"] == VACANT:
        facts["units"] = 0
    if address == CONDOMINIUM:
        facts["units"] = 1
    for _ in range(12 if address == CONDOMINIUM else 1):
        sheet.add("parcels", lot, id=f"999{len(sheet.layers['parcels']):04}000", **facts)
    if address == SPLIT_LOT:
        west, south, east, north = lot.bounds
        line = south + 0.6 * (north - south)
        sheet.add("zoning_districts", box(west, south, east, line), name=district)
        sheet.add("zoning_districts", box(west, line, east, north), name="RT4")


def _overlays(sheet: Sheet) -> None:
    main_street = box(2 * BLOCK_WIDTH, 350, 6 * BLOCK_WIDTH, 450)
    flood = shapely.Polygon([(390, -20), (520, 35), (700, 60), (820, 125), (930, 150), (930, -20)])
    for layer, name, shape in (
        ("tax_incremental_districts", "Sample Street TID", _blocks(1, 2, 4, 5)),
        ("historic_districts", "Sample Storybook Historic District", _blocks(4, 5, 6, 7)),
        ("overlay_zones", "Sample development incentive zone", _blocks(3, 1, 5, 2)),
        ("planned_developments", "Sample Commons planned development", _blocks(2, 2, 3, 3)),
        ("floodplains", "Sample flood zone AE", flood),
        ("business_improvement_districts", "Sample Street BID", main_street),
        ("opportunity_zones", "Sample opportunity zone", _blocks(0, 0, 3, 2)),
        ("neighborhoods", "Sample Heights", _blocks(2, 4, 7, 8)),
        ("neighborhoods", "Sample Flats", _blocks(2, 0, 7, 4)),
    ):
        sheet.add(layer, shape, name=name)
