"""A schematic Cedar Creek Fire. Its name, id, date, place and size are real; the rest is drawn."""

from collections.abc import Sequence

import numpy as np
import shapely
from shapely import LineString, Point, Polygon, affinity, box

from core.geo.measure import SQUARE_METRES_PER_ACRE

from .sheet import Sheet

Course = Sequence[tuple[float, float]]

KM = 1000
# Each sector's centre, in kilometres from the middle of the fire, and its burn severity.
SECTORS = {
    "NW-1": (-13.0, 2.0, "low"),
    "NW-2": (-9.5, 6.5, "moderate"),
    "NW-3": (-2.5, 7.5, "moderate"),
    "NW-4": (-5.5, 2.0, "high"),
    "NE-1": (3.5, 7.0, "low"),
    "NE-2": (10.0, 6.0, "moderate"),
    "NE-3": (2.0, 1.5, "high"),
    "NE-4": (11.5, 1.0, "low"),
    "SW-1": (-12.5, -3.5, "moderate"),
    "SW-2": (-6.0, -3.0, "moderate"),
    "SW-3": (-7.0, -8.0, "low"),
    "SE-1": (0.5, -5.0, "high"),
    "SE-2": (6.5, -2.5, "moderate"),
    "SE-3": (8.0, -7.5, "low"),
}
TRAILS: dict[str, Course] = {
    "Sample Hollow Creek Trail": [(-15, 0.4), (-11, 1.2), (-8, 0.2), (-4, 0.4), (0, 2), (4, 4)],
    "Sample Ridge Trail": [(-9, -8), (-5, -6.4), (-1, -7), (3, -5), (6, -2), (9, 2), (10, 6)],
}
# Id, trail, how far along it, kind of damage, and severity from 1 to 5.
DAMAGE = [
    ("HC-001", 0, 0.10, "hazard trees", 2),
    ("HC-002", 0, 0.25, "tread erosion", 3),
    ("HC-003", 0, 0.38, "bridge failure", 5),
    ("HC-004", 0, 0.52, "debris flow", 4),
    ("HC-005", 0, 0.75, "tread erosion", 2),
    ("RT-001", 1, 0.20, "hazard trees", 3),
    ("RT-002", 1, 0.42, "culvert failure", 3),
    ("RT-003", 1, 0.85, "bridge failure", 4),
]
RIVER = [(-20, 9), (-15, 7.4), (-11, 8.4), (-6, 7), (-1, 8.2), (4, 7), (8, 4.6), (13, 3.4)]
CREEKS: dict[str, Course] = {
    "Sample Hollow Creek": [(1, 0.2), (-3, -0.9), (-7, -0.4), (-11, 0.2), (-15, -1), (-20, 0)],
    "Sample Ember Creek": [(5, -3.5), (2, -3), (-2, -4.6), (-6, -4.4), (-10, -6.4), (-16, -11)],
    "Sample Ash Creek": [(0.5, 3.2), (-0.6, 4.6), (-0.4, 6.2), (-1.2, 7.9)],
}


def draw() -> Sheet:
    caveat = "Sample data: a schematic outline of about the real fire's size and place."
    sheet = Sheet("nepa", (-122.17, 43.73), {"fires": caveat})
    perimeter = _patch(0, 0, 127_000, stretch=1.65, turn=0.6)
    sheet.add(
        "fires",
        perimeter,
        id="2022-ORWIF-220180",
        name="Cedar Creek",
        discovered="2022-08-01",
        state="OR",
        acres=127_000,
        forest="Willamette National Forest",
    )
    _sectors(sheet, perimeter)
    _land(sheet)
    _water(sheet)
    _trails(sheet)
    return sheet


def _patch(x: float, y: float, acres: float, *, stretch: float = 1.3, turn: float = 0) -> Polygon:
    """An irregular shape of an exact area."""
    angle = np.linspace(0, 2 * np.pi, 240 if acres > 5000 else 60, endpoint=False)
    waves = ((3, 0.07), (5, 0.06), (8, 0.035), (13, 0.02), (23, 0.01))
    radius = 1 + sum(height * np.sin(count * (angle + turn) + count) for count, height in waves)
    shape = Polygon(np.column_stack([stretch * radius * np.cos(angle), radius * np.sin(angle)]))
    scale = (acres * SQUARE_METRES_PER_ACRE / shape.area) ** 0.5
    return affinity.affine_transform(shape, [scale, 0, 0, scale, x * KM, y * KM])


def _winding(corners: Course) -> LineString:
    points = np.array(corners, dtype=float) * KM
    for _ in range(3):  # Chaikin's corner cutting
        cuts = np.stack([3 * points[:-1] + points[1:], points[:-1] + 3 * points[1:]], axis=1) / 4
        points = np.vstack([points[:1], cuts.reshape(-1, 2), points[-1:]])
    return LineString(points)


