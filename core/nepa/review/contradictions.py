"""The draft against itself: one quantity given two values."""

from collections import Counter, defaultdict
from itertools import combinations

from ...text.tokens import compounds
from .draft import Draft
from .judging import spot
from .measures import Figure, Measure, figures_in
from .results import Contradiction, Stated
from .rules import quantities
from .sentence import Sentence
from .subjects import ALTERNATIVE

MOST_VALUES = 12  # more values than this for one subject are a table of parts
MOST_READINGS = 60  # of one subject; it bounds the pairs compared

Key = tuple[str, str, frozenset[str]]  # unit, subject, and what sets it apart from its like


def find_contradictions(draft: Draft) -> list[Contradiction]:
    stated: dict[Key, list[Figure]] = defaultdict(list)
    given: Counter[tuple[str, float]] = Counter()
    several = any(each.has("third_alternative") for each in draft.sentences)
    for sentence in draft.sentences:
        if sentence.has("contents") or not (figures := list(figures_in(sentence))):
            continue
        named = ALTERNATIVE.findall(sentence.words) or ALTERNATIVE.findall(sentence.headings.words)
        for figure in figures:
            measure = figure.measure
            given[measure.unit, figure.value] += 1
            kinds = measure.kinds | set(named[-1:] if several else ())
            for subject in () if sentence.has("about:no_action") else _subjects(measure):
                stated[measure.unit, subject, kinds].append(figure)
    found: dict[tuple[int, ...], Contradiction] = {}
    for (unit, subject, _), figures in stated.items():
        if pair := _clash(figures, given):
            values = [Stated(**dict(spot(draft, f.sentence)), value=f.text) for f in pair]
            quantity = (
                f"{_as_printed(subject, pair[0])} ({unit})" if subject else f"the number of {unit}"
            )
            found.setdefault(tuple(map(id, pair)), Contradiction(quantity=quantity, values=values))
    return list(found.values())


def _subjects(measure: Measure) -> list[str]:
    """The headings under which a figure may meet its like."""
    if measure.counted or _is("telling", measure.unit):
        return [""]
    return [each for each in (measure.thing, measure.act) if each]


def _as_printed(subject: str, figure: Figure) -> str:
    """The draft's own word for a stem."""
    if subject in quantities().things or subject in quantities().acts:
        return subject
    words = (token.text for token in compounds(figure.sentence.words))
    return next((word for word in words if word.startswith(subject)), subject)


def _is(kind: str, unit: str) -> bool:
    return unit in quantities().grammar[kind].split(", ")


def _clash(
    figures: list[Figure], given: Counter[tuple[str, float]]
) -> tuple[Figure, Figure] | None:
    first: dict[tuple[float, Measure], Figure] = {}
    together: dict[int, set[float]] = defaultdict(set)
    for figure in figures:
        if (figure.value, figure.measure) not in first or figure.total:
            first[figure.value, figure.measure] = figure
        # A paragraph, list or table that gives several is setting out different things.
        together[_passage(figure.sentence)].add(figure.value)
    values = {figure.value for figure in figures}
    if len(values) > MOST_VALUES:
        return None
    lists = {frozenset(each) for each in together.values() if len(each) > 1}
    for one, other in combinations(list(first.values())[:MOST_READINGS], 2):
        pair, gap = {one.value, other.value}, abs(one.value - other.value)
        # "The 16 towers" is the figure given before, unless 16 towers were given too.
        recalls = other.measure.definite and given[other.measure.unit, other.value] == 1
        if not gap or not _same(one.measure, other.measure, recalls) or _is_part(one, other):
            continue
        rounded = any(f.rough and gap <= _rounding(f.value) for f in (one, other))
        listed = any(pair <= each for each in lists) and not (one.total and other.total)
        sums = any(abs(gap - third) < 1e-6 for third in values - pair) or any(
            min(pair) in each and abs(sum(each) - max(pair)) < 1e-6 for each in lists
        )
        if not (rounded or sums or listed):
            return one, other
    return None


def _is_part(one: Figure, other: Figure) -> bool:
    """The smaller figure is the more narrowly described: "the three units above the highway"."""
    small, large = sorted((one, other), key=lambda each: each.value)
    part, whole = small.measure, large.measure
    if small.total or (part.sized and whole.sized):
        return False
    picked_out = small.restricted or part.traits > whole.traits
    return part.place > whole.place or (small is other and part.counted and picked_out)


def _same(one: Measure, other: Measure, recalls: bool) -> bool:
    """Whether two figures measure one thing: nothing sets them apart, and enough ties them."""
    if not (one.thing.endswith(other.thing) or other.thing.endswith(one.thing)):  # a (chair)lift
        return False
    if not (one.traits <= other.traits or other.traits <= one.traits):
        return False
    if one.place and other.place and not one.place & other.place:
        return False
    if _is("telling", one.unit):
        return True
    acts = {one.act, other.act} - {""}
    if len(acts) > 1 and (not recalls or acts <= quantities().acts.keys()):
        return False
    same_act = bool(one.act) and one.act == other.act
    same_thing = bool(one.thing) and one.thing == other.thing
    if same_thing and one.sized and other.sized:
        return True
    if _is("common", one.unit):
        return same_thing and one.sized == other.sized and (same_act or recalls)
    if same_thing or one.counted:
        return same_act or recalls or (acts == {"building"} and (one.sized or other.sized))
    # "Thin 300 acres" and "thinning on 350 acres": an act that is done to an area.
    return same_act and one.act != "building" and not (one.sized and other.sized)


def _passage(sentence: Sentence) -> int:
    return -hash(sentence.section) if sentence.meets("row|item") else sentence.paragraph


def _rounding(value: float) -> float:
    """ "About 400" may stand for 420, and "about 420" for 423."""
    digits = f"{value:f}".rstrip("0")
    whole, _, decimals = digits.partition(".")
    step = 10.0 ** (-len(decimals) if decimals else len(whole) - len(whole.rstrip("0")))
    return min(step / 2, value / 8)
