"""A site plan as named layers and labels, which the map, the diagram and the files all draw."""

from math import inf
from typing import NamedTuple

from shapely.geometry import shape

from ...results import DrawnLine, Geometry, SitePlan
from ..figures import capitalized, written

CAUTION = "It is for a main building, and is not a survey or a zoning determination."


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


def layers_in(drawing: SitePlan) -> list[str]:
    """The solids of the 3D view, in which a building may also break out upward."""
    layers = {each.layer for each in pieces_of(drawing) if not each.line} - {"lot"}
    if (building := drawing["building"]) and (height := building["height"]):
        allowed = building["allowed_height"] or height
        layers |= {"building_outside"} if height > allowed else set()
        layers |= (
            {"building_in_doubt"} if min(height, allowed) > (drawing["height"] or inf) else set()
        )
    return [each for each in LOOKS if each in layers]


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
