"""What kind of document a draft is, and whose."""

from collections import Counter

from .layout import Paragraph
from .results import FOREST_SERVICE, Kind
from .rules import cue, phrases, plain, wording

TITLE_LINES = 10
LONGEST_TITLE = 200  # characters
COVER = 1500  # characters
SHORTEST_WHOLE = 1500  # words; less than this with no title is taken for part of an EA
FEWEST_ORDERS = 10
ANALYSES: tuple[Kind, ...] = ("EA", "EIS")
# A title that names two kinds is the first of them here: a FONSI names its EA, and not the reverse.
FINDINGS: tuple[Kind, ...] = ("CE", "decision", "FONSI")


def identify(paragraphs: list[Paragraph], kind: Kind | None) -> tuple[Kind, str]:
    """Its kind, unless that is given, and its agency."""
    title, text = _title(paragraphs), plain(" ".join(each.text for each in paragraphs))
    return kind or _kind(paragraphs, title, text), _agency(title, text)


def _kind(paragraphs: list[Paragraph], title: str, text: str) -> Kind:
    # A regulation or handbook says what must be done, and a project's document what would be.
    orders, forecasts = (len(cue(name).findall(text)) for name in ("orders", "forecasts"))
    if cue("other_title").search(title) or orders > max(FEWEST_ORDERS, forecasts):
        return "other"
    at = {
        kind: found.start()
        for kind in (*FINDINGS, *ANALYSES)
        if (found := cue(f"{kind.lower()}_title").search(title))
    }
    if not at:
        return _by_its_words(text)
    first = min(at, key=at.__getitem__)
    # "Environmental Assessment and Finding of No Significant Impact" is an EA.
    if first in ANALYSES and (at.keys().isdisjoint(FINDINGS) or _analyses(paragraphs)):
        return first
    return next(iter(at))


def _agency(title: str, text: str) -> str:
    """The Forest Service, unless an agency on the cover is named far more often."""
    names = {agency: phrases(listing) for agency, listing in wording().agencies.items()}
    ours = names.pop(FOREST_SERVICE)
    if ours.search(title):
        return FOREST_SERVICE
    counts = Counter({FOREST_SERVICE: 2 * len(ours.findall(text)) + 1})
    for agency, name in names.items():
        if name.search(text, 0, COVER):
            counts[agency] = len(name.findall(text))
    return counts.most_common(1)[0][0]


def _title(paragraphs: list[Paragraph]) -> str:
    """The short lines at the top. A sentence about another document is no title."""
    lines: list[str] = []
    for paragraph in paragraphs[:TITLE_LINES]:
        words = plain(paragraph.text)
        if paragraph.kind == "contents" or (lines and len(words) > LONGEST_TITLE):
            break
        is_sentence = paragraph.kind != "heading" and cue("verb").search(words[:LONGEST_TITLE])
        if not (is_sentence or cue("tiers").search(words)):
            lines.append(words[:LONGEST_TITLE])
    return " / ".join(lines)


def _analyses(paragraphs: list[Paragraph]) -> bool:
    headings = [plain(each.text) for each in paragraphs if each.kind == "heading"]
    own = [each for each in headings if not cue("fonsi_name").search(each)]
    return all(any(map(cue(part).search, own)) for part in ("need_heading", "effects_heading"))


def _by_its_words(text: str) -> Kind:
    """With no telling title: what it calls itself, or the finding that it makes."""
    said = Counter(
        {kind: len(cue(f"{kind.lower()}_voice").findall(text)) for kind in (*ANALYSES, *FINDINGS)}
    )
    kind, count = said.most_common(1)[0]
    if count:
        return kind
    compares = cue("action_name").search(text) and cue("no_action_opens").search(text)
    return "EA" if compares or text.count(" ") < SHORTEST_WHOLE else "other"
