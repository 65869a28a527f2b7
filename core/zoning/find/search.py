"""A plan, the lots to try it on, and perhaps a change of policy: and what comes of them."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Annotated, Self

import numpy as np
import pandas as pd
import shapely
from pydantic import BaseModel, Field, FiniteFloat, model_validator

from ...errors import InputError
from ...geo.atlas import Atlas
from ...geo.measure import repaired
from ...results import RuledOut, Standing
from ..check.supposing import Supposed
from ..districts import all_districts
from ..measuring.outline import Measuring
from ..proposal import Code, Proposal, Text
from .judging import judge_lots
from .lots import CityLots
from .outcomes import NO_ZONING, SPLIT, STANDINGS, LotOutcome

MOST_CORNERS = 100  # of an area to rezone
NO_PARCELS = (
    "Trying a plan on every lot needs a local copy of the parcels. Run `sitecite sync`, or add "
    "them on the Library page."
)
Area = Annotated[float, Field(ge=0, allow_inf_nan=False)]
Corners = Annotated[
    list[tuple[FiniteFloat, FiniteFloat]], Field(min_length=3, max_length=MOST_CORNERS + 1)
]


class Filters(BaseModel, extra="forbid"):
    """Each that is given narrows the lots."""

    neighborhoods: Annotated[list[Text], Field(max_length=200)] = []
    districts: Annotated[list[Code], Field(max_length=100)] = []
    least_area: Area | None = None
    most_area: Area | None = None
    vacant: bool = False
    drawn: Corners | None = None  # in longitude and latitude

    def keep(self, lots: CityLots) -> np.ndarray:
        kept, areas = np.ones(len(lots), bool), lots.frame["lot_area"].to_numpy()
        if self.neighborhoods:
            kept &= lots.neighborhoods.isin(self.neighborhoods).to_numpy()
        if self.districts:
            named = [d.code for d in all_districts() if {d.code, d.base} & {*self.districts}]
            kept &= lots.frame.index.isin(lots.zones["lot"][lots.zones["district"].isin(named)])
        if self.least_area:
            kept &= areas >= self.least_area
        if self.most_area:
            kept &= areas <= self.most_area
        if self.vacant:
            kept &= lots.is_vacant.fillna(False).to_numpy(bool)
        if self.drawn:
            within = lots.points.query(repaired(shapely.Polygon(self.drawn)), "intersects")
            kept &= lots.frame.index.isin(within)
        return kept


class WhatIf(BaseModel, extra="forbid"):
    """Not the law. No tool takes one, so it cannot reach an answer."""

    where: Filters = Filters()
    supposed: Supposed | None = None
    rezoned_to: Code | None = None

    @model_validator(mode="after")
    def _one_change(self) -> Self:
        if (self.supposed is None) == (self.rezoned_to is None):
            raise ValueError("give either a standard to change or a district to rezone to")
        return self


@dataclass(frozen=True)
class CitySearch:
    """The outcome on each lot of the city, and which of the lots are counted."""

    plan: Proposal
    lots: CityLots
    sizes: pd.DataFrame
    outcomes: list[LotOutcome]  # each once
    outcome: np.ndarray  # for each lot, a place among them
    kept: np.ndarray
    is_provisional: bool = False  # the plan was read from words, and is not confirmed

    def among(self, filters: Filters) -> "CitySearch":
        return replace(self, kept=filters.keep(self.lots))

    @cached_property
    def standing(self) -> np.ndarray:
        """For each lot, a place in STANDINGS."""
        places = [list(STANDINGS).index(each.standing) for each in self.outcomes]
        return np.take(np.array(places, np.int8), self.outcome)

    def having(self, standing: Standing) -> np.ndarray:
        return np.asarray(self.kept & (self.standing == list(STANDINGS).index(standing)))

    @cached_property
    def tally(self) -> Counter[LotOutcome]:
        counts = np.bincount(self.outcome[self.kept], minlength=len(self.outcomes))
        return +Counter(dict(zip(self.outcomes, counts.tolist(), strict=True)))

    @property
    def counts(self) -> dict[Standing, int]:
        return {standing: int(self.having(standing).sum()) for standing in STANDINGS}

    @property
    def doubts(self) -> Counter[str]:
        """The unknown lots, by why they are."""
        return self._lots_by(lambda outcome: [outcome.doubt])

    @property
    def no_zoning(self) -> int:
        return self.tally[NO_ZONING]

    @property
    def open_questions(self) -> Counter[str]:
        """The lots that wait on each fact, by its path."""
        return self._lots_by(lambda outcome: [outcome.waits_on])

    @property
    def ruled_out_by(self) -> list[RuledOut]:
        """The worst first. A lot counts under each standard that it fails."""
        titles = dict(bar for outcome in self.tally for bar in outcome.bars)
        lots = self._lots_by(lambda outcome: dict(outcome.bars))
        return [RuledOut(standard=s, title=titles[s], lots=n) for s, n in lots.most_common()]

    def _lots_by(self, names_of: Callable[[LotOutcome], Iterable[str]]) -> Counter[str]:
        lots = Counter[str]()
        for outcome, count in self.tally.items():
            lots.update(dict.fromkeys(filter(None, names_of(outcome)), count))
        return lots


def find(plan: Proposal, atlas: Atlas, what_if: WhatIf | None = None) -> CitySearch:
    """Whatever the plan says of its own site is left out."""
    if atlas.frame("parcels") is None:
        raise InputError(NO_PARCELS)
    described = plan.model_dump_json(exclude={"site": True, "credits": {"distance"}})
    return atlas.derived(_Searches).find(described, what_if.model_dump_json() if what_if else "")


class _Searches:
    """Keeps the last few, since a page asks again for each filter and each tile of its map."""

    def __init__(self, atlas: Atlas) -> None:
        self._lots = atlas.derived(CityLots)
        self.find = lru_cache(maxsize=16)(self._find)

    def _find(self, described: str, change: str) -> CitySearch:
        plan, lots = Proposal.model_validate_json(described), self._lots
        if not change:
            sizes, everything = lots.sizes(Measuring.of(plan)), np.ones(len(lots), bool)
            return CitySearch(
                plan, lots, sizes, *_coded(self._judged(lots.zones, sizes, plan)), everything
            )
        law, what_if = self.find(described, ""), WhatIf.model_validate_json(change)
        is_changed = what_if.where.keep(lots)
        zones = lots.zones[is_changed[lots.zones["lot"]]]
        if what_if.rezoned_to:
            zones = pd.DataFrame(
                {"lot": np.flatnonzero(is_changed), "district": what_if.rezoned_to}
            )
        changed = self._judged(zones, law.sizes, plan, what_if.supposed)
        outcomes = np.where(is_changed, changed, np.array(law.outcomes, object)[law.outcome])
        return CitySearch(plan, lots, law.sizes, *_coded(outcomes), law.kept)

    def _judged(
        self,
        zones: pd.DataFrame,
        sizes: pd.DataFrame,
        plan: Proposal,
        supposed: Supposed | None = None,
    ) -> np.ndarray:
        lot = zones["lot"].to_numpy()
        facts = sizes.assign(overlay=self._lots.use_overlays).iloc[lot].reset_index(drop=True)
        judged = judge_lots(facts.assign(district=zones["district"].array), plan, supposed)
        outcomes = np.full(len(sizes), NO_ZONING, object)
        outcomes[lot[::-1]] = judged[::-1]  # a split lot's largest part is written last
        for row in np.flatnonzero(zones["lot"].duplicated()):
            if outcomes[lot[row]].standing != judged[row].standing:
                outcomes[lot[row]] = SPLIT
        return outcomes


def _coded(outcomes: np.ndarray) -> tuple[list[LotOutcome], np.ndarray]:
    """By identity first, as hashing each lot's outcome would take longer than judging it."""
    ids = np.fromiter(map(id, outcomes), np.int64, len(outcomes))
    _, firsts, among = np.unique(ids, return_index=True, return_inverse=True)
    places: dict[LotOutcome, int] = {}
    place = {at: places.setdefault(outcomes[at], len(places)) for at in sorted(firsts)}
    return list(places), np.array([place[at] for at in firsts], int)[among]
