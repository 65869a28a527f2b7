"""The parts of a message that exact code finds before the reader sees it."""

from collections.abc import Sequence

from ...law.citation import find_citations
from ...nepa.places import find_site_names
from ...text.tokens import Span
from ...zoning.places import find_places


def find_candidates(text: str, domain: str) -> tuple[Sequence[Span], list[Span]]:
    """The places and the citations in `plain` text."""
    citations = [Span(mention.start, mention.end) for mention in find_citations(text)]
    places = find_places(text) if domain == "zoning" else find_site_names(text)
    return [p for p in places if not any(map(p.overlaps, citations))], citations
