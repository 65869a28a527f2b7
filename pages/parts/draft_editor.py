"""A draft or report on a card. What is typed into it is kept with the conversation."""

import streamlit as st

from core.agent.conversation import Conversation
from core.briefing import Attachment
from core.store.projects.record import LONGEST_DOCUMENT
from core.text.markdown import apart_from_pictures

from .attachments import acknowledge, draft_downloads, sent_as_typed
from .chat_state import ChatState
from .markup import label, show, tag

EDITS = "edited_drafts"  # in the conversation's memory: each text, by its attachment's key
TOO_LONG = f"Not saved. A draft may be {LONGEST_DOCUMENT:,} characters long."


def edited_text(conversation: Conversation, attachment: Attachment, key: str) -> str:
    words = apart_from_pictures(attachment.body)[0]
    text: str = conversation.memory.get(EDITS, {}).get(key, words)
    return text


@st.fragment
def draft_editor(attachment: Attachment, key: str, chat: ChatState) -> None:
    box = f"edit_{key}"
    pictures = apart_from_pictures(attachment.body)[1]  # not for typing in
    st.session_state.setdefault(box, edited_text(chat.conversation, attachment, key))
    with st.expander(label(f"Read and edit: {attachment.title}"), icon=":material/edit:"):
        text = sent_as_typed(key).text_area(
            "Markdown", key=box, height=320, on_change=_keep, args=(chat, key, box)
        )
        if len(text) > LONGEST_DOCUMENT:
            show(tag("div", TOO_LONG, style="notice critical", role="alert"))
    draft_downloads(lambda: f"{text}\n\n{pictures}" if pictures else text, attachment.filename, key)
    acknowledge(text)


def _keep(chat: ChatState, key: str, box: str) -> None:
    text = st.session_state[box]
    if len(text) <= LONGEST_DOCUMENT:
        chat.settle()
        # A new dict, since an earlier save may still be reading the old one.
        memory = chat.conversation.memory
        chat.conversation.memory = memory | {EDITS: memory.get(EDITS, {}) | {key: text}}
        chat.save()
