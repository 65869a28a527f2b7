"""A search of the city as a finding."""

from dataclasses import replace

import numpy as np

from ...briefing import Finding, Table
from ...law.library import Library
from ..check.card import MOST_CITED, STANDING_MARKS, cite
from ..districts import base_districts
from ..figures import counted, listed
from ..uses.requirements import all_questions
from ..worksheet import Worksheet
from .outcomes import NO_AREA, STANDINGS
from .search import CitySearch

MOST_LISTED = 20
MEANING = (
    "By right means that the use is allowed outright and that no standard fails. It is not a full "
    "pass: standards with no figure proposed, and overlays' own rules, are not judged. Check a "
    "lot before you rely on it. A condominium counts as one lot."
)


def search_finding(found: CitySearch, library: Library, *, with_keys: bool) -> Finding:
    counts, doubts, by_right = found.counts, found.doubts, np.flatnonzero(found.having("by_right"))
    sheet = Worksheet(base_districts()[0], library)
    for outcome, _ in sorted(found.tally.most_common(), key=lambda e: e[0].standing != "by_right"):
        if outcome.analysis:
            cite(replace(outcome.analysis, verdicts=outcome.analysis.having("fail")), sheet, 3)
    lots = found.lots.frame[["name", "id"]].assign(zoning=found.lots.zoning)
    tables = [
        Table(
            title="Lots",
            columns=["Result", "Lots"],
            rows=[[STANDINGS[standing], f"{count:,}"] for standing, count in counts.items()],
            marks=[STANDING_MARKS[standing] for standing in counts],
            leads=True,
        ),
        Table(
            title="What rules lots out",
            columns=["Standard", "Lots"],
            rows=[[each["title"], f"{each['lots']:,}"] for each in found.ruled_out_by],
        ),
        Table(
            title="Why lots are unknown",
            columns=["Reason", "Lots"],
            rows=[[why, f"{count:,}"] for why, count in doubts.most_common() if count],
        ),
        Table(
            title="The first lots that take it" if len(by_right) > MOST_LISTED else "The lots",
            columns=["Address", "Tax key", "Zoning"],
            rows=lots.iloc[by_right[:MOST_LISTED]].fillna("").to_numpy().tolist(),
        ),
    ]
    finding = Finding(
        summary=f"{counts_sentence(found)} {unknown_sentence(found)}",
        detail=MEANING,
        tables=[each for each in tables if each.rows],
        notices=cautions(found),
        result={
            "counts": counts,
            "unknown_zoning": found.no_zoning,
            "unknown_lot_area": doubts[NO_AREA],
            "ruled_out_by": found.ruled_out_by,
        },
        references=sheet.references_as_cited[:MOST_CITED],
        steps=[f"Held the plan to each of {len(found.lots):,} lots, as a single check would."],
        relevance=1.0,
    )
    if with_keys:
        finding.result["taxkeys"] = sorted(found.lots.frame["id"].iloc[by_right])
    return finding


def counts_sentence(found: CitySearch) -> str:
    counts = found.counts
    known = counted(sum(counts.values()) - found.no_zoning, "lot")
    unjudged = sum(count for outcome, count in found.tally.items() if outcome.unjudged)
    return (
        f"Of {known} with known zoning, this plan fits {counts['by_right']:,} by right, needs "
        f"approval on {counts['needs_approval']:,} and is not allowed on {counts['not_allowed']:,}."
    ) + f" On {unjudged:,} of those by right, one of its figures cannot be judged." * bool(unjudged)


def unknown_sentence(found: CitySearch) -> str:
    no_zoning = found.no_zoning
    others = found.counts["unknown"] - no_zoning
    more = f"Another {others:,} cannot be judged. " * bool(others)
    in_all = found.lots.no_zoning
    beyond = f" ({in_all:,} on the whole map)" * (in_all != no_zoning)
    return f"{more}Zoning is unknown for {counted(no_zoning, 'lot')}{beyond}."


def cautions(found: CitySearch) -> list[str]:
    open_lots = {o: count for o, count in found.tally.items() if o.unjudged}
    standards = list(dict.fromkeys(title.lower() for o in open_lots for title in o.unjudged))
    unjudged = (
        f"On {sum(open_lots.values()):,} of the lots by right, the map cannot settle "
        f"{listed(standards)}."
    )
    uses = [use for o in found.tally if o.analysis for use in o.analysis.uses]
    presumed = (name for use in uses for _, truth in use.tested for name in truth.presumed)
    answers = {name: all_questions()[name].presumed for name in presumed} | found.plan.answers
    missed = found.lots.unchecked_overlays
    return [
        *[unjudged] * bool(open_lots),
        *(
            f"Assumed on every lot: {all_questions()[name].question} {'Yes' if yes else 'No'}."
            for name, yes in answers.items()
        ),
        *[f"Not checked: {', '.join(missed)}."] * bool(missed),
    ]
