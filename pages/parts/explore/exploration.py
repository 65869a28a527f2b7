"""What the page is showing, whole. The map's requests carry it, so any replica can draw them."""

from dataclasses import replace

import numpy as np
from pydantic import BaseModel

from core.geo.atlas import Atlas
from core.zoning.find.outcomes import STANDINGS
from core.zoning.find.search import CitySearch, Filters, WhatIf, find
from core.zoning.proposal import Proposal

from ..map.palette import GAINED, LEFT_OUT, LOST, STANDING_SWATCHES, UNJUDGED, Swatch


class Exploration(BaseModel, extra="forbid"):
    plan: Proposal
    filters: Filters = Filters()
    what_if: WhatIf | None = None
    provisional: bool = False

    def under_the_law(self, atlas: Atlas) -> CitySearch:
        return replace(find(self.plan, atlas).among(self.filters), is_provisional=self.provisional)

    def supposing(self, atlas: Atlas) -> CitySearch | None:
        return find(self.plan, atlas, self.what_if).among(self.filters) if self.what_if else None

    @property
    def legend(self) -> list[Swatch]:
        """In the order that `shades` numbers them."""
        return [*(STANDING_SWATCHES[each] for each in STANDINGS), UNJUDGED, GAINED, LOST, LEFT_OUT]

    def shades(self, atlas: Atlas) -> np.ndarray:
        """For each row of the parcel layer, a place in the legend."""
        law, changed = self.under_the_law(atlas), self.supposing(atlas)
        shown, legend = changed or law, self.legend
        is_unjudged = np.array([bool(each.unjudged) for each in shown.outcomes])[shown.outcome]
        shades = np.where(is_unjudged, legend.index(UNJUDGED), shown.standing)
        if changed:
            before, after = law.having("by_right"), changed.having("by_right")
            shades[after & ~before], shades[before & ~after] = (
                legend.index(GAINED),
                legend.index(LOST),
            )
        shades[~law.kept] = legend.index(LEFT_OUT)
        return np.asarray(shades[law.lots.of_parcel])
