"""Many sites at once: a list is uploaded, and comes back with an answer for each row."""

from dataclasses import dataclass, field
from pathlib import PurePath

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from core.errors import SiteCiteError
from core.exports.spreadsheets import CSV_TYPE, XLSX_TYPE
from core.geo.atlas import Atlas
from core.geo.site_lists.answers import (
    MATCH,
    MATCH_NOTE,
    VERDICT,
    AnsweredList,
    Describe,
    describe_sites,
)
from core.geo.site_lists.columns import WhichColumnError
from core.geo.site_lists.files import MAX_BYTES, SUFFIXES
from core.geo.site_lists.matching import RowMatch, match_sites
from core.geo.site_lists.site_list import MAX_ROWS, SiteList, read_site_list

from ..attachments import download
from ..markup import label, show, table, tag

HELD, UPLOAD = "site_list", "site_list_file"
ROWS_SHOWN, LONGEST_CELL = 8, 160


@dataclass
class HeldList:
    """An upload and the work done on it, kept even when a change of page empties the uploader."""

    name: str
    content: bytes
    file_id: str
    column: str | None = None
    sheet: str | None = None
    column_choices: list[str] = field(default_factory=list)
    sheet_choices: tuple[str, ...] = ()
    sites: SiteList | None = None
    problem: SiteCiteError | None = None
    parcels: object = None  # the layer that `matches` point into
    matches: list[RowMatch] | None = None
    plan_key: str = ""
    answered: AnsweredList | None = None


def site_list_panel(atlas: Atlas, describe: Describe, plan_key: str) -> None:
    st.file_uploader(
        f"A CSV or Excel list of addresses or tax keys, up to {MAX_ROWS:,} rows",
        type=SUFFIXES,
        max_upload_size=MAX_BYTES // 10**6,
        key=UPLOAD,
        on_change=_take_upload,
    )
    held: HeldList | None = st.session_state.get(HELD)
    if not held:
        return
    if not (held.sites or held.problem):
        _read(held)
    _choices(held)
    if isinstance(held.problem, WhichColumnError):
        st.info(label(f"{held.problem.problem} Choose the column to match on."))
    elif held.problem:
        st.error(label(str(held.problem)))
    elif held.sites:
        try:
            answered = _answered(held, held.sites, atlas, describe, plan_key)
        except SiteCiteError as error:
            st.error(label(str(error)))
        else:
            _results(held.name, held.sites, answered)


def _take_upload() -> None:
    file: UploadedFile | None = st.session_state[UPLOAD]
    st.session_state[HELD] = HeldList(file.name, file.getvalue(), file.file_id) if file else None


def _read(held: HeldList) -> None:
    held.matches = None
    with st.spinner(label(f"Reading {held.name}")):
        try:
            sites = read_site_list(held.content, held.name, column=held.column, sheet=held.sheet)
        except WhichColumnError as error:
            held.problem, held.column_choices = error, error.choices
        except SiteCiteError as error:
            held.problem = error
        else:
            held.sites, held.column_choices = sites, sites.column_names
            held.sheet, held.sheet_choices = sites.sheet, sites.sheets


def _choices(held: HeldList) -> None:
    sheet_key = f"site_list_sheet_{held.file_id}"
    column_key = f"site_list_column_{held.file_id}_{held.sheet}_{held.column}"

    def choose_sheet() -> None:
        held.sheet, held.column = st.session_state[sheet_key], None
        held.sites, held.problem, held.column_choices = None, None, []

    def choose_column() -> None:
        held.column, held.sites, held.problem = st.session_state[column_key], None, None

    with st.container(horizontal=True):
        if len(sheets := held.sheet_choices) > 1:
            at = sheets.index(held.sheet or "")
            st.selectbox("Sheet", sheets, at, key=sheet_key, on_change=choose_sheet)
        if len(columns := held.column_choices) > 1 or (columns and held.problem):
            st.selectbox(
                "Match on",
                columns,
                columns.index(held.column) if held.column in columns else None,
                placeholder=", ".join(held.sites.matched_on) if held.sites else "Choose a column",
                key=column_key,
                on_change=choose_column,
            )


def _answered(
    held: HeldList, sites: SiteList, atlas: Atlas, describe: Describe, plan_key: str
) -> AnsweredList:
    parcels, status = atlas.frame("parcels"), st.empty()

    def report(share: float, stage: str) -> None:
        status.progress(share, stage)

    try:
        if held.matches is None or held.parcels is not parcels:
            held.answered = None
            held.matches, held.parcels = match_sites(sites, atlas, report), parcels
        if held.answered is None or held.plan_key != plan_key:
            report(1.0, "Checking each site against the plan")
            held.answered, held.plan_key = describe_sites(sites, held.matches, describe), plan_key
    finally:
        status.empty()
    return held.answered


def _results(name: str, sites: SiteList, answered: AnsweredList) -> None:
    notes = tag("p", " ".join(answered.notes), style="quiet") if answered.notes else ""
    show(tag("p", tag("b", answered.tally)), notes)
    stem = f"{PurePath(name).stem} checked"
    with st.container(horizontal=True, gap="xsmall"):
        download("Excel", answered.to_xlsx, f"{stem}.xlsx", XLSX_TYPE, "site_list_xlsx")
        download("CSV", answered.to_csv, f"{stem}.csv", CSV_TYPE, "site_list_csv")
    rows = [_previewed(row, sites, answered) for row in answered.rows[:ROWS_SHOWN]]
    title = f"The first {len(rows)} rows of {name}" if len(answered.rows) > len(rows) else name
    show(table(title, ["Site", VERDICT, MATCH], rows))


def _previewed(row: list[str], sites: SiteList, answered: AnsweredList) -> list[str]:
    """Three cells fit the panel. Each has a second line, in small type."""

    def lines(*cells: str) -> str:
        clipped = (it if len(it) <= LONGEST_CELL else f"{it[:LONGEST_CELL]}…" for it in cells)
        return "\n".join(" ".join(cell.split()) for cell in clipped if cell.strip())

    def added(*names: str) -> list[str]:
        return [row[answered.added[name]] for name in names if name in answered.added]

    key = "" if sites.columns.tax_key is None else row[sites.columns.tax_key]
    return [
        lines(" ".join(row[at] for at in sites.columns.address), key),
        lines(*added(VERDICT), " · ".join(filter(None, added("Zoning", "Overlays")))),
        lines(*added(MATCH, MATCH_NOTE)),
    ]
