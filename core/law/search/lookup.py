"""Answering a question from the library, or saying that it cannot be answered."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ...briefing import Domain, Finding
from ..authorities import authorities
from ..citation import Citation
from ..library import Library
from ..words import Wording, read_wording, term_set
from .cited import answer_cited, answer_superseded
from .enquiry import MOST_REFERENCES, Enquiry
from .judging import Verdict, judge, specificity
from .phrasing import read_actions
from .question import read_question
from .ranking import Ranking
from .scope import Circumstances

# "What about a duplex?", "Can it be extended?": the subject is in what came before.
_FOLLOW_UP = re.compile(
    r"^\W*(?:and|but|so|ok|okay|what about|how about|what if)\b|\b(?:it|that|those|they|them)\b",
    re.IGNORECASE,
)
NEW_WORDS = 0.3  # of score, lost by a provision that holds none of a follow-up's own words
SURE_HISTORY = 0.55  # the least strength at which removed text is worth showing
WORTH_A_LOOK = 0.55  # the least strength at which a declined question is pointed somewhere
HALF_MATCHED = 0.6  # the most that a lead lacking one of a follow-up's words is trusted
SHORT = 3  # key words; a longer question stands by itself


def look_up(
    library: Library, question: str, domain: Domain, *, about: str = "", prefer: Sequence[str] = ()
) -> Finding:
    """`about` is context for a follow-up; `prefer` lists citations that apply to the site."""
    enquiry = Enquiry(library, domain, Circumstances(question, prefer))
    asked = read_question(question, domain, enquiry.holdings)
    if asked.cited:
        finding = answer_cited(enquiry, asked)
    else:
        context = read_question(about, domain, enquiry.holdings).wording.text
        ranking, verdict = _search(enquiry, asked.wording, context)
        finding = _answer(enquiry, ranking, verdict)
        finding.specificity = specificity(ranking.wording, library.index(domain))
    finding.steps = list(dict.fromkeys(enquiry.steps))
    finding.notices = list(dict.fromkeys(enquiry.notices))
    return finding


def _search(enquiry: Enquiry, wording: Wording, context: str) -> tuple[Ranking, Verdict]:
    alone = _, verdict = enquiry.search(wording)
    leans = _FOLLOW_UP.search(wording.text) or (wording.concepts and not verdict.answers)
    if not context.strip() or len(wording.concepts) > SHORT or not leans:
        return alone
    enquiry.steps.append(f"Searched again, reading it as a follow-up to “{context[:200]}”.")
    joined, _ = enquiry.search(read_wording(f"{context} {wording.text}", enquiry.domain))
    index = enquiry.library.index(enquiry.domain)
    if wording.concepts:
        # The earlier question would match by itself, so a provision must hold the new words too.
        shares = [wording.coverage(term_set(h.matched_text), index.rarity) for h in joined.current]
        meeting = [
            replace(hit, bonus=hit.bonus + NEW_WORDS * (share - 1))
            for hit, share in zip(joined.current, shares, strict=True)
            if share >= 0.5
        ]
        joined = replace(joined, current=sorted(meeting, key=lambda hit: -hit.score))
    verdict = judge(joined, index, enquiry.holdings, enquiry.domain)
    if not verdict.answers:
        return alone
    # The earlier question lends the match its strength, so only the new words can make it sure.
    lead = term_set(verdict.hits[0].matched_text)
    if not all(each.found_in(lead) for each in wording.concepts):
        verdict = replace(verdict, chance=min(verdict.chance, HALF_MATCHED))
    return joined, verdict


def _answer(enquiry: Enquiry, ranking: Ranking, verdict: Verdict) -> Finding:
    best = ranking.current[0].strength if ranking.current else 0.0
    old = next((hit for hit in ranking.history[:1] if hit.strength > max(best, SURE_HISTORY)), None)
    citation = Citation.parse(old.citation) if old else None
    if old and old.summary and citation:
        resolution = enquiry.library.resolve(citation)
        return answer_superseded(enquiry, citation, resolution, ranking.wording)
    if verdict.answers:
        finding = enquiry.answer(verdict, ranking.wording)
    else:
        finding = enquiry.decline()
        # A question is sometimes declined only for its wording.
        near = [hit for hit in verdict.hits[:3] if hit.strength > WORTH_A_LOOK]
        finding.suggested_actions = read_actions(near, enquiry.domain)
    if old and (authority := authorities().covering(old.citation)):
        [history] = enquiry.cite([old], ranking.wording, min(old.relevance, 0.5))
        finding.references = [*finding.references[: MOST_REFERENCES - 1], history]
        enquiry.notices.append(f"{history.id} is shown only as history. {authority.note}")
    return finding
