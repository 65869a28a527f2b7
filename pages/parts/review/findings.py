"""The scorecard: one line a finding, worst first, and the chosen one in full."""

import streamlit as st

from core.briefing import Reference
from core.nepa.citing import cite
from core.nepa.review.scorecard import Entry

from .. import services
from ..markup import bar, join, label, show, tag
from ..passage import open_passage

COLOURS = {"partial": "orange", "addressed": "green", "in_force": "green", "history": "green"}
SHOWN_AT_FIRST = 40


def findings_view(entries: list[Entry], first: str | None, key: str) -> Entry | None:
    """Gives the entry chosen, which starts as `first` or else the worst."""
    state = f"finding_{key}"
    chosen_key = st.session_state.setdefault(state, first or entries[0].key)
    chosen = next((entry for entry in entries if entry.key == chosen_key), None)
    shown = entries
    if len(entries) > SHOWN_AT_FIRST and not st.toggle(
        f"Show all {len(entries)}", key=f"all_{key}"
    ):
        shown = [e for at, e in enumerate(entries) if at < SHOWN_AT_FIRST or e is chosen]
    for entry in shown:
        colour = COLOURS.get(entry.status, "red" if entry.is_fault else "gray")
        st.button(
            f":{colour}-badge[{entry.label}] {label(entry.title)}",
            key=f"entry_{key}_{entry.key}",
            type="secondary" if entry is chosen else "tertiary",
            width="stretch",
            on_click=st.session_state.__setitem__,
            args=(state, entry.key),
        )
        if entry is chosen:
            with st.container(key="chosen_finding", gap="xsmall"):
                _in_full(entry)
    return chosen


def _in_full(entry: Entry) -> None:
    quoted = [
        join(
            tag("p", f"“{spot.evidence}”", style="excerpt quotation"),
            tag("p", spot.place, style="quiet"),
        )
        for spot in entry.spots
    ]
    advice = tag("b", "Fix: " if entry.is_fault else "Also: ")
    show(
        tag("p", tag("span", entry.basis, style="pill") if entry.basis else "", entry.explanation),
        *quoted,
        tag("p", advice, entry.fix, style="fix") if entry.fix else "",
        bar("Confidence", entry.confidence, "relevance") if entry.confidence else "",
    )
    with st.container(horizontal=True, gap="xxsmall"):
        for number, reference in enumerate(cite(services.workspace().library, entry.authority)):
            name = label(_name(reference))
            if st.button(name, key=f"authority_{number}", icon=":material/article:", size="small"):
                open_passage(reference)


def _name(reference: Reference) -> str:
    return reference.id + (f" ({reference.status})" if reference.status != "in_force" else "")
