"""A species with two determinations, or with none."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

from ....text.tokens import Span
from ...phrasing import capital
from ..claims.reading import Claims
from ..claims.species import CALLS, CONSULTATION_RULE, Determination
from ..results import Defect
from ..rules import cue, plain
from ..sentence import Sentence
from .quoting import defect

REACH = 70  # characters between a species and the word that says it is listed


def check_determinations(claims: Claims) -> Iterator[Defect]:
    given: dict[tuple[str, bool, str], dict[str, Determination]] = defaultdict(dict)
    for each in claims.determinations:
        # A species that is adversely affected is usually also found not to be jeopardized.
        if each.call != "no_jeopardy":
            given[each.species, each.habitat, each.alternative].setdefault(each.call, each)
    for (species, habitat, _), calls in given.items():
        pairs = combinations(calls.values(), 2)
        if pair := next((p for p in pairs if p[0].sentence is not p[1].sentence), None):
            subject = claims.species.as_written(species) + " critical habitat" * habitat
            one, other = (CALLS[each.call] for each in pair)
            yield defect(
                claims.draft,
                "determination_conflict",
                f"Two determinations for {subject}",
                f"For {subject}, the draft says “{one}” in one place and “{other}” in another.",
                [each.sentence for each in pair],
                CONSULTATION_RULE,
            )


def check_undetermined(claims: Claims) -> Iterator[Defect]:
    """A draft with no determination at all has a gap, which its checklist reports."""
    decided = {each.species for each in claims.determinations}
    if not decided or claims.first("all_other_species any_call"):
        return
    absent = {name for s in claims.saying("species_absent_here") for name in _about(claims, s)}
    reported: set[str] = set()
    for sentence in claims.saying("listed_word -not_federal"):
        for species in _listed(claims, sentence):
            if species in decided | absent | reported:
                continue
            reported.add(species)
            name = claims.species.as_written(species)
            naming = (s for s in claims.saying("species_here") if species in _about(claims, s))
            # After a label such as "Gray wolf (endangered).", the next sentence says where it is.
            after = claims.draft.by_paragraph[sentence.paragraph][1:2] * sentence.has("heading")
            yield defect(
                claims.draft,
                "no_determination",
                f"No determination for {name}",
                f"{capital(name)} is named as a listed species, and no determination of effect "
                "was found for it.",
                [sentence, *after, next(naming, None)],
                CONSULTATION_RULE,
            )


def _about(claims: Claims, sentence: Sentence) -> list[str]:
    named = claims.species.mentions(plain(sentence.text)) or claims.species.in_view(sentence)
    return [each.species for each in named]


def _listed(claims: Claims, sentence: Sentence) -> list[str]:
    """The species that the sentence calls threatened or endangered."""
    words = plain(sentence.text)
    named = claims.species.mentions(words)
    statuses = [Span(*found.span()) for found in cue("listed_word").finditer(words)]
    if not named:
        return _about(claims, sentence)[:1] if sentence.has("this_listed_species") else []
    if sentence.has("row"):
        return [named[0].species]
    closest = [(min(named, key=status.gap_to), status) for status in statuses]
    return [each.species for each, status in closest if each.gap_to(status) < REACH]
