"""The draft against itself: one quantity given two values."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import combinations

from .draft import Draft
from .judging import spot
from .results import Contradiction, Stated
from .rules import NUMBER_WORDS, phrases, plain, quantities
from .sentence import Sentence
from .subjects import ALTERNATIVE

WORDS = dict(zip(NUMBER_WORDS.split(), [*range(1, 20), *range(20, 100, 10)], strict=True))
FIGURE = re.compile(
    r"(?<![\w.,/$-])(?:\d{1,3}(?:,\d{3}){1,3}|\d{1,9})(?:\.\d{1,4})?(?![\d/])"
    rf"|(?<![\w-])(?:(?:{'|'.join(list(WORDS)[19:])})-)?(?:{'|'.join(list(WORDS)[1:])})\b"
)
CLAUSE_END = re.compile(r"[;:]|, | (?:and|but|while|plus|or) |\.{3,}")
# In "salvage on 465 acres would cut fuel to 20 tons per acre", the rate is not the figure's.
PREDICATE = re.compile(
    r"\b(?:(?:would|will)(?! be \w+ed)|that|which|using|yielding|with|to (?!be))\b"
)
ROUGHLY = re.compile(
    r"(?:about|approximately|approx\.|roughly|nearly|some|around|almost|over|~) ?$"
)
RANGE = re.compile(r"(?:\d|between \S+) ?(?:to|-|and|or) ?$")
NAMED_PLACE = re.compile(r"\b(?:in|on|along|at|within|near|of) (?:the )?([A-Z][\w-]+)")
SPELLED_TWICE = re.compile(
    r"\b[a-z-]{3,14}(?:teen|ty|one|two|ee|our|ive|ix|en|ht|ine|lve) \((\d+)\)"
)
SPOIL = {"earth", "fill", "material"}  # three names for one thing
MOST_VALUES = 12  # more values than this for one subject are a table of parts


@dataclass(frozen=True)
class Figure:
    value: float
    text: str
    rough: bool
    total: bool
    sentence: Sentence


Key = tuple[str, str, frozenset[str]]  # unit, subject, and what sets it apart from its like


def find_contradictions(draft: Draft) -> list[Contradiction]:
    stated: dict[Key, list[Figure]] = defaultdict(list)
    several = any(each.has("third_alternative") for each in draft.sentences)
    for sentence in draft.sentences:
        if FIGURE.search(sentence.words) and not sentence.meets("about:no_action|contents"):
            for key, figure in _figures(sentence, several):
                stated[key].append(figure)
    found = []
    for (unit, subject, _), figures in stated.items():
        if pair := _clash(figures):
            values = [Stated(**dict(spot(draft, f.sentence)), value=f.text) for f in pair]
            quantity = f"{subject} ({unit})" if subject else f"the number of {unit}"
            found.append(Contradiction(quantity=quantity, values=values))
    return found


def _clash(figures: list[Figure]) -> tuple[Figure, Figure] | None:
    first: dict[float, Figure] = {}
    together: dict[int, set[float]] = defaultdict(set)
    for figure in figures:
        if figure.value not in first or figure.total:
            first[figure.value] = figure
        # A paragraph, list or table that gives several is setting out different things.
        together[_passage(figure.sentence)].add(figure.value)
    if len(first) > MOST_VALUES:
        return None
    for one, other in combinations(first.values(), 2):
        pair = {one.value, other.value}
        gap = abs(one.value - other.value)
        rounded = any(f.rough and gap <= _rounding(f.value) for f in (one, other))
        listed = any(pair <= values for values in together.values())
        sums = any(abs(gap - third) < 1e-6 for third in first.keys() - pair) or any(
            len(values) > 1 and min(pair) in values and abs(sum(values) - max(pair)) < 1e-6
            for values in together.values()
        )
        if not (rounded or sums or (listed and not (one.total and other.total))):
            return one, other
    return None


def _passage(sentence: Sentence) -> int:
    return -hash(sentence.section) if sentence.meets("row|item") else sentence.paragraph


def _rounding(value: float) -> float:
    """ "About 400" may stand for 420, and "about 420" for 423."""
    digits = f"{value:f}".rstrip("0")
    whole, _, decimals = digits.partition(".")
    step = 10.0 ** (-len(decimals) if decimals else len(whole) - len(whole.rstrip("0")))
    return min(step / 2, value / 8)


@cache
def _unit_pattern() -> re.Pattern[str]:
    table = quantities()
    units = [phrases(each).pattern for each in (table.units | table.counted).values()]
    named = "|".join(f"(?P<u{number}>{unit})" for number, unit in enumerate(units))
    skipped = r"(?!(?:of|to|and|or|in|on|the|per|percent|for|from|with|at|by)\b)"
    return re.compile(rf"[ -](?P<between>(?:{skipped}[a-z-]{{2,20}} ){{0,2}}?)(?:{named})")


def _figures(sentence: Sentence, several_alternatives: bool) -> Iterator[tuple[Key, Figure]]:
    table = quantities()
    text = _row_as_phrase(sentence) if sentence.has("row") else sentence.text
    text = SPELLED_TWICE.sub(r"\1", text)
    words, names = plain(text), [*table.units, *table.counted]
    alternative = ALTERNATIVE.findall(words) or ALTERNATIVE.findall(sentence.headings.words)
    for number in FIGURE.finditer(words):
        unit = _unit_pattern().match(words, number.end())
        lead = words[max(number.start() - 30, 0) : number.start()]
        if (
            not unit
            or RANGE.search(lead)
            or re.search(r"(?:unit|road|table|alternative)s? $", lead)
        ):
            continue
        name = names[int((unit.lastgroup or "u0")[1:])]
        start = max((m.end() for m in CLAUSE_END.finditer(words, 0, number.start())), default=0)
        end = m.start() if (m := CLAUSE_END.search(words, unit.end())) else len(words)
        before, after = words[start : number.start()], words[unit.end() : end]
        extent = f"{before} {unit[0]}{PREDICATE.split(after)[0]}"
        # What follows the next figure belongs to that one.
        after = re.split(r"\d|\bto be\b", PREDICATE.split(after)[0])[0]
        subject, kinds = _place(before, after, name), set[str]()
        if not subject:
            clause = f"{before} {unit['between']} {after}"
            opening = words[: min(start, 30)]
            if phrases(table.part).search(phrases(table.not_part).sub("", extent)) or re.match(
                r"of |within ", opening
            ):
                continue
            if re.match(r" of (?:the|this|that|these|those) (?!proposed|new|temporary)", after):
                continue
            subject = _work(before, after) if name in ("acres", "miles", "feet") else ""
            if subject is None or (name == "feet" and not _is_length(words, number, after)):
                continue
            kinds = {kind for kind, cues in table.kinds.items() if phrases(cues).search(clause)}
            kinds |= set(NAMED_PLACE.findall(text[unit.end() : unit.end() + len(after)]))
            kinds |= set(alternative[-1:] if several_alternatives else ())
            if name == "cubic yards":  # of fill, of silt
                kinds |= set(re.findall(r"^ of (\w+)", words[unit.end() : end])) - SPOIL
            if name in table.counted:
                kinds |= set(unit["between"].split()) - {"new", "proposed", "total"}
                if name == "treatment units":
                    kinds |= {_work(before, after) or ""} - {"harvest", "treatment", ""}
        value = sum(
            WORDS.get(part) or float(part) for part in number[0].replace(",", "").split("-")
        )
        figure = Figure(
            value,
            text[number.start() : unit.end()],
            rough=bool(ROUGHLY.search(lead)),
            total=bool(phrases(table.whole).search(words[start:end])),
            sentence=sentence,
        )
        yield (name, subject, frozenset(kinds)), figure


def _row_as_phrase(sentence: Sentence) -> str:
    """ "Temporary road (miles) | 1.6" as "Temporary road 1.6 miles". Wider rows compare things."""
    label, *cells = sentence.text.split(" | ")
    figures = [cell for cell in cells if re.match(r"\D{0,12}\d", cell) and cell != "0"]
    if len(figures) != 1:
        return ""
    unit = re.search(r"acres|miles|mmbf|ccf", f"{plain(sentence.text)} {sentence.headings.words}")
    bare = unit and not re.search(r"[a-zA-Z]", figures[0])
    return f"{re.sub(r'[,:]', '', label)} {figures[0]} {unit[0] if unit and bare else ''}"


def _is_length(words: str, number: re.Match[str], after: str) -> bool:
    """ "900 feet of trail" and "a 70-foot bridge", but not "150 feet from the road"."""
    adjective = words[number.end()] == "-"
    return (adjective or after.startswith(" of ")) and not re.search(
        r"(?:within|than) $", words[: number.start()]
    )


def _place(before: str, after: str, unit: str) -> str | None:
    for name, cues in quantities().places.items() if unit == "acres" else ():
        place = phrases(cues).pattern
        verb = r"(?:covers|is|of|totals|encompasses|contains|comprises|includes|spans|burned|size)"
        if re.match(rf" (?:(?!of |in |on |by )[a-z-]+ ){{0,3}}{place}", after) and re.search(
            r"\b(?:the|an?|this) (?:\w+ly )?$", before
        ):
            return name
        sized = re.search(
            rf"{place},? (?:\w+ )?{verb} (?:about |approximately |roughly )?$", before
        )
        if sized and not re.match(r" (?:of|in|at) (?!20\d\d|the (?:summer|fall)|size|all)", after):
            return name
    return None


def _work(before: str, after: str) -> str | None:
    """The work named by "acres of thinning", else just before the figure, else just after."""
    before = re.split(r"\d[\d,.]* (?:acres?|miles?)", before)[-1]
    work = {name: phrases(cues) for name, cues in quantities().work.items()}
    following = [(m.start(), name) for name, cues in work.items() if (m := cues.search(after))]
    preceding = [
        (m.end(), -m.start(), name) for name, cues in work.items() for m in cues.finditer(before)
    ]
    if following and (not preceding or (min(following)[0] < 25 and not after.startswith(" to "))):
        return min(following)[1]
    return max(preceding)[2] if preceding else None
