"""Running the single check on many lots, without running it on each.

In one district, a verdict changes only where a lot's area, width or depth passes some limit.
Halving finds those limits. Lots that lie between the same limits get the same verdicts, so one of
them is checked for all. No rule is written here a second time.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import cache, partial

import numpy as np
import pandas as pd

from ..check.analysis import Analysis, analyse
from ..check.supposing import Supposed
from ..dimensions.floor_area import open_space_variant
from ..districts import District
from ..proposal import Lot, Proposal, too_large_for
from ..verdicts import Verdict
from .outcomes import NO_TABLES, outcome_of

SIZES = ["lot_area", "lot_width", "lot_depth"]
FEW = 12  # lots; it is quicker to check each of so few
Checking = Callable[[dict[str, float]], Analysis]  # of a lot with those sizes
ANY_LOT = Lot()


def judge_lots(lots: pd.DataFrame, plan: Proposal, supposed: Supposed | None = None) -> np.ndarray:
    """A `LotOutcome` for each row of `district`, `overlay`, `corner` and SIZES."""
    outcomes = np.empty(len(lots), object)
    sizes = {name: lots[name].to_numpy(float) for name in SIZES}
    # On a corner, a sign's frontage is the width and depth together, with the limits of a width.
    frontages = sizes["lot_width"] + sizes["lot_depth"] * lots["corner"].fillna(0).to_numpy()
    scales = {name: _Scale(name, figures) for name, figures in sizes.items()}
    axes = [(scales[name], figures) for name, figures in sizes.items()]
    along_streets = [(_Scale("lot_width", frontages), frontages)] if plan.signs else []
    kept: dict[object, list[Verdict]] = {}
    alike = lots.groupby(["district", "overlay", lots["corner"].fillna(-1)]).indices
    for (code, overlay, is_corner), rows in alike.items():
        district, corner = District.parse(code), None if is_corner < 0 else bool(is_corner)
        if not (district and district.has_tables):
            outcomes[rows] = NO_TABLES
            continue
        rules = partial(
            analyse,
            district=district,
            overlay=District.parse(overlay),
            supposed=supposed,
            kept=kept,
        )
        check = partial(_check, rules, plan, corner)
        if (anywhere := check({})).use_outcome == "prohibited":
            outcomes[rows] = outcome_of(anywhere)
            continue
        bands = np.zeros(len(rows), int) if len(rows) > FEW else np.arange(len(rows))
        for scale, figures in axes + along_streets * bool(corner) if len(rows) > FEW else ():
            bands = bands * 1000 + scale.bands(figures[rows], check)
        _, firsts, band = np.unique(bands, return_index=True, return_inverse=True)
        checked = np.empty(len(firsts), object)
        checked[:] = [outcome_of(check(_lot(sizes, row))) for row in rows[firsts]]
        outcomes[rows] = checked[band]
    return outcomes


class _Scale:
    """The values that one size takes across the city."""

    def __init__(self, name: str, figures: np.ndarray) -> None:
        self._name, self._values = name, np.unique(figures[~np.isnan(figures)])
        self._edges: set[int] = set()  # places beside a limit; districts share many

    def bands(self, figures: np.ndarray, check: Checking) -> np.ndarray:
        """For each figure, a number that it shares with those between the same limits."""
        is_known = ~np.isnan(figures)
        if not is_known.any():
            return np.zeros(len(figures), int)

        @cache
        def verdicts(place: int) -> object:
            return _signature(check({self._name: self._values[place].item()}))

        ends = np.searchsorted(self._values, [figures[is_known].min(), figures[is_known].max()])
        limits, waiting = [], [tuple(ends.tolist())]
        while waiting:
            low, high = waiting.pop()
            if low == high or verdicts(low) == verdicts(high):
                continue
            if high == low + 1:
                limits.append(self._values[high])
                self._edges |= {low, high}
                continue
            likely = sorted(place for place in self._edges if low < place < high)
            middle = likely[len(likely) // 2] if likely else (low + high) // 2
            waiting += [(low, middle), (middle, high)]
        return np.where(is_known, np.searchsorted(sorted(limits), figures, side="right") + 1, 0)


def _check(
    rules: Callable[[Proposal], Analysis],
    plan: Proposal,
    corner: bool | None,
    sizes: dict[str, float],
) -> Analysis:
    return rules(
        plan.model_copy(update={"site": ANY_LOT.model_copy(update=sizes | {"corner": corner})})
    )


def _lot(sizes: dict[str, np.ndarray], row: int) -> dict[str, float]:
    return {name: each[row].item() for name, each in sizes.items() if not np.isnan(each[row])}


def _signature(analysis: Analysis) -> object:
    """All that an outcome rests on. It must not come back to an earlier value as a size grows, so
    it tells too little from too much, and one floor area formula from another.
    """
    verdicts = defaultdict(list)
    for each in analysis.verdicts:
        if each.status == "fail" or (each.status == "unknown" and each.has_a_figure):
            verdicts[each.title].append((each.status, each.cure.startswith("Take off")))
    request = analysis.plan.request
    return (
        [(each.outcome, each.missing) for each in analysis.uses],
        verdicts,
        bool(too_large_for(analysis.plan.proposal)),
        open_space_variant(request) if request.open_space else "",
    )
