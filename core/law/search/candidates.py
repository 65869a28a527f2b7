"""The sentences that could open an answer, drawn from the provisions that match best."""

from dataclasses import dataclass

from ..authorities import authorities
from ..excerpts import best_sentences
from ..holdings import Holdings
from ..passage import Passage
from ..statements import LONGEST, Statement, summary_statements
from .ranking import NARROW, Hit, Ranking

CONTENDERS, IN_REACH = 8, 0.18  # how many provisions may lead, and from how far behind the best
FOUND_PASSAGES = 4  # of a provision too long to read through


@dataclass(frozen=True)
class Option:
    hit: Hit
    statement: Statement

    @property
    def citation(self) -> str:
        return self.statement.source.citation


def options(ranking: Ranking, holdings: Holdings) -> list[Option]:
    best, *rest = ranking.current[:CONTENDERS]
    near = (hit for hit in rest if hit.score >= best.score - IN_REACH)
    found: dict[tuple[str, str], Option] = {}
    for hit in (best, *(hit for hit in near if not ranking.site.excludes(hit.citation))):
        for statement in _statements(hit, ranking, holdings):
            found.setdefault((statement.source.citation, statement.text), Option(hit, statement))
    return list(found.values())


def _statements(hit: Hit, ranking: Ranking, holdings: Holdings) -> list[Statement]:
    summary = hit.summary if holdings.speaks_for(hit.summary) else None
    said = list(summary_statements(summary)) if summary else []
    passages = _passages(hit, holdings)
    said += [each for passage in passages for each in holdings.statements(passage)]
    if passages and not said:
        # A table, or a list too long for one statement.
        focus = {each.term: each.weight for each in ranking.wording.concepts}
        text = best_sentences(passages[0].text, focus, LONGEST)
        said = [Statement(" ".join(text.split()), passages[0], 0)]
    return said


def _passages(hit: Hit, holdings: Holdings) -> list[Passage]:
    """Those that the search found, then the rest of a short provision."""
    passages = hit.passages[:FOUND_PASSAGES]
    if holdings.size_of(hit.citation) <= NARROW:
        unit = holdings.text_of(hit.citation)
        passages += [each for each in unit if all(each is not other for other in passages)]
    return [each for each in passages if authorities().text_status(each.citation) != "removed"]
