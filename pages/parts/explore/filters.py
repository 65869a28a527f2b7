"""Above the map: which lots are counted."""

import streamlit as st

from core.geo.catalogue import slug
from core.zoning.find.lots import CityLots
from core.zoning.find.search import Filters

from ..markup import label, show, tag
from .state import Explorer

BY_LAND_USE = "By the land use code in the parcel record. The code’s meaning is unverified."
NO_VACANCY = "The loaded parcels have no land use, so vacancy is not known."


def filter_bar(explorer: Explorer, lots: CityLots) -> None:
    now, key = explorer.filters, explorer.key
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
        neighborhoods = neighborhood_choice(lots, now.neighborhoods, f"{key}_neighborhoods")
        districts = district_choice(lots, now.districts, f"{key}_districts")
        with st.popover("Lot size", icon=":material/straighten:"):
            least = _area("At least (sq ft)", now.least_area, f"{key}_least")
            most = _area("At most (sq ft)", now.most_area, f"{key}_most")
            st.caption("A lot whose area is not known is left out.")
        is_known = bool(lots.is_vacant.notna().any())
        st.session_state.setdefault(f"{key}_vacant", now.vacant)
        vacant = st.toggle(
            "Vacant",
            key=f"{key}_vacant",
            disabled=not (is_known or now.vacant),
            help=BY_LAND_USE if is_known else NO_VACANCY,
        )
    explorer.filters = Filters(
        neighborhoods=neighborhoods,
        districts=districts,
        least_area=least,
        most_area=most,
        vacant=vacant,
    )


def named_places(explorer: Explorer, lots: CityLots) -> None:
    """Offered, and not applied: "near Bay View" and "not in RT4" name places too."""
    said, now = f" {slug(explorer.words, ' ')} ", explorer.filters
    places = {
        "neighborhoods": lots.neighborhoods.unique(),
        "districts": lots.zones["district"].unique(),
    }
    named = [
        (kind, name)
        for kind, names in places.items()
        for name in names
        if name and not getattr(now, kind) and f" {slug(name, ' ')} " in said
    ]
    if named:
        with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
            show(tag("div", "These counts do not keep to the place you named.", style="notice"))
            for kind, name in named:
                title, only = label(f"Only {name}"), {kind: [name]}
                st.button(title, on_click=explorer.narrow, kwargs=only, size="small")


def neighborhood_choice(lots: CityLots, held: list[str], key: str) -> list[str]:
    names = sorted({*lots.neighborhoods.unique(), *held} - {""})
    return _several("Neighborhoods", "Any neighborhood", names, held, key)


def district_choice(lots: CityLots, held: list[str], key: str) -> list[str]:
    codes = sorted({*lots.zones["district"].unique(), *held})
    return _several("Districts", "Any district", codes, held, key)


def _several(title: str, empty: str, options: list[str], held: list[str], key: str) -> list[str]:
    st.session_state.setdefault(key, held)
    return st.multiselect(title, options, key=key, placeholder=empty, label_visibility="collapsed")


def _area(title: str, held: float | None, key: str) -> float | None:
    st.session_state.setdefault(key, held)
    return st.number_input(title, 0.0, 1e9, None, 500.0, "%.0f", key, placeholder="Any")
