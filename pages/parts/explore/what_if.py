"""Trying a change of policy: one standard changed, or an area rezoned."""

import streamlit as st

from core.zoning.check.supposing import CHANGEABLE, Supposed
from core.zoning.districts import all_districts
from core.zoning.figures import counted
from core.zoning.find.lots import CityLots
from core.zoning.find.outcomes import STANDINGS
from core.zoning.find.search import CitySearch, Filters, WhatIf

from ..markup import show, table, tag
from .filters import district_choice, neighborhood_choice
from .results import downloads
from .state import Explorer

NOT_THE_LAW = "What-if: this is not the law. No other answer or check uses it."
KINDS = ("Change a standard", "Rezone an area")


def what_if_form(explorer: Explorer, lots: CityLots) -> None:
    held, key = explorer.what_if, f"{explorer.key}_what_if"
    where = held.where if held else Filters()
    kind = st.radio(
        "Change",
        KINDS,
        int(bool(held and held.rezoned_to)),
        key=f"{key}_kind",
        horizontal=True,
        label_visibility="collapsed",
    )
    with st.container(horizontal=True, gap="xsmall"):
        supposed = _standard(held, key) if kind == KINDS[0] else None
        rezoned_to = None if kind == KINDS[0] else _district(held, key)
    show(tag("p", "Where: choose below, or draw a boundary on the map.", style="quiet"))
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
        districts = district_choice(lots, where.districts, f"{key}_districts")
        neighborhoods = neighborhood_choice(lots, where.neighborhoods, f"{key}_neighborhoods")
        if explorer.drawn:
            st.button("Clear the boundary", on_click=setattr, args=(explorer, "drawn", None))
    where = Filters(districts=districts, neighborhoods=neighborhoods, drawn=explorer.drawn)
    explorer.what_if = None
    if supposed or (rezoned_to and where != Filters()):
        explorer.what_if = WhatIf(where=where, supposed=supposed, rezoned_to=rezoned_to)
    elif rezoned_to:
        show(tag("div", "Say which lots to rezone.", style="notice"))


def what_if_result(law: CitySearch, changed: CitySearch) -> None:
    before, after = law.having("by_right"), changed.having("by_right")
    gained, lost = int((after & ~before).sum()), int((before & ~after).sum())
    were_unknown = int((after & law.having("unknown")).sum())
    sentences = [
        f"{counted(gained, 'more lot')} would take the plan by right.",
        f"Of those, {were_unknown:,} are unknown today, and may take it already."
        * bool(were_unknown),
        f"{counted(lost, 'lot')} would no longer take it." * bool(lost),
    ]
    rows = [
        [title, f"{law.counts[standing]:,}", f"{changed.counts[standing]:,}"]
        for standing, title in STANDINGS.items()
    ]
    rows.append(["Of those, zoning not known", f"{law.no_zoning:,}", f"{changed.no_zoning:,}"])
    show(
        tag("div", NOT_THE_LAW, style="notice critical"),
        tag("p", " ".join(filter(None, sentences)), style="answer what-if"),
        table("", ["Lots", "Under the law", "What-if"], rows),
        tag("p", "The downloads list the lots whose verdict changes.", style="quiet"),
    )
    downloads(law, changed)


def _standard(held: WhatIf | None, key: str) -> Supposed | None:
    now = held.supposed if held else None
    st.session_state.setdefault(f"{key}_standard", now.standard if now else None)
    standard = st.selectbox(
        "Standard",
        list(CHANGEABLE),
        index=None,
        key=f"{key}_standard",
        format_func=lambda name: CHANGEABLE[name].title,
        placeholder="Choose one",
    )
    if standard is None or not (unit := CHANGEABLE[standard].unit):
        return Supposed(standard=standard) if standard else None
    box = f"{key}_{standard}"
    st.session_state.setdefault(box, now.figure if now and now.standard == standard else None)
    most = 100.0 if unit == "%" else 1e6
    title = f"Becomes ({unit}; 0 for no limit)"
    figure = st.number_input(title, 0.0, most, None, 1.0, "%g", box, width=210)
    return None if figure is None else Supposed(standard=standard, figure=figure)


def _district(held: WhatIf | None, key: str) -> str | None:
    codes = [each.code for each in all_districts() if each.has_tables and not each.subdistricts]
    now = held.rezoned_to if held else None
    st.session_state.setdefault(f"{key}_to", now)
    options = list(dict.fromkeys([*codes, *filter(None, [now])]))
    return st.selectbox(
        "Rezone to", options, None, key=f"{key}_to", placeholder="Choose a district"
    )
