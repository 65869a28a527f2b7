"""Whether a citation is good law today."""

import re
from dataclasses import dataclass, field
from typing import Literal

from .authorities import Authority, authorities
from .citation import Citation
from .holdings import Holdings


@dataclass(frozen=True)
class Resolution:
    status: Literal["in_force", "removed", "unknown", "unverified"]
    note: str = ""
    replaced_by: list[str] = field(default_factory=list)


def resolve(citation: Citation, holdings: Holdings) -> Resolution:
    cited = str(citation.part if citation.through else citation)
    authority = authorities().covering(cited)
    if authority and authority.status == "removed":
        return _removed(cited, authority)
    if authority and authority.status == "unverified":
        return Resolution("unverified", authority.note, authority.replaced_by)
    note = authority.note if authority else ""
    if holdings.holds(cited) or any(not s.unverified for s in holdings.summaries_under(cited)):
        return Resolution("in_force", note)
    if whole := _held_whole(citation, holdings):
        return Resolution("unknown", f"The library holds {whole}, and it has no {citation}.")
    return Resolution("unverified", f"The library does not hold the text of {citation}.")


def _removed(cited: str, authority: Authority) -> Resolution:
    found = authorities().move(cited)
    if not found:
        return Resolution("removed", authority.note, authority.replaced_by)
    old, move = found
    now = f"For the subject of former {old}, see {move.to}."
    if move.number:
        now = f"The exclusion at former {old} became {move.number}, at {move.to}."
    return Resolution("removed", f"{authority.note} {now}", [move.to])


def _held_whole(citation: Citation, holdings: Holdings) -> str:
    """The document that would contain this citation, if the library has it."""
    if citation.code == "ordinance":
        subchapter = citation.path[0][:-2]
        held = any(
            passage.citation.startswith("295-")
            and passage.citation.split("-")[1][:-2] == subchapter
            for each in holdings.documents
            for passage in each.document.passages[-1:]
        )
        return f"subchapter {subchapter} of the zoning code" if held else ""
    if citation.code == "usc" and (run := _held_run(citation, holdings)):
        return run
    # A handbook is published chapter by chapter.
    whole = citation.lineage[-2:][0] if citation.code == "fsh" else citation.part
    return str(whole) if holdings.holds(str(whole)) else ""


def _held_run(citation: Citation, holdings: Holdings) -> str:
    for ends in authorities().whole_runs:
        first, last = map(Citation.parse, ends)
        if first and last and first.title == citation.title and all(map(holdings.holds, ends)):
            low, number, high = (
                int(re.split(r"\D", c.path[0])[0]) for c in (first, citation, last)
            )
            if low <= number <= high:
                return f"{first} to {last.path[0]}"
    return ""
