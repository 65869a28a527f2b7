"""What a message asks for, and above all whether a table can answer it.

A table answers only when the message has that table's cue and no subject of its own: "How tall can
a house be?" is a dimension, and "How tall can the fence at my house be?" is for the text.
"""

from typing import Literal

from .phrases import Phrase
from .reading import Reading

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
OUTBUILDINGS = ("garage", "shed", "deck", "pergola", "pavilion")
HOME_USES = (
    *("family-day-care-home", "day-care-center", "raising-of-livestock", "bed-and-breakfast"),
    *("accessory-dwelling-unit", "two-family-dwelling", "multi-family-dwelling", "live-work-unit"),
    *("adult-family-home", "foster-family-home", "rooming-house", "small-wind-energy-system"),
    "group-home-or-group-foster-home",
)
HOW = {"how", "when", "who", "why"}


def intent_of(reading: Reading) -> Intent | None:
    """None when the message only gives facts, or carries on from the last question."""
    topics = _topics(reading)
    if reading.message.find("extra") and not topics and not reading.dimension.get("measure"):
        if not (_is_proposed(reading) or _is_parking(reading, topics) and reading.subjects):
            return "extra"
    if _is_parking(reading, topics):
        return "bicycle" if reading.message.affirmed("asks", "bicycle") else "parking"
    if _is_dimension(reading, topics):
        return "dimension"
    if topics or _names_outbuilding(reading) or _is_home_business(reading):
        return "text"
    if reading.message.find("overlay") and not (reading.subjects and _is_located(reading)):
        about_site = reading.message.find("link", "here") or not reading.asks("permission")
        simple = not reading.message.unexplained and not reading.subjects and not reading.districts
        return "overlay" if simple and about_site else "text"
    if reading.asks("meaning") and not reading.asks("permission") and not _is_here(reading):
        return "text"
    if reading.subjects and not (reading.asks("report") and reading.subjects[0].general):
        return _about_a_use(reading)
    if reading.asks("report") and len(reading.message.unexplained) < 2:
        return "report"
    if reading.message.unexplained or reading.asks("approval", "parking", "bicycle", "where"):
        return "text" if _is_question(reading) or not _gives_facts(reading) else None
    if reading.asks("zoning") and not reading.districts and not reading.unknown_code:
        return "zoning" if not reading.family else None
    return None


def doubt(reading: Reading) -> int:
    """How many words of the question no table accounts for."""
    return sum(place in reading.question for place in reading.message.unexplained)


def _topics(reading: Reading) -> set[str]:
    message = reading.message
    topics = message.affirmed("topic")
    if any(m.start in reading.question for m in reading.subjects) and _is_located(reading):
        # What comes before a complete question is background.
        topics = [topic for topic in topics if topic.start in reading.question]
    return {topic.value for topic in topics if not _describes_a_use(reading, topic)}


def _describes_a_use(reading: Reading, topic: Phrase) -> bool:
    """The first word of "boat repair shop" or "pool supply store" is no topic."""
    words = reading.message.words
    return topic.value == "thing" and any(
        0 <= m.start - topic.end < 2
        and m.role == "proposes"
        and words[m.start - 1].form not in ("in", "at", "on", "for", "my")
        for m in reading.subjects
    )


def _is_parking(reading: Reading, topics: set[str]) -> bool:
    message = reading.message
    if not message.affirmed("asks", "parking", "bicycle"):
        return False
    sized = any(q.unit not in ("", "feet", "spaces", "percent") for q in reading.quantities)
    counted = sized and bool(reading.subjects)
    if reading.subjects and reading.subjects[0].choices[0].startswith(
        ("parking-", "heavy-motor-vehicle-parking")
    ):
        return bool(message.find("asks", "bicycle")) and not topics
    if counted and _is_located(reading):
        return not topics & {"thing", "distance"}
    if topics or reading.asks("where", "meaning"):
        return False
    if reading.dimension.get("measure") not in (
        None,
        "lot_area_per_unit",
        "floor_area",
        "lot_area",
    ):
        return False
    if counted:
        return True
    if reading.dimension.get("measure") == "floor_area" or message.find("edge"):
        return False
    wants_a_number = reading.asks("amount") or not _is_question(reading)
    if message.find("credit") and not reading.districts:
        return False  # about the credit itself, or a claim made in passing
    if reading.subjects and _is_located(reading):
        return wants_a_number or not doubt(reading)
    return not doubt(reading) and (wants_a_number or not reading.asks("permission"))


