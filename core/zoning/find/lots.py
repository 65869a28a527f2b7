"""What the map knows of every lot, as a table. It is made once for each library."""

from functools import cached_property

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from ...geo.atlas import Atlas
from ...geo.catalogue import catalogue
from ...geo.local import features
from ...geo.overlaps import Footprint, crossings
from ..districts import District
from ..measuring.edges import Edges
from ..measuring.lot_lines import LotLines
from ..measuring.outline import Measuring, lot_rules, to_the_foot
from ..measuring.streets import StreetMap
from ..overlays import NEIGHBORHOODS, overlay_for
from ..site import ZonedParcel


class CityLots:
    """Get it by `atlas.derived(CityLots)`. A lot's number is its row in `frame`."""

    def __init__(self, atlas: Atlas) -> None:
        parcels = atlas.frame("parcels")
        assert parcels is not None
        self._atlas = atlas
        # A condominium's units share one outline, and are one lot.
        self.of_parcel: np.ndarray = pd.factorize(parcels["site"])[0]
        self.frame: gpd.GeoDataFrame = parcels[~parcels["site"].duplicated()].reset_index(drop=True)
        self.shapes = self.frame.geometry.to_numpy()
        self._is_true = self.frame["true_outline"].to_numpy(bool) & (shapely.area(self.shapes) > 0)
        measured = self.frame[self._is_true]
        edges = Edges.of(measured.geometry.to_numpy())
        self._lines = LotLines(edges, atlas.derived(StreetMap).frontage(edges, measured["name"]))
        self.zones = self._zones()

    def __len__(self) -> int:
        return len(self.frame)

    def sizes(self, measuring: Measuring) -> pd.DataFrame:
        """Each lot's facts, as `ZonedParcel.facts` has them. NaN is unknown."""
        recorded = self.frame["corner"].to_numpy(float, na_value=np.nan)
        return pd.DataFrame(
            {
                "lot_area": self.frame["lot_area"],
                "lot_width": to_the_foot(self._spread(self._lines.width(measuring.width_at))),
                "lot_depth": to_the_foot(self._spread(self._lines.depth)),
                "corner": np.where(
                    np.isnan(recorded), self._spread(self._lines.is_corner), recorded
                ),
            }
        )

    @cached_property
    def zoning(self) -> pd.Series:
        """In words, such as "LB2 and RT4". Empty where it is unknown."""
        is_split = self.zones["lot"].duplicated(keep=False)
        whole = self.zones[~is_split].set_index("lot")["district"]
        split = self.zones[is_split].groupby("lot")["district"].agg(" and ".join)
        return pd.concat([whole, split]).reindex(self.frame.index, fill_value="").astype("str")

    @cached_property
    def no_zoning(self) -> int:
        return len(self) - int(self.zones["lot"].nunique())

    @cached_property
    def is_vacant(self) -> pd.Series:
        """Null where the map has no land use."""
        uses = self.frame["land_use"]
        return uses.isin(lot_rules()["vacant_land_uses"]).astype("boolean").mask(uses.isna())

    @cached_property
    def points(self) -> shapely.STRtree:
        """A point within each lot."""
        return shapely.STRtree(shapely.point_on_surface(self.shapes))

    @cached_property
    def neighborhoods(self) -> pd.Series:
        names = pd.Series("", self.frame.index, dtype="str")
        if (areas := self._atlas.frame(NEIGHBORHOODS)) is not None:
            area, lot = self.points.query(areas.geometry.to_numpy(), predicate="intersects")
            names.iloc[lot] = areas["name"].to_numpy()[area]
        return names

    @cached_property
    def use_overlays(self) -> pd.Series:
        """The code of an overlay whose use table replaces the district's, or empty."""
        codes = pd.Series("", self.frame.index, dtype="str")
        for layer, areas in self._overlay_layers().items():
            own = [bool(overlay_for(layer, name).district) for name in areas["name"]]
            for lot, name in self._met(layer, areas[own], self.frame.index.to_numpy()):
                codes[lot] = overlay_for(layer, name).district
        return codes

    def overlays(self, lots: np.ndarray) -> list[str]:
        """In words, for those lots, from the layers held here."""
        named: dict[int, dict[str, None]] = {}
        for layer, areas in self._overlay_layers().items():
            for lot, name in self._met(layer, areas, np.unique(lots)):
                named.setdefault(lot, {})[f"{name} ({overlay_for(layer, name).label})"] = None
        return ["; ".join(named.get(lot, ())) for lot in lots.tolist()]

    @property
    def unchecked_overlays(self) -> list[str]:
        entries = catalogue().of("zoning")
        overlays = [e for e in entries if e.role == "overlay" and e.name != NEIGHBORHOODS]
        return [each.title.lower() for each in overlays if not self._atlas.is_complete(each.name)]

    def _spread(self, measured: np.ndarray) -> np.ndarray:
        values = np.full(len(self), np.nan)
        values[self._is_true] = measured
        return values

    def _zones(self) -> pd.DataFrame:
        """A row for each lot and district. A lot whose zoning is unknown has none."""
        codes = self.frame["zoning"]
        known = {code: District.parse(code) for code in codes.dropna().unique()}
        parsed = codes.map({code: each.code for code, each in known.items() if each})
        zones = pd.DataFrame({"lot": self.frame.index, "district": parsed.astype("str")})
        zones = zones[parsed.notna()]
        if (mapped := self._atlas.frame("zoning_districts")) is None:
            return zones
        # Where the zoning map may differ from the parcel's record, the single check decides.
        area, lot = self.frame.sindex.query(mapped.geometry.to_numpy(), predicate="intersects")
        differing = np.unique(lot[mapped["name"].to_numpy()[area] != codes.to_numpy()[lot]])
        parcels = features("parcels", self.frame.iloc[differing])
        rows = [
            (lot, district.code)
            for lot, parcel in zip(differing, parcels, strict=True)
            for district, _ in ZonedParcel(parcel, self._atlas).districts
        ]
        kept = zones[~zones["lot"].isin(differing)]
        return pd.concat([kept, pd.DataFrame(rows, columns=kept.columns)]).astype({"lot": int})

    def _overlay_layers(self) -> dict[str, gpd.GeoDataFrame]:
        layers = [e.name for e in self._atlas.layers if e.role == "overlay" and e.local]
        return {name: self._atlas.frame(name) for name in layers if name != NEIGHBORHOODS}

    def _met(self, layer: str, areas: gpd.GeoDataFrame, lots: np.ndarray) -> list[tuple[int, str]]:
        """Each lot with the name of each area that it is in. On an edge, as for a single site."""
        entry = catalogue().entry("zoning", layer)
        areas = areas[~areas["name"].map(entry.is_undetermined).astype(bool)]
        if areas.empty:
            return []
        tree, names = shapely.STRtree(self.shapes[lots]), areas["name"].to_numpy()
        near, within = (
            set(zip(*tree.query(areas.geometry.to_numpy(), predicate).tolist(), strict=True))
            for predicate in ("intersects", "contains")
        )
        on_an_edge = (
            (area, at)
            for area, at in sorted(near - within)
            if crossings(Footprint(tree.geometries[at]), entry, areas.iloc[[area]], "")
        )
        return [(int(lots[at]), names[area]) for area, at in (*sorted(within), *on_an_edge)]
