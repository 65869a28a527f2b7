"""How much ground a garage or shed may cover in a residential district."""

from fractions import Fraction
from math import floor

from ...briefing import Finding
from ..datafiles import read_toml
from ..figures import exact, written
from ..requests import DimensionRequest
from ..worksheet import Worksheet

OUTBUILDINGS = ("garage", "shed", "deck", "pergola", "pavilion")
SIZED = ("garage", "shed")  # those with a limit on their footprint


def by_size(kind: str | None, area: float | None) -> str | None:
    """Size alone tells a shed from a garage."""
    if kind in SIZED and area:
        return (
            "shed"
            if area <= read_toml("dimensions/outbuildings.toml")["shed"]["sq_ft"]
            else "garage"
        )
    return kind


def size_outbuilding(request: DimensionRequest, sheet: Worksheet) -> Finding:
    rules = read_toml("dimensions/outbuildings.toml")
    shed, garage, coverage = rules["shed"], rules["garage"], rules["coverage"]
    area = exact(request.footprint or 0)
    is_shed = request.building == "shed" and area <= shed["sq_ft"]
    own, name = (shed, "shed") if is_shed else (garage, "garage")
    sheet.cite(own["citation"], coverage["citation"])
    sheet.fact(f"Largest {name}", f"{own['sq_ft']:,} sq ft")
    sheet.result |= {"value": own["sq_ft"], "unit": "sqft", "bound": "max", "building": name}
    sentences = [own["text"], coverage["text"]]
    if request.building == "shed" and not is_shed:
        sentences.insert(0, shed["text"])
        sheet.cite(shed["citation"])
    room = None
    if request.lot_area:
        room = floor(exact(request.lot_area) * coverage["percent"] / 100)
        working = f"{coverage['percent']}% of {written(request.lot_area)} sq ft is {room:,} sq ft"
        sheet.steps.append(f"{working}.")
        sheet.fact("Room for all outbuildings", f"{room:,} sq ft")
        sheet.result["outbuilding_area"] = room
        sentences.append(f"Here, {working}.")
    if not is_shed and (room is None or room < rules["small_lot"]["sq_ft"]):
        sheet.explain(rules["small_lot"]["text"], rules["small_lot"]["citation"])
    sheet.explain(rules["others"]["text"], rules["others"]["citation"])
    if area:
        excepted = 0 if is_shed else rules["small_lot"]["sq_ft"]
        sentences.insert(0, _verdict(area, own["sq_ft"], room, excepted))
    return sheet.finding(" ".join(sentences))


def _verdict(area: Fraction, largest: int, room: int | None, excepted: int) -> str:
    size = f"{written(area)} sq ft"
    if area > largest:
        return f"At {size} it is too large for a house or duplex lot."
    if room is None:
        return f"At {size} it is within the size limit, but it also depends on the lot's area."
    if area <= room:
        return f"At {size} it is within the size limits, if other outbuildings leave room."
    if area <= excepted:
        return f"At {size} it would need the exception for small lots."
    return f"At {size} it is too large for this lot."