def _is_dimension(reading: Reading, topics: set[str]) -> bool:
    measure = reading.dimension.get("measure")
    if not measure or topics - {"distance"} or reading.asks("parking", "bicycle"):
        return False
    if "distance" in topics and measure not in ("setbacks", "separation"):
        return False
    if reading.message.find("overlay") or reading.message.find("extra"):
        return False
    is_adu = (reading.building or "").startswith("adu")
    if measure == "separation" and not is_adu:
        return False
    if measure == "floor_area" and reading.subjects and reading.subjects[0].rank > 0:
        # A cap on the size of a shop is a condition of the use, and in no dimension table.
        downtown = any(district.family == "downtown" for district in reading.districts)
        if reading.building in ("commercial", "industrial") and not downtown:
            return False
    if reading.building in OUTBUILDINGS:
        return measure in ("height", "sidewall_height", "setbacks", "all") and doubt(reading) < 3
    if reading.asks("meaning") and not (reading.districts or _is_here(reading) or reading.building):
        return False
    if reading.districts:
        return bool(reading.building) or doubt(reading) < 2 - _names_a_stranger(reading)
    return not doubt(reading) or (bool(reading.building) and doubt(reading) < 2)


def _names_a_stranger(reading: Reading) -> bool:
    """An unlisted noun after "a" or "my", as in "How tall can a silo be?"."""
    words = reading.message.words
    return any(
        place and words[place - 1].form in ("a", "an", "my", "our")
        for place in reading.message.unexplained
    )


def _about_a_use(reading: Reading) -> Intent | None:
    subject, message = reading.subjects[0], reading.message
    if reading.asks("where"):
        in_the_city = not _is_here(reading) and not message.find("edge") and doubt(reading) < 2
        return "where" if in_the_city and subject.rank > 0 else "text"
    if reading.dimension.get("measure") or reading.asks("parking", "bicycle"):
        if (
            not (_is_proposed(reading) and reading.asks("permission"))
            and "parking" not in subject.typed
        ):
            return "text"
        if HOW.intersection(word.form for word in message.words):
            return "text"
    opening = message.words[reading.question.start].form
    if opening in HOW and not reading.says("follow_up") and not reading.districts:
        return "text"
    in_question = subject.start in reading.question
    if subject.role in ("owns", "sets_aside") and message.unexplained:
        return "text" if doubt(reading) or not reading.districts else "use"
    if not in_question and doubt(reading) > (1 if reading.districts else 0):
        return "text"
    if subject.general and subject.role != "proposes" and doubt(reading) > bool(reading.districts):
        return "text"
    if reading.asks("permission", "approval", "conditions"):
        return "use"
    if _is_question(reading) and doubt(reading) > bool(reading.districts):
        return "text"
    return None


def _names_outbuilding(reading: Reading) -> bool:
    """A garage that is the subject, and not one that is to become something else."""
    return reading.building in OUTBUILDINGS and not (
        (_is_proposed(reading) and not reading.subjects[0].general) or reading.says("follow_up")
    )


def _is_home_business(reading: Reading) -> bool:
    at_home = reading.message.affirmed("modifier", "at_home")
    return bool(at_home) and not any(m.choices[0] in HOME_USES for m in reading.subjects)


def _is_proposed(reading: Reading) -> bool:
    return bool(reading.subjects) and reading.subjects[0].role == "proposes"


def _is_here(reading: Reading) -> bool:
    return bool(reading.message.find("link", "here"))


def _is_located(reading: Reading) -> bool:
    return bool(reading.codes or reading.districts or reading.address)


def _is_question(reading: Reading) -> bool:
    words = reading.message.words
    opens = bool(words) and words[0].form in (
        *HOW,
        "what",
        "can",
        "is",
        "do",
        "doe",
        "are",
        "where",
    )
    return (opens or any(word.asked for word in words)) and not reading.says("follow_up")


def _gives_facts(reading: Reading) -> bool:
    message = reading.message
    return bool(
        _is_located(reading) or reading.quantities or message.find("lot") or message.find("credit")
    )
