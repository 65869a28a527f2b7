"""How surely a message was understood, and how to want a fact without nagging for it."""

from ....briefing import Finding
from ....zoning.figures import listed
from ....zoning.wording.reading import Reading
from .notes import Notes

FACTS = {
    "address": "an address, a click on the map or a district code",
    "district": "the site's zoning district, which the City's zoning map shows",
    "use": "what the property will be used for",
    "floor_area": "the floor area in square feet (an estimate will do)",
    "lot_area": "the lot's area in square feet",
    "lot_width": "the lot's width in feet",
    "building": "the kind of building",
    "corner_lot": "whether the lot is on a corner",
    "near_residential": "whether the lot is near residential zoning",
}
# What each doubt takes off a relevance of 1.
UNEXPLAINED_WORD, UNEXPLAINED_WORD_UNPLACED, MENDED_WORD, GENERAL_NAME = 0.06, 0.22, 0.04, 0.1
LEAST = 0.2


def sureness(reading: Reading, *, is_located: bool) -> float:
    """A named district or a proposed use shows that stray words are only colour."""
    anchored = is_located or any(subject.role == "proposes" for subject in reading.subjects)
    lost = reading.doubt * (UNEXPLAINED_WORD if anchored else UNEXPLAINED_WORD_UNPLACED)
    lost += MENDED_WORD * len(reading.message.mended)
    for subject in reading.subjects[:1]:
        lost += GENERAL_NAME * (
            subject.general and subject.start - 1 in reading.message.unexplained
        )
    return round(max(1 - lost, LEAST), 2)


def without_repeating(finding: Finding, notes: Notes) -> Finding:
    """A question is put once. After that the card says what the answer is waiting for."""
    missing = finding.result.get("missing") if finding.outcome == "needs_input" else None
    if not missing:
        notes.asked = []
    elif missing[0] not in notes.asked:
        notes.asked.append(missing[0])
    elif "choices" not in finding.result:
        needs = [FACTS.get(name, f"the number of {name.replace('_', ' ')}") for name in missing]
        finding.summary = f"The answer depends on {listed(needs)}. Send that when you have it."
    return finding
