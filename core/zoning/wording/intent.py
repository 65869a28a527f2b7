"""What a message asks for, and above all whether a table can answer it.

A table answers only when the message has that table's cue and no subject of its own: "How tall can
a house be?" is a dimension, and "How tall can the fence at my house be?" is for the text.
"""

from typing import Literal

from ...law.citation import find_citations
from ..datafiles import read_toml
from ..uses import LAKEFRONT, use_status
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
PARKING_USES = ("parking-", "heavy-motor-vehicle-parking")
IN_THE_ORDINANCE = ("any", "floodplains")  # overlays that the text has more to say about
HOW = {"how", "when", "who", "why"}
HELPING_VERBS = {"can", "could", "may", "doe", "do", "must", "will"}


def intent_of(reading: Reading) -> Intent | None:
    """None when the message only gives facts, or carries on from the last question."""
    message, topics = reading.message, _topics(reading)
    if find_citations(reading.text) or _names_only_an_overlay(reading):
        return "text"
    if _is_parking(reading, topics):
        return "bicycle" if message.affirmed("asks", "bicycle") else "parking"
    is_plain = not (topics or reading.dimension.get("measure") or _is_proposed(reading))
    if message.find("extra") and is_plain and doubt(reading) < 2:
        return "extra"
    if _is_dimension(reading, topics):
        return "dimension"
    if topics or _names_outbuilding(reading) or is_home_business(reading):
        return "text"
    if message.find("overlay") and not (reading.subjects and reading.is_located):
        return "overlay" if _is_overlay(reading) else "text"
    if reading.asks("meaning") and not reading.asks("permission"):
        return (
            "zoning"
            if reading.is_here and reading.asks("zoning") and not doubt(reading)
            else "text"
        )
    if reading.subjects and not (reading.asks("report") and reading.subjects[0].general):
        return _about_a_use(reading)
    if reading.asks("report") and doubt(reading) <= reading.is_located:
        return "text" if reading.dimension.get("measure") and not reading.is_located else "report"
    gives_facts = reading.is_located or _is_sized(reading) or message.find("credit")
    gives_facts = gives_facts or (
        doubt(reading) < 2 and (reading.quantities or message.find("lot"))
    )
    if message.unexplained or reading.asks("approval", "conditions", "parking", "bicycle", "where"):
        return "text" if reading.is_question or not gives_facts else None
    if reading.asks("zoning") and not (reading.codes or reading.districts or reading.family):
        return "zoning" if reading.is_here or len(message.words) < 7 else "text"
    return "text" if reading.is_question and not reading.address else None


def doubt(reading: Reading) -> int:
    """How many words of the question no table accounts for."""
    return sum(place in reading.question for place in reading.message.unexplained)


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
    if message.find("general") and not is_particular and not _is_sized(reading):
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
    is_asked = not subject.general and (_is_proposed(reading) or subject.start < 3)
    return is_asked and between[:1] in (["with"], ["on"]) and len(between) < 4


def _is_sized(reading: Reading) -> bool:
    units = {quantity.unit for quantity in reading.quantities}
    return bool(units - {"", "feet", "spaces", "percent", "stories"})


def _is_parking(reading: Reading, topics: set[str]) -> bool:
    message, measure = reading.message, reading.dimension.get("measure")
    if not message.affirmed("asks", "parking", "bicycle"):
        return False
    if reading.subjects and reading.subjects[0].choices[0].startswith(PARKING_USES):
        return reading.asks("bicycle") and not topics
    if _is_sized(reading) and (reading.is_located or reading.is_here):
        return not topics & {"thing", "distance"} and (bool(reading.subjects) or not topics)
    if topics or reading.asks("where", "meaning"):
        return False
    if measure not in (None, "lot_area_per_unit", "floor_area", "lot_area"):
        return False
    if _is_sized(reading) and reading.subjects:
        return True
    if measure == "floor_area" or message.find("edge"):
        return False
    if message.find("credit") and not reading.districts:
        return False  # about the credit itself, or a claim made in passing
    wants_a_number = reading.asks("amount") or not reading.is_question
    if reading.subjects and reading.is_located:
        return (wants_a_number and doubt(reading) < 4) or not doubt(reading)
    if reading.subjects and any(word.form == "how" for word in message.words):
        return wants_a_number and doubt(reading) < 2
    if message.find("link", "sets_aside") or message.find("obliges"):
        return False  # "Must parking be behind the building?"
    return not doubt(reading) and (wants_a_number or not reading.asks("permission"))


