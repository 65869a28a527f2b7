"""One question put to one domain: searching for it, and writing up what was found."""

import re
from collections.abc import Sequence

from ...briefing import LOW_CONFIDENCE, Domain, Finding, Reference
from ..authorities import authorities
from ..citation import find_citations
from ..excerpts import best_sentences
from ..library import Library
from ..passage import Passage
from ..references import cite, cite_passage, cite_summary, distinct
from ..statements import Statement, summary_statements
from ..summaries import Summary
from ..words import Wording
from .judging import Verdict, judge
from .phrasing import choice_notice, opening_text, read_actions, rest_of
from .ranking import Hit, Ranking, rank
from .scope import Circumstances, scope

MOST_REFERENCES = 5
SUPPORTING = 0.62  # of the best hit's score; anything weaker is not worth citing
SOUND = 0.48  # a score worth citing however good the best is
CLOSE = 0.85  # of the best hit's score; such a summary is shown under the answer
LONGEST_QUOTED = 600  # characters
KEYWORD_ONLY = (
    "Search is by keyword only, because the embedding model could not be loaded. "
    "It downloads by itself when there is a network."
)


class Enquiry:
    def __init__(self, library: Library, domain: Domain, site: Circumstances) -> None:
        self.library, self.domain, self.site = library, domain, site
        self.holdings = library.holdings(domain)
        self.steps: list[str] = []
        self.notices: list[str] = []

    def search(self, wording: Wording, within: tuple[str, ...] = ()) -> tuple[Ranking, Verdict]:
        """`within` keeps only the provisions whose citations begin so."""
        index = self.library.index(self.domain)
        ranking = rank(index, self.holdings, wording, self.site)
        if within:
            ranking.current[:] = [h for h in ranking.current if h.citation.startswith(within)]
        verdict = judge(ranking, index, self.holdings, self.domain)
        self.steps += [f"Read “{typed}” as “{word}”." for typed, word in wording.mended.items()]
        if wording.glossed:
            glosses = (f"“{said}” as “{meant[0]}”" for said, meant in wording.glossed.items())
            self.steps.append(f"Also searched for {', '.join(glosses)}.")
        summaries, passages = index.sizes
        how = "by keyword" if index.keyword_only else "by meaning and by keyword"
        official = f" and {passages:,} passages of official text" if passages else ""
        self.steps += [f"Searched {summaries:,} summaries{official} {how}.", verdict.reason]
        if index.keyword_only:
            self.notices.append(KEYWORD_ONLY)
        elif count := len(index.without_vectors):
            self.notices.append(
                f"{count} of the documents were imported without the embedding model and are "
                "searched by keyword only. Import them again to search them by meaning."
            )
        return ranking, verdict

    def cite(self, hits: list[Hit], wording: Wording, relevance: float) -> list[Reference]:
        """References for the best hit and those near it, scaled to the best one's relevance."""
        focus = self.library.index(self.domain).focus(wording)
        best = max(hits[0].score, 0.01)
        near = hits[:1] + [hit for hit in hits[1:] if self._supports(hit, best)]
        references = (
            cite(hit, self.holdings, focus, relevance * min(1.0, hit.score / best) ** 2)
            for hit in near
        )
        return distinct(references, MOST_REFERENCES)

    def _supports(self, hit: Hit, best: float) -> bool:
        if self.site.excludes(hit.citation):
            return False
        # An unverified citation lowers confidence, so it must be near the best to be worth it.
        unverified = hit.summary is not None and hit.summary.unverified
        return hit.score >= SUPPORTING * best or (hit.score >= SOUND and not unverified)

    def answer(self, verdict: Verdict, wording: Wording) -> Finding:
        best, chance = verdict.hits[0], verdict.chance
        if setting := self.site.unconfirmed(best.citation):
            self.notices.append(
                f"This provision is for {setting.name}, and may not apply elsewhere."
            )
        if self.site.excludes(best.citation):
            chance /= 3
        references = self._behind(verdict, wording)
        cited = [reference.id for reference in references]
        close = (
            hit.summary
            for hit in verdict.hits[1:MOST_REFERENCES]
            if hit.score >= CLOSE * best.score
            and not self.site.excludes(hit.citation)
            and any(each.startswith(hit.citation) for each in cited)
        )
        said = [each.statement for each in verdict.opening]
        finding = self._finding(said, best.summary, references, list(close)[:2])
        finding.understanding = chance
        if chance < LOW_CONFIDENCE:
            likeliest = [hit for hit in verdict.hits if not self.site.excludes(hit.citation)]
            self.notices.insert(0, choice_notice(likeliest or [best]))
            finding.suggested_actions = read_actions(likeliest, self.domain)
        return finding

    def _behind(self, verdict: Verdict, wording: Wording) -> list[Reference]:
        """A reference for each sentence of the opening, then for the provisions near it."""
        focus = self.library.index(self.domain).focus(wording)
        own = (
            cite_passage(source, self.holdings, focus, verdict.relevance)
            if isinstance(source := each.statement.source, Passage)
            else cite_summary(source, self.holdings, focus, verdict.relevance)
            for each in verdict.opening
        )
        near = self.cite(verdict.hits, wording, verdict.relevance)
        return distinct([*own, *near[1:]], MOST_REFERENCES)

    def write_up(
        self,
        references: list[Reference],
        summary: Summary | None,
        wording: Wording,
        others: Sequence[Summary | None] = (),
    ) -> Finding:
        """A unit read from its start: its summary where one may be shown, else its own words."""
        if summary and self.holdings.speaks_for(summary):
            return self._finding(summary_statements(summary)[:2], summary, references, others)
        first = references[0]
        quoted = first.excerpt
        if len(quoted) > LONGEST_QUOTED and not re.search("[:—]", quoted):
            focus = {each.term: each.weight for each in wording.concepts}
            quoted = best_sentences(quoted, focus, LONGEST_QUOTED)
        whole = Statement(" ".join(quoted.split()), Passage(citation=first.id, text=quoted), 0)
        return self._finding([whole], None, references, others)

    def _finding(
        self,
        said: Sequence[Statement],
        summary: Summary | None,
        references: list[Reference],
        others: Sequence[Summary | None],
    ) -> Finding:
        """`said` opens the answer. The rest of `summary`, and the `others`, go under it."""
        used = dict.fromkeys(each.source for each in said if isinstance(each.source, Summary))
        for each in used:
            self.steps.append(f"Answered from the bundled summary of {each.citation}.")
            if each.unverified:
                self.notices.append(
                    f"Unverified: the text of {each.citation} is not in the library, so this "
                    f"summary has not been checked against it. {each.basis}".strip()
                )
                references = self._with_law_named(references, each)
        first = references[0]
        if first.kind == "quotation":
            self.steps.append(f"Quoted {first.id} from the official text.")
        if (authority := authorities().covering(first.id)) and authority.warn:
            self.notices.append(authority.note)
        own = [each for each in dict.fromkeys((summary, *used)) if each]
        detail = [rest_of(each, said) for each in own if self.holdings.speaks_for(each)]
        related = [
            f"- {each.title} ({each.citation}{', unverified' * each.unverified}): {each.text}"
            for each in others
            if each and each not in own and self.holdings.speaks_for(each)
        ]
        detail += ["Related provisions:", "\n".join(related)] if related else []
        return Finding(
            summary=opening_text(said),
            detail="\n\n".join(filter(None, detail)),
            references=references,
        )

    def _with_law_named(self, references: list[Reference], summary: Summary) -> list[Reference]:
        """Put next to an unverified summary any provision it names that can be checked."""
        named = (
            self.library.reference(
                str(each.citation), relevance=references[0].relevance * 0.75, focus=summary.text
            )
            for each in find_citations(summary.text)
            if each.citation != each.citation.part or each.citation.code == "usc"
        )
        checked = [each for each in named if each and each.status == "in_force"][:2]
        return distinct([references[0], *checked, *references[1:]], MOST_REFERENCES)

    def decline(self, reason: str = "") -> Finding:
        held = scope().domain[self.domain].holds
        return Finding(
            summary=reason or "The library has nothing that answers this.",
            detail=f"It holds {held}. If your question is about that, try other words or give "
            "the section number.",
            outcome="not_found",
            relevance=0.0,
        )
