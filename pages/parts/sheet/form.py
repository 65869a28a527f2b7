"""The whole sheet as a form, so that an answer can be had without typing a sentence."""

from collections.abc import Sequence
from typing import Any
from uuid import uuid4

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.agent.notes import EDIT_SHEET, Notes
from core.agent.tool import Context
from core.agent.tools.nepa.notes import ProjectNotes, usual_work
from core.agent.tools.zoning.conditions import open_questions
from core.agent.tools.zoning.inquiry import Inquiry
from core.agent.tools.zoning.notes import ProposalNotes
from core.briefing import Briefing, ToolCall
from core.errors import InputError
from core.nepa.units.changing import unit_names
from core.nepa.units.layout import has_mapped_units, in_brief
from core.sheet import Change, Edit, facts_of

from .. import services
from ..chat_state import ChatState
from ..markup import label, show, tag
from ..site_files import upload_form
from .fields import field_input
from .layout import MOST_ROWS, QUESTIONS, ROWS, USUAL_IN_A_ROW, groups_of

AS_BEFORE = "The last question again"
COLUMNS = 3
TAB_HEIGHT = 360  # pixels; keeps the button that asks in view on a laptop


def sheet_button(chat: ChatState, title: str, key: str, *, card: Briefing | None = None) -> None:
    look: dict[str, Any] = {"type": "tertiary", "size": "small"} if card else {}
    if st.button(title, key, icon=":material/fact_check:", **look) and not _alert_is_due(chat):
        chat.settle()
        if card:
            chat.go_to_site_of(card)
        _dialog(chat, uuid4().hex)  # new keys, so that nothing is left from an earlier opening


def _alert_is_due(chat: ChatState) -> bool:
    """Streamlit allows one dialog a run, and an answer that has just arrived may need it."""
    return any(
        each.ui_binding.target == "modal_interrupt" and each.content.summary not in chat.alerted
        for turn in chat.conversation.turns[-1:]
        for each in turn.briefing.related
    )


@st.dialog("The sheet", icon=":material/fact_check:", width="large")
def _dialog(chat: ChatState, key: str) -> None:
    domain = chat.conversation.domain
    form, groups = _Form(chat, key), groups_of(domain)
    if chat.is_about_every_lot:  # the map gives each lot's own facts
        groups = [group for group in groups if group.parts != ("site",)]
    titles = [group.title for group in groups] + ["Upload"] * (domain == "nepa")
    tabs = st.tabs(titles)
    for tab, group in zip(tabs, groups, strict=False):
        with tab, st.container(height=TAB_HEIGHT, border=False):
            if group.note:
                show(tag("p", group.note, style="quiet"))
            form.draw(group.parts)
    if domain == "nepa":
        with tabs[-1]:
            upload_form(chat)
    questions = {title: [call] for title, call in QUESTIONS[domain].items()}
    if chat.is_about_every_lot:
        questions = {"Find the lots": [ToolCall(name="find_lots")]}
    elif domain == "zoning" and (last := form.notes.questions):
        same = next((title for title, calls in questions.items() if calls == last), AS_BEFORE)
        questions = {same: last} | questions
    question = (
        st.selectbox("Question", list(questions)) if len(questions) > 1 else next(iter(questions))
    )
    if st.button("Get the answer" if len(questions) > 1 else question, type="primary"):
        form.send(question, questions[question])


