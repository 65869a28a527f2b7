"""The words of an answer: its opening, the rest of its summary, and the choice when unsure."""

from collections.abc import Sequence

from ...briefing import SOURCE_AGENTS, Action, Domain
from ..outline import nested, standard
from ..statements import Statement, summary_statements
from ..summaries import Summary
from .ranking import Hit

OFFERED = 3


def opening_text(said: Sequence[Statement]) -> str:
    """The sentences, each naming its citation unless the one before it just did."""
    first, *rest = said
    if rest and rest[0].source is first.source:
        # In their own order, since the later may lean on the earlier.
        earlier, later = sorted(said, key=lambda each: each.place)
        gap = " … " if first.quoted and later.place > earlier.place + 1 else " "
        if first.quoted:
            return _quoted(earlier, f"{earlier.in_full}{gap}{later.text}")
        return f"{_summarised(earlier)} {later.text}"
    return " ".join(
        _quoted(each, each.in_full) if each.quoted else _summarised(each) for each in said
    )


def _quoted(statement: Statement, text: str) -> str:
    return f"{statement.source.citation} says: “{text}”"


def _summarised(statement: Statement) -> str:
    source = statement.source
    if statement.place and isinstance(source, Summary):
        # "It is not available in wilderness" needs its subject, which the title gives.
        return f"{source.title} ({source.citation}): {statement.text}"
    return f"{statement.text.removesuffix('.')} ({source.citation})."


def rest_of(summary: Summary, said: Sequence[Statement]) -> str:
    """What the opening leaves of a summary."""
    shown = {each.place for each in said if each.source is summary}
    rest = " ".join(each.text for each in summary_statements(summary) if each.place not in shown)
    return rest and f"{summary.title} ({summary.citation}): {rest}"


def choice_notice(hits: Sequence[Hit]) -> str:
    named = "; ".join(_name(hit) for hit in _offered(hits))
    return f"It is not certain which provision decides this. The likeliest: {named}."


def read_actions(hits: Sequence[Hit], domain: Domain) -> list[Action]:
    """A button for each of the likeliest provisions. Asking for a citation opens it."""
    return [
        Action(
            action_id=f"read_{number}",
            label=f"Read: {hit.title or hit.citation}",
            target_agent=SOURCE_AGENTS[domain],
            description=f"Opens {hit.citation}.",
            message=hit.citation,
        )
        for number, hit in enumerate(_offered(hits), start=1)
        if standard(hit.citation)
    ]


def _offered(hits: Sequence[Hit]) -> list[Hit]:
    """The first few that are real alternatives: none shares a title with another, or holds it."""
    offered: list[Hit] = []
    for hit in hits:
        if not any(_alike(hit, each) for each in offered):
            offered.append(hit)
        if len(offered) == OFFERED:
            break
    return offered


def _alike(one: Hit, other: Hit) -> bool:
    return nested(one.citation, other.citation) or (bool(one.title) and one.title == other.title)


def _name(hit: Hit) -> str:
    return f"{hit.title} ({hit.citation})" if hit.title else hit.citation
