"""Whether a message that names a use asks if the use is allowed, or about some detail of it."""

from typing import Literal

from ..uses.table import use_status
from .reading import Reading

HOW = {"how", "when", "who", "why"}
HELPING_VERBS = {"can", "could", "may", "doe", "do", "must", "will"}  # "doe" is "does", singular


def about_a_use(reading: Reading) -> Literal["use", "where", "text"] | None:
    subject, message = reading.subjects[0], reading.message
    allowance = int(bool(reading.districts))  # a named district excuses a stray word
    if reading.asks("where"):
        in_the_city = not reading.is_here and not message.find("edge") and reading.doubt < 2
        return "where" if in_the_city and subject.rank > 0 and not reading.districts else "text"
    if reading.dimension.get("measure") == "floor_area" and is_limited(reading):
        return "use"
    if reading.dimension.get("measure") or reading.asks("parking", "bicycle"):
        may_be = reading.asks("permission") and (reading.is_proposal or reading.is_located)
        if not (may_be or "parking" in subject.typed) or HOW & {w.form for w in message.words}:
            return "text"
    opening = message.words[reading.question.start].form
    if opening in HOW and reading.doubt and not reading.says("follow_up"):
        return "text"
    is_placed = reading.is_located or (reading.asks("conditions") and reading.is_here)
    if opening in (*HOW, "what") and not (reading.says("follow_up") or is_placed):
        return "text"
    if subject.role in ("owns", "sets_aside") and message.unexplained:
        return "text" if reading.doubt or not reading.districts else "use"
    if _is_the_actor(reading) > allowance or _is_the_setting(reading):
        return "text"
    is_loose = subject.start not in reading.question or (
        subject.general and not reading.is_proposal
    )
    if is_loose and reading.doubt > allowance + (subject.start - 1 in message.unexplained):
        return "text"
    if reading.asks("permission", "approval", "conditions"):
        return "use"
    if reading.is_question:
        is_particular = reading.is_located or reading.is_here or reading.is_proposal
        is_terse = len(message.words) - (subject.end - subject.start) < 3
        return None if (is_particular or is_terse) and reading.doubt <= allowance else "text"
    return "text" if reading.doubt > 1 and not (reading.is_located or reading.is_proposal) else None


def _is_the_actor(reading: Reading) -> int:
    """Counts the words for what a use does, as in "Can a school put up a backstop?"."""
    subject, words = reading.subjects[0], reading.message.words
    if (
        reading.is_proposal
        or subject.start < 2
        or words[subject.start - 2].form not in HELPING_VERBS
    ):
        return 0
    clause = words[subject.start].clause
    return sum(
        at > subject.end and words[at].clause == clause for at in reading.message.unexplained
    )


def _is_the_setting(reading: Reading) -> bool:
    """Something unlisted is put on or at the use: "Can I use stucco on a new store?"."""
    message, start = reading.message, reading.subjects[0].start
    before = [word.form for word in message.words[:start]]
    while before and before[-1] in ("a", "an", "the", "new"):
        before.pop()
    if before[-1:] not in (["on"], ["at"], ["inside"]) or len(before) == start:
        return False
    return reading.is_question and len(before) - 2 in message.unexplained


def is_limited(reading: Reading) -> bool:
    use = reading.subjects[0].choices[0]
    return any(use_status(use, district) == "limited" for district in reading.districts)
