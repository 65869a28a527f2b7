"""Questions about the screening itself, which the library cannot answer."""

from ....briefing import Finding
from ....nepa.phrasing import lower
from ....nepa.resources import STATED_AS
from ....nepa.screening.alerts import badges
from ....nepa.screening.report import DOCUMENT, FASTER, TIMELINE
from ...conversation import Conversation
from ...tools.nepa.notes import Notes
from .reading import BRIEF, Reading
from .words import items_of, wording

SAYS_LITTLE = {"project", "should", "really", "things", "exactly", "option", "finish"}


def topic_of(reading: Reading, notes: Notes) -> str | None:
    """ "What did you assume?", "What is the quickest way?" or "Do I have to write anything?"."""
    news = reading.actions or reading.facts or reading.quantities or reading.sites
    if news or not notes.project.proposed_actions or len(reading.items) > BRIEF + 3:
        return None
    # "How fast must the Service answer?" has a subject of its own.
    subject = {word for word in reading.all("word") if len(word) > 5} - SAYS_LITTLE
    if subject or reading.layers or reading.says("law"):
        return None
    return next(iter(reading.all("topic")), None)


def screening_topics(conversation: Conversation, notes: Notes) -> list[str]:
    """What the site's latest screening brought up, for a question that names no subject."""
    here = (turn for turn in conversation.turns[::-1] if turn.feature_id == conversation.feature_id)
    results = (turn.briefing.result for turn in here)
    overlaps: list[dict[str, str]] = next(
        (result["overlaps"] for result in results if "overlaps" in result), []
    )
    met = {each["layer"] for each in overlaps if each["status"] == "overlap"}
    met |= {layer for layer, fact in STATED_AS.items() if getattr(notes.project, fact)}
    return [topic for layer, topic in wording()["topics"].items() if layer in met]


def focused(finding: Finding, topic: str) -> Finding:
    """The same screening, with the part that was asked about put first."""
    if finding.outcome != "answered":
        return finding
    rows = [row for table in finding.tables if table.title == TIMELINE for row in table.rows]
    lead = ""
    if topic == "assumptions":
        assumed = "; ".join(map(lower, finding.result["assumptions"]))
        lead = f"Assumed: {assumed}." if assumed else "Nothing was assumed."
    elif topic == "document":
        lead = " ".join(f"{fact.value}." for fact in finding.facts if fact.label == DOCUMENT)
    elif topic == "speed" and (faster := [row for row in rows if row[0] == FASTER]):
        lead = " ".join(f"Under {citation}: {lower(text)}" for _, text, citation in faster)
    elif topic in ("speed", "time"):
        first = [row for row in rows[:3] if not row[0].startswith("ESA")]
        lead = " ".join(f"{step}: {lower(text)}" for step, text, _ in first)
        lead += " The timeline adds the consultation periods." if lead else ""
    if lead:
        finding.summary, finding.detail = lead, f"{finding.summary}\n\n{finding.detail}"
        finding.related = badges(finding)
    return finding


def draft_meant(reading: Reading, earlier: str, notes: Notes) -> str | None:
    """ "Can you make one?" after a draft was named, or "a summary" of the project under way."""
    if "that_draft" in reading.all("topic"):
        return next((item.value for item in items_of(earlier) if item.kind == "draft"), None)
    words = reading.all("word")
    wants_summary = reading.says("write") and "summary" in words and "of" not in words
    return "compliance_summary" if wants_summary and notes.project.proposed_actions else None
