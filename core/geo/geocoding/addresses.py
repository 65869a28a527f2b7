"""Street addresses and tax keys as people type them."""

import re
from dataclasses import dataclass
from functools import lru_cache

from rapidfuzz.distance import DamerauLevenshtein

from .words import (
    DIRECTIONS,
    EVERYDAY_TYPES,
    NAME_OPENERS,
    NICKNAMES,
    NOT_NAMES,
    ORDINALS,
    OTHER_PLACES,
    STATES,
    STREET_TYPES,
    TENS,
    UNIT_WORDS,
    either,
)

MAX_LENGTH = 200
_FLAGS = re.IGNORECASE | re.VERBOSE
_TAX_KEY = r"(?<![\w$.,-])\d{3}[- ]?\d{4}[- ]?\d{3}(?:-[\dX])?(?![\w-])"
TAX_KEY = re.compile(rf"(?:tax\s?key\s?(?:is\s)?[:\#]?\s?)?(?P<key>{_TAX_KEY})", re.IGNORECASE)
_UNIT = rf"(?:\b{either(UNIT_WORDS)}\b\.?\s?\#?|\#)\s?(?P<unit>[a-z]?-?\d[\w-]{{0,5}}|[a-z])\b"
_NUMBER = r"(?P<number>\d{1,5})(?:-\d{2,5})?(?:\s1/2|-?(?P<suffix>ADJ|[a-z]))?"
UNIT = re.compile(_UNIT, _FLAGS)
NUMBER = re.compile(rf"(?<![\w$.#/-])(?<!\d,){_NUMBER},?\s+", _FLAGS)
WORD = re.compile(r"\s{0,3}([a-z][a-z'’-]*|\d{1,3}(?:st|nd|rd|th)?\b)\.?", re.IGNORECASE)
TAIL = re.compile(
    rf"""\.?(?:\s(?-i:[NS][EW])\b)?(?:,?\s{{0,3}}{_UNIT})?
    (?P<place>,?\s{{1,3}}(?:in\s)?(?:milw[a-z]*|mke|{either(OTHER_PLACES)})\b
       |,\s{{0,3}}[a-z]+(?:\s[a-z]+)?(?=,?\s(?-i:{either(STATES)})\b)
       |(?:,\s{{0,3}}(?:[a-z]+\s){{0,2}}?|\s)[a-z]+(?=,?\s(?:wi\b|wisconsin(?:[.?]|$|\s\d{{5}})))
       |,\s{{0,3}}(?-i:[A-Z][a-z]+(?:\s[A-Z][a-z]+)?)(?=[.?]?$))?
    (?:,?\s{{1,3}}(?:wisconsin|wisc?|wi|(?-i:{either(STATES)}))\b)?
    (?P<zip>,?\s{{1,3}}\d{{5}}(?:-\d{{4}})?\b(?!\s?(?:sq|sf|square|f[eo]*t)))?""",
    _FLAGS,
)


@dataclass(frozen=True)
class StreetName:
    """One way to read the words after a house number."""

    direction: str
    name: str  # as `street_key` spells it
    street_type: str
    rest: tuple[str, ...]
    slips_allowed: int


@dataclass(frozen=True)
class Address:
    number: int
    suffix: str
    unit: str
    zip: str
    state: str
    words: tuple[str, ...]

    def readings(self) -> tuple[StreetName, ...]:
        """Milwaukee has a North Avenue, a Court Street and a Lovers Lane Road, so try them all."""
        return _readings(self.words)

    @property
    def is_elsewhere(self) -> bool:
        """Whether its state, ZIP code or last words name somewhere that is not Milwaukee."""
        if self.state not in ("", "WI") or self.zip[:3] not in ("", "532"):
            return True
        # "500 W Greenfield" is a Milwaukee street, so a place must follow a whole street name.
        return any(
            _is_place(reading.rest) and reading.name not in DIRECTIONS
            for reading in self.readings()
        )


@lru_cache(maxsize=10_000)
def _readings(words: tuple[str, ...]) -> tuple[StreetName, ...]:
    readings = []
    for start in (1, 0) if words[0] in DIRECTIONS else (0,):
        for end in range(start + 1, min(start + 6, len(words)) + 1):
            direction = DIRECTIONS[words[0]] if start else ""
            rest = words[end:]
            street_type = _street_type(rest[0]) if rest else ""
            rest = rest[1:] if street_type else rest
            if rest and not direction and rest[0] in DIRECTIONS and not _is_place(rest):
                direction, rest = DIRECTIONS[rest[0]], rest[1:]
            name = street_key(words[start:end])
            # 27th is never a slip for 28th, nor "S Water" for Water; short names are all alike.
            is_rigid = len(name) < 3 or name[0].isdigit() or words[start] in DIRECTIONS
            slips = 0 if is_rigid else 2 if len(name) >= 8 else 1
            readings.append(StreetName(direction, name, street_type, rest, slips))
    return tuple(readings)


def find_address(text: str) -> tuple[int, int] | None:
    """The span of the first street address or tax key in a sentence."""
    for number in NUMBER.finditer(text):
        if end := _street_end(text, number):
            return number.start(), end
    key = TAX_KEY.search(text)
    # 414-555-0100 is a telephone number, and does not group as a tax key's 392-0658-000 does.
    return key.span("key") if key else None


