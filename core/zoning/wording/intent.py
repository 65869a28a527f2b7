"""What a message asks for, and above all whether a table can answer it.

A table answers only when the message has that table's cue and no subject of its own: "How tall can
a house be?" is a dimension, and "How tall can the fence at my house be?" is for the text.
"""

from typing import Literal

from ...law.citation import find_citations
from ..datafiles import read_toml
from ..dimensions.outbuildings import OUTBUILDINGS, SIZED
from ..uses.table import LAKEFRONT
from .phrases import Phrase
from .reading import Reading
from .use_questions import HELPING_VERBS, HOW, about_a_use, is_limited

Intent = Literal[
    "use",
    "parking",
    "bicycle",
    "dimension",
    "overlay",
    "zoning",
    "report",
    "where",
    "extra",
    "text",
]
PARKING_USES = ("parking-", "heavy-motor-vehicle-parking")
TRADES = ("sell", "selling", "manufacture", "distribute")
SIZES_OF_A_SPACE = ("lot_width", "height")
IN_THE_ORDINANCE = ("any", "floodplains")  # overlays that the text has more to say about


def intent_of(reading: Reading) -> Intent | None:
    """None when the message only gives facts, or carries on from the last question."""
    message, topics = reading.message, _topics(reading)
    if find_citations(reading.text) or _names_only_an_overlay(reading):
        return "text"
    if reading.is_correction:
        return None
    if _is_parking(reading, topics):
        return "bicycle" if message.affirmed("asks", "bicycle") else "parking"
    is_plain = not (topics or reading.dimension.get("measure") or reading.is_proposal)
    if message.find("extra") and is_plain and reading.doubt < 2:
        return "extra"
    if _is_dimension(reading, topics):
        return "dimension"
    if topics or _names_outbuilding(reading) or is_home_business(reading):
        return "text"
    if message.find("overlay") and not (reading.subjects and reading.is_located):
        return "overlay" if _is_overlay(reading) else "text"
    if reading.asks("meaning") and not reading.asks("permission"):
        return (
            "zoning" if reading.is_here and reading.asks("zoning") and not reading.doubt else "text"
        )
    if reading.subjects and not (reading.asks("report") and reading.subjects[0].general):
        return about_a_use(reading)
    if reading.asks("report") and reading.doubt <= reading.is_located:
        return "text" if reading.dimension.get("measure") and not reading.is_located else "report"
    if message.unexplained or reading.asks("approval", "conditions", "parking", "bicycle", "where"):
        return "text" if reading.is_question or not _gives_facts(reading) else None
    if reading.asks("zoning") and not (reading.codes or reading.districts or reading.family):
        return "zoning" if reading.is_here or len(message.words) < 7 else "text"
    return "text" if reading.is_question and not reading.address else None


def has_no_table(reading: Reading, use: str = "", *, is_clear: bool = False) -> bool:
    """Whether the message names a subject that only the text covers, whatever else it means.

    Where the meaning `is_clear`, a turn of phrase such as "how many employees" gives way, and so
    does a passing "pave" or "inspector" in a question that wants a figure for a use.
    """
    message = reading.message
    if _names_only_an_overlay(reading) or message.find("overlay") or message.find("extra"):
        return True
    if is_home_business(reading) and use not in _uses_under("at_home"):
        return True
    if reading.asks("meaning") and not reading.is_located:
        return True
    if use and _names_outbuilding(reading) and use not in _uses_under("at_home"):
        return True
    topics = _topics(reading) - {"distance", "general"}
    if is_clear:
        topics -= {"detail"}
        if all(message.at(thing.start, "landmark") for thing in message.find("topic", "thing")):
            topics -= {"thing"}
        if reading.subjects and (reading.asks("parking") or is_sized(reading)):
            topics &= {"thing"}
    return (
        any(not _is_background(reading, topic) for topic in message.affirmed("topic", *topics))
        if topics
        else False
    )


