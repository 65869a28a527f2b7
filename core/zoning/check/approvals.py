"""The permits and variances that a checked plan needs."""

from collections import defaultdict

from ...results import Approval, Condition
from ..datafiles import read_toml
from ..uses.table import use_named
from .analysis import Analysis

FOR_A_USE = {"prohibited": "use_variance", "special": "special_use"}
BUILT = {"new": "The new building", "addition": "The addition", "accessory": "The structure"}


def approvals_for(analysis: Analysis) -> list[Approval]:
    """In the order they are sought: the board's, and then the permits that wait on them."""
    plan, known = analysis.plan, read_toml("check/approvals.toml")
    reasons: dict[str, list[str]] = defaultdict(list)
    further: dict[str, list[Condition]] = defaultdict(list)
    for use in analysis.uses:
        if kind := FOR_A_USE.get(use.outcome):
            reasons[kind].append(use_named(use.use).name)
        if use.outcome == "special":
            every = [*(each for each, _ in use.tested), *use.duties]
            further["special_use"] += [
                Condition(citation=e.citation, text=e.text) for e in every if e.status == "special"
            ]
    for verdict in analysis.having("fail"):
        reasons[verdict.relief].append(verdict.title)
    if plan.work in BUILT and (plan.is_drawn or plan.uses or plan.kind):
        reasons["construction_permit"].append(BUILT[plan.work])
    if plan.uses:
        reasons["occupancy"] += [use_named(row.use).name for row in plan.uses.values()]
    return [
        Approval(
            kind=kind,
            name=entry["name"],
            granted_by=entry["granted_by"],
            citation=entry["citation"],
            reasons=list(dict.fromkeys(reasons[kind])),
            findings=[*(known["findings"][name] for name in entry["findings"]), *further[kind]],
        )
        for kind, entry in known.items()
        if kind in reasons
    ]


def other_way(approval: Approval) -> str:
    return str(read_toml("check/approvals.toml")[approval["kind"]].get("instead", ""))
