"""Fusing the searches into one list of provisions, and judging whether the best one answers."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from ..briefing import LawStatus
from .authorities import authorities
from .holdings import Holdings
from .index import Candidate, Index
from .outline import lineage
from .passage import Passage
from .summaries import Summary
from .words import Wording, term_set

MEANING, KEYWORDS, COVERAGE = 0.60, 0.25, 0.20
PASSAGE = -0.03  # legal wording matches by chance more often than a summary does
TABLE = -0.05
DOUBTED = -0.06
AGREEMENT = 0.15
PREFERRED = 0.05
NARROW = 40  # passages; a summary of more than this is an overview, and does not speak for each


@dataclass
class Match:
    candidate: Candidate
    coverage: float
    score: float


@dataclass
class Hit:
    """One provision: its summary, its best passage, or both."""

    citation: str
    status: LawStatus
    summary: Summary | None = None
    matches: list[Match] = field(default_factory=list)  # best first
    bonus: float = 0.0

    @property
    def passage(self) -> Passage | None:
        sources = (match.candidate.entry.source for match in self.matches)
        return next((s for s in sources if isinstance(s, Passage) and self._holds(s)), None)

    def score_of(self, kind: type) -> float:
        found = (m.score for m in self.matches if isinstance(m.candidate.entry.source, kind))
        return next(found, 0.0)

    @property
    def strength(self) -> float:
        """How well it matches the question, whatever site is selected."""
        weaker, stronger = sorted((self.score_of(Summary), self.score_of(Passage)))
        return stronger + AGREEMENT * max(0.0, weaker - 0.35)

    @property
    def score(self) -> float:
        return self.strength + self.bonus

    @property
    def relevance(self) -> float:
        return 1 / (1 + math.exp(-(self.strength - 0.48) * 14))

    @property
    def summary_answers(self) -> bool:
        """False when the question is about a detail of the text that the summary leaves out."""
        behind = self.score_of(Passage) - self.score_of(Summary)
        return self.summary is not None and (behind < 0.1 or not self.passage)

    def _holds(self, passage: Passage) -> bool:
        return self.citation in lineage(passage.citation)


def rank(index: Index, holdings: Holdings, wording: Wording, prefer: Sequence[str]) -> list[Hit]:
    """Every provision found, best first. Removed text is among them, marked as such."""
    matches = [_match(candidate, index, wording) for candidate in index.search(wording)]
    hits: dict[tuple[str, str], Hit] = {}
    for match in sorted(matches, key=lambda each: -each.score):
        for hit in _provisions(match.candidate.entry.source, holdings):
            key = (hit.citation, hit.summary.title if hit.summary else "")
            hits.setdefault(key, hit).matches.append(match)
    for hit in hits.values():
        if any(_is_under(hit.citation, prefix) for prefix in prefer):
            hit.bonus += PREFERRED
        if authorities().text_status(hit.citation) == "unverified":
            hit.bonus += DOUBTED
    return sorted(hits.values(), key=lambda hit: -hit.score)


def _match(candidate: Candidate, index: Index, wording: Wording) -> Match:
    present = term_set(candidate.entry.text)
    weights = [(index.rarity(each.term), each.found_in(present)) for each in wording.concepts]
    coverage = sum(w for w, found in weights if found) / (sum(w for w, _ in weights) or 1)
    meaning = candidate.meaning
    if meaning is None:
        meaning = 0.15 + 0.3 * coverage + 0.35 * candidate.keywords
    score = MEANING * meaning + KEYWORDS * candidate.keywords + COVERAGE * coverage
    if isinstance(source := candidate.entry.source, Passage):
        score += PASSAGE + TABLE * source.table
    return Match(candidate, coverage, score)


def _provisions(source: Summary | Passage, holdings: Holdings) -> list[Hit]:
    """The provisions that a match on this text speaks for."""
    if isinstance(source, Summary):
        return [Hit(source.citation, "in_force", source)]
    if authorities().text_status(source.citation) == "removed":
        hits = [Hit(source.citation, "removed")]
        # An exclusion kept its wording when it moved, so the old text finds the new number.
        move = authorities().move(source.citation)
        if move and move[1].number and (summary := holdings.nearest_summary(move[1].to)):
            hits.append(Hit(summary.citation, "in_force", summary))
        return hits
    summary = holdings.nearest_summary(source.citation)
    if summary and len(holdings.text_of(summary.citation)) <= NARROW:
        return [Hit(summary.citation, "in_force", summary)]
    return [Hit(source.citation, "in_force")]


def _is_under(citation: str, prefix: str) -> bool:
    """A prefix is a citation, or a whole subchapter of the ordinance: "295-5" holds 295-505-4."""
    units = lineage(citation)
    return prefix in units or units[-1][:-2] == prefix