def _is_background(reading: Reading, topic: Phrase) -> bool:
    """Such as "I have my license." before the question, or the boats of "we repair boats"."""
    words = reading.message.words
    if not reading.is_located:
        return False
    if (
        words[topic.end - 1].typed.endswith("s")
        and reading.message.text(topic.end, topic.end + 1) == "cars"
    ):
        return True  # whose cars they are
    if topic.value == "thing":
        before = {word.form for word in words[max(topic.start - 3, 0) : topic.start]}
        return not before.isdisjoint(TRADES)
    return topic.start not in reading.question


def _names_only_an_overlay(reading: Reading) -> bool:
    """The lakefront is the one overlay with tables of its own."""
    return bool(reading.districts) and all(
        district.family in ("overlay", "floodplain") and district.code != LAKEFRONT
        for district in reading.districts
    )


def _topics(reading: Reading) -> set[str]:
    message = reading.message
    topics = message.affirmed("topic")
    if any(m.start in reading.question for m in reading.subjects) and reading.is_located:
        # What comes before a complete question is background.
        topics = [topic for topic in topics if topic.start in reading.question]
    found = {
        topic.value
        for topic in topics
        if not _describes_a_use(reading, topic) and not _is_a_feature(reading, topic)
    }
    is_particular = reading.is_located or reading.is_here or reading.says("follow_up")
    if message.find("general") and not is_particular and not is_sized(reading):
        found.add("general")
    return found


def _describes_a_use(reading: Reading, topic: Phrase) -> bool:
    """The first word of "boat repair shop" or "pool supply store" is no topic."""
    words = reading.message.words
    return topic.value == "thing" and any(
        0 <= m.start - topic.end < 2
        and (m.role == "proposes" or m.typed in ("store", "shop"))
        and words[m.start - 1].form not in ("in", "at", "on", "for", "my")
        for m in reading.subjects
    )


def _is_a_feature(reading: Reading, topic: Phrase) -> bool:
    """In "a duplex with a porch in RT4" the question is still the duplex."""
    if topic.value != "thing" or not reading.subjects or not reading.is_located:
        return False
    subject = reading.subjects[0]
    between = [word.form for word in reading.message.words[subject.end : topic.start]]
    is_asked = not subject.general and (reading.is_proposal or subject.start < 3)
    return is_asked and between[:1] in (["with"], ["on"]) and len(between) < 4


def _gives_facts(reading: Reading) -> bool:
    if reading.is_located or is_sized(reading) or reading.message.find("credit"):
        return True
    return reading.doubt < 2 and bool(reading.quantities or reading.message.find("lot"))


def is_sized(reading: Reading) -> bool:
    units = {quantity.unit for quantity in reading.quantities}
    return bool(units - {"", "feet", "spaces", "percent", "stories"})


def _is_parking(reading: Reading, topics: set[str]) -> bool:
    message, measure = reading.message, reading.dimension.get("measure")
    implied = (message.find("credit", "transit", "any") or reading.asks("cars")) and is_sized(
        reading
    )
    if not message.affirmed("asks", "parking", "bicycle") and not (
        implied and reading.asks("amount")
    ):
        return False
    if reading.subjects and reading.subjects[0].choices[0].startswith(PARKING_USES):
        return reading.asks("bicycle") and not topics
    counts = reading.asks("amount") or any(q.unit == "spaces" for q in reading.quantities)
    if reading.is_proposal and reading.asks("permission") and not counts:
        return False  # "Can I open a 2,000 sq ft bar with parking in back?"
    if any(message.at(at, "measure") for at in reading.counted[:1]) and measure in SIZES_OF_A_SPACE:
        return False  # "How wide must each stall be?"
    if is_sized(reading) and (reading.is_located or reading.is_here):
        return not topics & {"thing", "distance"} and (bool(reading.subjects) or not topics)
    if topics or reading.asks("where", "meaning"):
        return False
    if measure not in (None, "lot_area_per_unit", "floor_area", "lot_area"):
        return False
    if is_sized(reading) and reading.subjects:
        return True
    if measure == "floor_area" or message.find("edge"):
        return False
    if message.find("credit") and not reading.districts:
        return False  # about the credit itself, or a claim made in passing
    wants_a_number = reading.asks("amount") or not reading.is_question
    if reading.subjects and reading.is_located:
        is_plain = not reading.doubt and not reading.asks("permission")
        return is_plain or (wants_a_number and reading.doubt < 4)
    if reading.subjects and any(word.form == "how" for word in message.words):
        return wants_a_number and reading.doubt < 2
    if message.find("link", "sets_aside") or message.find("obliges"):
        return False  # "Must parking be behind the building?"
    return not reading.doubt and (wants_a_number or not reading.asks("permission"))


