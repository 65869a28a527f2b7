"""What one cell of a list holds."""

import re
from unicodedata import normalize

from ...exports.text import printable
from ..geocoding.addresses import MAX_LENGTH, find_address, parse_tax_key

# The lowest tax key is 0009999000, so a spreadsheet may drop up to three zeros.
NUMERIC_KEY = re.compile(
    r"(\d{7,10}|\d{1,3}(?:[,. ]\d{3}){2,3}|\d{1,2}-\d{4}-\d{3})(?:[.,]0{1,2})?"
)
SCIENTIFIC = re.compile(r"(\d)(?:[.,](\d+))?E\+?0?([6-9])", re.IGNORECASE)
HOUSE_NUMBER = re.compile(r"\d{1,5}(?:\.0|-\d{2,5}|\s1/2|-?[a-z])?", re.IGNORECASE)
PLACEHOLDERS = frozenset(
    ("", "-", "--", "?", "N/A", "#N/A", "NA", "NAN", "NONE", "NULL", "UNKNOWN")
)


def tidied(cell: str) -> str:
    """Without stray spaces, or the marks that keep a number as text: '007 and ="007"."""
    if not cell.isascii():  # Digits may be full-width, and 500½ must not become 5001⁄2.
        cell = normalize("NFKC", cell.replace("½", " 1/2"))
    text = printable(" ".join(cell.split())).strip("'=\"\u200b\ufeff")
    return "" if text.upper() in PLACEHOLDERS else text


def tax_key_in(text: str) -> str | None:
    """The ten digits, even if a spreadsheet took them for a number."""
    if (parts := SCIENTIFIC.fullmatch(text)) and len(parts[2] or "") >= int(parts[3]):
        text = parts[1] + parts[2][: int(parts[3])]  # No digit was rounded away.
    if number := NUMERIC_KEY.fullmatch(text):
        return parse_tax_key(re.sub(r"\D", "", number[1]).zfill(10))
    return parse_tax_key(text.replace("–", "-"))


def names_a_site(text: str) -> bool:
    return bool(tax_key_in(text) or find_address(text[:MAX_LENGTH]))


def is_only_an_address(text: str) -> bool:
    text = text[:MAX_LENGTH].rstrip(" .,")
    return not tax_key_in(text) and find_address(text) == (0, len(text))
