"""Beside the fire map: uploads and the hand-off list."""

import json
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory

import shapely
import streamlit as st

from core.agent.hand_offs import export_hand_offs, hand_offs
from core.briefing import ToolCall
from core.errors import SiteCiteError
from core.geo.boundary import MAX_BYTES, read_boundary
from core.geo.geodata_files import SUFFIXES
from core.json_files import parse_json
from core.nepa.phrasing import capital
from core.nepa.project import project_from
from core.nepa.units.sources import units_in_file

from .attachments import download
from .chat_state import ChatState
from .markup import label, show, table, tag


def hand_off_list(chat: ChatState) -> None:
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


def upload_form(chat: ChatState) -> None:
    as_units = st.toggle("Add each polygon to the project as a unit", key="upload_as_units")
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
        call = _call_for(name, uploaded.getvalue(), as_units)
    except SiteCiteError as error:
        st.error(label(str(error)))
        return
    chat.send(f"Add the units in {name}." if call.name == "add_units" else f"Screen {name}.", call)
    st.rerun()


def _adding_units(path: Path) -> ToolCall:
    units, notes = units_in_file(path)
    features = [
        {"type": "Feature", "geometry": unit.geometry, "properties": {"name": unit.name}}
        for unit in units
    ]
    geometry = {"type": "FeatureCollection", "features": features}
    return ToolCall(name="add_units", arguments={"geometry": geometry, "notes": notes})


def _call_for(name: str, content: bytes, as_units: bool = False) -> ToolCall:
    if name.lower().endswith(".json") and "type" not in (document := parse_json(content, name)):
        project = project_from(document, name).model_dump_json(exclude_defaults=True)
        return ToolCall(name="screen_project", arguments={"project_json": project})
    with TemporaryDirectory() as folder:
        path = Path(folder) / name
        path.write_bytes(content)
        if as_units:
            return _adding_units(path)
        boundary, notes = read_boundary(path)
    geometry = json.loads(shapely.to_geojson(boundary))
    arguments = {"geometry": geometry, "name": f"the boundary in {name}", "notes": notes}
    return ToolCall(name="set_boundary", arguments=arguments)
