"""All the claims of one draft, read once for every check."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from math import log

from ....text.quantities import DATE
from ...tables import Category
from ..draft import Draft
from ..sentence import Sentence
from .alternatives import Alternatives
from .categories import relied_on
from .figures import Figure, figures_in
from .species import Determination, Species
from .terms import terms_of

MOST_SENTENCES = 1000  # are read to learn how common a word is
FEWEST_SENTENCES = 200  # A short draft's words are weighed as if it were this long.
MOST_LIMITS = 200


@dataclass
class Claims:
    draft: Draft
    figures: list[Figure]
    dates: list[Figure]
    species: Species
    determinations: list[Determination]

    def saying(self, condition: str) -> Iterator[Sentence]:
        return (each for each in self.draft.statements if each.meets(condition))

    def first(self, condition: str) -> Sentence | None:
        return next(self.saying(condition), None)

    @cached_property
    def limits(self) -> list[Figure]:
        """The figures of quoted standards: "shall not exceed 15 percent"."""
        bounded = (each for each in self.figures if each.bound and each.unit != "day")
        quoted = "sets_standard -category -under:features_heading"
        return [each for each in bounded if each.sentence.meets(quoted)][:MOST_LIMITS]

    @cached_property
    def categories(self) -> list[tuple[Category, Sentence]]:
        return relied_on(self.draft)

    def rarity(self, term: str) -> float:
        """From near 0 for a word in every sentence to 1 for a word in one."""
        return self._rarities.get(term, 1.0)

    @cached_property
    def _rarities(self) -> dict[str, float]:
        sample = self.draft.statements[:: len(self.draft.statements) // MOST_SENTENCES + 1]
        spread = Counter(term for each in sample for term in {*terms_of(each.words)})
        sentences = max(len(sample), FEWEST_SENTENCES)
        return {term: log(sentences / count) / log(sentences) for term, count in spread.items()}


def read_claims(draft: Draft) -> Claims:
    alternatives, species = Alternatives(draft), Species(draft)
    found = figures_in(draft, alternatives)
    return Claims(
        draft,
        figures=[each for each in found if each.unit != DATE],
        dates=[each for each in found if each.unit == DATE],
        species=species,
        determinations=list(species.determinations(alternatives)),
    )
