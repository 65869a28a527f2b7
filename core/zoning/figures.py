"""Exact numbers, and how they are written in an answer."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

ROUNDING = "295-205-13"  # minimums round up, maximums down


@lru_cache(maxsize=4096)
def exact(number: float | str) -> Fraction:
    """The number as it was written, so that 0.1 is one tenth."""
    return Fraction(str(number).replace(",", ""))


def written(number: Fraction | float) -> str:
    text = f"{float(number):,.2f}".rstrip("0").rstrip(".")
    if "." not in text and number != round(number):
        # 3.001 must not read as "3, rounded up to 4".
        return f"{float(number):,.6f}".rstrip("0").rstrip(".")
    return text


def as_json(number: Fraction | None) -> int | float | None:
    if number is None:
        return None
    return int(number) if number.denominator == 1 else float(number)


def counted(number: Fraction | float, noun: str) -> str:
    return f"{written(number)} {noun}{'' if number == 1 else 's'}"


def listed(items: Sequence[str], joiner: str = "and") -> str:
    return f"{', '.join(items[:-1])} {joiner} {items[-1]}" if len(items) > 1 else "".join(items)


def capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]
