"""The open project, and inputs that save each fact as it is changed."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property, partial
from typing import Any
from uuid import uuid4

import streamlit as st

from core.agent.tools.nepa.notes import ProjectNotes
from core.errors import ConflictError, SiteCiteError
from core.geo.atlas import Atlas
from core.nepa.units.layout import lay_out
from core.sheet import Change, Slot, facts_of
from core.store.projects.assessment import Assessment, assess
from core.store.projects.record import ProjectRecord, SavedProject

from .. import services, visitor
from ..markup import show, tag
from ..sheet.fields import field_input

Revise = Callable[[ProjectRecord], ProjectRecord]


@dataclass
class Refusal:
    """A save that clashed with another. It is held until the person chooses between them."""

    reason: str
    base: SavedProject
    record: ProjectRecord


@dataclass
class _Input:
    base: SavedProject  # the version that it shows
    start: Any
    value: Any  # as last stored
    key: str = field(default_factory=lambda: uuid4().hex)
    fault: str = ""


class OpenProject:
    def __init__(self, project_id: str) -> None:
        self.owner, self.store = visitor.owner(), services.projects()
        self.saved = self.store.open(project_id, self.owner)
        self.id, self.record = self.saved.id, self.saved.record
        self.plan = self.record.plan
        self.refusals: list[Refusal] = st.session_state.setdefault(f"refusals_{self.id}", [])
        self._inputs: dict[str, _Input] = st.session_state.setdefault(f"inputs_{self.id}", {})

    @cached_property
    def facts(self) -> dict[str, Any]:
        return facts_of(self.plan)

    @property
    def atlas(self) -> Atlas:
        return services.workspace().atlas("nepa", sample=self.record.site.sample)

    @property
    def assessment(self) -> Assessment:
        """Screened once for each version, and not at every click."""
        workspace = services.workspace()
        occasion = (self.id, self.saved.version, workspace.shelf.stamp(), date.today())
        held: tuple[object, Assessment] | None = st.session_state.get("assessment")
        if not held or held[0] != occasion:
            held = st.session_state["assessment"] = (occasion, assess(self.record, workspace))
        return held[1]

    def save(self, revise: Revise, base: SavedProject | None = None) -> SavedProject | None:
        """None if it clashed, and now waits among `refusals`. Raises for bad input."""
        base = base or self.saved
        record = revise(base.record)
        if _ground(record) != _ground(base.record) and record.plan.units:
            _check_units(base.record, record, self.atlas)
        try:
            return self.store.save(base, record, self.owner)
        except ConflictError as error:
            self.refusals.append(Refusal(str(error), base, record))
            return None

    def attempt(self, revise: Revise) -> bool:
        """For a button's callback, which holds the project as it was drawn."""
        try:
            return self.save(revise) is not None
        except SiteCiteError as error:
            complain(error)
            return False

    def inputs(self, paths: Sequence[str], *, columns: int = 3, long: bool = False) -> None:
        for start in range(0, len(paths), columns):
            for cell, path in zip(
                st.columns(columns, vertical_alignment="bottom"), paths[start:], strict=False
            ):
                with cell:
                    self.input(path, long=long)

    def input(self, path: str, slot: Slot | None = None, *, long: bool = False) -> None:
        slot, stored = slot or ProjectNotes.slot(path), self.facts.get(path)
        held = self._inputs.get(path)
        # A new key redraws the input: for a value changed elsewhere, or on coming back to it.
        if not held or held.value != stored or held.key not in st.session_state:
            held = self._inputs[path] = _Input(self.saved, stored, stored)
        held.base = self.saved
        origin = self.record.origins.get(path)
        is_unsure = origin is not None and not origin.is_sure(slot)
        on_change = partial(self._set, path, held)
        field_input(slot, held.start, held.key, unsure=is_unsure, long=long, on_change=on_change)
        if held.fault:
            show(tag("div", f"Not saved. {held.fault}", style="notice critical", role="alert"))

    def _set(self, path: str, held: _Input, value: Any) -> None:
        held.fault = ""
        try:
            saved = self.save(lambda it: it.changed([Change(field=path, value=value)]), held.base)
        except SiteCiteError as error:
            held.fault = str(error)
            return
        if saved:
            held.base, held.value = saved, value
        else:
            self._inputs.pop(path, None)

    def refusals_view(self) -> None:
        for refusal in self.refusals:
            show(tag("div", refusal.reason, style="notice critical lines", role="alert"))
            with st.container(horizontal=True, gap="xsmall"):
                for title, insist in (("Use mine", True), ("Keep the other", False)):
                    key, choice = f"{title}_{id(refusal)}", (refusal, insist)
                    st.button(title, key, on_click=self._settle, args=choice, size="small")

    def _settle(self, refusal: Refusal, insist: bool) -> None:
        try:
            if insist and not self._insisted(refusal):
                return
        except SiteCiteError as error:
            complain(error)
            return
        self.refusals[:] = [each for each in self.refusals if each is not refusal]

    def _insisted(self, refusal: Refusal) -> bool:
        """Only over the value that the person was shown: a later one is shown in its turn."""
        try:
            self.store.save(refusal.base, refusal.record, self.owner)
        except ConflictError as error:
            if str(error) != refusal.reason:
                refusal.reason = str(error)
                return False
            self.store.save(refusal.base, refusal.record, self.owner, insist=True)
        return True


def _ground(record: ProjectRecord) -> object:
    return record.plan.units, record.plan.stream_buffer_feet


def _check_units(before: ProjectRecord, after: ProjectRecord, atlas: Atlas) -> None:
    """Raises InputError, naming the unit. Taking one out is always allowed."""
    if len(after.plan.units) >= len(before.plan.units):
        lay_out(after.plan, atlas)


def complain(error: SiteCiteError) -> None:
    tell([str(error)], "critical")


def tell(messages: Sequence[str], style: str = "info") -> None:
    """A callback cannot draw, so what it has to say waits for `messages_view`."""
    told = st.session_state.setdefault("told_of_projects", [])
    told += [tag("div", each, style=f"notice {style}", role="alert") for each in messages]


def messages_view() -> None:
    show(*st.session_state.pop("told_of_projects", []))


def choice_among(title: str, names: Sequence[str], key: str) -> int:
    """The place of the one chosen. Repeated names are numbered, to be told apart."""
    seen: Counter[str] = Counter()
    shown = []
    for name in names:
        seen[name] += 1
        shown.append(f"{name} (no. {seen[name]})" if seen[name] > 1 else name)
    # Renaming one makes a new list, which must open on the same one.
    earlier, place = st.session_state.get(f"choice_{key}", ([], 0))
    place = shown.index(earlier[place]) if earlier and earlier[place] in shown else place
    start = min(place, len(shown) - 1)
    place = shown.index(st.selectbox(title, shown, start, key=f"{key}_{hash(tuple(shown))}"))
    st.session_state[f"choice_{key}"] = (shown, place)
    return place


def go_to_project(project_id: str | None) -> None:
    st.query_params.from_dict({"project": project_id} if project_id else {})
