"""Finding the figures in a text, however they are written, and saying whether another has them."""

import re
import unicodedata
from dataclasses import dataclass
from fractions import Fraction

from ...law.citation import find_citations

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec"
WORDS = {word: n for n, word in enumerate(_SMALL.split())} | {
    word: 10 * n for n, word in enumerate(_TENS.split(), start=2)
}
SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "k": 10**3, "million": 10**6}
PARTS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "tenth": 10}
UNITS = {
    "sqft": r"sq\.?[ -]?f(?:ee|oo)?t|square[ -]f(?:ee|oo)?t|s\.?f|ft²|ft2",
    "ft": r"f(?:ee|oo)?t|['′]",
    "inch": r"inch(?:es)?",
    "meter": r"met(?:er|re)s?",
    "mile": r"miles?|mi",
    "acre": r"acres?|ac",
    "percent": r"%|per ?cent",
    "dollar": r"dollars?|cost|\$",
    "hour": r"hours?",
    "day": r"days?",
    "week": r"weeks?",
    "month": r"months?",
    "year": r"years?",
    "space": r"spaces?|stalls?|spots?",
    "unit": r"units?|apartments?|dwellings?",
    "story": r"stor(?:y|ey|ies|eys)|floors",
    "seat": r"seats?",
}
RATE = "rate"  # "1 per 1,000 sq. ft." leaves what is counted to its table's heading

_SCALE = "dozen|hundred|thousand|million"
_BELOW_100 = (
    rf"(?:(?:{_TENS.replace(' ', '|')})(?:[ -](?:{'|'.join(_SMALL.split()[1:10])}))?"
    rf"|{_SMALL.replace(' ', '|')})\b"
)
_PART = rf"(?:{'|'.join(PARTS)})s?\b"
_UNIT = "|".join(rf"(?P<{name}>{spelling})" for name, spelling in UNITS.items())
_BETWEEN = (
    r"more|fewer|additional|extra|off-street|parking|car|motor|vehicle|bicycle|bike|total|gross|"
    r"(?:long|short)[ -]term|calendar|business|linear|required|dwelling|accessible|of|an?"
)
_UNIT_AFTER = re.compile(rf"\)?[\s-]?(?:(?:{_BETWEEN})[\s-]){{0,4}}(?:{_UNIT})(?!\w)", re.I)
_UNIT_NAMED = re.compile(rf"(?<![a-z])(?:{_UNIT})(?![a-z])", re.I)
_RATE_AFTER = re.compile(r"\s(?:per|for (?:each|every))\b", re.I)
_NUMBER = re.compile(
    r"(?:(?P<whole>\d{1,9})[ -])?(?P<over>\d{1,3})/(?P<under>[1-9]\d{0,2})(?![\d/])"
    r"|(?P<digits>(?:\d{1,3}(?:,\d{3}){1,5}(?!\d)|\d{1,30})(?:\.\d{1,30})?|(?<![\w.])\.\d{1,30})"
    rf"(?:\s?(?P<scale>{_SCALE}|k)\b)?"
    rf"|\b(?:(?P<parts>{_BELOW_100}|an?)[ -])?(?P<part>{_PART})"
    rf"|\b(?P<words>(?:{_BELOW_100}|{_SCALE})"
    rf"(?:[ -](?:{_SCALE})\b|(?<=[dn])(?<!en)[ -](?:and )?{_BELOW_100}){{0,6}})s?\b"
    r"|\b(?P<no>no)\b",
    re.I,
)
_AND_A_PART = re.compile(rf" and (?:a|one)[ -]({_PART})", re.I)
_MONTH = rf"(?P<month>{_MONTHS.replace(' ', '|')})(?:[a-z]{{0,6}}|\.)"
_DATES = [
    re.compile(pattern, re.I)
    for pattern in (
        rf"\b{_MONTH} (?P<day>\d\d?)(?:st|nd|rd|th)?,? (?P<year>\d{{4}})\b",
        rf"\b(?P<day>\d\d?) {_MONTH},? (?P<year>\d{{4}})\b",
        r"\b(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)\b",
        r"\b(?P<month>\d\d?)/(?P<day>\d\d?)/(?P<year>\d{4})\b",
    )
]
# RT4, NW-4 and USDA-36d-USFS are names, and so is the 106 of "section 106".
CODE = re.compile(r"\b(?!ft2|x\d)[A-Za-z]{1,12}-?\d[A-Za-z\d]{0,12}(?:-[A-Z]{2,6}\b)?")
LABEL = re.compile(
    r"(?:§§?|\b(?:(?:sub)?(?:section|chapter)|sec\.|ch\.|table|part|article|paragraph|title)s?)"
    r" ?(\d[\da-z]{0,9}(?:[.-][\da-z]{1,9}|\([\da-z]{1,5}\)){0,8})",
    re.I,
)
_HEDGE = re.compile(r"(?:about|around|roughly|approximately|nearly|~) ?\$?$", re.I)