def _is_dimension(reading: Reading, topics: set[str]) -> bool:
    message, measure, building = reading.message, reading.dimension.get("measure"), reading.building
    if not measure or topics - {"distance"} or reading.asks("parking", "bicycle"):
        return False
    if "distance" in topics and measure not in ("setbacks", "separation"):
        return False
    if message.find("overlay") or message.find("extra") or reading.asks("where"):
        return False
    if any(is_no_building(m.choices[0]) for m in reading.subjects):
        return False
    if measure == "separation" and not (building or "").startswith("adu"):
        return False
    if measure == "floor_area" and reading.subjects and building in ("commercial", "industrial"):
        # A cap on the size of a shop is a condition of the use, and in no dimension table.
        return bool(reading.districts) and not is_limited(reading)
    if building in OUTBUILDINGS:
        return measure in ("height", "sidewall_height", "setbacks", "all") and reading.doubt < 3
    if reading.districts:
        return bool(building) or (reading.doubt < 4 and not _names_a_stranger(reading))
    if reading.asks("approval") or (reading.asks("meaning") and not (reading.is_here or building)):
        return False
    return not reading.doubt or (bool(building) and reading.doubt < 2)


def _names_a_stranger(reading: Reading) -> bool:
    """An unlisted noun where the building would stand, as in "How tall can a silo be?"."""
    forms = [word.form for word in reading.message.words]
    return any(
        place > 1
        and forms[place - 1] in ("a", "an", "my", "our")
        and forms[place - 2] in (*HELPING_VERBS, "for", "of", "build", "put")
        for place in reading.message.unexplained
    )


def _is_overlay(reading: Reading) -> bool:
    """Whether the site is in one, as against what the rules in one are."""
    message = reading.message
    layers = {phrase.value for phrase in message.find("overlay")}
    if reading.subjects and reading.subjects[0].role != "owns":
        return False
    if reading.districts or reading.asks("approval", "report") or reading.dimension.get("measure"):
        return False
    if layers.isdisjoint(IN_THE_ORDINANCE):
        return reading.doubt < 2 + reading.is_here
    if message.find("link", "sets_aside") or message.words[0].form in HOW:
        return False
    if reading.doubt or reading.asks("permission"):
        return False
    is_short = len(message.words) < 5 and not reading.asks("meaning")
    return reading.is_here or bool(reading.subjects) or is_short or reading.says("follow_up")


def _names_outbuilding(reading: Reading) -> bool:
    """A garage that is the subject, and not one that is to become something else."""
    return reading.building in OUTBUILDINGS and not (
        (reading.is_proposal and not reading.subjects[0].general) or reading.says("follow_up")
    )


def is_home_business(reading: Reading) -> bool:
    at_home = reading.message.affirmed("modifier", "at_home")
    return bool(at_home) and not any(
        m.choices[0] in _uses_under("at_home") for m in reading.subjects
    )


def footprint(reading: Reading) -> float | None:
    return next((q.value for q in reading.quantities if q.unit == "area" and not q.part), None)


def asks_outbuilding_size(reading: Reading) -> bool:
    """Such as "Can my garage be 24 by 30?" or "How big can a shed be?"."""
    measure = reading.dimension.get("measure")
    is_size = measure in ("floor_area", "lot_coverage") or (not measure and footprint(reading))
    has_more = reading.message.affirmed("topic") or reading.asks("approval", "parking")
    is_plain = not has_more and reading.doubt < 3 and all(m.general for m in reading.subjects)
    return (
        reading.building in SIZED and bool(is_size) and is_plain and not is_home_business(reading)
    )


def is_no_building(use: str) -> bool:
    return use in _uses_under("not_buildings")


def _uses_under(name: str) -> list[str]:
    uses: list[str] = read_toml("wording/uses.toml")[name]
    return uses