class _Form:
    def __init__(self, chat: ChatState, key: str) -> None:
        self.chat, self.key = chat, key
        self.notes, self.starting = _current(chat)
        self.held = facts_of(self.notes.sheet.plan)
        self.changes: list[Change] = []
        self.removals: list[Change] = []  # made last, and from the end, as they renumber the rows

    def draw(self, parts: Sequence[str]) -> None:
        slots = self.notes.slots()
        names = [name for part in parts for name in slots if f"{name}.".startswith(f"{part}.")]
        if parts == ("answers",):
            names = [name for name in names if name in self.held or name in self.starting]
        entered = self._inputs([name for name in names if name.rpartition(".")[0] not in ROWS])
        self._note_changes(entered)
        for rows in dict.fromkeys(name.rpartition(".")[0] for name in names):
            if rows in ROWS:
                self._rows(rows, [n.rpartition(".")[2] for n in names if n.startswith(f"{rows}.")])

    def send(self, message: str, questions: list[ToolCall]) -> None:
        changes = [*self.changes, *reversed(self.removals)]
        try:  # Tried here, so that a slip leaves the form open as it was filled in.
            self.notes.apply([Edit(**change.model_dump()) for change in changes])
            self.chat.check_not_overtaken(changes)
        except InputError as error:
            st.error(label(str(error)))
            return
        revision = {
            "changes": [change.model_dump() for change in changes],
            "ask": [question.model_dump() for question in questions],
        }
        self.chat.send(message, ToolCall(name=EDIT_SHEET, arguments=revision))
        st.rerun()

    def _rows(self, rows: str, names: list[str]) -> None:
        places = [
            path.removeprefix(f"{rows}.") for path in self.held if path.startswith(f"{rows}.")
        ]
        held = max((int(place.partition(".")[0]) + 1 for place in places), default=0)
        count_key = f"{self.key}_{rows}_count"
        count = st.session_state.setdefault(count_key, max(held, rows == "uses"))
        for place in [*self._held_places(rows, held), *range(held, count)]:
            paths = [f"{rows}.{place}.{name}" for name in sorted(names, key="could_be".__eq__)]
            with st.container(border=True):
                usual = [p for at, p in enumerate(paths) if at < USUAL_IN_A_ROW or p in self.held]
                entered = self._inputs(usual)
                if rest := [path for path in paths if path not in usual]:
                    with st.expander("More"):
                        entered |= self._inputs(rest)
            stated = {path.rpartition(".")[2]: v for path, v in entered.items() if v is not None}
            if place >= held:
                self.changes += [Change(op="add", field=rows, value=stated)] if stated else []
            elif (
                not stated and f"{rows}.{place}.geometry" in self.held and paths[0] not in self.held
            ):
                self._note_changes(entered)  # an outline is a unit, though the form cannot show it
            elif not stated or (paths[0] in self.held and "use" in names and "use" not in stated):
                self.removals.append(Change(op="remove", field=f"{rows}.{place}"))
            else:
                if "could_be" in names and stated.get("use") != self.held.get(paths[0]):
                    entered[paths[-1]] = None
                self._note_changes(entered)
        st.button(
            f"Add {'another' if st.session_state[count_key] else 'one'} {ROWS[rows]}",
            f"{self.key}_{rows}_add",
            on_click=lambda: st.session_state.update({count_key: st.session_state[count_key] + 1}),
            icon=":material/add:",
            size="small",
        )

    def _held_places(self, rows: str, held: int) -> Sequence[int]:
        if held <= MOST_ROWS:
            return range(held)
        names = {at: str(self.held.get(f"{rows}.{at}.name", at + 1)) for at in range(held)}
        title = f"Which of the {held} to change"
        return sorted(
            st.multiselect(title, names, format_func=names.__getitem__, key=f"{self.key}_{rows}")
        )

    def _inputs(self, paths: Sequence[str]) -> dict[str, Any]:
        entered: dict[str, Any] = {}
        cells: list[DeltaGenerator] = []
        for path in paths:
            slot = self.notes.slot(path)
            is_wide = slot.kind == "choices" and path.isidentifier()
            cells = [st.container()] if is_wide else cells or list(st.columns(COLUMNS))
            is_unsure = path in self.held and not self.notes.sheet.origin_of(path).is_sure(slot)
            with cells.pop(0):
                value = self.held.get(path, self.starting.get(path))
                entered[path] = field_input(slot, value, f"{self.key}_{path}", unsure=is_unsure)
        return entered

    def _note_changes(self, entered: dict[str, Any]) -> None:
        changed = {path: v for path, v in entered.items() if v != self.held.get(path)}
        self.changes += [Change(field=path, value=value) for path, value in changed.items()]


def _current(chat: ChatState) -> tuple[Notes[Any], dict[str, Any]]:
    """The notes for the selected site, and the facts that an empty sheet starts with there."""
    if chat.conversation.domain == "zoning":
        context = Context("", chat.conversation, services.workspace().library, chat.atlas)
        notes = ProposalNotes.on_site(context)
        address = notes.proposal.site.address
        place = "Select a parcel, or give an address or a district under Lot."
        if chat.is_about_every_lot:
            place = "Site: every lot in the city."
        elif address:
            place = f"Site: {address}. The map supplies what you leave empty about the lot."
        elif notes.proposal.site.district:
            place = f"Site: any lot in {notes.proposal.site.district}."
        show(tag("p", place, style="quiet"))
        return notes, dict.fromkeys(open_questions(Inquiry(context, notes)))
    project = ProjectNotes.of(chat.conversation)
    site = project.screened_site(project.site(chat.feature), chat.atlas)
    if has_mapped_units(project.project):
        show(tag("p", f"Site: {in_brief(unit_names(project.project))}.", style="quiet"))
        return project, {}
    place = f"Site: {site.name}." if site else "No site is selected, so no map will be checked."
    if site and site.is_footprint:
        place += f" Leave the area empty to use its {site.acres:,.1f} measured acres."
    show(tag("p", place, style="quiet"))
    return project, {"proposed_actions": usual_work(site) or None}