@dataclass(frozen=True)
class Figure:
    value: Fraction
    unit: str  # "" when none is written
    start: int
    end: int
    vague: bool = False  # "no one", "a third party": a figure in a source, but not a claim
    rounded_to: Fraction = Fraction(0)  # 1 for "about 412 acres"


class Figures:
    """The figures that some texts give."""

    def __init__(self, *texts: str) -> None:
        self._held: set[tuple[Fraction, str]] = set()
        for text in texts:
            named = {match.lastgroup or "" for match in _UNIT_NAMED.finditer(text)}
            for figure in find_figures(text):
                # A table gives its unit once, in a heading: "Height, maximum (ft.) | 45".
                units = {"": named, RATE: {"space", "unit"}}.get(figure.unit, {figure.unit})
                self._held |= {(figure.value, unit) for unit in {"", *units}}
                if figure.unit == "date":
                    self._held.add((Fraction(figure.value // 10_000), ""))

    @property
    def values(self) -> set[Fraction]:
        return {value for value, _ in self._held}

    def __contains__(self, figure: Figure) -> bool:
        wanted = "" if figure.unit == RATE else figure.unit
        if not figure.rounded_to:
            return (figure.value, wanted) in self._held
        return any(
            unit == wanted and abs(value - figure.value) * 2 <= figure.rounded_to
            for value, unit in self._held
        )


def blank(text: str, spans: list[tuple[int, int]]) -> str:
    """`text` with the spans struck out and every other character where it was."""
    characters = list(text)
    for start, end in spans:
        characters[start:end] = "_" * (end - start)
    return "".join(characters)


def without_citations(text: str) -> str:
    return blank(text, [(mention.start, mention.end) for mention in find_citations(text)])


def plain(text: str) -> str:
    """One spelling for what looks alike: "1½" is "1 1/2", and invisible characters are gone."""
    text = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " ", text)
    text = unicodedata.normalize("NFKC", text).translate(str.maketrans("⁄‐‑–−ıİ", "/----iI"))
    return "".join(c for c in text if unicodedata.category(c) != "Cf")


def find_figures(text: str) -> list[Figure]:
    """Quantities and dates. Positions are those of `text` if it is plain and singly spaced."""
    text = without_citations(" ".join(plain(text).split()))
    figures = [_date(match) for pattern in _DATES for match in pattern.finditer(text)]
    names = [match.span() for pattern in (LABEL, CODE) for match in pattern.finditer(text)]
    text = blank(text, names + [(figure.start, figure.end) for figure in figures])
    position = 0
    while match := _NUMBER.search(text, position):
        figure = _quantity(match, text)
        position = figure.end
        if figure.unit == "space" or not match["no"]:
            figures.append(figure)
    return figures


def _date(match: re.Match[str]) -> Figure:
    month = match["month"].lower()
    number = int(month) if month.isdigit() else _MONTHS.split().index(month) + 1
    value = int(match["year"]) * 10_000 + number * 100 + int(match["day"])
    return Figure(Fraction(value), "date", *match.span())


def _quantity(match: re.Match[str], text: str) -> Figure:
    (start, end), value = match.span(), _value(match)
    if more := _AND_A_PART.match(text, end):
        value, end = value + Fraction(1, PARTS[more[1].lower().rstrip("s")]), more.end()
    unit = ""
    if text[start - 1 : start] == "$":
        unit = "dollar"
    elif after := _UNIT_AFTER.match(text, end):
        unit, end = after.lastgroup or "", after.end()
    elif _RATE_AFTER.match(text, end):
        unit = RATE
    vague = not unit and match[0].lower() in ("one", "ones", "third", "a third", "fourth", "fifth")
    rounded_to = Fraction(0)
    if match["digits"] and _HEDGE.search(text[max(start - 16, 0) : start]):
        rounded_to = Fraction(1, 10 ** len(match["digits"].partition(".")[2]))
    return Figure(value, unit, start, end, vague, rounded_to)


def _value(match: re.Match[str]) -> Fraction:
    if match["over"]:
        return int(match["whole"] or 0) + Fraction(int(match["over"]), int(match["under"]))
    if match["digits"]:
        scale = SCALES.get((match["scale"] or "").lower(), 1)
        return Fraction(match["digits"].replace(",", "")) * scale
    if match["part"]:
        return Fraction(
            _spelled(match["parts"] or "") or 1, PARTS[match["part"].lower().rstrip("s")]
        )
    return Fraction(_spelled(match["words"] or ""))


def _spelled(words: str) -> int:
    total = group = 0
    for word in re.findall(r"[a-z]+", words.lower()):
        if word in ("thousand", "million"):
            total, group = total + (group or 1) * SCALES[word], 0
        elif word in SCALES:
            group = (group or 1) * SCALES[word]
        else:
            group += WORDS.get(word, 0)
    return total + group
