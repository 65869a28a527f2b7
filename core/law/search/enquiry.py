"""One question put to one domain: searching for it, and writing up what was found."""

import re
from collections.abc import Sequence

from ...briefing import Domain, Finding, Reference
from ...text.sentences import sentences
from ..authorities import authorities
from ..citation import find_citations
from ..excerpts import best_sentences
from ..library import Library
from ..references import cite, distinct
from ..summaries import Summary
from ..words import Wording, term_set
from .judging import DOUBTFUL, Verdict, judge
from .ranking import Hit, Ranking, rank
from .scope import Circumstances, asks_for, scope

MOST_REFERENCES = 5
SUPPORTING = 0.62  # of the best hit's score; anything weaker is not worth citing
SOUND = 0.48  # a score worth citing however good the best is
CLOSE = 0.85  # of the best hit's score; such a summary is shown under the answer
RARE = 4.0  # the rarity of a word found in about one summary in fifty
TO_THE_POINT = 0.3  # of the question's key words, in a sentence quoted for its figure
LONGEST_QUOTED, SENTENCE = 600, 250  # characters
NEAREST = "This may not answer your question. The nearest provision found:"
KEYWORD_ONLY = (
    "Search is by keyword only, because the embedding model could not be loaded. "
    "It downloads by itself when there is a network."
)
_FIGURE = re.compile(r"(?<= )\d+(?:\.\d+)?(?= [a-z]|%)")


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

    def answer(self, hits: list[Hit], wording: Wording, relevance: float) -> Finding:
        best = hits[0]
        if setting := self.site.unconfirmed(best.citation):
            self.notices.append(
                f"This provision is for {setting.name}, and may not apply elsewhere."
            )
        if self.site.excludes(best.citation):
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
        finding = self.write_up(references, summary, wording, list(close)[:2])
        if relevance < DOUBTFUL:
            finding.summary = f"{NEAREST} {finding.summary}"
        return finding

    def write_up(
        self,
        references: list[Reference],
        summary: Summary | None,
        wording: Wording,
        others: Sequence[Summary | None] = (),
    ) -> Finding:
        """The answer first: the summary where one may be shown, else the supporting sentences."""
        first, detail = references[0], []
        if summary and self.holdings.speaks_for(summary):
            answer = summary.text
            self.steps.append(f"Answered from the bundled summary of {summary.citation}.")
            figure = self._figure_left_out(summary, wording) if asks_for(wording.text) else []
            detail += figure or self._left_out(summary, first, wording)
            if summary.unverified:
                self.notices.append(
                    f"Unverified: the text of {summary.citation} is not in the library, so this "
                    f"summary has not been checked against it. {summary.basis}".strip()
                )
                references = self._with_law_named(references, summary)
        else:
            focus = dict.fromkeys((each.term for each in wording.concepts), 1.0)
            quoted = first.excerpt
            if len(quoted) > LONGEST_QUOTED and not re.search("[:—]", quoted):
                quoted = best_sentences(quoted, focus, LONGEST_QUOTED)
            answer = f"{first.id} says: “{' '.join(quoted.split())}”"
        if first.kind == "quotation":
            self.steps.append(f"Quoted {first.id} from the official text.")
        if (authority := authorities().covering(first.id)) and authority.warn:
            self.notices.append(authority.note)
        related = [
            f"- {each.title} ({each.citation}{', unverified' * each.unverified}): {each.text}"
            for each in others
            if each and self.holdings.speaks_for(each)
        ]
        detail += ["Related provisions:", "\n".join(related)] if related else []
        return Finding(summary=answer, detail="\n\n".join(detail), references=references)

    def _left_out(self, summary: Summary, quoted: Reference, wording: Wording) -> list[str]:
        """The official sentence on a point that was asked about and that the summary skips."""
        if quoted.kind != "quotation" or not wording.concepts or " | " in quoted.excerpt:
            return []
        rarity = self.library.index(self.domain).rarity
        said, printed = term_set(f"{summary.title} {summary.text}"), term_set(quoted.excerpt)
        skipped = {
            each.term: rarity(each.term)
            for each in wording.concepts
            if each.term in printed and not each.found_in(said) and rarity(each.term) > RARE
        }
        sentence = best_sentences(quoted.excerpt, skipped, SENTENCE)
        return [_adds(quoted.id, sentence)] if skipped else []

    def _figure_left_out(self, summary: Summary, wording: Wording) -> list[str]:
        """The nearest official sentence with the kind of figure asked for, if the figure is new."""
        kinds, rarity = asks_for(wording.text), self.library.index(self.domain).rarity
        giving = [
            (wording.coverage(term_set(sentence), rarity), passage.citation, sentence)
            for passage in self.holdings.text_of(summary.citation)
            if not passage.table and authorities().text_status(passage.citation) == "in_force"
            for span in sentences(passage.text)
            if len(sentence := passage.text[span.start : span.end]) <= LONGEST_QUOTED
            and any(kind.given.search(sentence) for kind in kinds)
        ]
        share, citation, best = max(giving, key=lambda each: each[0], default=(0.0, "", ""))
        new = set(_FIGURE.findall(best.replace(",", ""))) - term_set(summary.text)
        return [_adds(citation, best)] if new and share >= TO_THE_POINT else []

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


def _adds(citation: str, sentence: str) -> str:
    return f"{citation} adds: “{' '.join(sentence.split())}”"
