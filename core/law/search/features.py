"""What can be measured for and against a provision as the answer to a question."""

import math

from ..words import term_set
from .index import Index
from .ranking import Hit, Ranking
from .scope import asks_for, is_definition

Signs = dict[str, float]
RAREST = 7.0  # about the rarity of a word that no summary uses
LEAST_NEARNESS = 0.3  # below this a question is simply unlike any neighbouring field


def signs(hit: Hit, ranking: Ranking, index: Index) -> Signs:
    wording, held = ranking.wording, term_set(hit.matched_text)
    missing = {
        each.term: index.rarity(each.term) / RAREST
        for each in wording.concepts
        if not each.found_in(held)
    }
    kinds = asks_for(wording.text)
    setting = ranking.site.unconfirmed(hit.citation)
    return {
        "base": 1.0,
        "score": hit.score,
        "strength": hit.strength,
        "meaning": max(match.meaning for match in hit.matches),
        "coverage": wording.coverage(held, index.rarity),
        "in_title": wording.coverage(term_set(hit.title), index.rarity),
        "missing_words": sum(missing.values()),
        # "What chlorine level must a pool have?" matches the rule on pools in all but its point.
        "missing_head": max((missing.get(term, 0.0) for term in wording.head), default=0.0),
        "wrong_kind": any(not kind.given.search(hit.answer_text) for kind in kinds),
        "lacks_kind": any(not kind.given.search(hit.matched_text) for kind in kinds),
        "in_setting": hit.bonus > 0,
        "special_setting": bool(setting and setting.unasked),
        "definition": is_definition(hit.citation) and not ranking.site.asks_meaning,
        # A provision on the right subject often settles "may I?", and less often "how many?".
        "pointed": bool(kinds or wording.head),
        "neighbour": max(ranking.neighbour.nearness, LEAST_NEARNESS),
        # A long question matches less closely than a short one does.
        "length": math.log(min(max(len(wording.concepts), 2), 12)),
    }
