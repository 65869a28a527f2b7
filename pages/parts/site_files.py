"""A file that gives the chat its site: a boundary, units, or a project as JSON."""

import json
from functools import partial
from pathlib import PurePath

import shapely
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from core.briefing import ToolCall
from core.geo.boundary import read_boundary
from core.geo.geodata_files import is_esri_json
from core.json_files import parse_json
from core.nepa.project import project_from
from core.nepa.units.sources import units_in_file

from .chat_state import ChatState
from .map_files import MAP_TYPES, MapFile, map_file_uploader, offer, show_outcome
from .markup import show, tag


def upload_form(chat: ChatState) -> None:
    def take(upload: MapFile) -> None:
        as_units = st.session_state["upload_as_units"] and not _is_project(upload)
        (_add_units if as_units else _screen)(chat, upload)

    st.toggle("Add each polygon to the project as a unit", key="upload_as_units")
    if map_file_uploader("A project as JSON, or a boundary", "site_file", take):
        st.rerun()
    hint = "To make your own sectors, units or damage points clickable, add them in the Library."
    show(tag("p", hint, style="quiet"))


def attach_site(chat: ChatState, file: UploadedFile, question: str) -> bool:
    """Takes a file attached in the chat box. False if it is not a map file."""
    if PurePath(file.name).suffix.lower() not in MAP_TYPES:
        return False
    offer(MapFile.of(file, question), f"attached_{chat.conversation.id}", partial(_screen, chat))
    return True


def attached_site_outcome(chat: ChatState) -> None:
    show_outcome(f"attached_{chat.conversation.id}", partial(_screen, chat))


def _add_units(chat: ChatState, upload: MapFile) -> None:
    units, notes = upload.read(units_in_file)
    features = [
        {"type": "Feature", "geometry": unit.geometry, "properties": {"name": unit.name}}
        for unit in units
    ]
    arguments = {"geometry": {"type": "FeatureCollection", "features": features}, "notes": notes}
    chat.send(f"Add the units in {upload.title}.", ToolCall(name="add_units", arguments=arguments))


def _screen(chat: ChatState, upload: MapFile) -> None:
    if _is_project(upload):
        project = project_from(parse_json(upload.content, upload.name), upload.name)
        arguments = {"project_json": project.model_dump_json(exclude_defaults=True)}
        call = ToolCall(name="screen_project", arguments=arguments)
    else:
        boundary, notes = upload.read(read_boundary)
        geometry, name = json.loads(shapely.to_geojson(boundary)), f"the boundary in {upload.title}"
        call = ToolCall(
            name="set_boundary", arguments={"geometry": geometry, "name": name, "notes": notes}
        )
    chat.send(f"Screen {upload.title}.", call)
    if upload.message.strip():
        chat.send(upload.message)


def _is_project(upload: MapFile) -> bool:
    if not upload.name.lower().endswith(".json"):
        return False
    document = parse_json(upload.content, upload.name)
    return "type" not in document and not is_esri_json(document)
