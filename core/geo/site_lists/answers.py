"""A list given back: its own rows and columns, then what is known of each site."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count

import pandas as pd

from ...exports.spreadsheets import to_csv, to_xlsx
from ..atlas import Atlas
from .matching import MatchKind, Progress, RowMatch, match_sites
from .site_list import SiteList, read_site_list

# One row of text for each tax key, in order, with a "Verdict" column among others.
Describe = Callable[[Sequence[str]], pd.DataFrame]

VERDICT, NOT_MATCHED = "Verdict", "Not matched"
MATCH, MATCH_NOTE = "Match", "Match note"


@dataclass(frozen=True)
class AnsweredList:
    headings: list[str]
    rows: list[list[str]]
    added: dict[str, int]  # each added column's place, by the name it has unless the list took it
    verdicts: Counter[str]  # of rows, apart from those that are wholly empty
    notes: list[str]

    @property
    def tally(self) -> str:
        """As in: 12 rows: 9 by right, 3 not matched."""
        total = self.verdicts.total()
        ordered = sorted(self.verdicts.most_common(), key=lambda each: each[0] == NOT_MATCHED)
        counts = ", ".join(f"{rows:,} {verdict.lower()}" for verdict, rows in ordered)
        return f"{total:,} {'row' if total == 1 else 'rows'}: {counts}."

    def to_csv(self) -> bytes:
        return to_csv(self.headings, self.rows)

    def to_xlsx(self) -> bytes:
        return to_xlsx(self.headings, self.rows)


def answer_site_list(
    content: bytes,
    name: str,
    atlas: Atlas,
    describe: Describe,
    *,
    column: str | None = None,
    sheet: str | None = None,
    progress: Progress | None = None,
) -> AnsweredList:
    """Read, match and describe in one go."""
    sites = read_site_list(content, name, column=column, sheet=sheet)
    return describe_sites(sites, match_sites(sites, atlas, progress), describe)


def describe_sites(sites: SiteList, matches: list[RowMatch], describe: Describe) -> AnsweredList:
    """The only step that depends on the plan, and so the only one to repeat when that changes."""
    keys = list(dict.fromkeys(match.tax_key for match in matches if match.tax_key))
    described = describe(keys)
    names = [*map(str, described.columns), MATCH, MATCH_NOTE]
    facts = dict(zip(keys, described.astype("string").fillna("").to_numpy().tolist(), strict=True))
    unmatched = [NOT_MATCHED if name == VERDICT else "" for name in described.columns]
    added = {name: at for at, name in enumerate(names, len(sites.headings))}
    rows, verdicts = [], Counter[str]()
    for row, match in zip(sites.rows, matches, strict=True):
        known = facts[match.tax_key] if match.tax_key else unmatched
        rows.append([*row, *known, match.outcome.value, match.note])
        if match.outcome != MatchKind.BLANK or any(row):
            verdicts[rows[-1][added[VERDICT]]] += 1
    own = sites.headings if any(sites.headings) else sites.column_names
    return AnsweredList([*own, *_unlike(own, names)], rows, added, verdicts, sites.notes)


def _unlike(headings: list[str], names: list[str]) -> list[str]:
    """A name that the list already uses is marked, as in Address (SiteCite)."""
    taken = {heading.strip().casefold() for heading in headings}

    def free(name: str) -> str:
        marks = (("", " (SiteCite)")[n] if n < 2 else f" (SiteCite {n})" for n in count())
        return next(name + mark for mark in marks if (name + mark).casefold() not in taken)

    return [free(name) for name in names]
