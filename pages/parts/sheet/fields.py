"""The input for one fact of a sheet."""

from datetime import date
from typing import Any

import streamlit as st

from core.agent.notes import Notes
from core.agent.tools.nepa.notes import ProjectNotes
from core.agent.tools.zoning.notes import ProposalNotes
from core.briefing import Domain
from core.sheet import UNIT_WORDS, Slot

NOTES: dict[Domain, type[Notes[Any]]] = {"zoning": ProposalNotes, "nepa": ProjectNotes}
EMPTY = "Not stated"
EARLIEST, LATEST = date(1970, 1, 1), date(2100, 1, 1)


def field_input(slot: Slot, value: Any, key: str, *, unsure: bool = False) -> Any:
    """Returns what is entered, or None for nothing."""
    unit = UNIT_WORDS.get(slot.unit)
    title = (f"{slot.label} ({unit})" if unit else slot.label) + " :orange[unsure]" * unsure
    shared: dict[str, Any] = {"key": key, "placeholder": EMPTY}
    # Only an input that starts empty can be cleared again, so values are set through the key.
    match slot.kind:
        case "count":
            st.session_state.setdefault(key, None if value is None else int(value))
            return st.number_input(title, value=None, step=1, **shared)
        case "number":
            st.session_state.setdefault(key, None if value is None else float(value))
            step = 0.1 if slot.unit == "mile" else 1.0
            return st.number_input(title, value=None, step=step, format="%g", **shared)
        case "numbers":
            typed = st.text_input(title, ", ".join(f"{each:g}" for each in value or []), **shared)
            return [_figure(each) for each in typed.replace(",", " ").split()] or None
        case "flag" | "choice":
            options: list[Any] = [True, False] if slot.kind == "flag" else list(slot.choices)
            options += [value] if value is not None and value not in options else []
            st.session_state.setdefault(key, value)
            return st.selectbox(title, options, index=None, format_func=slot.shown, **shared)
        case "choices":
            options, is_open = (
                list(dict.fromkeys([*slot.choices, *(value or [])])),
                not slot.choices,
            )
            chosen = st.multiselect(
                title, options, value, format_func=slot.shown, accept_new_options=is_open, **shared
            )
            return chosen or None
        case "date":
            st.session_state.setdefault(key, value and date.fromisoformat(value))
            day = st.date_input(title, None, EARLIEST, LATEST, key=key)
            return day and day.isoformat()
    return st.text_input(title, value or "", max_chars=200, **shared).strip() or None


def _figure(typed: str) -> float | str:
    """What is no number goes on as typed, for the sheet to refuse by the field's name."""
    try:
        return float(typed)
    except ValueError:
        return typed
