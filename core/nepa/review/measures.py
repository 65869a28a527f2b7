"""What each figure in a sentence measures, read from the noun phrase and verb around it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

import Stemmer

from ...text.numbers import PARTS, SCALES, Number, numbers
from ...text.tokens import compounds
from .rules import phrases, plain, quantities
from .sentence import Sentence

# Alone, these give no amount: "several hundred acres", "the fourth season".
INEXACT = {f"{word}{plural}" for word in (*SCALES, *PARTS) for plural in ("", "s")}
JOINED = re.compile(r"[\w.,/$-]")  # before a number, it makes it part of a name, range or price
YEAR = re.compile(r"(?:19|20)\d\d (?!ac)")
IN_FIGURES = re.compile(r" \((\d+)\)")
CLAUSE_END = re.compile(r"[;:()]|, | (?:and|but|while|plus|or|so|because) |\.{3,}")
# In "salvage on 465 acres would cut fuel to 20 tons per acre", the rate is not the figure's.
PREDICATE = re.compile(
    r"\b(?:(?:would|will)(?! be \w+(?:ed|ilt)\b)|that|which|using|yielding|with|to (?!be))\b"
)
ROUGH = r"(?:about|approximately|approx\.|roughly|nearly|some|around|almost|over|~)"
HEDGE = re.compile(rf"(?:\b(?:{ROUGH}|up to|no more than|a total of|an estimated) ?)+$")
NO_AMOUNT = re.compile(
    r"(?:(?:\d|between \S+) ?(?:to|-|and|or)|\b(?:unit|road|trail|table|map|figure|alternative"
    r"|section|chapter|area|route|highway|order|part|cfr|page)s?) ?$"
)
PLACE = re.compile(
    r" (?:in|on|along|at|within|near|across|above|below|beside|around|under|outside) (?:the )?"
)
# What is said of a thing ("is steep", "are shown on Map 3") does not say which thing it is.
SAID_OF_IT = re.compile(r"\d.*|\b(?:is|are|be) (?:shown|(?!\w+(?:ed|ilt)\b)).*")
COMPLEMENT = re.compile(r"(\bbe \w+(?:ed|ilt)) (?!(?:by|with|on|in|along|per|each|a|annually)\b).*")
# "Girdle conifers on 640 acres", "the girdling of 640 acres"
OPENING_VERB = re.compile(
    r" ?(?:\w\. )?(?:the (?P<noun>[a-z]+(?:ing|tion|ment))|(?P<verb>[a-z]{2,}[a-rt-z]))"
    r" (?:(?:[a-z-]+ ){0,3}(?:on|of|across|over) )?(?:all |the )*$"
)
REACH = 160  # characters either side of a figure


@dataclass(frozen=True)
class Measure:
    """ "Build 2 miles of gravel trail along Elk Creek": miles, trail, {gravel}, building, {elk}."""

    unit: str
    thing: str
    traits: frozenset[str]
    act: str
    place: frozenset[str]
    kinds: frozenset[str]
    counted: bool  # the unit is itself a thing: "14 towers"
    sized: bool  # "the hut sleeps 16 people", "a 70-foot bridge"
    definite: bool  # "the 16 towers" points back to a figure given before


@dataclass(frozen=True)
class Figure:
    value: float
    measure: Measure
    text: str
    rough: bool
    total: bool
    restricted: bool  # "the five units with old skid trails"
    sentence: Sentence


def figures_in(sentence: Sentence) -> Iterator[Figure]:
    text = _row_as_phrase(sentence) if sentence.has("row") else sentence.text
    text = _written_once(text)
    # "Temporary road: 2 miles" and "thinning (300 acres)" are one clause.
    text = re.sub(r"(?<=[a-z])(?::| \() ?(?=(?:about )?\d)", " of ", text)
    words, table, act = plain(text), quantities(), ""
    for number in _amounts(words):
        lead = words[max(number.start - REACH, 0) : number.start]
        if NO_AMOUNT.search(lead[-30:]) or not (found := _unit(words, number.end)):
            continue
        unit, modifiers, end = found
        before = CLAUSE_END.split(lead)[-1]
        rest = CLAUSE_END.split(words[end : end + REACH])[0]
        after = PREDICATE.split(rest)[0]
        extent = phrases(table.not_part).sub("", f"{before}{words[number.start : end]}{after}")
        is_part = phrases(table.part).search(extent) or re.match("of |within ", words)
        if is_part or re.match(r" of (?:the|this|that|these|those) (?!proposed|new|temp)", after):
            continue
        after = COMPLEMENT.sub(r"\1", SAID_OF_IT.sub("", after))
        before = _apposed(HEDGE.sub("", lead), words[end : end + REACH]) or before
        # What stands before the last figure belongs to that one.
        before = re.split(r"\d[\d,.]* \w+(?: of \w+)?", before)[-1] if act else before
        adjective = words[number.end] == "-"
        printed = text[end : end + len(after)]
        measure = _measure(unit, modifiers, HEDGE.sub("", before), printed, adjective, act)
        act = measure.act
        yield Figure(
            float(number.value),
            measure,
            text[number.start : end],
            rough=bool(re.search(f"{ROUGH} ?$", lead[-20:])),
            total=bool(phrases(table.whole).search(before + rest)),
            restricted=bool(re.match(" (?:with|that|nearest|closest|next to) ", rest)),
            sentence=sentence,
        )


def _written_once(text: str) -> str:
    """ "Three (3) miles" as "3 miles"."""
    for number in reversed(list(numbers(text))) if IN_FIGURES.search(text) else ():
        if text[number.start].isalpha() and (again := IN_FIGURES.match(text, number.end)):
            text = text[: number.start] + again[1] + text[again.end() :]
    return text


def _amounts(words: str) -> Iterator[Number]:
    """The numbers that may say how much of something there is."""
    for number in numbers(words):
        start, written = number.start, words[number.start : number.end]
        if (
            written in INEXACT
            or YEAR.match(words, start)
            or (start and JOINED.match(words[start - 1]))
        ):
            continue
        scale = written.rpartition(" ")[2]
        at = number.end - len(scale)
        # In "3 million board feet", the unit is a million board feet.
        if scale in SCALES and _any_of(tuple(quantities().units.values())).match(words, at):
            yield Number(start, at - 1, number.value / SCALES[scale])
        else:
            yield number


def _apposed(lead: str, rest: str) -> str:
    """ "A ramp, 120 feet long" and "At 180 feet, the tower" as "a ramp is" and "the tower is"."""
    if lead.endswith(", ") and re.match(r" (?:long|wide|tall|high|deep|in all|together)", rest):
        return f"{CLAUSE_END.split(lead[:-2])[-1]} is "
    fronted = re.match(r"[a-z ]{0,12}, ((?:the|this) [a-z -]{3,40}?) (?:would|will|is|has)", rest)
    return f"{fronted[1]} is " if fronted and lead in ("at ", "with ") else ""


def is_word(kind: str, word: str) -> bool:
    return bool(phrases(quantities().grammar[kind]).fullmatch(word))


def _measure(
    unit: str, modifiers: list[str], before: str, printed: str, adjective: bool, last_act: str
) -> Measure:
    table, after = quantities(), plain(printed)
    counted = unit not in table.units
    phrase = _noun_phrase(re.sub(r"^ of(?: the)?|^-(?:long|wide|tall|high|deep)", "", after))
    phrase = phrase if adjective or after.startswith(" of ") else []
    owner = [] if phrase else _owner(before, counted or unit == "people")
    named = " ".join(phrase or owner)
    thing, left = _named(table.things, named)
    act, left = _named(table.acts, left) if not thing else ("", left)
    own = _telling(left.split())
    if not (thing or act) and own:
        thing = own.pop()
    if not (owner or (adjective and phrase and not act)):
        governing = _act(before, after)
        act = (act or governing) if governing in ("", "treatment", "building") else governing
        act = act or ("" if before.strip() else last_act)  # "close 2 miles of road and 3 of trail"
    where = PLACE.search(after)
    site = _noun_phrase(after[where.end() :]) if where else []
    place = _telling(site) if site and not is_word("everywhere", site[-1]) else []
    clause = f"{before} {' '.join(modifiers)} {after}"
    kinds = {kind for kind, cues in table.kinds.items() if phrases(cues).search(clause)}
    if where and place and printed[where.end()].isupper() and not printed.isupper():
        kinds.add(place[0])  # Work at a named place may be a part of the whole.
    return Measure(
        unit,
        thing,
        frozenset(own + _telling(modifiers)),
        act,
        frozenset(place),
        frozenset(kinds),
        counted,
        sized=bool(owner or (adjective and phrase)),
        definite=bool(re.search(r"\b(?:the|all|these|those|its|both) (?:total of )?$", before)),
    )


def _unit(words: str, at: int) -> tuple[str, list[str], int] | None:
    """A listed unit or else the first plural noun, with the words before it and where it ends."""
    table, modifiers = quantities(), list[str]()
    listed = table.units | table.counted
    while len(modifiers) < 4 and (word := re.compile(r"[ -]([a-z][a-z/-]*)").match(words, at)):
        if found := _any_of(tuple(listed.values())).match(words, at + 1):
            unit = max(listed, key=lambda name: bool(phrases(listed[name]).fullmatch(found[0])))
            if modifiers and unit == "days":  # "12,000 service days" is no length of time.
                unit = f"{modifiers.pop()} days"
            return unit, modifiers, found.end()
        if is_word("function", word[1]):
            break
        if words[at] == "-" and not modifiers:  # "a 40-site campground"
            return f"{word[1]}s", modifiers, word.end()
        if re.search(r"[^sui]s$", word[1]) and len(word[1]) > 3:
            return word[1], modifiers, word.end()
        modifiers.append(word[1])
        at = word.end()
    return None


@cache
def _any_of(listings: tuple[str, ...]) -> re.Pattern[str]:
    return phrases(", ".join(listings))


def _noun_phrase(words: str) -> list[str]:
    phrase: list[str] = []
    end = 0
    for token in compounds(words)[:5]:
        word, after_a_mark = token.text, words[end : token.start].strip(" '")
        is_verb = phrase and (is_word("sizes", word) or word.endswith("ed"))
        if after_a_mark or not word[0].isalpha() or is_word("function", word) or is_verb:
            break
        phrase.append(word)
        end = token.end
    return phrase


def _owner(before: str, held: bool) -> list[str]:
    """The subject of "the new hut would sleep", whose size the figure gives."""
    # "The pipe would be buried for 5 miles" gives the pipe's length.
    words = re.sub(r"(?:would|will) (?:be \w+ed|run|extend|last) for $", "is ", before).split()
    if not (words and is_word("sizes", words[-1])) or (words[-1] == "for" and not held):
        return []
    verb = words.pop()
    while words and (words[-1] in ("would", "will", "that", "which", "to", "be", "room", "have")):
        words.pop()
    phrase = _noun_phrase(" ".join(reversed(words)))[::-1]
    if verb in ("of", "for", "with") and _named(quantities().acts, " ".join(phrase[-1:]))[0]:
        return []  # "Thinning of 300 acres" names an act.
    return phrase if _telling(phrase) or _named(quantities().things, " ".join(phrase))[0] else []


def _act(before: str, after: str) -> str:
    """The verb that governs the figure, or else the nearest noun for an act."""
    acts = quantities().acts
    verbs = re.findall(r"(?:would|will|'d|'ll|\bto) (?:also |then |be )*([a-z]+)", before)[::-1]
    verbs += re.findall(r"\b(?:be|are|is) ([a-z]+(?:ed|ilt))\b", after)
    opening = OPENING_VERB.match(before)
    if opening and not _named(acts, before)[0] and not _named(acts, after)[0]:
        verbs.append(opening["noun"] or opening["verb"])
    for verb in verbs:
        if known := _named(acts, f"be {verb}")[0]:
            return known
        if not any(is_word(kind, verb) for kind in ("light", "sizes", "function", "neutral")):
            return _stem(verb)
    return _named(acts, before)[0] or _named(acts, after)[0]


def _named(names: dict[str, str], words: str) -> tuple[str, str]:
    """The last of these that the words name, and the words that are left."""
    found = list(_any_of(tuple(names.values())).finditer(words))
    if not found:
        return "", words
    last = found[-1]
    name = next(n for n, cues in names.items() if phrases(cues).match(words, *last.span()))
    return name, words[: last.start()] + words[last.end() :]


def _telling(words: list[str]) -> list[str]:
    kinds = _any_of(tuple(quantities().kinds.values()))
    return [_stem(w) for w in words if not (is_word("neutral", w) or kinds.fullmatch(w))]


@lru_cache(maxsize=4096)
def _stem(word: str) -> str:
    return str(Stemmer.Stemmer("english").stemWord(word))  # A stemmer is not for two threads.


def _row_as_phrase(sentence: Sentence) -> str:
    """ "Temporary road (miles) | 1.6" as "1.6 miles of Temporary road". Wider rows compare."""
    label, *cells = sentence.text.split(" | ")
    figures = [cell for cell in cells if re.match(r"\D{0,12}\d", cell) and cell != "0"]
    if len(figures) != 1:
        return ""
    unit = re.search(r"acres|miles|mmbf|ccf", f"{plain(sentence.text)} {sentence.headings.words}")
    label = re.sub(r"[,:]| ?\(.{0,30}\)", "", label)
    if re.search(r"[a-zA-Z]", figures[0]):
        return f"{figures[0]} of {label}"
    return f"{figures[0]} {unit[0]} of {label}" if unit else f"{figures[0]} {label}"
