"""The parts of a message that its answer did not use."""

import re
from collections.abc import Sequence
from typing import Any

from ...briefing import Finding
from ...reader.changes import Changes
from ...reader.reading import Name, Sentence
from ...text.negation import negated_clauses
from ...text.tokens import Span

REASONS = {
    "denied": "ruled out",
    "former": "in the past",
    "nearby": "nearby",
    "unsure": "not settled",
}
KEPT = "kept on the sheet"
LONGEST = 90


def set_aside(
    changes: Changes[Any], finding: Finding, used: Sequence[Name], unanswered: Sequence[Sentence]
) -> list[str]:
    """In the order of the message. `used` are the names taken up outside the sheet."""
    reading, shown = changes.reading, [fact.field for fact in finding.understood]
    left: list[tuple[Span, str]] = [(each, "not answered") for each in unanswered]

    def is_shown(read: Span) -> bool:
        fields = changes.read_into.get(read.start, [])
        return any(path.startswith(field) for field in fields for path in shown)

    for figure in reading.figures:
        if not is_shown(figure):
            words = figure if figure.quantity.unit else _with_its_neighbours(figure, reading.text)
            left.append((words, KEPT if figure.start in changes.read_into else ""))
    left += [(name, "unclear") for name in changes.strays]
    taken = [*used, *changes.used]
    for name in (*reading.names, *reading.places):
        is_news = name.role in REASONS or name in reading.places
        is_background = name.role in ("former", "nearby") and not is_shown(name)
        if is_background or (is_news and not any(map(name.overlaps, taken))):
            left.append((name, REASONS.get(name.role, "")))
    if shown:  # a search of the law takes the whole message, negations included
        covered = [*taken, *(span for span, _ in left)]
        covered += [each for each in reading.sentences if {"no", "unknown"} & {*each.asks}]
        clauses = negated_clauses(reading.text)
        left += [(clause, "") for clause in clauses if not any(map(clause.overlaps, covered))]
    left.sort(key=lambda each: each[0].start)
    return list(dict.fromkeys(_quoted(reading.text[s.start : s.end], why) for s, why in left))


def _with_its_neighbours(figure: Span, text: str) -> Span:
    """A bare "4,500" is hard to place, so it is shown as "rent is 4,500 a month"."""
    start = max(figure.start - LONGEST // 3, 0)
    before = re.search(r"(?:\b[a-z]+ ){0,2}$", text[start : figure.start], re.I)
    after = re.match(r"(?: [a-z]+\b){0,2}", text[figure.end : figure.end + LONGEST], re.I)
    return Span(
        start + before.start() if before else start, figure.end + (after.end() if after else 0)
    )


def _quoted(words: str, reason: str) -> str:
    words = words if len(words) <= LONGEST else words[:LONGEST].rstrip() + "…"
    return f"“{words}” ({reason})" if reason else f"“{words}”"