def _is_dimension(reading: Reading, topics: set[str]) -> bool:
    message, measure, building = reading.message, reading.dimension.get("measure"), reading.building
    if not measure or topics - {"distance"} or reading.asks("parking", "bicycle"):
        return False
    if "distance" in topics and measure not in ("setbacks", "separation"):
        return False
    if message.find("overlay") or message.find("extra") or reading.asks("where"):
        return False
    if any(m.choices[0] in _listed("not_buildings") for m in reading.subjects):
        return False
    if measure == "separation" and not (building or "").startswith("adu"):
        return False
    if measure == "floor_area" and reading.subjects and building in ("commercial", "industrial"):
        # A cap on the size of a shop is a condition of the use, and in no dimension table.
        return bool(reading.districts) and not _is_limited(reading)
    if building in OUTBUILDINGS:
        return measure in ("height", "sidewall_height", "setbacks", "all") and doubt(reading) < 3
    if reading.districts:
        return bool(building) or doubt(reading) < 3 - 2 * _names_a_stranger(reading)
    if reading.asks("approval") or (reading.asks("meaning") and not (reading.is_here or building)):
        return False
    return not doubt(reading) or (bool(building) and doubt(reading) < 2)


def _names_a_stranger(reading: Reading) -> bool:
    """An unlisted noun after "a" or "my", as in "How tall can a silo be?"."""
    words = reading.message.words
    return any(
        place and words[place - 1].form in ("a", "an", "my", "our")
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
        return doubt(reading) < 2 + reading.is_here
    if message.find("link", "sets_aside") or message.words[0].form in HOW:
        return False
    if doubt(reading) or reading.asks("permission"):
        return False
    is_short = len(message.words) < 5 and not reading.asks("meaning")
    return reading.is_here or bool(reading.subjects) or is_short or reading.says("follow_up")


def _about_a_use(reading: Reading) -> Intent | None:
    subject, message = reading.subjects[0], reading.message
    allowance = int(bool(reading.districts))  # a named district excuses a stray word
    if reading.asks("where"):
        in_the_city = not reading.is_here and not message.find("edge") and doubt(reading) < 2
        return "where" if in_the_city and subject.rank > 0 and not reading.districts else "text"
    if reading.dimension.get("measure") == "floor_area" and _is_limited(reading):
        return "use"
    if reading.dimension.get("measure") or reading.asks("parking", "bicycle"):
        may_be = reading.asks("permission") and (_is_proposed(reading) or reading.is_located)
        if not (may_be or "parking" in subject.typed) or HOW & {w.form for w in message.words}:
            return "text"
    opening = message.words[reading.question.start].form
    if opening in HOW and doubt(reading) and not reading.says("follow_up"):
        return "text"
    is_placed = reading.is_located or (reading.asks("conditions") and reading.is_here)
    if opening in (*HOW, "what") and not (reading.says("follow_up") or is_placed):
        return "text"
    if subject.role in ("owns", "sets_aside") and message.unexplained:
        return "text" if doubt(reading) or not reading.districts else "use"
    if _is_the_actor(reading) > allowance or _is_the_setting(reading):
        return "text"
    is_loose = subject.start not in reading.question or (
        subject.general and not _is_proposed(reading)
    )
    if is_loose and doubt(reading) > allowance + (subject.start - 1 in message.unexplained):
        return "text"
    if reading.asks("permission", "approval", "conditions"):
        return "use"
    if reading.is_question:
        is_particular = reading.is_located or reading.is_here or _is_proposed(reading)
        is_terse = len(message.words) - (subject.end - subject.start) < 3
        return None if (is_particular or is_terse) and doubt(reading) <= allowance else "text"
    return (
        "text" if doubt(reading) > 1 and not (reading.is_located or _is_proposed(reading)) else None
    )


def _is_the_actor(reading: Reading) -> int:
    """Counts the words for what a use does, as in "Can a school put up a backstop?"."""
    subject, words = reading.subjects[0], reading.message.words
    if subject.start < 2 or words[subject.start - 2].form not in HELPING_VERBS:
        return 0
    clause = words[subject.start].clause
    return sum(
        at >= subject.end and words[at].clause == clause for at in reading.message.unexplained
    )


def _is_the_setting(reading: Reading) -> bool:
    """Something unlisted is put on or at the use: "Can I use stucco on a new store?"."""
    message, start = reading.message, reading.subjects[0].start
    before = [word.form for word in message.words[:start]]
    while before and before[-1] in ("a", "an", "the", "new"):
        before.pop()
    if before[-1:] not in (["on"], ["at"], ["inside"]) or len(before) == start:
        return False
    return len(before) - 2 in message.unexplained


def _names_outbuilding(reading: Reading) -> bool:
    """A garage that is the subject, and not one that is to become something else."""
    return reading.building in OUTBUILDINGS and not (
        (_is_proposed(reading) and not reading.subjects[0].general) or reading.says("follow_up")
    )


def is_home_business(reading: Reading) -> bool:
    at_home = reading.message.affirmed("modifier", "at_home")
    return bool(at_home) and not any(m.choices[0] in _listed("at_home") for m in reading.subjects)


def _is_limited(reading: Reading) -> bool:
    use = reading.subjects[0].choices[0]
    return any(use_status(use, district) == "limited" for district in reading.districts)


def _is_proposed(reading: Reading) -> bool:
    return bool(reading.subjects) and reading.subjects[0].role == "proposes"


def _listed(name: str) -> list[str]:
    uses: list[str] = read_toml("wording/uses.toml")[name]
    return uses
