"""How passages hang together: a unit's ancestors and its lead-in."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from ..text.sentences import sentences
from .citation import Citation
from .passage import Passage

WINDOW = 700  # characters; about what the sentence model reads well
LONGEST_LEAD_IN = 160  # characters


def standard(citation: str) -> Citation | None:
    """The citation, if this is exactly its standard spelling.

    A user's document may be titled "Notes on 36 CFR 218"; its passages are not that rule.
    """
    parsed = Citation.parse(citation)
    return parsed if str(parsed) == citation else None


@lru_cache(maxsize=262_144)
def lineage(citation: str) -> tuple[str, ...]:
    """The citation, then each unit that holds it."""
    unit = standard(citation)
    return (citation, *lineage(str(unit.parent))) if unit and unit.parent else (citation,)


@lru_cache(maxsize=65_536)
def section_of(citation: str) -> str:
    unit = standard(citation)
    return str(unit.section) if unit else citation


def nested(one: str, other: str) -> bool:
    """Whether either unit holds the other."""
    return one in lineage(other) or other in lineage(one)


def opens_list(text: str) -> bool:
    return text.rstrip().endswith((":", "—", "--", "-"))


def windows(text: str) -> Iterator[str]:
    """The text in runs of whole sentences, each short enough for one vector."""
    start = end = 0
    for sentence in sentences(text):
        opening, close = sentence.start, sentence.end
        if close - start > WINDOW and end > start:
            yield text[start:end]
            start = opening
        while close - start > 2 * WINDOW:
            yield text[start : start + WINDOW]
            start += WINDOW
        end = close
    yield text[start:end]


def search_texts(passages: Sequence[Passage]) -> Iterator[tuple[str, str]]:
    """Each passage's setting (captions and lead-in) and its own words.

    "(2) 250 acres" can only be found by what stands above it.
    """
    lead_ins: dict[str, str] = {}
    for passage in passages:
        parents = lineage(passage.citation)[1:2]
        lead_in = lead_ins.get(parents[0], "") if parents else ""
        if opens_list(passage.text):
            lead_ins[passage.citation] = passage.text[-LONGEST_LEAD_IN:].partition(" ")[2]
        yield f"{'. '.join(passage.headings[-3:])[-200:]}. {lead_in}".strip(), passage.text
