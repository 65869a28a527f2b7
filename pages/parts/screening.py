"""Beside the fire map: the screening form, uploads, and the hand-off list."""

import json
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory
from typing import Any

import shapely
import streamlit as st

from core.agent.hand_offs import export_hand_offs, hand_offs
from core.agent.tools.nepa.notes import ProjectNotes, usual_work
from core.briefing import ToolCall
from core.errors import SiteCiteError
from core.geo.boundary import MAX_BYTES, read_boundary
from core.geo.geodata_files import SUFFIXES
from core.nepa.phrasing import capital, work_named
from core.nepa.project import ROADS, Project, parse_json, project_from
from core.nepa.tables import categories, vocabulary

from .attachments import download
from .chat_state import ChatState
from .markup import label, show, table, tag

ALWAYS_ASKED = ("acres", "temporary_road_miles", "permanent_road_miles")


def screening_tools(chat: ChatState) -> None:
    pressed = st.button("Screen", icon=":material/fact_check:", key="open_screening")
    if pressed and not _alert_is_due(chat):
        chat.settle()
        _dialog(chat)
    if listed := hand_offs(chat.conversation):
        with st.popover(f"Hand-offs ({len(listed)})", icon=":material/outbox:"):
            rows = [
                [
                    capital(each["target_agent"].replace("_", " ")),
                    each["description"] or each["label"],
                ]
                for each in listed
            ]
            show(table("", ["For", "Task"], rows))
            exported = export_hand_offs(chat.conversation)
            download("Export JSON", exported, "hand-offs.json", "application/json", "hand_offs")


def _alert_is_due(chat: ChatState) -> bool:
    """Streamlit allows one dialog a run, and an answer that has just arrived may need it."""
    return any(
        each.ui_binding.target == "modal_interrupt" and each.content.summary not in chat.alerted
        for turn in chat.conversation.turns[-1:]
        for each in turn.briefing.related
    )


@st.dialog("Screen a project", icon=":material/fact_check:", width="medium")
def _dialog(chat: ChatState) -> None:
    describe, upload = st.tabs(["Describe the work", "Upload a boundary or project"])
    with describe:
        _form(chat)
    with upload:
        _upload(chat)


def _form(chat: ChatState) -> None:
    notes = ProjectNotes.of(chat.conversation)
    site = notes.site(chat.feature)
    project, known = notes.project, vocabulary()
    place = f"Site: {site.name}." if site else "No site is selected, so no map will be checked."
    if site and site.is_footprint:
        place += f" Leave the area empty to use its {site.acres:,.1f} measured acres."
    show(tag("p", place, style="quiet"))
    actions = st.multiselect(
        "Work proposed",
        list(known.actions),
        default=project.proposed_actions or usual_work(site),
        format_func=lambda action: capital(work_named([action]).removeprefix("a ")),
    )
    # Only what some exclusion for this work turns on is worth asking.
    candidates = [
        each
        for each in categories()
        if each.status == "in_force" and {*each.covers, *each.after_fire}.intersection(actions)
    ]
    limited = {fact for each in candidates for limit in each.limits for fact in limit.facts}
    if all(known.actions[action].harvest or action in ROADS.values() for action in actions):
        limited.discard("harvest_acres")
    asked = [
        name
        for name in known.numbers
        if name in ALWAYS_ASKED or name in limited or getattr(project, name) is not None
    ]
    facts: dict[str, Any] = {}
    cells = [cell for _ in range(0, len(asked), 3) for cell in st.columns(3)]
    for name, cell in zip(asked, cells, strict=False):
        number = known.numbers[name]
        facts[name] = cell.number_input(
            f"{number.label} ({'feet' if number.unit == 'foot' else number.unit + 's'})",
            min_value=0.0,
            max_value=1e9,
            value=getattr(project, name),
            step=0.1 if number.unit == "mile" else 1.0,
            format="%g",
            placeholder="Not stated",
        )
    stated = st.multiselect(
        "Also true of this project",
        list(known.flags),
        default=[name for name in known.flags if getattr(project, name)],
        format_func=known.flags.__getitem__,
    )
    for name in known.flags:  # an earlier "no" stands; a "yes" taken away becomes unstated
        facts[name] = name in stated or (False if getattr(project, name) is False else None)
    options = {name for each in candidates for need in each.eligibility for name in need.any_of}
    facts["confirmed"] = options and st.multiselect(
        "Confirmed for this project",
        [name for name in known.eligibilities if name in options],
        default=[name for name in project.confirmed if name in options],
        format_func=lambda name: capital(known.eligibilities[name].label),
    )
    if st.button("Screen the project", type="primary", disabled=not actions):
        _send_form(chat, project, facts | {"proposed_actions": actions})


def _send_form(chat: ChatState, project: Project, entered: dict[str, Any]) -> None:
    entered["confirmed"] = entered["confirmed"] or []
    whole = project.model_dump(exclude={"location"}, exclude_defaults=True) | entered
    arguments = {"project_json": json.dumps(whole)}
    message = f"Screen {work_named(entered['proposed_actions'])}."
    chat.send(message, ToolCall(name="screen_project", arguments=arguments))
    st.rerun()


def _upload(chat: ChatState) -> None:
    uploaded = st.file_uploader(
        "A boundary (GeoJSON, zipped shapefile, KML, KMZ or GeoPackage), or a project as JSON",
        type=[suffix for suffix in SUFFIXES if suffix != ".shp"],
        max_upload_size=MAX_BYTES // 10**6,
    )
    hint = "To make your own sectors, units or damage points clickable, add them in the Library."
    show(tag("p", hint, style="quiet"))
    if uploaded is None:
        return
    name = PurePath(uploaded.name.replace("\\", "/")).name[-120:]
    try:
        call = _call_for(name, uploaded.getvalue())
    except SiteCiteError as error:
        st.error(label(str(error)))
        return
    chat.send(f"Screen {name}.", call)
    st.rerun()


def _call_for(name: str, content: bytes) -> ToolCall:
    if name.lower().endswith(".json") and "type" not in (document := parse_json(content, name)):
        project = project_from(document, name).model_dump_json(exclude_defaults=True)
        return ToolCall(name="screen_project", arguments={"project_json": project})
    with TemporaryDirectory() as folder:
        path = Path(folder) / name
        path.write_bytes(content)
        boundary, notes = read_boundary(path)
    geometry = json.loads(shapely.to_geojson(boundary))
    arguments = {"geometry": geometry, "name": f"the boundary in {name}", "notes": notes}
    return ToolCall(name="set_boundary", arguments=arguments)
