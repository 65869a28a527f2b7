"""Finding district codes in a message, real or not."""

import re
from dataclasses import dataclass

from ..districts import District, all_districts
from .words import DISTRICT_MARK

# "RT-4", "lb 2", "R02", "C9F(A)", "c9f-a", "C9A subdistrict B", "IM"
_CODE = re.compile(
    r"""\b(?: c[-\s]?9[-\s]?[a-z]
              (?: \s?\(\s?[a-z]\s?\) | -?[a-c]\b
                | ,?\s\(?sub-?\s?(?:dist(?:rict|\.)?)?\s?[a-z]\b\)? | \b )
            | [a-z]{1,3}[-\s]?\d{1,2}[a-z]?\b(?![,.]\d)
            | [a-z]{1,3}\b )""",
    re.IGNORECASE | re.VERBOSE,
)
_ZONED = re.compile(r"\b(?:zoned|zoning(?: is|:)?|zone|district)\s$", re.IGNORECASE)
_IN = re.compile(r"\b(?:in|its|it's|is|about)\s(?:an?\s|the\s)?$", re.IGNORECASE)
_ZONE = re.compile(r"[\s-](?:zon|district|overlay|lot\b|parcel|land\b|redevel)", re.IGNORECASE)
_ALSO_WORDS = {"IM", "IS", "RED", "X"}
_NOT_CODES = {"TIF", "TID", "BID", "ADU", "MY", "THE", "A", "AN", "I", "OK", "EV", "RV", "K", "MKE"}
_NOT_CODES |= {"AE", "AH", "AO", "V", "VE"}  # FEMA's flood zones
_CONTEXT = 20  # characters


@dataclass(frozen=True)
class Code:
    typed: str
    district: District | None  # None for a family, or one that does not exist
    family: str | None = None


def take_codes(text: str) -> tuple[str, list[Code]]:
    """The text with a mark in place of each code, and the codes in order."""
    codes: list[Code] = []
    text = text.replace(DISTRICT_MARK, " ")

    def take(match: re.Match[str]) -> str:
        before = text[max(match.start() - _CONTEXT, 0) : match.start()]
        after = text[match.end() : match.end() + _CONTEXT]
        typed, rest = match.group(), ""
        code = _read(typed, before, after, text)
        if not code and " " in typed:  # "IM 20 units" is not a district IM20
            typed, _, rest = typed.partition(" ")
            code = _read(typed, before, f" {rest}{after}", text)
        if not code:
            return match.group()
        codes.append(code)
        return f" {DISTRICT_MARK} {rest}"

    return _CODE.sub(take, text), codes


def _read(typed: str, before: str, after: str, text: str) -> Code | None:
    district = District.parse(typed)
    capitals = typed.isupper() and (not text.isupper() or typed == text.strip())
    zoned = bool(_ZONED.search(before) or _ZONE.match(after))
    if district and district.code in _ALSO_WORDS:
        last = not after.strip(" ?.!")
        if district.code == "IM":  # people write "im opening a bar"
            placed = last or zoned or (bool(_IN.search(before)) and not after.startswith(" in "))
            return Code(typed, district) if capitals or placed else None
        sure = capitals and (zoned or district.code == "RED")
        sure |= district.code == "RED" and (zoned or typed == text.strip())
        return Code(typed, district) if sure else None
    if district:
        return Code(typed, district)
    letters = re.split(r"[^A-Z]", typed.upper())[0]
    family = next((d.family for d in all_districts() if d.code[:-1] == letters), None)
    if typed.isalpha():
        if family and len(letters) == 2 and (capitals or zoned):
            return Code(typed, None, family)
        named = _ZONED.search(before) or re.match(r"\s(?:zon|district)", after)
        return Code(typed, None) if capitals and named and letters not in _NOT_CODES else None
    if typed.upper().replace("-", "") == "C9":
        return Code(typed, None, "downtown")
    if (family and len(letters) == 2) or typed.upper().startswith("C9"):
        return Code(typed, None)
    looks_like_one = " " not in typed and letters not in _NOT_CODES
    return Code(typed, None) if looks_like_one and (zoned or _IN.search(before)) else None
