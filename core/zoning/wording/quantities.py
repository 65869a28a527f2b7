"""The numbers in a message, and what each one counts."""

from dataclasses import dataclass

from .phrases import USE_KINDS, Message, Phrase

SQUARE_FEET = {"area": 1.0, "acres": 43_560.0, "square_metres": 10.7639}
THOUSANDS = ("k", "1000")  # "3k sf"; "3 thousand" arrives as "3 1000"
DWELLINGS = (
    "multi-family-dwelling",
    "attached-single-family-dwelling",
    "live-work-unit",
    "permanent-supportive-housing",
)
JOINING = {"is", "are", "of", "about", "around", "be", "will", "at", "roughly", "for", "to"}


@dataclass(frozen=True)
class Quantity:
    value: float
    unit: str  # a key of [unit] in the cues, with every area in sq ft; "" for a bare number
    start: int
    end: int
    part: str = ""  # for an area, a key of [part]; "" for floor area
    width: float | None = None  # of a "40x60"


def find_quantities(message: Message) -> list[Quantity]:
    found, place = [], 0
    while place < len(message.words):
        quantity = _read(message, place)
        place = quantity.end if quantity else place + 1
        if quantity and not message.is_denied(Phrase("", "", quantity.start, quantity.end)):
            found.append(quantity)
    found = (
        [
            q
            for q in found
            if q
            in message.standing(
                [o for o in found if (o.unit or q.unit, o.part) == (q.unit, q.part)]
            )
        ]
        if message.find("talk", "retracts")
        else found
    )
    named = message.affirmed("units_in")
    return [*(Quantity(int(p.value), "units", p.start, p.end) for p in named), *found]


def _read(message: Message, start: int) -> Quantity | None:
    words, end = message.words, start + 1
    value = words[start].number
    if value is None:
        return None
    forms = [word.form for word in words[end : end + 4]]
    sides = [form for form in forms if form not in ("ft", "feet", "foot")]
    if len(sides) > 1 and sides[0] in ("x", "by") and sides[1][0].isdecimal():
        end += forms.index(sides[1]) + 1
        end = unit.end if (unit := message.at(end, "unit")) else end
        part = _part(message, start, end)
        return Quantity(value * float(sides[1]), "area", start, end, part, width=value)
    if forms and forms[0] in THOUSANDS and value < 1000:
        value, end = value * 1000, end + 1
    name, end = _unit_after(message, end) or (_unit_before(message, start), end)
    if name in SQUARE_FEET:
        part = "lot_area" if name == "acres" else _part(message, start, end)
        return Quantity(round(value * SQUARE_FEET[name], 1), "area", start, end, part)
    if not name and value >= 100 and (part := _part(message, start, end)):
        return Quantity(value, "area", start, end, part)  # "500 of it is storage"
    return Quantity(value, name, start, end)


def _unit_after(message: Message, place: int) -> tuple[str, int] | None:
    """Looks past describing words: "3 legal public street spaces", "20 senior apartments"."""
    words = message.words
    for at in range(place, min(place + 8, len(words))):
        unit, use = message.at(at, "unit"), message.at(at, "use")
        if words[at].number is not None or words[at].sentence != words[place - 1].sentence:
            return None
        if unit and at == place:
            return unit.value, unit.end
        near = at - place < 3 and words[at].clause == words[place - 1].clause
        if unit and unit.value == "spaces" and (words[place - 1].number or 0) < 100:
            return unit.value, unit.end
        if near and unit and unit.value not in ("feet", "stories", "rooms"):
            return unit.value, unit.end
        if near and use and use.value in DWELLINGS and words[use.end - 1].typed.endswith("s"):
            return "units", at
        if words[at].form in JOINING or any(message.at(at, kind) for kind in USE_KINDS):
            return None
    return None


def _unit_before(message: Message, place: int) -> str:
    """Reads "seats 250" and "the floor area is about 3000"."""
    at = place - 1
    while at > 0 and message.words[at].form in JOINING:
        at -= 1
    if at < 0 or message.words[at].clause != message.words[place].clause:
        return ""
    if (measure := message.at(at, "measure")) and measure.value == "floor_area":
        return "area"
    unit = message.at(at, "unit")
    has_its_own_number = unit and unit.start and message.words[unit.start - 1].number is not None
    return unit.value if unit and not has_its_own_number and unit.value != "spaces" else ""


def _part(message: Message, start: int, end: int) -> str:
    words = message.words
    for at in range(end, min(end + 5, len(words))):
        use, part = message.at(at, "use"), message.at(at, "part")
        if words[at].clause != words[start].clause or words[at].number is not None:
            break
        if part and not (use and use.end - use.start > 1):  # "funeral parlor" is a whole use
            return part.value
        if words[at].form in ("on", "in", "with", "and", "for", "at") or any(
            message.at(at, kind) for kind in USE_KINDS
        ):
            return ""
    for at in range(start - 1, max(start - 5, -1), -1):
        if words[at].clause != words[start].clause or words[at].number is not None:
            break
        if part := message.at(at, "part"):
            return part.value
        if words[at].form not in JOINING and not message.at(at, "code"):
            break
    return ""
