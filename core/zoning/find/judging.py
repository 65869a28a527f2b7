"""Running the single check on many lots, without running it on each.

In one district, a verdict changes only where a lot's area, width or depth passes some limit.
Halving finds those limits. Lots that lie between the same limits get the same verdicts, so one of
them is checked for all. No rule is written here a second time.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial

import numpy as np
import pandas as pd

from ..check.analysis import Analysis, analyse
from ..check.supposing import Supposed
from ..dimensions.floor_area import open_space_variant
from ..districts import District
from ..proposal import Lot, Proposal, Setbacks, too_large_for
from ..verdicts import Verdict
from .outcomes import NO_TABLES, outcome_of

SIZES = ["lot_area", "lot_width", "lot_depth"]
FEW = 12  # lots; it is quicker to check each of so few
Checking = Callable[[dict[str, float]], Analysis]  # of a lot with those facts
ANY_LOT = Lot()


def judge_lots(lots: pd.DataFrame, plan: Proposal, supposed: Supposed | None = None) -> np.ndarray:
    """A `LotOutcome` for each row of `district`, `overlay`, `corner` and SIZES."""
    outcomes = np.empty(len(lots), object)
    facts = {name: lots[name].to_numpy(float) for name in (*SIZES, "corner")}
    scales, kept = _scales(facts, plan), dict[object, list[Verdict]]()
    for (code, overlay), rows in lots.groupby(["district", "overlay"]).indices.items():
        district, table = District.parse(code), District.parse(overlay)
        if district and district.has_tables:
            rules = partial(analyse, district=district, overlay=table, supposed=supposed, kept=kept)
            outcomes[rows] = _in_one_district(rows, facts, scales, partial(_check, rules, plan))
        else:
            outcomes[rows] = NO_TABLES
    return outcomes


def _in_one_district(
    rows: np.ndarray, facts: dict[str, np.ndarray], scales: list["_Scale"], check: Checking
) -> np.ndarray:
    bands = np.arange(len(rows))
    if all(check({"corner": each}).use_outcome == "prohibited" for each in (False, True)):
        bands = np.zeros(len(rows), int)
    elif len(rows) > FEW:
        bands = np.nan_to_num(facts["corner"][rows], nan=2).astype(int)
        for scale in scales:
            bands = bands * 1000 + scale.bands(rows, check)
    _, firsts, band = np.unique(bands, return_index=True, return_inverse=True)
    checked = np.empty(len(firsts), object)
    checked[:] = [outcome_of(check(_lot(facts, row))) for row in rows[firsts]]
    return np.asarray(checked[band])


def _scales(facts: dict[str, np.ndarray], plan: Proposal) -> list["_Scale"]:
    scales = [_Scale(name, facts[name]) for name in ("lot_area", "lot_width")]
    if plan.building.setbacks != Setbacks():  # nothing else is held against a lot's depth
        scales.append(_Scale("lot_depth", facts["lot_depth"]))
    if plan.signs:  # A corner's frontage is its width and depth together, and has a width's limits.
        frontages = facts["lot_width"] + facts["lot_depth"]
        scales.append(
            _Scale("lot_width", np.where(facts["corner"] == 1, frontages, np.nan), [True])
        )
    return scales


class _Scale:
    """One size of every lot, and the values that it takes."""

    def __init__(
        self, name: str, figures: np.ndarray, corners: Sequence[bool] = (False, True)
    ) -> None:
        self._name, self._figures, self._corners = name, figures, corners
        self._values = np.unique(figures[~np.isnan(figures)])
        self._edges: set[int] = set()  # places beside a limit; districts share many

    def bands(self, rows: np.ndarray, check: Checking) -> np.ndarray:
        """For each lot, a number that it shares with those between the same limits.

        A lot that may or may not be a corner has the limits of both kinds.
        """
        figures = self._figures[rows]
        is_known = ~np.isnan(figures)
        if not is_known.any():
            return np.zeros(len(rows), int)
        least, most = np.searchsorted(self._values, [np.nanmin(figures), np.nanmax(figures)])
        limits = {
            each for corner in self._corners for each in self._limits(least, most, corner, check)
        }
        return np.where(is_known, np.searchsorted(sorted(limits), figures, side="right") + 1, 0)

    def _limits(self, least: int, most: int, corner: bool, check: Checking) -> Iterator[float]:
        """Each value, between those places, whose verdicts differ from the last one's."""

        @cache
        def verdicts(place: int) -> object:
            return _signature(check({self._name: self._values[place].item(), "corner": corner}))

        waiting = [(least, most)]
        while waiting:
            low, high = waiting.pop()
            if low == high or verdicts(low) == verdicts(high):
                continue
            if high == low + 1:
                self._edges |= {low, high}
                yield self._values[high]
                continue
            likely = sorted(place for place in self._edges if low < place < high)
            middle = likely[len(likely) // 2] if likely else (low + high) // 2
            waiting += [(low, middle), (middle, high)]


def _check(
    rules: Callable[[Proposal], Analysis], plan: Proposal, lot: dict[str, float]
) -> Analysis:
    return rules(plan.model_copy(update={"site": ANY_LOT.model_copy(update=lot)}))


def _lot(facts: dict[str, np.ndarray], row: int) -> dict[str, float]:
    known = {name: each[row].item() for name, each in facts.items() if not np.isnan(each[row])}
    return known | ({"corner": bool(known["corner"])} if "corner" in known else {})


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
