"""Turning a message's numbers and describing words into what the rule tables ask for."""

from typing import Any

from .naming import Mention
from .phrases import Message, Phrase
from .quantities import Quantity

Fields = dict[str, Any]
COUNTS = ("units", "seats", "beds", "rooms", "classrooms", "screens")
CREDIT_ORDER = ("motorcycle", "public_lot", "shared", "shortfall", "on_street", "off_site")
MEASURE_ORDER = (
    *("dwelling_units", "lot_area_per_roomer", "lot_area_per_unit", "sidewall_height"),
    *("multiple_buildings", "glazing", "build_out", "lot_coverage", "setbacks", "stories"),
    *("height", "lot_width", "lot_area", "building_depth", "separation", "floor_area", "all"),
)
EDGE_ORDER = (
    *("rear_street_setback", "side_street_setback", "combined_side_setback"),
    *("side_setback", "rear_setback", "front_setback"),
)
BUILDINGS = {
    "single-family-dwelling": "house",
    "two-family-dwelling": "duplex",
    "attached-single-family-dwelling": "townhouse",
    "multi-family-dwelling": "apartments",
    "permanent-supportive-housing": "apartments",
    "accessory-dwelling-unit": "adu",
}


def impossible_size(quantities: list[Quantity]) -> Quantity | None:
    """Zero, or more than the rule tables accept."""
    limits = dict.fromkeys((*COUNTS, "stories"), 1e6) | {"area": 1e9}
    sizes = (q for q in quantities if q.unit in limits and q.part != "storage_area")
    return next((q for q in sizes if not 1 <= q.value <= limits[q.unit]), None)


def sizes_of(message: Message, quantities: list[Quantity]) -> Fields:
    """The fields of an `Occupancy` that these numbers give."""
    sizes: Fields = {q.unit: round(q.value) for q in quantities if q.unit in COUNTS}
    for area in (q for q in quantities if q.unit == "area"):
        adds = "adds" in message.lead_in(area.start)
        if area.part == "storage_area":
            sizes["storage_area"] = area.value
        if area.part in ("", "storage_area") and adds and "floor_area" in sizes:
            sizes["floor_area"] += area.value
        elif not area.part:
            sizes.setdefault("floor_area", area.value * _floors(message, area, quantities))
    if room := next((q for q in quantities if q.part == "counted_room"), None):
        sizes["floor_area"] = room.value
    if housing := message.affirmed("housing"):
        sizes["housing"] = max(phrase.value for phrase in housing)  # public before elderly
    return sizes


def sizes_by_use(
    message: Message, mentions: list[Mention], quantities: list[Quantity]
) -> list[tuple[Mention, Fields]]:
    """For a mixed use: each number goes to the use named nearest it."""

    def distance(mention: Mention, quantity: Quantity) -> float:
        apart = message.words[mention.start].clause != message.words[quantity.start].clause
        lodges = mention.choices[0] in BUILDINGS
        unfit = (quantity.unit == "units") != lodges
        gap = mention.start - quantity.end
        return (gap if gap >= -1 else quantity.start - mention.end + 1.5) + 5 * apart + 20 * unfit

    owned: dict[Mention, list[Quantity]] = {mention: [] for mention in mentions}
    for quantity in quantities if mentions else []:
        if quantity.unit in COUNTS or (quantity.unit == "area" and quantity.part != "lot_area"):
            owned[min(mentions, key=lambda mention: distance(mention, quantity))].append(quantity)
    return [(mention, sizes_of(message, own)) for mention, own in owned.items() if own]


def credits_claimed(message: Message, quantities: list[Quantity]) -> Fields:
    """The fields of `Credits`. A credit that is refused comes back as zero, to undo a claim."""
    claimed: Fields = {}
    cues = [cue for cue in message.find("credit") if cue.value in CREDIT_ORDER]
    for count in (q for q in quantities if q.unit == "spaces" or (not q.unit and q.value < 100)):
        sentence = message.words[count.start].sentence
        near = [
            cue
            for cue in cues
            if message.words[cue.start].sentence == sentence
            and _gap(cue, count) < (7 if count.unit else 2)
            and count == min(quantities, key=lambda q: (q.unit not in ("spaces", ""), _gap(cue, q)))
        ]
        if near:
            claimed[min((cue.value for cue in near), key=CREDIT_ORDER.index)] = round(count.value)
    # Being near a bus stop is not yet a claim: the reduction is offered until it is asked for.
    is_asked_for = message.find("credit", "any") or any(q.unit == "percent" for q in quantities)
    if (transit := message.find("credit", "transit")) and is_asked_for:
        claimed["transit"] = not any("denies" in message.lead_in(c.start, 5) for c in transit)
    refused = [cue for cue in message.find("credit", "any") if message.is_denied(cue)]
    if any(
        message.words[cue.start - 1].form in ("any", "no", "without", "before") for cue in refused
    ):
        return dict.fromkeys(CREDIT_ORDER, 0) | {"transit": False}
    return claimed


