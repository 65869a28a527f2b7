"""The lots that the zoning stories use: real vacant ones if any are loaded, else the sample's."""

import numpy as np

from core.geo.atlas import Atlas
from core.zoning.find.search import Filters, find
from core.zoning.proposal import Proposal, Use

FOURPLEX = Proposal(uses=[Use(use="multi-family-dwelling", units=4)])
# The stories' figures are chosen to break this district's limits, and then to keep them.
FOR_THE_STORIES = Filters(districts=["RT4"], vacant=True, most_area=7000)


def story_lot(atlas: Atlas) -> str | None:
    """The tax key of an ordinary vacant lot that takes a fourplex."""
    if atlas.frame("parcels") is None:
        return None
    found = find(FOURPLEX, atlas).among(FOR_THE_STORIES)
    sizes = found.sizes
    is_plain = np.isclose(sizes["lot_width"] * sizes["lot_depth"], sizes["lot_area"], rtol=0.03)
    is_plain &= (sizes["corner"] == 0) & (sizes["lot_depth"].between(115, 150))
    suitable = found.lots.frame["id"][found.having("by_right") & is_plain]
    return str(suitable.iloc[0]) if len(suitable) else None
