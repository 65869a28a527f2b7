"""Taking in a draft: pasted, uploaded, attached in the chat, or the bundled one."""

from pathlib import PurePath

import streamlit as st

from core.agent.loop import MAX_QUESTION
from core.agent.tools.review import PASTED, review_request
from core.errors import InputError
from core.nepa.review.checking import draft_id
from core.nepa.review.draft_files import MAX_BYTES, MAX_PAGES, SUFFIXES, read_draft
from core.nepa.review.pasted import pasted_draft
from core.nepa.review.rules import SAMPLE

from ..chat_state import ChatState

FILE_TYPES = [suffix.lstrip(".") for suffix in SUFFIXES]
MAX_MEGABYTES = MAX_BYTES // 2**20
SAMPLE_QUESTION = "Does this adequately address watershed protection requirements?"


def submit_text(chat: ChatState, text: str, name: str, question: str | None) -> bool:
    """Whether it was taken. If not, the chat's message says why."""
    try:
        chat.send(*review_request(text, name, question))
    except InputError as error:
        chat.message = str(error)
        return False
    return True


def submit_file(chat: ChatState, data: bytes, name: str, question: str | None) -> bool:
    try:
        text = read_draft(data, name)
    except InputError as error:
        chat.message = str(error)
        return False
    if PurePath(name).suffix.lower() == ".docx":
        # Only the text is stored, so the file itself is held while the browser tab is open.
        st.session_state["review_original"] = (draft_id(text), data)
    return submit_text(chat, text, name, question)


def submit_sample(chat: ChatState, question: str | None = SAMPLE_QUESTION) -> None:
    submit_text(chat, SAMPLE.read_text(encoding="utf-8"), "the Cedar Creek draft", question)


def original_of(draft: str) -> bytes | None:
    held: tuple[str, bytes] | None = st.session_state.get("review_original")
    return held[1] if held and held[0] == draft else None


def chat_input_with_draft(chat: ChatState, placeholder: str, key: str) -> None:
    """A chat box that takes a draft too, attached or pasted whole."""

    def send() -> None:
        sent = st.session_state[key]
        if sent.files:
            submit_file(chat, sent.files[0].getvalue(), sent.files[0].name, sent.text)
        elif len(sent.text) > MAX_QUESTION and (pasted := pasted_draft(sent.text)):
            submit_text(chat, pasted["text"], PASTED, pasted["question"])
        else:
            chat.send(sent.text)

    st.chat_input(
        placeholder,
        key=key,
        accept_file=True,
        file_type=FILE_TYPES,
        max_upload_size=MAX_MEGABYTES,
        on_submit=send,
    )


def intake_form(chat: ChatState) -> bool:
    """Draws the form. True when a draft has just been sent."""
    key = f"{chat.conversation.id}_{len(chat.conversation.turns)}"
    with st.form(f"intake_{key}", border=False, enter_to_submit=False):
        left, right = st.columns([3, 2])
        text = left.text_area("Paste a draft, or a part of one", height=230, key=f"text_{key}")
        upload = right.file_uploader(
            f"Or upload it, up to {MAX_PAGES:,} pages",
            type=FILE_TYPES,
            max_upload_size=MAX_MEGABYTES,
            key=f"file_{key}",
        )
        question = right.text_input(
            "Your question (optional)", placeholder=SAMPLE_QUESTION, max_chars=500, key=f"q_{key}"
        )
        with st.container(horizontal=True):
            own = st.form_submit_button("Review the draft", type="primary")
            sample = st.form_submit_button("Try the Cedar Creek draft")
    if sample:
        submit_sample(chat, question or SAMPLE_QUESTION)
        return True
    if not own:
        return False
    if upload and text.strip():
        chat.message = "There is both pasted text and a file. Clear one of them."
    elif upload:
        with st.spinner("Reading the file", show_time=True):
            return submit_file(chat, upload.getvalue(), upload.name, question)
    elif text.strip():
        return submit_text(chat, text, PASTED, question)
    else:
        chat.message = "Paste a draft or choose a file first."
    return False