def _sectors(sheet: Sheet, perimeter: Polygon) -> None:
    centres = shapely.MultiPoint([(x * KM, y * KM) for x, y, _ in SECTORS.values()])
    cells = shapely.voronoi_polygons(centres, extend_to=perimeter.buffer(KM), ordered=True)
    for (name, (_, _, severity)), cell in zip(SECTORS.items(), cells.geoms, strict=True):
        sector = cell & perimeter
        sheet.add(
            "sectors",
            sector,
            id=name,
            name=f"Sector {name}",
            severity=severity,
            fire_id="cedar-creek-2022",
        )
        sheet.add("burn_severity", sector, name=severity.capitalize())


def _land(sheet: Sheet) -> None:
    forest = box(-21 * KM, -14 * KM, 21 * KM, 14 * KM)
    habitat = _patch(-7.4, 4.4, 4200, turn=1.0)
    wilderness = _patch(10.5, 3.5, 30_000, stretch=0.9, turn=2.0)
    roadless = _patch(1.5, -8.2, 7500, stretch=1.7, turn=0.3)
    sheet.add("coverage", forest, name="Sample")
    sheet.add("national_forests", forest, name="Willamette National Forest")
    sheet.add("critical_habitat", habitat, name="Northern spotted owl")
    sheet.add("critical_habitat", _patch(-13, -5, 2600, turn=2.4), name="Northern spotted owl")
    sheet.add("wilderness", wilderness, name="Sample Lakes Wilderness")
    sheet.add("roadless_areas", roadless, name="Sample Ridge Roadless Area")
    sheet.add("historic_places", Point(-3.5 * KM, -8 * KM), name="Sample Ridge Lookout")
    units = {
        "SU-1": _patch(-3.2, 2.0, 180, turn=0.4),
        "SU-2": _straddling(_patch(-6.0, 2.0, 320, turn=1.3), habitat, 90, (0, 1)),
        "SU-3": _straddling(_patch(2.0, 1.0, 210, turn=2.1), wilderness, 70, (1, 0)),
        "SU-4": _patch(1.5, -7.2, 150, turn=2.9),
        "SU-5": _patch(-6.0, -4.6, 640, turn=0.9),
    }
    for name, unit in units.items():
        sheet.add("units", unit, id=name, name=f"Salvage unit {name}", fire_id="cedar-creek-2022")


def _straddling(unit: Polygon, area: Polygon, acres: float, way: tuple[int, int]) -> Polygon:
    """The unit moved, a metre at a time, until that many of its acres lie in the area."""
    while (unit & area).area < acres * SQUARE_METRES_PER_ACRE:
        unit = affinity.translate(unit, *way)
    return unit


def _water(sheet: Sheet) -> None:
    river = _winding(RIVER)
    lake = _patch(14.6, 2.4, 3200, stretch=0.65, turn=1.5)
    for name, line in {
        "Sample River": river,
        **{n: _winding(c) for n, c in CREEKS.items()},
    }.items():
        sheet.add("streams", line, name=name)
    sheet.add("lakes", lake, name="Sample Lake")
    sheet.add("wild_scenic_rivers", river.buffer(400, quad_segs=3), name="Sample River corridor")
    sheet.add("floodplains", river.buffer(120, quad_segs=3), name="Sample River flood zone A")
    for x, y in ((11.8, -0.6), (-12.4, -0.2), (6.2, 5.8)):
        sheet.add("wetlands", _patch(x, y, 90, turn=x), name="Sample wet meadow")
    sheet.add("drinking_water_sources", _patch(-16.5, 6, 6000), name="Sample town water intake")
    for half, edge in (("River", 14), ("Ember Creek", -14)):
        divide = [(21, -1), (8, -2.6), (-2, -2), (-12, -3), (-21, -2.4), (-21, edge), (21, edge)]
        sheet.add("watersheds", Polygon(np.array(divide) * KM), name=f"Sample {half} watershed")


def _trails(sheet: Sheet) -> None:
    lines = [(name, _winding(corners)) for name, corners in TRAILS.items()]
    for name, line in lines:
        sheet.add("trails", line, name=name)
    for point_id, trail, along, kind, severity in DAMAGE:
        name, line = lines[trail]
        sheet.add(
            "damage_points",
            line.interpolate(along, normalized=True),
            id=point_id,
            name=f"{point_id} {kind}",
            damage_type=kind,
            severity=severity,
            trail=name,
            fire_id="cedar-creek-2022",
        )
