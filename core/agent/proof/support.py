"""Whether a sentence with nothing exact to check is at least made of its evidence's words."""

import re
from functools import lru_cache

from ...text.sentences import sentences
from ...text.tokens import words
from .figures import find_figures, without_citations
from .verdicts import FORBIDDEN, NEGATION

# The share of a sentence's main words that its evidence must have.
SHARE = 0.4
SHARE_UNCITED_RULE = 0.6
SHARE_RESTATED = 0.75  # from here on it restates a source, and must keep its "no" or "not"

RULE = re.compile(
    r"\b(?:must|shall|may|can|cannot|need\w*|requir\w+|allow\w*|permit\w*|prohibit\w*|bann?(?:ed)?|"
    r"barred|exempt\w*|waive\w*|(?:il)?legal|qualif\w+|appl(?:y|ies)|ha(?:ve|s) to|mandatory|"
    r"optional|entitled|eligible|free to|minimum|maximum|limit\w*)\b",
    re.I,
)
# "I need the address", "To count the spaces you need," and "how many may park?" state no rule.
NOT_A_CLAIM = re.compile(
    r"\b(?:I|SiteCite) (?:\w+ )?(?:can(?:not)?|needs?)\b|^To [^,]{1,120},|[^,;:]{1,300}\?$"
)
FILLER = (
    "about also apply applies because before both cannot code could does each from have here into "
    "just least likely many means more most much must need needed needs only other rule rules says "
    "shall should since some still such than that their them then there therefore these they this "
    "those under what when where which while will with would your "
    "cant dont isnt wont youd youll youre youve"
)


def states_a_rule(sentence: str) -> bool:
    return bool(RULE.search(NOT_A_CLAIM.sub("", sentence)))


def is_supported(sentence: str, sources: list[str], said: str, *, cited: bool) -> bool:
    """`said` is what the user wrote, which lends words to a sentence but cannot support it."""
    wanted = _stems(without_citations(NOT_A_CLAIM.sub("", sentence)))
    share = SHARE_UNCITED_RULE if states_a_rule(sentence) and not cited else SHARE
    held = {stem for text in (said, *sources) for stem in wanted & _stems(text)}
    if not sources or len(held) < share * len(wanted):
        return False
    # With a figure, "up to 4 feet" rightly restates "shall not exceed 4 feet".
    if len(wanted) < 2 or any(not figure.vague for figure in find_figures(sentence)):
        return True
    restated = [
        statement
        for source in sources
        for span in sentences(source)
        for statement in source[span.start : span.end].split("; ")
        if len(wanted & _stems(statement)) >= SHARE_RESTATED * len(wanted)
    ]
    return not restated or any(_denies(each) == _denies(sentence) for each in restated)


def _denies(text: str) -> bool:
    return bool(NEGATION.search(text) or FORBIDDEN.search(text))


@lru_cache(maxsize=1024)
def _stems(text: str) -> frozenset[str]:
    main = {word for word in words(text) if len(word) > 3 and word.isalpha()} - set(FILLER.split())
    return frozenset(word.removesuffix("s")[:5] for word in main)
