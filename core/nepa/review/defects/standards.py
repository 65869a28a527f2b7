"""A prediction that breaks a standard which the draft itself quotes."""

from collections import defaultdict
from collections.abc import Iterator

from ..claims.alternatives import NO_ACTION
from ..claims.figures import IN_SENTENCE, Figure
from ..claims.likeness import PLAIN_UNITS
from ..claims.reading import Claims
from ..results import Defect
from ..rules import cue
from .quoting import defect

AUTHORITY = "16 U.S.C. 1604(i)"
FARTHEST = 2.5  # times the limit; a figure further off measures something else
LEAST_FIT = 0.7
OWN_UNIT = 0.4
USUAL_FIGURES = 300


def check_admitted(claims: Claims) -> Iterator[Defect]:
    """The draft says so itself."""
    said = claims.first(
        "breaks_plan -about:no_action -hypothetical -near:dismissed -under:dismissed"
    )
    if said and claims.draft.is_forest_service and not claims.first("amends -no_amendment"):
        title = "Not consistent with the plan"
        why = "The draft says that the work does not meet the plan, and proposes no amendment."
        yield defect(claims.draft, "standard_exceeded", title, why, [said], AUTHORITY)


def check_standards(claims: Claims) -> Iterator[Defect]:
    limits, reported = claims.limits, set[Figure]()
    predictions: dict[str, list[Figure]] = defaultdict(list)
    for each in claims.figures:
        if _is_prediction(each) and each not in limits:
            predictions[each.unit].append(each)
    amended = claims.first("amends -no_amendment")
    for limit in limits:
        breaches = _breaches(claims, limit, limits, predictions[limit.unit])
        if not breaches or breaches[0] in reported:
            continue
        reported.update(breaches)
        worst = breaches[0]
        if amended and any(each.sentence.has("near:amends") for each in (limit, worst)):
            continue
        side = "above" if limit.bound == "most" else "below"
        is_the_plans = claims.draft.is_forest_service and not limit.sentence.has("state_standard")
        yield defect(
            claims.draft,
            "standard_exceeded",
            f"A prediction breaks the standard of {limit.shown}",
            f"The draft predicts {worst.shown}, which is {side} the {limit.shown} of a standard "
            "that it quotes.",
            [limit.sentence, worst.sentence],
            AUTHORITY * is_the_plans,
        )


def _is_prediction(figure: Figure) -> bool:
    is_sum = figure.total and figure.table and figure.unit != "percent"
    if figure.sentence.meets("past -would -row") or figure.sentence.meets(
        "quoted_rule|prohibits -forecasts"
    ):
        return False
    return not (figure.alternative == NO_ACTION or is_sum or cue("as_it_is").search(figure.clause))


def _breaches(
    claims: Claims, limit: Figure, limits: list[Figure], predictions: list[Figure]
) -> list[Figure]:
    """The predictions beyond the limit that are about its subject, the most surely so first."""
    # Among many figures, some share a standard's words by chance.
    least = LEAST_FIT * max(1, len(claims.figures) / USUAL_FIGURES) ** 0.5
    # One standard may set a limit for winter range, and a looser one for the rest.
    beside = [x for x in limits if x.sentence is limit.sentence and x.unit == limit.unit]
    fits = {}
    for each in (each for each in predictions if _breaks(each, limit)):
        met = [_fit(claims, other, each) for other in beside if not _breaks(each, other)]
        if (own := _fit(claims, limit, each)) > max([least, *met]):
            fits[each] = own
    return sorted(fits, key=lambda each: -fits[each])


def _breaks(figure: Figure, limit: Figure) -> bool:
    if limit.bound == "most":
        return limit.value < figure.value <= limit.value * FARTHEST
    return limit.value / FARTHEST <= figure.value < limit.value


def _fit(claims: Claims, limit: Figure, figure: Figure) -> float:
    """How many telling words of the standard are said of the figure."""
    # Few things are measured in decibels, so such a unit is itself a telling word.
    return OWN_UNIT * (limit.unit not in PLAIN_UNITS) + sum(
        claims.rarity(term) * min(1.0, 2 * weight) * min(1.0, 2 * figure.terms.get(term, 0))
        for term, weight in limit.terms.items()
        if weight >= IN_SENTENCE and not cue("rule_term").fullmatch(term)
    )
