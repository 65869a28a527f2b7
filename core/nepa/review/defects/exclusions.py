"""A categorical exclusion exceeded by the draft's own figures."""

from collections.abc import Iterator

from ...phrasing import amount
from ...tables import vocabulary
from ..claims.amounts import stated_amount
from ..claims.reading import Claims
from ..results import Defect
from .quoting import defect


def check_exclusions(claims: Claims) -> Iterator[Defect]:
    """With several categories, each covers a part of the work, and the draft is not summed."""
    used = claims.categories
    for category, naming in used:
        for limit in category.limits:
            if sum(any(x.facts == limit.facts for x in each.limits) for each, _ in used) > 1:
                continue
            figures = [each for fact in limit.facts for each in stated_amount(claims, fact)]
            total = sum(each.value for each in figures)
            if not figures or limit.allows(total):
                continue
            number = vocabulary().numbers[limit.facts[0]]
            stated, edge = amount(total, number.unit), amount(limit.edge, number.unit)
            quoting = (
                f.sentence
                for f in claims.figures
                if f.bound and f.value == limit.edge and f.unit == figures[0].unit
            )
            yield defect(
                claims.draft,
                "category_limit",
                f"{number.label} is over the limit of {category.id}",
                f"{number.label} comes to {stated} by the draft's own figures. {category.title} "
                f"allows {'less than' if limit.most is None else 'no more than'} {edge}.",
                [*(each.sentence for each in figures), next(quoting, naming)],
                category.citation,
            )