def lot_facts(message: Message, quantities: list[Quantity]) -> Fields:
    """The fields of a `DimensionRequest` that describe the lot."""
    facts: Fields = {}
    for phrase in message.find("lot"):
        facts["corner_lot"] = (phrase.value == "corner") != message.is_denied(phrase)
    for phrase in message.find("near"):
        facts["near_residential"] = "denies" not in message.lead_in(phrase.start, reach=6)
    for quantity in quantities:
        if quantity.part in ("lot_area", "open_space"):
            facts[quantity.part] = quantity.value
        if quantity.part == "lot_area" and quantity.width:
            facts["lot_width"] = quantity.width
        elif quantity.unit in ("feet", "") and (
            _width_beside(message, quantity) or (quantity.unit and message.at(quantity.end, "part"))
        ):
            facts["lot_width"] = quantity.value
    return facts


def dimension_asked(
    message: Message, quantities: list[Quantity], known: str | None = None
) -> Fields:
    """The fields of a `DimensionRequest` that say which figure is wanted."""
    stated = {_width_beside(message, quantity) for quantity in quantities}
    named = {p.value for p in message.affirmed("measure") if p not in stated}
    edges = _edges(message)
    if message.find("side"):
        edges.add("side_setback")
    if edges and (message.find("topic", "distance") or (not named and _says_yard(message))):
        named.add("setbacks")
    is_of_a_yard = "floor_area" in named and _says_yard(message) and not message.find("use")
    if edges and ("building_depth" in named or is_of_a_yard):  # how deep or big a yard must be
        named.add("setbacks")
    if not named and message.find("share") and message.find("part", "lot_area"):
        named.add("lot_coverage")
    asked: Fields = {}
    if measure := known or next((each for each in MEASURE_ORDER if each in named), None):
        asked["measure"] = measure
        if measure in ("glazing", "build_out"):
            asked["street"] = "secondary" if "side_street_setback" in edges else "primary"
    several = len(edges & set(EDGE_ORDER[3:])) > 1 and not message.find("side")
    if edges and not several:
        asked["edge"] = min(edges, key=EDGE_ORDER.index)
    if side := message.first("side"):
        asked["side"] = side
    bounds = {phrase.value for phrase in message.find("bound")}
    if "limit" in bounds:  # a size limit is a maximum, but a density limit is a minimum
        bounds = bounds - {"limit"} or ({"max"} if measure == "floor_area" else set())
    if measure == "lot_area_per_unit":
        bounds = set()
    if len(bounds) == 1:
        asked["bound"] = bounds.pop()
    elif not bounds and message.find("obliges") and measure in ("height", "floor_area"):
        asked["bound"] = "min"
    elif not bounds and measure == "floor_area" and message.find("asks", "permission"):
        asked["bound"] = "max"
    if stories := next((q for q in quantities if q.unit == "stories"), None):
        asked["stories"] = round(stories.value)
    elif named_stories := message.first("stories_in"):
        asked["stories"] = int(named_stories)
    feet = [q.value for q in quantities if q.unit in ("feet", "") and q.value < 200]
    if feet and any(word.form.startswith("neighbo") for word in message.words):
        asked["neighbor_setbacks"] = feet[:2]
    elif feet and message.find("building", "deck"):
        asked["deck_height"] = feet[0]
    return asked


def _edges(message: Message) -> set[str]:
    """Leaves out one that says where a building stands: the side setback of a backyard shed."""
    edges = message.find("edge")
    asked = [
        edge
        for edge in edges
        if not (message.at(edge.end, "use") or message.at(edge.end, "building"))
        and message.text(max(edge.start - 2, 0), edge.start) not in ("in my", "in our", "in the")
    ]
    return {edge.value for edge in asked or edges}


def _says_yard(message: Message) -> bool:
    """Asks for "the minimum rear yard" or "combined side yards", not what may go in one."""
    sized = (
        message.find("asks", "amount")
        or message.find("measure")
        or message.find("edge", "combined_side_setback")
    )
    is_terse = message.find("code") and not message.find("asks")
    return (
        bool(sized or is_terse)
        and not message.unexplained
        and any(w.form == "yard" for w in message.words)
    )


def _width_beside(message: Message, quantity: Quantity) -> Phrase | None:
    """The word "wide" in "40 ft wide", which states a width and does not ask for one."""
    places = (quantity.end, quantity.start - 1, quantity.start - 2)
    beside = (message.at(at, "measure") for at in places if quantity.unit in ("feet", ""))
    return next((phrase for phrase in beside if phrase and phrase.value == "lot_width"), None)


def _floors(message: Message, area: Quantity, quantities: list[Quantity]) -> float:
    each = any(_gap(link, area) < 2 for link in message.find("link", "each"))
    return next((q.value for q in quantities if q.unit == "stories" and each), 1)


def _gap(phrase: Phrase, quantity: Quantity) -> int:
    return max(phrase.start - quantity.end, quantity.start - phrase.end, 0)
