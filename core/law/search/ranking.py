"""Fusing the searches into one list of provisions."""

import math
import re
from dataclasses import dataclass, field, replace

from ...text.tokens import tokens
from ..authorities import authorities
from ..holdings import Holdings
from ..outline import lineage
from ..passage import Passage
from ..summaries import Summary
from ..words import STORY, Wording, term_set
from .index import Candidate, Index, Query
from .neighbours import Neighbour
from .scope import Circumstances, without_law_names

MEANING, KEYWORDS, COVERAGE = 0.60, 0.25, 0.20
PASSAGE = -0.03  # legal wording matches by chance more often than a summary does
TABLE = -0.05
OUTDATED = -0.06  # an edition that rests on removed rules
AGREEMENT, CHANCE = 0.15, 0.35  # credit when both summary and text match better than by chance
LEFT_OUT = 0.1  # how far the text must outscore its summary to answer in its place
NARROW = 40  # passages; a summary of more than this is an overview, and does not speak for each
_ACRONYM = re.compile(r"[A-Z]{3,}")


@dataclass(frozen=True)
class Match:
    candidate: Candidate
    score: float
    meaning: float  # the candidate's, or an estimate where it has no vector


@dataclass
class Hit:
    """One provision: its summary, its best passage, or both."""

    citation: str
    summary: Summary | None = None
    matches: list[Match] = field(default_factory=list)  # best first
    bonus: float = 0.0

    @property
    def passages(self) -> list[Passage]:
        """Those of its own that matched, best first."""
        sources = (match.candidate.entry.source for match in self.matches)
        passages = (source for source in sources if isinstance(source, Passage))
        return [each for each in passages if self.citation in lineage(each.citation)]

    @property
    def passage(self) -> Passage | None:
        return next(iter(self.passages), None)

    @property
    def matched_text(self) -> str:
        return " ".join(match.candidate.entry.text for match in self.matches[:3])

    @property
    def title(self) -> str:
        if self.summary:
            return self.summary.title
        return "".join(self.passage.headings[-1:]) if self.passage else ""

    @property
    def strength(self) -> float:
        """How well it matches the question, whatever site is selected."""
        weaker, stronger = sorted((self._score_of(Summary), self._score_of(Passage)))
        return stronger + AGREEMENT * max(0.0, weaker - CHANCE)

    @property
    def score(self) -> float:
        return self.strength + self.bonus

    @property
    def relevance(self) -> float:
        """Strength on the scale of a briefing: 0.4 is a coin's toss, and 0.55 a good match."""
        return 0.99 / (1 + math.exp((0.40 - self.strength) * 13))

    @property
    def summary_answers(self) -> bool:
        """False when the question is about a detail of the text that the summary leaves out."""
        behind = self._score_of(Passage) - self._score_of(Summary)
        return self.summary is not None and (behind < LEFT_OUT or not self.passage)

    def _score_of(self, kind: type) -> float:
        found = (m.score for m in self.matches if isinstance(m.candidate.entry.source, kind))
        return next(found, 0.0)


@dataclass(frozen=True)
class Ranking:
    wording: Wording
    current: list[Hit]  # best first
    history: list[Hit]  # removed text, which is never the answer
    neighbour: Neighbour
    site: Circumstances
    query: Query | None


def rank(index: Index, holdings: Holdings, wording: Wording, site: Circumstances) -> Ranking:
    wording = _focused(wording, index)
    query = index.query(wording)
    candidates, neighbour = index.search(wording, query)
    matches = [_match(candidate, index, wording) for candidate in candidates]
    hits: dict[tuple[str, str], Hit] = {}
    for match in sorted(matches, key=lambda each: -each.score):
        for hit in _provisions(match.candidate.entry.source, holdings):
            key = (hit.citation, hit.summary.title if hit.summary else "")
            hits.setdefault(key, hit).matches.append(match)
    ranking = Ranking(wording, [], [], neighbour, site, query)
    for hit in hits.values():
        authority = authorities().covering(hit.citation)
        outdated = bool(authority and authority.text_status == "unverified")
        hit.bonus = site.bonus(hit.citation) + OUTDATED * outdated
        removed = authorities().text_status(hit.citation) == "removed"
        (ranking.history if removed else ranking.current).append(hit)
    for ranked in (ranking.current, ranking.history):
        ranked.sort(key=lambda hit: -hit.score)
    return ranking


def _focused(wording: Wording, index: Index) -> Wording:
    """The wording with its words weighed by what they can tell about the provision."""
    # A story's names, which the law never uses, would only thin out the words that it does.
    useful = [
        c for c in wording.concepts if c in wording.asked or c.alternatives or index.knows(c.term)
    ]
    # "Under the Wilderness Act" says where to look, and the provision need not repeat it.
    naming = term_set(wording.asking) - term_set(without_law_names(wording.asking))
    if any(each.term not in naming for each in wording.asked):
        useful = [replace(c, weight=STORY) if c.term in naming else c for c in useful]
    known = {each.term for each in useful if each.alternatives or index.knows(each.term)}
    acronyms = (each.text for each in tokens(wording.text) if _ACRONYM.fullmatch(each.text))
    foreign = not wording.text.isupper() and any(not term_set(each) <= known for each in acronyms)
    return replace(wording, concepts=tuple(useful), foreign=foreign)


def _match(candidate: Candidate, index: Index, wording: Wording) -> Match:
    coverage = wording.coverage(term_set(candidate.entry.text), index.rarity)
    meaning = candidate.meaning
    if meaning is None:
        # About what the model would have said, so that scores keep their scale without it.
        meaning = 0.15 + 0.3 * coverage + 0.35 * candidate.keywords
    score = MEANING * meaning + KEYWORDS * candidate.keywords + COVERAGE * coverage
    if isinstance(source := candidate.entry.source, Passage):
        score += PASSAGE + TABLE * source.table
    return Match(candidate, score, meaning)


def _provisions(source: Summary | Passage, holdings: Holdings) -> list[Hit]:
    """The provisions that a match on this text speaks for."""
    if isinstance(source, Summary):
        return [Hit(source.citation, source)]
    if authorities().text_status(source.citation) == "removed":
        hits = [Hit(source.citation)]
        # An exclusion kept its wording when it moved, so the old text finds the new number.
        move = authorities().move(source.citation)
        if move and move[1].number and (summary := holdings.nearest_summary(move[1].to)):
            hits.append(Hit(summary.citation, summary))
        return hits
    summary = holdings.nearest_summary(source.citation)
    if summary and holdings.size_of(summary.citation) <= NARROW:
        return [Hit(summary.citation, summary)]
    return [Hit(source.citation)]
