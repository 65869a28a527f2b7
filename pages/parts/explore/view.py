"""A plan beside a map of every lot: the Explore page, and one of the demo's stories."""

from functools import partial

import streamlit as st

from core.agent.tools.zoning.checking import CHECK
from core.briefing import Action, Briefing, ToolCall
from core.zoning.figures import counted
from core.zoning.find.card import cautions, counts_sentence, unknown_sentence
from core.zoning.find.listing import parcel_rows
from core.zoning.find.lots import CityLots
from core.zoning.find.search import NO_PARCELS, CitySearch, find

from ..card import card
from ..chat import show_message, take_action
from ..chat_state import open_chat
from ..link import address_of
from ..markup import label, scroll_to, show, tag
from ..sheet.form import sheet_button
from ..sheet.strip import read_back
from .filters import filter_bar, named_places
from .lots_map import lots_map
from .results import results_view
from .site_list import site_list_panel
from .state import CHECK_IT, TABS, WHAT_IF, Explorer
from .what_if import what_if_form, what_if_result

EXAMPLES = ("a fourplex", "a 3,000 sq ft tavern", "24 apartments, 50 ft tall")
WELCOME = (
    "Describe a plan, and every lot is checked by the same rules as a single one. Then filter the "
    "lots, try a change of policy, or upload your own list of sites."
)
WORKING = "Checking every lot. The first search after a start also measures them."
UNCONFIRMED = "These counts are provisional until you confirm the facts above."


def explore_view(explorer: Explorer) -> None:
    chat = explorer.chat
    if chat.atlas.frame("parcels") is None:
        show(tag("div", NO_PARCELS, style="banner"))
        return
    plan_column, map_column = st.columns([9, 11])
    plan_side = plan_column.container(key="chat_side", gap="xsmall")
    map_side = map_column.container(key="map_side", gap="xsmall")
    with plan_side:
        _plan_box(explorer)
        show_message(chat)
        panel = st.container(key="transcript", gap="xsmall")
    with panel:
        waiting = st.empty()
    if chat.pending:
        with waiting, st.spinner(WORKING):
            chat.finish()
    with map_side:
        bar = st.container()
        if explorer.exploration:
            with bar:
                filter_bar(explorer, chat.atlas.derived(CityLots))
    shown = explorer.exploration
    found = shown.under_the_law(chat.atlas) if shown else None
    with panel:
        if found and explorer.lot:
            _lot_view(explorer)
        elif found:
            _city_view(explorer, found)
        else:
            _before_a_search(explorer)
    with map_side, st.container(key="map_box"):
        lots_map(explorer, found)
    if not found:  # Last, since it measures the city, which is then ready for the first search.
        lots = chat.atlas.derived(CityLots)
        with panel:
            unknown = f"Zoning is unknown for {lots.no_zoning:,} of {counted(len(lots), 'lot')}."
            show(tag("p", unknown, style="quiet"))


def _plan_box(explorer: Explorer) -> None:
    key = f"plan_{explorer.key}"

    def submit() -> None:
        if words := st.session_state[key].strip():
            explorer.lot = None
            explorer.describe(words)

    with st.container(horizontal=True, gap="xsmall", wrap=False, vertical_alignment="center"):
        st.text_input(
            "The plan",
            key=key,
            placeholder="What would you build? Such as “a fourplex”",
            label_visibility="collapsed",
            icon=":material/travel_explore:",
            on_change=submit,
        )
        sheet_button(explorer.chat, "Sheet", "open_sheet")


def _before_a_search(explorer: Explorer) -> None:
    chat, answer = explorer.chat, explorer.answer
    if answer:
        facts = partial(read_back, chat=chat, editable=True)
        card(answer, partial(take_action, chat, answer), facts, _nothing, "card_0", fresh=False)
        return
    show(tag("p", WELCOME))
    with st.container(horizontal=True, gap="xsmall"):
        for words in EXAMPLES:
            st.button(label(words), on_click=explorer.describe, args=(words,), size="small")


def _city_view(explorer: Explorer, found: CitySearch) -> None:
    chat, answer, atlas = explorer.chat, explorer.answer, explorer.chat.atlas
    assert answer
    read_back(answer, chat, editable=True)
    alerts = [UNCONFIRMED] * bool(answer.result.get("provisional"))
    on_the_lots_tab = cautions(find(explorer.plan, atlas))
    alerts += [each for each in answer.content.notices if each not in on_the_lots_tab]
    show(
        *(tag("div", each, style="notice") for each in alerts),
        tag("p", counts_sentence(found), style="answer"),
        tag("p", unknown_sentence(found), style="unknown-zoning"),
    )
    named_places(explorer, found.lots)
    key = f"tab_{explorer.key}"
    st.session_state[key] = explorer.tab
    lots, what_if, sites = st.tabs(
        TABS, key=key, on_change=lambda: setattr(explorer, "tab", st.session_state[key])
    )
    # Every tab is drawn on each run, or its inputs and its upload would be lost.
    with what_if, st.container(gap="xsmall"):
        what_if_form(explorer, found.lots)
        if (shown := explorer.exploration) and (changed := shown.supposing(atlas)):
            what_if_result(found, changed)
    with lots, st.container(gap="xsmall"):
        results_view(explorer, found)
    with sites:
        site_list_panel(
            atlas,
            partial(parcel_rows, found, atlas),
            f"{explorer.plan.model_dump_json()}{found.is_provisional}",
        )


def _lot_view(explorer: Explorer) -> None:
    answer = explorer.check()
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
        show(tag("div", answer.result.get("address") or explorer.lot or "", style="site", id="lot"))
        if explorer.chat.place != "demo" and st.button("Open in Zoning", size="small"):
            _open_in_zoning(explorer)
        st.button("Back to all lots", on_click=setattr, args=(explorer, "lot", None), size="small")
    if explorer.what_if and explorer.tab == WHAT_IF:
        show(
            tag("div", "This check is under the law as it is, without the what-if.", style="notice")
        )
    pressed: list[Action] = st.session_state.setdefault("pressed_on_a_lot", [])
    facts = partial(read_back, chat=explorer.chat, editable=False)
    card(answer, pressed.append, facts, _nothing, "lot_card", fresh=False)
    scroll_to("#lot", answer.event_id)
    if pressed:
        _open_in_zoning(explorer, pressed.pop())


def _open_in_zoning(explorer: Explorer, then: Action | None = None) -> None:
    """Where the lot's own facts can be added, and its envelope seen."""
    chat = open_chat("zoning")
    chat.take_up(explorer.on_the_lot())
    chat.send(CHECK_IT, ToolCall(name=CHECK))
    if then:
        chat.send(then.message or then.label, then.call)
    chat.settle()
    # With its address whole, so that Back comes straight here.
    st.switch_page("pages/zoning.py", query_params=address_of(chat))


def _nothing(briefing: Briefing) -> None:
    """These cards have no attachments."""
