"""Answering from the ordinance's text, and checking a doubtful table answer against it."""

from ....briefing import Fact, Finding
from ....zoning.datafiles import read_toml
from ....zoning.dimensions.outbuildings import OUTBUILDINGS
from ....zoning.districts import District, all_districts
from ....zoning.uses.conditions import standards_for
from ....zoning.uses.table import all_uses, use_named
from ....zoning.wording.intent import asks_outbuilding_size, is_home_business
from ....zoning.wording.reading import Reading, read
from ...planner import Plan
from .errand import Errand, call
from .pointers import answer_pointer, lead_with, pointer_for
from .tables import answer_use

BUSINESS_VERBS = {"open", "opening", "start", "starting", "run", "running", "operate"}
POINTING_BACK = {"it", "that", "they", "them", "and"}
OWN_SUBCHAPTER = ("residential", "commercial", "downtown", "industrial")
GOOD_MATCH = 0.45  # a passage this relevant is worth showing beside a table
LONGEST_QUERY, MOST_PREFERRED = 4000, 12
WEAK_MATCH = 0.37  # below this the search itself warns
PART_UNDERSTOOD = 0.3  # low enough that the card warns
FLOODPLAIN_RULES = "295-11"


def answer_text(errand: Errand) -> Plan:
    """Searches the text, unless the unlisted words look like the name of a business."""
    reading, message = errand.reading, errand.reading.message
    is_repeated = not errand.is_new and not message.unexplained and not message.find("topic")
    asked = read(errand.notes.question) if is_repeated and reading.is_located else reading
    if pointer := pointer_for(asked, {district.family for district in errand.districts}):
        errand.notes.question = asked.text
        return (yield from answer_pointer(errand, pointer))
    if _asks_for_a_permit(reading):
        return (yield from _permit_and_rules(errand))
    could_be_a_use = (
        not (reading.subjects or message.affirmed("topic") or message.find("building"))
        and not (message.find("overlay") or message.affirmed("modifier", "at_home"))
        and 0 < len(message.unexplained) < 4
        and reading.asks("permission", "where")
    )
    is_business = any(word.form in BUSINESS_VERBS for word in message.words)
    is_placed = reading.is_located or reading.is_here or reading.asks("where")
    if not (could_be_a_use and is_business and is_placed):
        found = yield from search(errand)
        if could_be_a_use and is_placed and (use := _use_defined_by(found)):
            errand.notes.uses, errand.notes.intent = [[use]], "use"
            finding = yield from answer_use(errand)
            finding.notices.append("The use was matched by its definition. Check that it is yours.")
            return finding.model_copy(update={"relevance": found.references[0].relevance / 2})
        if found.outcome == "answered" or not (could_be_a_use and (is_placed or is_business)):
            return (yield from _with_the_use(errand, found))
    errand.notes.intent, errand.notes.uses = "where" if reading.asks("where") else "use", []
    return (yield from answer_use(errand))


def _asks_for_a_permit(reading: Reading) -> bool:
    """Whether an outbuilding needs one, and not what one costs or how to get a variance."""
    message = reading.message
    cues = {message.text(cue.start, cue.end) for cue in message.find("asks", "approval")}
    is_plain = reading.doubt < 2 and not (message.find("topic") or message.find("overlay"))
    return reading.building in OUTBUILDINGS and is_plain and cues in ({"permit"}, {"permits"})


def _permit_and_rules(errand: Errand) -> Plan:
    query = f"Height and setback rules for a {errand.reading.building}"
    found = yield from call("query_rag", query=query, prefer=_prefer(errand))
    if found.outcome == "answered":
        found.summary, found.detail = "", f"{found.summary}\n\n{found.detail}"
        found = lead_with(read_toml("wording/answers.toml")["permit"], found, errand)
    return errand.with_site(found)


def _use_defined_by(found: Finding) -> str | None:
    best = found.references[0].id if found.outcome == "answered" and found.references else None
    return next((use.id for use in all_uses() if use.definition == best), None)


