"""A site plan as named layers and labels, which the map, the diagram and the files all draw."""

from typing import NamedTuple

from shapely.geometry import shape

from ...results import DrawnLine, Geometry, SitePlan
from ..figures import capitalized, written

CAUTION = "It is for a main building, and is not a survey or a zoning determination."
SETBACK_COLUMNS = ["Lot line", "Setback", "Section"]
SLAB = 1  # feet; the height of a building whose height is not given


class Look(NamedTuple):
    title: str
    color: str


LOOKS = {
    "lot": Look("Lot", "#37474f"),
    "buildable": Look("Buildable ground", "#1b9e77"),
    "setback": Look("Setback line", "#0b6b4f"),
    "unsettled_setback": Look("Setback not settled", "#b36b00"),
    "building": Look("Proposed building", "#5b7fa6"),
    "building_in_doubt": Look("May break out", "#e6ab02"),
    "building_outside": Look("Breaks out", "#d7301f"),
}


class Piece(NamedTuple):
    layer: str  # a key of LOOKS
    geometry: Geometry
    line: DrawnLine | None = None


class Solid(NamedTuple):
    geometry: Geometry
    layer: str
    base: float  # feet above the ground
    top: float


def pieces_of(drawing: SitePlan) -> list[Piece]:
    """From the bottom up, and none that is empty."""
    pieces = [Piece("lot", drawing["lot"]), Piece("buildable", drawing["buildable"])]
    if building := drawing["building"]:
        pieces += [
            Piece("building", building["inside"]),
            Piece("building_in_doubt", building["in_doubt"]),
            Piece("building_outside", building["outside"]),
        ]
    pieces += [
        Piece("setback" if each["sure"] else "unsettled_setback", each["setback_line"], each)
        for each in drawing["lines"]
    ]
    return [each for each in pieces if not shape(each.geometry).is_empty]


def solids_of(drawing: SitePlan) -> list[Solid]:
    """The building in 3D. Whatever is above the height limit breaks out, wherever it stands."""
    if not (building := drawing["building"]):
        return []
    height = building["height"] or SLAB
    allowed = min(building["allowed_height"] or height, height)
    sure = min(drawing["height"] or allowed, allowed)
    solids = [
        Solid(building["inside"], "building", 0, sure),
        Solid(building["inside"], "building_in_doubt", sure, allowed),
        Solid(building["inside"], "building_outside", allowed, height),
        Solid(building["in_doubt"], "building_in_doubt", 0, allowed),
        Solid(building["in_doubt"], "building_outside", allowed, height),
        Solid(building["outside"], "building_outside", 0, height),
    ]
    return [e for e in solids if e.top > e.base and not shape(e.geometry).is_empty]


def layers_in(drawing: SitePlan) -> list[str]:
    """Those that the 3D view's key names."""
    layers = {each.layer for each in solids_of(drawing)}
    layers |= set() if shape(drawing["buildable"]).is_empty else {"buildable"}
    return [each for each in LOOKS if each in layers]


def setback_rows(drawing: SitePlan) -> list[list[str]]:
    """Under SETBACK_COLUMNS."""
    return [[name_of(e), capitalized(e["required"]), e["citation"]] for e in drawing["lines"]]


def name_of(line: DrawnLine) -> str:
    name = capitalized(line["kind"].replace("_", " "))
    return f"{name}, {line['street']}" if line["street"] else name


def distance_of(line: DrawnLine) -> str:
    """Short enough to stand beside the line: "Rear 15 ft (295-505-2)"."""
    feet = f"{written(line['setback'])} ft"
    if not line["sure"]:
        feet = f"up to {feet}" if line["setback"] else "not settled"
    elif line["farthest"] is not None:
        feet = f"{written(line['setback'])} to {written(line['farthest'])} ft"
    return f"{capitalized(line['kind'].replace('_', ' '))} {feet} ({line['citation']})"


def warnings_of(drawing: SitePlan) -> list[str]:
    return list(filter(None, [drawing["misfit"], *drawing["warnings"]]))


def words_of(drawing: SitePlan) -> list[str]:
    """All that must be said with any view of it."""
    return [*drawing["caption"], *warnings_of(drawing), *drawing["notes"], CAUTION]
