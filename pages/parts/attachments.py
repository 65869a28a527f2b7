"""A briefing's downloads. A draft can be edited first."""

from collections.abc import Callable
from pathlib import PurePath

import streamlit as st

from core.briefing import Attachment
from core.exports.word import DOCX_TYPE, markdown_to_docx

from .markup import label

Download = str | bytes | Callable[[], bytes]


def attachment_view(attachment: Attachment, key: str) -> None:
    if attachment.media_type != "text/markdown":
        download(attachment.title, attachment.body, attachment.filename, attachment.media_type, key)
        return
    with st.expander(label(f"Read and edit: {attachment.title}"), icon=":material/edit:"):
        text = st.text_area(
            "Markdown", attachment.body, key=f"edit_{key}", height=320, persist_state="session"
        )
    word_name = PurePath(attachment.filename).with_suffix(".docx").name
    with st.container(horizontal=True, gap="xsmall"):
        download("Word", lambda: markdown_to_docx(text), word_name, DOCX_TYPE, f"word_{key}")
        download("Markdown", text, attachment.filename, attachment.media_type, key)


def download(title: str, data: Download, filename: str, media_type: str, key: str) -> None:
    st.download_button(
        label(title),
        data,
        file_name=filename,
        mime=media_type,
        key=f"download_{key}",
        icon=":material/download:",
        on_click="ignore",
        size="small",
    )
