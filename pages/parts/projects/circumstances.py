"""The Circumstances tab: for each resource, what the map found and what the specialist finds."""

import streamlit as st

from core.nepa.screening.worksheet import worksheet
from core.nepa.slots import circumstance_slot
from core.sheet import Slot

from ..markup import show, tag
from .editing import OpenProject

HOW = (
    "An overlap only flags a resource, and a clear map does not show that it is absent. The "
    "finding decides: uncertain significance rules out a CE, and a significant effect needs an EIS."
)
STYLES = {"none": "pill info", "open": "pill", "no_ce": "pill critical", "eis": "pill critical"}


def circumstances_tab(project: OpenProject) -> None:
    show(tag("p", HOW, style="quiet"))
    for row in worksheet(project.assessment.screening):
        key = row.resource.id
        with st.container(border=True, key=f"resource_{key}"):
            mapped, finding, note = st.columns([4, 3, 5])
            with mapped:
                effect = f"Effect on the pathway: {row.effect_in_words}"
                show(
                    tag("b", row.resource.name),
                    tag("p", f"Map: {row.map_found}", style="quiet"),
                    tag("span", effect, style="pill" if row.is_at_odds else STYLES[row.effect]),
                )
            with finding:
                project.input(f"circumstances.{key}", circumstance_slot("Specialist's finding"))
            with note:
                project.input(f"circumstance_notes.{key}", Slot("Note", "text"), long=True)
