"""The odds of each kind of question, in the light of what else the message holds."""

from .examples import Odds
from .intent import is_sized
from .reading import Reading
from .sizes import EDGE_ORDER

KINDS = ("use", "parking", "bicycle", "facts", "text")  # any other label is a dimension
CUED, UNASKED, UNLIKELY = 3.0, 0.25, 0.02  # what a cue does to the odds
SHARES = ("lot_coverage", "glazing", "build_out")
PER_UNIT = {"per", "each", "every", "apiece", "density", "dense", "unit", "ratio"}


def kind_of(label: str) -> str:
    return label if label in KINDS else "dimension"


def measure_of(label: str) -> str:
    name = label.split()[0]
    return "setbacks" if name in EDGE_ORDER else name


def weighed(odds: Odds, reading: Reading) -> Odds:
    """The odds, given what the gist left out: the cues, the sizes and the district."""
    message, measure = reading.message, reading.dimension.get("measure")
    is_sized_use = bool(reading.subjects) and is_sized(reading) and not measure
    has_spaces = any(quantity.unit == "spaces" for quantity in reading.quantities)
    factors = {
        "use": UNLIKELY if reading.wants_a_figure else _leaning_to_use(reading),
        "parking": (CUED if reading.asks("parking", "cars") or has_spaces else 1)
        * (CUED if is_sized_use else 1),
        "bicycle": CUED**2 if message.affirmed("asks", "bicycle") else 1,
        "text": 0.4 if reading.districts else 1,
        "facts": UNASKED if reading.wants_a_figure or reading.asks("amount") else 1,
    }
    # With nothing to suggest a number, "windows" or "cars" more likely describe the use.
    unasked = 1 if suggests_a_number(reading) or not reading.subjects else UNASKED
    scaled = {
        label: chance
        * _fit(measure_of(label), reading)
        * factors.get(label, CUED if measure_of(label) == measure else 1)
        * (1 if label in ("use", "facts", "text") else unasked)
        for label, chance in odds.items()
    }
    total = sum(scaled.values())
    return {label: chance / total for label, chance in scaled.items()}


def _fit(measure: str, reading: Reading) -> float:
    """How well a measure suits the terms that the answer is wanted in."""
    forms = {word.form for word in reading.message.words}
    if measure == "lot_area_per_unit" and forms.isdisjoint(PER_UNIT):
        return UNASKED
    if measure == "floor_area" and reading.dimension.get("measure") == "lot_area":
        return UNASKED**2  # "square footage of land"
    if measure == "lot_width" and reading.message.find("share"):
        return UNLIKELY  # "what share of the frontage"
    return CUED if measure in SHARES and forms & {"percent", "percentage"} else 1


def _leaning_to_use(reading: Reading) -> float:
    if reading.asks("permission", "approval"):
        return 2
    return UNASKED if reading.asks("amount") or reading.message.find("bound") else 1


def suggests_a_number(reading: Reading) -> bool:
    message = reading.message
    is_cued = reading.asks("amount", "parking", "bicycle") or reading.dimension.get("measure")
    is_open = any(word.form in ("what", "whats") for word in message.words)
    is_bounded = message.find("obliges") or message.find("bound")
    return bool(reading.wants_a_figure or is_sized(reading) or is_cued or is_open or is_bounded)


def strength(odds: Odds, kind: str) -> float:
    """A kind's share. Small chances of many measures do not add up to a dimension question."""
    if kind != "dimension":
        return odds[kind]
    measures = {measure_of(label) for label in odds if label not in KINDS}
    chances = [sum(c for label, c in odds.items() if measure_of(label) == m) for m in measures]
    return sum(sorted(chances)[-2:])


def share_of(odds: Odds, *kinds: str) -> float:
    return sum(chance for label, chance in odds.items() if kind_of(label) in kinds)