def _street_end(text: str, number: re.Match[str]) -> int | None:
    words: list[re.Match[str]] = []
    while len(words) < 8 and (word := WORD.match(text, (words or [number])[-1].end())):
        words.append(word)
    spelled = [word[1].upper() for word in words]
    directed = len(words) > 1 and spelled[0] in DIRECTIONS and spelled[1] not in ("AVE", "AVENUE")
    abbreviated = directed and len(spelled[0]) == 1
    start = end = int(directed)
    while end < len(words):
        # N Story Parkway is a street, and "2 story building" is not.
        is_story = end == start and directed and spelled[end] == "STORY"
        if spelled[end] in NOT_NAMES and not is_story:
            break
        if end > start and spelled[end][0].isdigit() and spelled[end - 1] not in NAME_OPENERS:
            break
        end += 1
    if end == start or spelled[start] == "F":  # 3000 s.f.
        return None
    # Milwaukee's numbers start at 100, so "2 tennis court" is no address.
    is_house_number = int(number["number"]) >= 100
    types = [at for at in range(start + 1, end) if spelled[at] in STREET_TYPES]
    if types:
        last = types[0]
        # Lovers Lane Road and Oak Park Court, but not "Water St. Drive-through allowed?"
        if last + 1 in types and spelled[last] in (*EVERYDAY_TYPES, "ROAD", "AVENUE"):
            last += 1
        is_named = words[start][1][0].isupper() or spelled[start][0].isdigit()
        signs = [is_house_number, directed or is_named]
        if not (all(signs) if spelled[last] in EVERYDAY_TYPES else any(signs)):
            return None
    else:
        last = start
        while last + 1 < end and _continues(words[last], words[last + 1]):
            last += 1
    stop = words[last].end(1)
    tail = TAIL.match(text, stop)
    assert tail is not None
    is_placed = bool(tail["place"] or tail["zip"]) and words[start][1][0].isupper()
    is_street = abbreviated or (directed and is_house_number) or spelled[start] == "BROADWAY"
    if not types and not (is_house_number and (is_street or is_placed)):
        return None
    return tail.end() if tail[0].strip(".") else stop


def _continues(word: re.Match[str], following: re.Match[str]) -> bool:
    """Whether a street named without its type runs on, as Fond du Lac does."""
    if word[1].upper() in NAME_OPENERS:
        return True
    name = following[1]
    is_place = name.upper().startswith("MILW") or name.upper() in OTHER_PLACES
    return name.istitle() and not is_place and not word[0].endswith(".")


def parse_tax_key(text: str) -> str | None:
    key = TAX_KEY.fullmatch(text.strip(" .?"))
    return re.sub(r"\D", "", key["key"])[:10] if key else None


def parse_address(text: str) -> Address | None:
    text = re.sub(r"(?<=\d)(?=[NSEW]\.?\s)", " ", text[:MAX_LENGTH].upper(), count=1)
    unit = UNIT.search(text)
    text = UNIT.sub(" ", text).strip(" ,")
    number = NUMBER.search(text)
    if not number:
        return None
    rest = re.sub(r"(?<=\d{5})-\d{4}\b|['’]", "", text[number.end() :])
    words = re.findall(r"[A-Z\d]+", rest)
    if words[-1:] in (["USA"], ["US"]):
        words.pop()
    elif words[-2:] == ["UNITED", "STATES"]:
        del words[-2:]
    zip_code = words.pop() if len(words) > 1 and re.fullmatch(r"\d{5}", words[-1]) else ""
    state = ""
    # "W Wisconsin" is an avenue, and CT and LA are street types before they are states.
    if len(words) > 1 and words[-2] not in DIRECTIONS:
        if words[-1] in ("WI", "WIS", "WISC", "WISCONSIN"):
            state, words = "WI", words[:-1]
        elif words[-1] in STATES and (words[-1] not in STREET_TYPES or rest.count(",") > 1):
            state = words.pop()
    suffix = number["suffix"] or ""
    if len(words) > 2 and words[1] in DIRECTIONS and re.fullmatch("[A-DF-MR]", words[0]):
        suffix = words.pop(0)
    if not words:
        return None
    unit_name = unit["unit"] if unit else ""
    return Address(int(number["number"]), suffix, unit_name, zip_code, state, tuple(words))


def street_key(words: tuple[str, ...]) -> str:
    """One spelling for a street's name: "Twenty Seventh" is 27, and "St Paul" is SAINTPAUL."""
    total = 0
    spelled = []
    for place, word in enumerate(words):
        if word in TENS and place + 1 < len(words):
            total += TENS[word]
        elif word in ORDINALS:
            spelled.append(str(total + ORDINALS[word]))
            total = 0
        elif not (0 < place < len(words) - 1 and len(word) == 1 and word.isalpha()):
            word = re.sub(r"^(\d+)(?:ST|ND|RD|TH|D)$", r"\1", word)
            spelled.append(NICKNAMES.get(word, word))
    key = "".join(spelled[1:] if spelled[:1] == ["DR"] else spelled) + (str(total) if total else "")
    return key or "".join(words)


def is_milwaukee(word: str) -> bool:
    return word in ("MKE", "MIL", "MILW") or DamerauLevenshtein.distance(word, "MILWAUKEE") <= 2


def _is_place(words: tuple[str, ...]) -> bool:
    return " ".join(words).removeprefix("IN ") in OTHER_PLACES


def _street_type(word: str) -> str:
    if word in STREET_TYPES or len(word) < 5:
        return STREET_TYPES.get(word, "")
    long_forms = ("STREET", "AVENUE", "BOULEVARD", "PARKWAY", "TERRACE")
    near = [form for form in long_forms if DamerauLevenshtein.distance(word, form) == 1]
    return STREET_TYPES[near[0]] if near else ""
