"""The law behind a screening, as references."""

from collections.abc import Iterable

from ..briefing import Reference
from ..law.library import Library
from .tables import Rule


def cite(library: Library, rules: Iterable[Rule | str]) -> list[Reference]:
    """Each rule or citation once, in order: a quotation where the text is held."""
    found: dict[str, Reference] = {}
    for rule in rules:
        citation, focus = (rule, "") if isinstance(rule, str) else (rule.citation, rule.text)
        if reference := library.reference(citation, focus=focus):
            found.setdefault(reference.id, reference)
    return list(found.values())


def advised(rule: Rule) -> str:
    """A rule that rests on no text in force, with a word on what it does rest on."""
    return f"{rule.text}. {rule.caveat}."


def cited(rule: Rule) -> str:
    return f"{rule.text} ({rule.citation})."
