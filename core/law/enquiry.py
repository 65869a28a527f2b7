"""One question put to one domain: searching for it, and writing up what was found."""

import re
from collections.abc import Sequence

from ..briefing import Domain, Finding, Reference
from .authorities import authorities
from .excerpts import best_sentences
from .judging import Verdict, judge
from .library import Library
from .ranking import Hit, Ranking, rank
from .references import cite, distinct
from .scope import Site, scope
from .summaries import Summary
from .words import Wording

MOST_REFERENCES = 5
SUPPORTING = 0.62  # of the best hit's score; anything weaker is not worth citing
CLOSE = 0.85  # of the best hit's score; such a summary is shown under the answer
LONGEST_QUOTED = 600
KEYWORD_ONLY = (
    "Search is by keyword only, because the embedding model could not be loaded. "
    "It downloads by itself when there is a network."
)


class Enquiry:
    def __init__(self, library: Library, domain: Domain, site: Site) -> None:
        self.library, self.domain, self.site = library, domain, site
        self.holdings = library.holdings(domain)
        self.steps: list[str] = []
        self.notices: list[str] = []

    def search(self, wording: Wording) -> tuple[Ranking, Verdict]:
        index = self.library.index(self.domain)
        ranking = rank(index, self.holdings, wording, self.site)
        verdict = judge(ranking, index, self.domain)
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

    def cite(self, hits: Sequence[Hit], wording: Wording, relevance: float) -> list[Reference]:
        """References for the best hit and those near it, scaled to the best one's relevance."""
        focus = self.library.index(self.domain).focus(wording)
        best = max(hits[0].score, 0.01)
        near = [hits[0], *(hit for hit in hits[1:] if hit.score >= SUPPORTING * best)]
        references = (
            cite(hit, self.holdings, focus, relevance * min(1.0, hit.score / best) ** 2)
            for hit in near
        )
        return distinct(references, MOST_REFERENCES)

    def answer(self, hits: Sequence[Hit], wording: Wording, relevance: float) -> Finding:
        best = hits[0]
        if setting := self.site.excludes(best.citation):
            self.notices.append(f"This provision is for {setting.name}, and may not apply here.")
            relevance /= 3
        references = self.cite(hits, wording, relevance)
        cited = [reference.id for reference in references]
        close = (
            hit.summary
            for hit in hits[:MOST_REFERENCES]
            if hit.score >= CLOSE * best.score
            and (hit is not best or not best.summary_answers)
            and not self.site.excludes(hit.citation)
            and any(each.startswith(hit.citation) for each in cited)
        )
        summary = best.summary if best.summary_answers else None
        return self.write_up(references, summary, wording, list(close)[:2])

    def write_up(
        self,
        references: list[Reference],
        summary: Summary | None,
        wording: Wording,
        others: Sequence[Summary | None] = (),
    ) -> Finding:
        """The answer first: the summary where one may be shown, else the supporting sentences."""
        first = references[0]
        if summary and self.holdings.speaks_for(summary):
            answer = summary.text
            self.steps.append(f"Answered from the bundled summary of {summary.citation}.")
            if summary.unverified:
                self.notices.append(
                    f"Unverified: the text of {summary.citation} is not in the library, so this "
                    f"summary has not been checked against it. {summary.basis}".strip()
                )
        else:
            focus = dict.fromkeys((each.term for each in wording.concepts), 1.0)
            sentences = first.excerpt
            if len(sentences) > LONGEST_QUOTED and not re.search("[:—]", sentences):
                sentences = best_sentences(sentences, focus, LONGEST_QUOTED)
            answer = f"{first.id} says: “{' '.join(sentences.split())}”"
        if first.kind == "quotation":
            self.steps.append(f"Quoted {first.id} from the official text.")
        if (authority := authorities().covering(first.id)) and authority.warn:
            self.notices.append(authority.note)
        related = [
            f"- {each.title} ({each.citation}{', unverified' * each.unverified}): {each.text}"
            for each in others
            if each and self.holdings.speaks_for(each)
        ]
        detail = "Related provisions:\n\n" + "\n".join(related) if related else ""
        return Finding(summary=answer, detail=detail, references=references)

    def decline(self, reason: str = "") -> Finding:
        held = scope().domain[self.domain].holds
        return Finding(
            summary=reason or "The library has nothing that answers this.",
            detail=f"It holds {held}. If your question is about that, try other words or give "
            "the section number.",
            outcome="not_found",
            relevance=0.0,
        )
