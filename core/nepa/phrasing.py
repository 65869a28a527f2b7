"""Numbers and lists as a sentence has them."""

from collections.abc import Iterable

from .tables import vocabulary


def figure(value: float, decimals: int = 6) -> str:
    """With commas, and no trailing zeros."""
    return f"{value:,.{decimals}f}".rstrip("0").rstrip(".")


def amount(value: float, unit: str) -> str:
    """With every decimal that matters: 0.501 miles must not read as the limit of 0.5."""
    return f"{figure(value)} {unit if value == 1 else 'feet' if unit == 'foot' else unit + 's'}"


def listed(items: Iterable[str], joint: str = "and") -> str:
    *first, last = list(dict.fromkeys(items)) or [""]
    return f"{', '.join(first)} {joint} {last}" if first else last


def work_named(actions: Iterable[str]) -> str:
    return listed(vocabulary().actions[action].label for action in actions)


def quoted(phrases: Iterable[str]) -> str:
    return listed(f"“{phrase}”" for phrase in phrases)


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def lower(text: str) -> str:
    return text[:1].lower() + text[1:]


def full_stop(text: str) -> str:
    return text if text.endswith((".", "?", "!")) else f"{text}."
