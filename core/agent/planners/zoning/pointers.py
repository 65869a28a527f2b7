"""Matters that the ordinance mostly leaves alone: what it does say, and where else to look."""

from typing import Any

from ....briefing import Finding
from ....zoning.comparing import without_yes_or_no
from ....zoning.datafiles import read_toml
from ....zoning.dimensions.outbuildings import OUTBUILDINGS
from ....zoning.wording.reading import Reading
from ....zoning.wording.words import split_words
from ...planner import Plan
from .errand import Errand, call_each
from .tables import answer_parking

Pointer = dict[str, Any]
PARTLY_ANSWERED = 0.7  # a relevance: the rest of the answer lies outside the zoning code


def pointer_for(reading: Reading, families: set[str]) -> Pointer | None:
    """Its phrases are kept out of the cues, where "serve beer" must go on describing a tavern."""
    said = f" {' '.join(word.form for word in reading.message.words)} "

    def says(phrases: str) -> bool:
        forms = (" ".join(w.form for w in split_words(each)) for each in phrases.split(","))
        return any(f" {each} " in said for each in forms)

    pointers: dict[str, Pointer] = read_toml("wording/answers.toml")["pointer"]
    for pointer in pointers.values():
        applies = "family" not in pointer or families <= {pointer["family"]}
        has_more = reading.building in OUTBUILDINGS or any(
            reading.message.text(topic.start, topic.end) not in " ".join(pointer["when"])
            for topic in reading.message.find("topic", "thing", "distance", "parking_design")
        )
        if applies and not has_more and all(map(says, pointer["when"])):
            return pointer
    return None


def answer_pointer(errand: Errand, pointer: Pointer) -> Plan:
    finding = errand.with_site(Finding(summary=""))
    if "use" in pointer and errand.districts:
        tabled = yield from call_each("check_use", errand.cases({"use": pointer["use"]}))
        if tabled.outcome == "answered":
            finding = tabled
            finding.summary = without_yes_or_no(tabled.summary)
            finding.suggested_actions = []
    finding.relevance = PARTLY_ANSWERED
    return lead_with(pointer, finding, errand)


def answer_extra(errand: Errand) -> Plan:
    """Outdoor seating, with the project's parking beneath it."""
    finding = errand.with_site(Finding(summary=""))
    if errand.notes.uses and errand.districts:
        parked = yield from answer_parking(errand)
        if parked.outcome == "answered":
            finding = parked
            if not errand.reading.asks("parking"):
                finding.summary, finding.detail = "", f"{parked.summary}\n\n{parked.detail}"
    return lead_with(read_toml("wording/answers.toml")["extra"]["outdoor_seating"], finding, errand)


def lead_with(pointer: Pointer, finding: Finding, errand: Errand) -> Finding:
    library = errand.context.library
    cited = [reference for each in pointer["citations"] if (reference := library.reference(each))]
    finding.summary = f"{pointer['summary']} {finding.summary}".strip()
    finding.detail = f"{pointer.get('detail', '')}\n\n{finding.detail}".strip()
    seen = {(each.id, each.kind) for each in cited}
    finding.references = cited + [r for r in finding.references if (r.id, r.kind) not in seen]
    return finding
