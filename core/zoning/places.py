"""Finding the addresses, coordinates and district codes in a message, real or not."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from ..geo.geocoding.addresses import find_address
from ..text.quantities import find_quantities
from ..text.tokens import Span, blank
from .datafiles import read_toml
from .districts import District, all_districts

# "RT-4", "lb 2", "R02", "C9F(A)", "c9f-a", "C9A subdistrict B", "IM"
_CODE = re.compile(
    r"""(?<![\w'’])(?: c[-\s]?9[-\s]?[a-z]
              (?: \s?\(\s?[a-z]\s?\) | -?[a-c]\b
                | ,?\s\(?sub-?\s?(?:dist(?:rict|\.)?)?\s?[a-z]\b\)? | \b )
            | [a-z]{1,3}[-\s]?\d{1,2}[a-z]?\b(?![,./]\d)
            | [a-z]{1,3}\b(?!['’]\w) )""",
    re.IGNORECASE | re.VERBOSE,
)
_POINT = re.compile(r"(?<![\d.])(-?\d{2}\.\d{3,})°?\s?N?,?\s{0,3}(-?\d{2}\.\d{3,})°?(?:\s?W\b)?")
_ZONED = re.compile(r"\b(?:zoned|zoning(?: is|:)?|zone|district)\s$", re.IGNORECASE)
_IN = re.compile(r"\b(?:in|its|it's|is|about)\s(?:an?\s|the\s)?$", re.IGNORECASE)
_ZONE = re.compile(r"[\s-](?:zon|district|overlay|lot\b|parcel|land\b|redevel)", re.IGNORECASE)
_ALSO_WORDS = {"IM", "IS", "RED", "X"}
_NOT_CODES = {"TIF", "TID", "BID", "ADU", "MY", "THE", "A", "AN", "I", "OK", "EV", "RV", "K", "MKE"}
_NOT_CODES |= {"AE", "AH", "AO", "V", "VE"}  # FEMA's flood zones
_CONTEXT = 20  # characters
MOST_ADDRESSES = 8


@dataclass(frozen=True)
class Address(Span):
    typed: str


@dataclass(frozen=True)
class Point(Span):
    latitude: float
    longitude: float


@dataclass(frozen=True)
class Code(Span):
    typed: str
    district: District | None  # None for a family, or a code that does not exist
    family: str | None = None


Place = Address | Point | Code


def find_places(text: str) -> list[Place]:
    places: list[Place] = []
    for point in _POINT.finditer(text):
        longitude, latitude = sorted(map(float, point.groups()), key=abs, reverse=True)
        places.append(Point(*point.span(), latitude, -abs(longitude)))
    sizes = [each for each in find_quantities(text) if each.sides]  # "100 x 150, no alley"
    for _ in range(MOST_ADDRESSES):
        if not (span := find_address(blank(text, [*places, *sizes]))):
            break
        places.append(Address(*span, text[span[0] : span[1]]))
    rest = blank(text, [*places])
    codes = list(_codes(rest))
    if not any(code.district for code in codes):
        codes += _named_districts(rest)
    return sorted([*places, *codes], key=lambda place: place.start)


def _codes(text: str) -> Iterator[Code]:
    for match in _CODE.finditer(text):
        first_word = match.start() + len(match[0].split()[0])
        # "IM 20 units" is not a district IM20.
        if code := _code(text, *match.span()) or _code(text, match.start(), first_word):
            yield code


def _code(text: str, start: int, end: int) -> Code | None:
    typed = text[start:end]
    before, after = text[max(start - _CONTEXT, 0) : start], text[end : end + _CONTEXT]
    district = District.parse(typed)
    code = Code(start, end, typed, district)
    capitals = typed.isupper() and (not text.isupper() or typed == text.strip())
    zoned = bool(_ZONED.search(before) or _ZONE.match(after))
    if district and district.code in _ALSO_WORDS:
        last = not after.strip(" ?.!")
        if district.code == "IM":  # people write "im opening a bar"
            placed = last or zoned or (bool(_IN.search(before)) and not after.startswith(" in "))
            return code if capitals or placed else None
        sure = capitals and (zoned or district.code == "RED")
        sure |= district.code == "RED" and (zoned or typed == text.strip())
        return code if sure else None
    if district:
        return code
    letters = re.split(r"[^A-Z]", typed.upper())[0]
    family = next((d.family for d in all_districts() if d.code[:-1] == letters), None)
    if typed.isalpha():
        if family and len(letters) == 2 and (capitals or zoned):
            return Code(start, end, typed, None, family)
        named = _ZONED.search(before) or re.match(r"\s(?:zon|district)", after)
        return code if capitals and named and letters not in _NOT_CODES else None
    if typed.upper().replace("-", "") == "C9":
        return Code(start, end, typed, None, "downtown")
    if (family and len(letters) == 2) or typed.upper().startswith("C9"):
        return code
    looks_like_one = " " not in typed and letters not in _NOT_CODES
    return code if looks_like_one and (zoned or _IN.search(before)) else None


def _named_districts(text: str) -> list[Code]:
    return [
        Code(*name.span(), name[0], District.parse(code))
        for code, pattern in _district_names().items()
        for name in pattern.finditer(text)
    ]


@cache
def _district_names() -> dict[str, re.Pattern[str]]:
    return {
        code: re.compile(rf"\b(?:{'|'.join(names).replace(' ', '[ -]')})\b", re.IGNORECASE)
        for code, names in read_toml("names/places.toml")["districts"].items()
    }


def is_another_town(name: str) -> bool:
    """Only a listed name is refused, since Bay View and Granville are parts of the city."""
    squeezed = re.sub(r"\W", "", name.lower()).removeprefix("cityof").removeprefix("villageof")
    towns = read_toml("names/places.toml")["towns"].split(",")
    return any(squeezed.startswith(re.sub(r"\W", "", town)) for town in towns)
