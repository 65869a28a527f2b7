"""Past questions and answers: search them, reopen one, take one away."""

import json

import streamlit as st

from core.agent.open_drafts import version_reviewed
from core.exports.text import briefing_text
from core.store.history import Entry, Place
from pages.parts import services, visitor
from pages.parts.attachments import download
from pages.parts.card import headline
from pages.parts.chat_state import drop_conversation, open_chat
from pages.parts.markup import show, tag
from pages.parts.review.listing import offer_to_delete

PER_PAGE = 10
PAGES: dict[Place, tuple[str, str]] = {
    "zoning": ("Zoning", "pages/zoning.py"),
    "explore": ("Explore", "pages/explore.py"),
    "nepa": ("Fire Recovery", "pages/fire_recovery.py"),
    "review": ("Draft Review", "pages/draft_review.py"),
}


def home_of(entry: Entry) -> Place:
    if entry.place == "explore":
        return entry.place
    return (
        "review" if entry.place == "review" or "findings" in entry.briefing.result else entry.domain
    )


def reopen(entry: Entry) -> None:
    conversation = services.history().load(entry.session_id, visitor.owner())
    if conversation is None:
        st.warning("That conversation has been deleted.")
        return
    conversation.domain, conversation.feature_id = entry.domain, entry.feature_id
    conversation.layers, conversation.sample = entry.layers, entry.briefing.sample
    ids = [turn.briefing.event_id for turn in conversation.turns]
    chat = open_chat(home_of(entry))
    chat.take_up(conversation, ids.index(entry.briefing.event_id))
    chat.message = changed_note(entry)
    chat.save()
    st.switch_page(PAGES[chat.place][1])


def changed_note(entry: Entry) -> str:
    changed = ", ".join(entry.changed_sources)
    return changed and f"Sources have changed since this answer: {changed}. Ask it again."


@st.dialog("Delete this conversation?")
def confirm_deletion(entry: Entry) -> None:
    st.write("All of its questions, answers and drafts will be deleted. This cannot be undone.")
    if st.button("Delete", type="primary"):
        drop_conversation(entry.session_id)
        st.rerun()


def entry_view(entry: Entry) -> None:
    key, briefing, changed = entry.briefing.event_id, entry.briefing, changed_note(entry)
    asked = f"{briefing.timestamp:%Y-%m-%d %H:%M} UTC"
    where = " · ".join(filter(None, (asked, PAGES[home_of(entry)][0], entry.feature_id)))
    text = "\n\n".join(filter(None, (where, entry.question, changed, briefing_text(briefing))))
    with st.container(border=True, gap="xsmall"):
        show(
            tag("p", where, style="quiet"),
            tag("p", entry.question, style="asked"),
            headline(briefing),
            tag("div", changed, style="notice") if changed else "",
        )
        with st.container(horizontal=True, gap="xsmall"):
            if st.button("Reopen", f"reopen_{key}", icon=":material/map:", size="small"):
                reopen(entry)
            name = f"sitecite-{key[:8]}"
            download("Text", text, f"{name}.txt", "text/plain", f"text_{key}")
            exported = json.dumps({"question": entry.question} | briefing.model_dump(mode="json"))
            download("JSON", exported, f"{name}.json", "application/json", key)
            version = version_reviewed(briefing)
            if version and st.button("Delete draft", f"draft_{key}", type="tertiary", size="small"):
                offer_to_delete(version, entry.session_id)
            if st.button("Delete conversation", f"delete_{key}", type="tertiary", size="small"):
                confirm_deletion(entry)


def history_page() -> None:
    st.header("History", anchor=False)
    words = st.text_input(
        "Search questions and answers", icon=":material/search:", max_chars=200, live=True
    )
    pager, history, owner = f"history_page_{words}", services.history(), visitor.owner()
    total = history.search(owner, words, limit=0).total
    if not total:
        st.info(
            "Nothing matches. Try fewer words."
            if words
            else "Nothing yet. What you ask, screen and review is kept here."
        )
        return
    listing, pages = st.container(), -(-total // PER_PAGE)
    number = st.pagination(pages, key=pager) if pages > 1 else 1
    with listing:
        found = history.search(owner, words, offset=(number - 1) * PER_PAGE, limit=PER_PAGE)
        for entry in found.items:
            entry_view(entry)


with st.container(horizontal_alignment="center"), st.container(width=900):
    history_page()
