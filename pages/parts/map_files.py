"""Taking in a map file, and asking which layer is meant when it holds several."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory
from typing import Self, TypeVar

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from core.errors import SiteCiteError
from core.geo.boundary import MAX_BYTES
from core.geo.geodata_files import FORMATS, SUFFIXES, SeveralLayersError

from .markup import label

T = TypeVar("T")
MAP_TYPES = [suffix for suffix in SUFFIXES if suffix != ".shp"]  # which needs its other parts


@dataclass(frozen=True)
class MapFile:
    name: str
    content: bytes
    message: str = ""  # what was typed with it
    layers: tuple[str, ...] = ()

    @classmethod
    def of(cls, file: UploadedFile, message: str = "") -> Self:
        return cls(PurePath(file.name.replace("\\", "/")).name[-120:], file.getvalue(), message)

    @property
    def title(self) -> str:
        return f"{self.name} ({', '.join(self.layers)[:50]})" if self.layers else self.name

    def read(self, reader: Callable[[Path, Collection[str]], T]) -> T:
        with TemporaryDirectory() as folder:
            path = Path(folder) / self.name
            path.write_bytes(self.content)
            return reader(path, self.layers)


Take = Callable[[MapFile], None]


@dataclass(frozen=True)
class _Question:
    upload: MapFile
    layers: dict[str, str]


def map_file_uploader(title: str, key: str, take: Take) -> bool:
    """Calls `take` from a callback. True when it has just taken a file."""

    def uploaded() -> None:
        if file := st.session_state[key]:
            offer(MapFile.of(file), key, take)

    file = st.file_uploader(
        f"{title}: {FORMATS}",
        type=MAP_TYPES,
        max_upload_size=MAX_BYTES // 10**6,
        key=key,
        on_change=uploaded,
    )
    return file is not None and show_outcome(key, take)


def offer(upload: MapFile, key: str, take: Take) -> None:
    """Have the file taken, or keep the reason that it was not for `show_outcome`."""
    outcome: MapFile | _Question | SiteCiteError = upload
    try:
        take(upload)
    except SeveralLayersError as error:
        outcome = _Question(upload, error.layers)
    except SiteCiteError as error:
        outcome = error
    st.session_state[f"{key}_outcome"] = outcome


def show_outcome(key: str, take: Take) -> bool:
    """Draws the error or the question that a file met. True when it has just been taken."""
    outcome = st.session_state.pop(f"{key}_outcome", None)
    if isinstance(outcome, SiteCiteError):
        st.error(label(str(outcome)))
    elif isinstance(outcome, _Question):
        st.session_state[f"{key}_outcome"] = outcome
        _ask(outcome, key, take)
    return isinstance(outcome, MapFile)


def _ask(question: _Question, key: str, take: Take) -> None:
    def answered() -> None:
        if chosen := tuple(st.session_state[f"{key}_layers"]):
            offer(replace(question.upload, layers=chosen), key, take)

    with st.form(f"{key}_question"):
        st.pills(
            label(
                f"{question.upload.name} holds {len(question.layers)} layers. Which do you mean?"
            ),
            list(question.layers),
            format_func=lambda name: label(question.layers[name]),
            selection_mode="multi",
            key=f"{key}_layers",
        )
        with st.container(horizontal=True):
            st.form_submit_button("Use what I chose", type="primary", on_click=answered)
            st.form_submit_button("Cancel", on_click=st.session_state.pop, args=(f"{key}_outcome",))
