"""What a message asks for. When in doubt, it is a question about the law."""

from ....nepa.project import OTHER_WORK
from ...tools.nepa.notes import Notes
from .facts import answered_none, drops_other_work, keeps_other_work
from .reading import BRIEF, Reading

POLITE = {"please", "now", "ok", "then", "next", "lets", "greeting", "me", "you", "permission"}
POLITE |= {"can", "could", "would", "will", "own", "need", "want", "like", "plan", "a", "the", "to"}


def is_about_the_law(reading: Reading) -> bool:
    items = reading.items
    # In "the 250-acre salvage CE" the figure names a category, and is no project's size.
    names_a_category = any(
        (first.value, second.kind, third.kind) == ("the", "number", "unit")
        and any(item.is_cue("review", "limit") for item in items[at + 3 : at + 7])
        for at, (first, second, third) in enumerate(zip(items, items[1:], items[2:], strict=False))
    )
    if reading.is_question:
        return names_a_category or reading.says("law", "method", "amount", "limit")
    return reading.says("limit") and not reading.says("own", "shrink") and not reading.says("it")


def revises(reading: Reading, notes: Notes) -> bool:
    """A change to the project under way, though it has words of the law: "cap the road at 0.5"."""
    if not notes.project.proposed_actions:
        return False
    figures = [each for each in reading.quantities if each.unit != "month" or each.subject]
    if not supposes(reading):
        proposes = not reading.is_question or reading.says("permission", "what_if")
        is_aimed = any(each.is_aimed for each in figures)
        return proposes and is_aimed and not reading.says("law", "amount")
    if reading.says("law"):  # "What if someone objects to the 200-acre salvage?"
        return reading.says("own") and bool(figures or reading.ruled_out or reading.dropped)
    news = reading.facts or reading.actions or reading.dropped
    return bool(reading.quantities or news) or reading.says("method")


def supposes(reading: Reading) -> bool:
    return any(item.text in ("what if", "suppose", "supposing") for item in reading.items)


def is_terse_about_work(reading: Reading) -> bool:
    """With a unit selected, "salvage, no roads" and "Do we need an EA?" can only mean that unit."""
    asks_review = reading.says("review") or "ea_outline" in reading.all("draft")
    if len(reading.items) > BRIEF:
        return False
    if reading.is_question:
        return asks_review and reading.says("own") and not reading.actions
    return bool(reading.actions) and not asks_review and not reading.says("law")


def asks_to_trim(reading: Reading, on_site: bool, on_law: bool) -> bool:
    means_it = not reading.is_question or on_site or reading.says("what_if", "permission")
    return reading.says("trim") and bool(reading.layers) and means_it and not on_law


def asks_to_split(reading: Reading, underway: bool) -> bool:
    # Surveys and consultations may lawfully be phased, so a size alone does not make it splitting.
    about_work = reading.actions or (reading.has_size and not reading.says("law"))
    about_limit = not reading.says("law") and (
        reading.says("review", "limit") or (underway and reading.says("permission", "what_if"))
    )
    proposes = reading.is_question or (underway and not reading.says("no"))
    about_limit |= underway and not (reading.is_question or reading.says("law"))
    return reading.says("split") and proposes and bool(about_work or about_limit)


def draft_wanted(reading: Reading, on_law: bool) -> str | None:
    """ "Write the EA outline" and "Can you draft it?", but not "Do I have to prepare an EA?"."""
    items = reading.items
    verb = next((at for at, item in enumerate(items) if item.is_cue("write")), None)
    if verb is None or reading.says("law") or on_law:
        return None
    kinds = [item.value for item in items[verb : verb + 6] if item.kind == "draft"]
    lead = [item.value for item in items[:verb] if item.kind != "stop"]
    is_order = POLITE.issuperset(lead) and lead[:1] not in (["a"], ["the"])
    is_asked = "you" in lead or not lead or not reading.is_question
    return kinds[0] if kinds and is_order and is_asked else None


def asks_overlaps(reading: Reading, on_site: bool, on_law: bool) -> bool:
    if reading.actions or reading.has_size or reading.says("review", "permission") or not on_site:
        return False
    if on_law:  # "How much of this fire is wilderness?"
        return bool(reading.layers) and reading.says("amount") and not reading.says("law")
    is_within = reading.items[0].value == "is" and bool(reading.layers)
    return is_within or (reading.says("overlap") and _names_the_map(reading))


def _names_the_map(reading: Reading) -> bool:
    unexplained = [item for item in reading.items if item.kind == "word" and len(item.value) > 5]
    return bool(reading.layers) or not unexplained or bool(reading.sites)


def asks_to_close(reading: Reading, on_site: bool, on_law: bool) -> bool:
    about_authority = "authority" in reading.all("word")
    return about_authority or (not on_law and (on_site or reading.says("permission", "plan")))


def is_request(reading: Reading, on_site: bool, on_law: bool) -> bool:
    """About some particular work. When in doubt it is not, and the question is looked up."""
    if reading.items and reading.says("screen") and not on_law:
        return on_site or not reading.is_question or bool(reading.actions)
    asks_review = reading.says("review") or "ea_outline" in reading.all("draft")
    works = bool(reading.actions) or (
        on_site and bool(reading.all("verb") or reading.leftovers.work)
    )
    if on_law:
        return works and reading.says("review") and reading.says("own") and reading.has_size
    if works and reading.has_size:
        return (
            not reading.is_question
            or reading.says("own", "permission", "plan")
            or asks_review
            or on_site
        )
    if works and on_site:
        return (
            not reading.is_question or asks_review or reading.says("permission", "what_if", "plan")
        )
    if works and reading.says("review") and _opens_with_own_work(reading):
        return True
    if works:
        return reading.says("plan") and (asks_review or not reading.is_question)
    if reading.has_area:
        return not reading.is_question or (on_site and reading.says("permission"))
    if on_site and reading.says("what_if") and set(reading.all("word")) <= {"unit", "sector"}:
        return not (reading.layers or reading.all("object"))  # "What about this one?"
    return asks_review and on_site and len(reading.items) <= BRIEF + 2


def _opens_with_own_work(reading: Reading) -> bool:
    """ "We are revising our forest plan. What level of review?"."""
    items = reading.items
    first = items[: next((at for at, item in enumerate(items) if item.value == "."), 0)]
    return bool(first) and first[0].is_cue("own") and any(i.kind == "action" for i in first)


def continues(reading: Reading, notes: Notes, on_law: bool) -> bool:
    """An answer to what was asked, a correction, or a what-if."""
    if reading.says("restart") and not reading.is_question:
        return True
    if on_law or not (notes.project.proposed_actions or notes.waiting):
        return False
    shrugs = notes.waiting and reading.says("unsure") and not reading.is_question
    if shrugs or answered_none(reading, notes):
        return True
    if OTHER_WORK in notes.waiting and (keeps_other_work(reading) or drops_other_work(reading)):
        return True
    if any(map(reading.leftovers.denies, notes.project.other_work)):
        return True
    if reading.leftovers.work and reading.says("add") and reading.says("permission"):
        return True
    if reading.quantities:
        tries = reading.says("permission", "review") or "if" in reading.all("word")
        is_ours = reading.says("own", "what_if") or (tries and reading.has_size)
        return len(reading.items) <= BRIEF or not reading.is_question or is_ours
    news = reading.facts or reading.actions or reading.dropped or reading.sites
    news = news or reading.leftovers.work
    return bool(news) and (not reading.is_question or reading.says("what_if", "correct"))


def only_names_a_site(reading: Reading) -> bool:
    return reading.says("find") or (not reading.is_question and len(reading.items) <= BRIEF)
