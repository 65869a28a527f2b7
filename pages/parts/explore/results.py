"""How many lots take the plan, what rules the others out, and the downloads."""

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING

import streamlit as st

from core.agent.notes import EDIT_SHEET
from core.briefing import ToolCall
from core.sheet import Change
from core.zoning.check.wording import question_for
from core.zoning.find.card import MEANING, cautions
from core.zoning.find.listing import lots_file
from core.zoning.find.outcomes import STANDINGS
from core.zoning.find.search import CitySearch

from ..attachments import download
from ..card import citations_view
from ..map.palette import STANDING_SWATCHES
from ..markup import show, table, tag
from .state import Explorer

if TYPE_CHECKING:
    import altair as alt

ROW = 24  # pixels
RULED_OUT = "#8a6f68"
MOST_QUESTIONS = 3


def results_view(explorer: Explorer, found: CitySearch) -> None:
    if not found.kept.any():
        show(tag("div", "No lot matches these filters.", style="notice"))
        return
    # Unknown zoning is often nearly every lot, and would flatten the other bars.
    counts = found.counts
    counts["unknown"] -= found.no_zoning
    colors = [STANDING_SWATCHES[each].color for each in counts]
    _chart("Lots whose zoning is known", {STANDINGS[s]: n for s, n in counts.items()}, colors)
    if bars := {each["title"]: each["lots"] for each in found.ruled_out_by}:
        _chart("What rules lots out (a lot may fail several)", bars, [RULED_OUT] * len(bars))
    downloads(found)
    doubts = [[why, f"{count:,}"] for why, count in found.doubts.most_common() if count]
    show(table("", ["Why a lot is unknown", "Lots"], doubts) if doubts else "")
    _open_questions(explorer, found)
    show(
        *(tag("div", each, style="notice") for each in cautions(found)),
        tag("p", MEANING, style="quiet"),
    )
    if explorer.answer:
        with st.expander("The sections behind this", type="compact"):
            citations_view(explorer.answer.proof_layer.citations, explorer.answer.event_id)


def downloads(found: CitySearch, what_if: CitySearch | None = None) -> None:
    name = "lots-what-if-not-the-law" if what_if else "lots"
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
        kept = found.kept
        if found.no_zoning and not what_if:
            is_all = st.checkbox("Download lots of unknown zoning too", key="download_unknown")
            kept = kept & (is_all | (found.lots.zoning != "").to_numpy())
        elif what_if:
            kept = kept & (found.standing != what_if.standing)
        for title, suffix, media_type in (
            ("CSV", ".csv", "text/csv"),
            ("GeoJSON", ".geojson", "application/geo+json"),
        ):
            write = partial(lots_file, suffix, found, kept, what_if)
            download(title, write, f"{name}{suffix}", media_type, f"{name}{suffix}")


def _open_questions(explorer: Explorer, found: CitySearch) -> None:
    """A limited use's conditions are not on any map, but a person may know the answers."""
    for path, count in found.open_questions.most_common(MOST_QUESTIONS):
        with st.container(horizontal=True, gap="xsmall", vertical_alignment="center", wrap=False):
            show(tag("p", f"{count:,} lots each wait on this: {question_for(path)}", style="quiet"))
            for word in ("Yes", "No") if path.startswith("answers.") else ():
                change = Change(field=path, value=word == "Yes").model_dump()
                call = ToolCall(name=EDIT_SHEET, arguments={"changes": [change]})
                st.button(
                    f"Assume {word.lower()}",
                    f"{path}_{word}",
                    help="Take this as the answer on every lot.",
                    on_click=explorer.chat.send,
                    args=(f"{question_for(path)} {word}.", call),
                    size="small",
                )


def _chart(title: str, lots: Mapping[str, int], colors: list[str]) -> None:
    show(tag("b", title))
    st.altair_chart(_bars(lots, colors), width="stretch")


def _bars(lots: Mapping[str, int], colors: list[str]) -> "alt.LayerChart":
    import altair as alt

    rows = [{"Result": name, "Lots": count} for name, count in lots.items()]
    room = alt.Scale(domain=[0, 1.15 * max(1, *lots.values())])
    base = alt.Chart(alt.Data(values=rows), height=alt.Step(ROW)).encode(
        alt.X("Lots:Q", axis=None, scale=room),
        alt.Y("Result:N", sort=None, title=None, axis=alt.Axis(labelLimit=220, minExtent=110)),
    )
    shades = alt.Color("Result:N", scale=alt.Scale(domain=list(lots), range=colors), legend=None)
    figures = base.mark_text(align="left", dx=4, color="#7d8683", fontWeight="bold")
    chart: alt.LayerChart = base.mark_bar().encode(shades) + figures.encode(
        alt.Text("Lots:Q", format=",")
    )
    return chart
