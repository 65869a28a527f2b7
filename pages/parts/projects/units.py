"""The Units tab: the project's ground, how it burned, and the limits that it is held to."""

from collections.abc import Callable
from functools import partial

import streamlit as st
from markupsafe import Markup
from pydantic import ValidationError

from core.errors import InputError, SiteCiteError
from core.nepa.phrasing import capital
from core.nepa.project import Unit
from core.nepa.screening.breakdown import units_table
from core.nepa.screening.limits import LimitUse, limits
from core.nepa.screening.pathway import Screening
from core.nepa.units import export
from core.nepa.units.changing import unit_names
from core.nepa.units.layout import has_mapped_units
from core.nepa.units.sources import feature_unit, units_in_file
from core.store.projects.archive import file_stem
from core.store.projects.ground import Changed, adding_units, dropping_unit, on_site

from .. import services
from ..attachments import download
from ..map_files import MapFile, map_file_uploader
from ..markup import show, table, tag
from .charts import severity_chart
from .editing import OpenProject, choice_among, complain, tell
from .in_chat import open_in_chat

LIMIT_AT = 0.8  # of a bar's length, which leaves room to show an excess
VERDICTS = {"pass": "within", "fail": "over", "unknown": ""}
SIZES = {"miles": "Length (mi)", "width_feet": "Width (ft)", "acres": "Or its area (ac)"}


def units_tab(project: OpenProject) -> None:
    # The controls come first: a unit that cannot be screened must still be open to mending.
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        _adding(project)
        if project.plan.units:
            with st.popover("Change or remove a unit", icon=":material/edit:", key="change_unit"):
                _changing(project)
        if not has_mapped_units(project.plan):
            _site(project)
        if st.button("Click or draw on the map", icon=":material/map:"):
            open_in_chat(project.saved)
        with st.container(width=180):
            project.input("stream_buffer_feet")
    screening = project.assessment.screening
    if screening.units:
        rows = units_table(screening)
        show(tag("div", table("", rows.columns, rows.rows), style="scroll units", tabindex=0))
    else:
        site = screening.site
        where = f"The site is {site.name}." if site else "No site is chosen, so no map is checked."
        show(tag("p", f"No units yet. {where}"))
    show(*(tag("div", notice, style="notice") for notice in screening.layout.notices))
    _downloads(project, screening)
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader("Limits", anchor=False)
        bars = [_limit_bar(each) for each in limits(screening)]
        show(*bars or [tag("p", "No limit of size bears on this work.", style="quiet")])
    with right:
        st.subheader("Burn severity", anchor=False)
        if chart := severity_chart(screening):
            st.altair_chart(chart, width="stretch")
        else:
            show(tag("p", "No burn severity is mapped for this ground.", style="quiet"))


def _adding(project: OpenProject) -> None:
    with st.popover("Add units", icon=":material/add:", type="primary", key="add_units"):
        by_id, by_size, by_file = st.tabs(["From the map", "Corridor or area", "From a file"])
        with by_id, st.form("units_by_id", border=False):
            st.text_input("Ids or names, with commas between", key="unit_ids", max_chars=4_000)
            st.form_submit_button("Add them", on_click=_add, args=(project, _named_units))
        with by_size, st.form("unit_by_size", border=False):
            st.text_input("Name", key="new_unit_name", max_chars=200)
            for field, title in SIZES.items():
                st.number_input(title, value=None, format="%g", key=f"new_unit_{field}")
            st.form_submit_button("Add it", on_click=_add, args=(project, _sized_unit))
        with by_file:
            map_file_uploader(
                "Each polygon becomes a unit", "units_file", partial(_upload, project)
            )


def _named_units(project: OpenProject) -> list[Unit]:
    names = [name.strip() for name in st.session_state["unit_ids"].split(",") if name.strip()]
    if not names:
        raise InputError("Give the id or name of a sector or unit, such as SU-4.")
    return [feature_unit(name, project.atlas) for name in names]


def _sized_unit(project: OpenProject) -> list[Unit]:
    given = {field: st.session_state[f"new_unit_{field}"] for field in ("name", *SIZES)}
    try:
        return [Unit.model_validate(given)]
    except ValidationError as error:
        raise InputError.from_validation(error, "The unit") from None


def _upload(project: OpenProject, upload: MapFile) -> None:
    units, notes = upload.read(units_in_file)
    tell(notes)
    _add(project, lambda _: units)


def _add(project: OpenProject, read: Callable[[OpenProject], list[Unit]]) -> None:
    try:
        units = read(project)
    except SiteCiteError as error:
        complain(error)
        return
    adding = partial(adding_units, project.record, units, services.workspace())
    if units and _change(project, adding):  # Emptied only now, so that a slip can be mended.
        st.session_state.update({f"new_unit_{field}": None for field in SIZES})
        st.session_state.update(unit_ids="", new_unit_name="")


def _change(project: OpenProject, change: Callable[[], Changed]) -> bool:
    try:
        record, notices = change()
    except SiteCiteError as error:
        complain(error)
        return False
    is_saved = project.attempt(lambda _: record)
    tell(notices if is_saved else [])
    return is_saved


def _changing(project: OpenProject) -> None:
    names = unit_names(project.plan)
    at = choice_among("Unit to change", names, f"unit_{project.id}")
    for field in ("name", "actions", "acres", "miles", "width_feet"):
        project.input(f"units.{at}.{field}")
    removal = partial(dropping_unit, project.record, at, services.workspace())

    def remove() -> None:
        _change(project, removal)

    st.button("Remove this unit", on_click=remove)


def _site(project: OpenProject) -> None:
    def move() -> None:
        name = st.session_state["project_site"].strip()
        _change(project, partial(on_site, project.record, name, services.workspace()))

    with st.popover("Set the site", icon=":material/place:"), st.form("site", border=False):
        title = "A fire, sector or unit, by name or id. Leave it empty for none."
        st.text_input(title, key="project_site", max_chars=200)
        st.form_submit_button("Use this site", on_click=move)


def _downloads(project: OpenProject, screening: Screening) -> None:
    if not export.boundaries(screening):
        return
    stem = f"{file_stem(project.saved)}-units"
    with st.container(horizontal=True, gap="xsmall"):
        geojson = lambda: export.boundaries_geojson(screening).encode()  # noqa: E731
        download("GeoJSON", geojson, f"{stem}.geojson", export.GEOJSON_TYPE, "geojson")
        shapefile = partial(export.boundaries_shapefile, screening)
        download("Shapefile", shapefile, f"{stem}.zip", export.ZIP_TYPE, "shapefile")


def _limit_bar(use: LimitUse) -> Markup:
    filled = Markup('<span style="width:{:.1%}"></span>').format(
        min((use.share or 0) * LIMIT_AT, 1)
    )
    edge = Markup('<i style="left:{:.0%}"></i>').format(LIMIT_AT)
    proposed = ", ".join(filter(None, (use.proposed, VERDICTS[use.status])))
    return tag(
        "div",
        tag("p", tag("span", capital(use.subject)), tag("b", proposed)),
        tag("div", filled, edge, style="gauge", aria_hidden="true"),
        tag("p", f"{use.allowed} · {use.category.citation}", style="quiet"),
        style=f"limit {use.status}",
    )