def _with_the_use(errand: Errand, found: Finding) -> Plan:
    """A question about some detail of a use is also told whether the use is allowed at all."""
    reading = errand.reading
    subject = reading.subjects[0] if reading.subjects else None
    if not subject or subject.general or subject.rank < 0 or len(subject.choices) > 1:
        return found
    if is_home_business(reading) or (subject.role == "owns" and reading.doubt):
        return found
    if len(reading.districts) != 1:
        return found
    use, district = subject.choices[0], reading.districts[0]
    # "What hours can a car wash run?": its conditions are all that the ordinance has on that.
    topics = {topic.value for topic in reading.message.find("topic")}
    is_unfound = found.outcome != "answered" and topics == {"detail"}
    wants_conditions = is_unfound and bool(standards_for(use_named(use), district))
    if reading.is_question and not (reading.asks("permission") or wants_conditions):
        return found
    tabled = yield from call("check_use", use=use, district=district.code)
    if not (status := tabled.result.get("use_status")):
        return found
    relevance = found.relevance or next((each.relevance for each in found.references), 0)
    is_weak = found.outcome != "answered" or relevance < WEAK_MATCH
    if is_weak and reading.doubt <= 2 and (wants_conditions or not topics):
        tabled.notices.append("Nothing was found on the rest of the question, only on the use.")
        return tabled.model_copy(update={"relevance": PART_UNDERSTOOD})
    if found.outcome == "answered":
        label = f"{use_named(use).name} in {district}"
        found.facts.append(Fact(label=label, value=f"{status.capitalize()} use"))
        found.result |= {"use": use, "use_status": status}
        found.references += tabled.references[:1]
    return found


def search(errand: Errand) -> Plan:
    reading, notes, turns = errand.reading, errand.notes, errand.context.conversation.turns
    query = reading.text.replace(reading.address, "my lot") if reading.address else reading.text
    about, has_subject = "", reading.message.unexplained or reading.message.find("topic")
    if not errand.is_new and not has_subject and (reading.is_located or reading.is_here):
        query = notes.question  # the same question, of another place
    elif notes.thing and notes.thing not in query.lower():
        query = f"{notes.thing}: {query}"  # what "it" stands for
    elif not errand.is_new:
        about = notes.question
    elif turns and POINTING_BACK.intersection(word.form for word in reading.message.words):
        about = turns[-1].question
    if is_home_business(reading) and not reading.message.find("topic"):
        query = f"Home occupation: {query}"  # the ordinance's name for it
    for thing in reading.message.find("topic", "thing")[:1]:
        if reading.message.text(max(thing.start - 2, 0), thing.start) == "build a":
            query = query.replace("build a", "have a")  # else it finds construction site fences
    if asks_outbuilding_size(reading):
        query = f"Largest {reading.building} size in square feet"  # "24 by 30" reads as a height
    prefer = _prefer(errand)
    if reading.message.find("overlay", "floodplains"):
        prefer = [FLOODPLAIN_RULES]
    elif about and turns and not reading.message.find("topic", "thing"):
        prefer += [each.id for each in turns[-1].briefing.proof_layer.citations[:1]]
    arguments = {"query": query[:LONGEST_QUERY], "about": about, "prefer": prefer}
    finding = yield from call("query_rag", **arguments)
    if errand.districts:
        finding.result.setdefault("district", errand.districts[0].code)
    return errand.with_site(finding)


def weigh_against_the_text(errand: Errand, tabled: Finding) -> Plan:
    """Where words fit no table, or no site is known, see whether a passage does better."""
    reading, doubts = errand.reading, errand.reading.doubt
    wants_a_site = tabled.result.get("missing", [""])[0] in ("address", "district")
    if wants_a_site and not doubts and (reading.is_here or reading.address):
        return tabled
    if not (wants_a_site or (doubts and tabled.outcome == "answered")):
        return tabled
    found = yield from search(errand)
    relevant = [each for each in found.references if each.relevance >= GOOD_MATCH]
    if found.outcome != "answered" or not relevant:
        return tabled
    proposed = any(subject.role == "proposes" for subject in reading.subjects)
    is_sure = not doubts or reading.districts or errand.is_inferred or (proposed and doubts < 3)
    if not is_sure and (wants_a_site or doubts > 1):
        return found
    if wants_a_site:
        tabled.detail = f"In general: {found.summary}"
        tabled.references = found.references
    else:
        cited = {reference.id for reference in tabled.references}
        tabled.references[3:3] = [each for each in relevant if each.id not in cited][:2]
    return tabled


def _prefer(errand: Errand) -> list[str]:
    """What governs the district, or failing that the family of districts the words suggest."""
    reading, districts = errand.reading, errand.districts
    uses = [use_named(mention.choices[0]) for mention in reading.subjects[:1]]
    conditions = [s.citation for d in districts for use in uses for s in standards_for(use, d)]
    family = None if reading.districts else reading.family
    if not districts and not family and uses and uses[0].group == "Residential":
        family = "residential"
    if family and all(district.family != family for district in districts):
        districts, conditions = [next(d for d in all_districts() if d.family == family)], []
    return list(dict.fromkeys([*map(_governing, districts), *conditions]))[:MOST_PREFERRED]


def _governing(district: District) -> str:
    """Subchapters 5 to 8 each govern a family; later ones give a district a section."""
    section = "-".join(district.citation.split("-")[:2])
    return section[: len("295-5")] if district.family in OWN_SUBCHAPTER else section
