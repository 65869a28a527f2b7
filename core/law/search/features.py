"""What can be measured for and against a sentence as the answer to a question."""

import math
import re
from collections import Counter
from collections.abc import Sequence, Set
from itertools import pairwise

from ..outline import section_of
from ..words import Concept, abstract_terms, term_set, terms
from .candidates import Option
from .index import Index, Nearness
from .ranking import Hit, Ranking
from .scope import asks_for, is_definition, laws_named

Features = dict[str, float]
RAREST = 7.0  # about the rarity of a word that no summary uses
LEAST_NEARNESS = 0.3  # below this a question is simply unlike any neighbouring field
SENTENCE = 150  # characters
_YES_OR_NO = re.compile(r"(?i)(?:^|[,?])\W*(?:can|could|do|does|is|are|may|must|should|will)\b")
_RULES = re.compile(r"\b(?:not|no|may|only|prohibited|cannot)\b", re.IGNORECASE)


def measure(options: Sequence[Option], ranking: Ranking, index: Index) -> list[Features]:
    """The features of each option: its provision's, then its own."""
    wording = ranking.wording
    hits = {id(each.hit): each.hit for each in options}
    laws = laws_named(wording.asking) or laws_named(wording.text)
    provisions = {key: _of_provision(hit, ranking, index, laws) for key, hit in hits.items()}
    held = [{c.term for c in wording.concepts if c.found_in(o.statement.terms)} for o in options]
    counts = Counter(term for each in held for term in each)
    rare = {each.term: index.rarity(each.term) for each in wording.concepts}
    # Rivals share the question's subject, so the words that few of them hold decide.
    telling = {term: math.log((len(options) + 1) / (counts[term] + 0.5)) for term in counts}
    pairs = set(pairwise(terms(wording.expanded)))
    kinds = asks_for(wording.asking)
    yes_or_no = bool(_YES_OR_NO.search(wording.asking))
    asked = frozenset(each.term for each in wording.asked)
    measured = []
    for option, found in zip(options, held, strict=True):
        statement, provision = option.statement, provisions[id(option.hit)]
        captioned = found | {
            c.term for c in wording.concepts if c.found_in(statement.caption_terms)
        }
        covers = _share(wording.asked, captioned, rare)
        estimate = 0.6 * covers  # about what the model would have said
        near = index.nearness(statement, ranking.query) or Nearness(estimate, estimate, estimate)
        topic = index.summary_nearness(option.hit.summary, ranking.query) or near
        defined = statement.defines
        own = {
            "quoted": statement.quoted,
            "opens_summary": not statement.quoted and not statement.place,
            "opens_paragraph": statement.quoted and not statement.place,
            "list_item": bool(statement.lead_in),
            "near_asking": near.to_asking,
            "near_message": near.to_message,
            "near_asking_in_story": provision["story"] * near.to_asking,
            "quoted_near": statement.quoted * (near.overall - 0.3),
            "topic_asking": topic.to_asking,
            "topic_message": topic.to_message,
            "topic_overall": topic.overall,
            "rules": yes_or_no and bool(_RULES.search(statement.text)),
            "has_figure": statement.has_figure,
            "defines_asked": ranking.site.asks_meaning
            * (defined <= asked)
            * _share(wording.asked, defined, rare),
            "holds_asked": _share(wording.asked, found, rare),
            "holds_with_caption": covers,
            "holds_story": _share(wording.story, captioned, rare),
            "holds_telling": _share(wording.asked, found, telling),
            "holds_telling_story": _share(wording.story, found, telling),
            "holds_pairs": math.log1p(len(pairs & statement.pairs)),
            "lacks_head": bool(wording.head) and found.isdisjoint(wording.head),
            "gives_kind": bool(kinds) and all(k.given.search(statement.text) for k in kinds),
            "wrong_kind": any(not kind.given.search(statement.text) for kind in kinds),
            "wordiness": math.log(len(statement.in_full) / SENTENCE),
        }
        measured.append(provision | own)
    best = dict.fromkeys(hits, 0.0)
    for option, each in zip(options, measured, strict=True):
        best[id(option.hit)] = max(best[id(option.hit)], each["holds_with_caption"])
    return [
        each | {"behind_sibling": best[id(option.hit)] - each["holds_with_caption"]}
        for option, each in zip(options, measured, strict=True)
    ]


def _share(concepts: Sequence[Concept], found: Set[str], worth: dict[str, float]) -> float:
    total = sum(worth.get(each.term, 0.0) for each in concepts)
    return sum(worth[each.term] for each in concepts if each.term in found) / (total or 1)


def _resemblance(
    concepts: Sequence[Concept], held: frozenset[str], ranking: Ranking, index: Index
) -> float:
    """The share of the concepts that a text holds, with part credit for a word like one."""
    likeness = ranking.query.likeness if ranking.query else {}
    total = found = 0.0
    for each in concepts:
        alike = likeness.get(each.term, {})
        credit = each.found_in(held) or max(map(alike.__getitem__, held & alike.keys()), default=0)
        total += index.rarity(each.term)
        found += index.rarity(each.term) * credit
    return found / (total or 1)


def _of_provision(hit: Hit, ranking: Ranking, index: Index, laws: tuple[str, ...]) -> Features:
    wording, held = ranking.wording, term_set(hit.matched_text)
    missing = {
        each.term: index.rarity(each.term) / RAREST
        for each in wording.asked
        if not each.found_in(held) and each.term not in abstract_terms()
    }
    kinds = asks_for(wording.asking)
    setting = ranking.site.unconfirmed(hit.citation)
    section = section_of(hit.citation)
    return {
        "base": 1.0,
        "outside_named_law": bool(laws) and not hit.citation.startswith(laws),
        "summarised": hit.summary is not None,
        "score": hit.score,
        "strength": hit.strength,
        "meaning": max(match.meaning for match in hit.matches),
        "coverage": wording.coverage(held, index.rarity),
        "resembles_asked": _resemblance(wording.asked, held, ranking, index),
        "resembles_story": _resemblance(wording.story, held, ranking, index),
        "in_title": wording.coverage(term_set(hit.title), index.rarity),
        "in_section": max(
            h.score for h in ranking.current[:20] if section_of(h.citation) == section
        ),
        "missing_words": sum(missing.values()),
        # "What chlorine level must a pool have?" matches the rule on pools in all but its point.
        "missing_head": max((missing.get(term, 0.0) for term in wording.head), default=0.0),
        "lacks_kind": any(not kind.given.search(hit.matched_text) for kind in kinds),
        "in_setting": hit.bonus > 0,
        "special_setting": bool(setting and setting.unasked),
        "definition": is_definition(hit.citation) and not ranking.site.asks_meaning,
        # A provision on the right subject often settles "may I?", and less often "how many?".
        "pointed": bool(kinds or wording.head),
        "neighbour": max(ranking.neighbour.nearness, LEAST_NEARNESS),
        # A long question matches less closely than a short one does.
        "length": math.log(min(max(len(wording.asked), 2), 12)),
        "foreign": wording.foreign,
        "no_text": not index.sizes[1],
        "story": wording.asking != wording.text,
    }
