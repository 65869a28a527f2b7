"""A review on the page: the answer, the scorecard and the draft, and what to take away."""

from concurrent.futures import wait
from pathlib import Path, PurePath

import streamlit as st

from core.agent.conversation import Turn
from core.agent.tools.nepa.notes import ProjectNotes
from core.agent.tools.review import Drafts
from core.briefing import Briefing, ToolCall
from core.exports.word import DOCX_TYPE
from core.nepa.review.exports import review_csv, review_docx
from core.nepa.review.margins import copy_with_comments, with_comments
from core.nepa.review.report import opening_entry
from core.nepa.review.results import Changes, Review
from core.nepa.review.scorecard import CAVEAT, scorecard

from .. import services
from ..attachments import download
from ..card import confidence_bar
from ..chat_state import ChatState
from ..markup import join, label, prose, scroll_to, show, tag
from ..projects.reviews import filing_button
from .findings import findings_view
from .intake import intake_form, original_of, submit_sample
from .manuscript import manuscript_view

__all__ = ["review_view", "submit_sample", "take_site"]


def review_view(chat: ChatState) -> None:
    st.html(Path(__file__).with_name("style.css"))
    _wait(chat)
    turns = chat.conversation.turns
    turns = turns if chat.reopened is None else turns[: chat.reopened + 1]
    reviews = [turn for turn in turns if "findings" in turn.briefing.result]
    if turns and turns[-1].briefing.outcome == "failed":
        chat.message = turns[-1].briefing.content.summary
    if reviews:
        _review(chat, reviews)
        return
    with st.container(horizontal_alignment="center"), st.container(width=1000):
        st.header("Draft Review", anchor=False)
        purpose = (
            "See a draft EA's gaps, outdated citations and contradictions, with the law for each."
        )
        show(tag("p", f"{purpose} {CAVEAT}"))
        _intake(chat)


def take_site(chat: ChatState, fire_chat: ChatState) -> None:
    """Use the site, or the boundary, that is chosen in the Fire Recovery chat."""
    mine, theirs = chat.conversation, fire_chat.conversation
    if chat.pending or chat.reopened is not None:
        return
    notes, outline = ProjectNotes.of(mine), ProjectNotes.of(theirs).outline
    declined = st.session_state.get("site_declined") == (theirs.feature_id, outline)
    notes.outline, mine.feature_id = (None, None) if declined else (outline, theirs.feature_id)
    notes.keep(mine)
    mine.sample = theirs.sample


def _decline_site(chat: ChatState) -> None:
    """Until another is chosen: the draft may be for a different project."""
    conversation = chat.conversation
    st.session_state["site_declined"] = (
        conversation.feature_id,
        ProjectNotes.of(conversation).outline,
    )


def _wait(chat: ChatState) -> None:
    slot = st.empty()
    for awaited in list(chat.pending):
        while wait([awaited.done], timeout=0.15).not_done:
            share, stage = awaited.progress
            slot.progress(share, f"{stage}: {share:.0%} done")
        slot.empty()
        chat.pending.remove(awaited)
        awaited.done.result()


def _site_name(chat: ChatState) -> str | None:
    site = ProjectNotes.of(chat.conversation).site(chat.feature)
    return site.name if site else None


def _intake(chat: ChatState) -> None:
    if intake_form(chat):
        st.rerun()
    _message(chat)
    site, model = _site_name(chat), services.agent().model_name
    where = "No site is selected. Choose one in Fire Recovery to check the draft against the map."
    who = "No language model service sees the draft."
    if site:
        where = (
            f"The draft will also be checked against the map of {site}, chosen in Fire Recovery."
        )
    if model:
        who = f"Gemini ({model}) is on: passages of the draft are sent to Google."
    with st.container(horizontal=True, vertical_alignment="center"):
        show(tag("p", where, style="notice info"))
        if site and st.button("Leave the map out", on_click=_decline_site, args=(chat,)):
            st.rerun()
    show(tag("p", who, style="quiet"))


def _message(chat: ChatState) -> None:
    if chat.message:
        show(tag("div", chat.message, style="notice critical", role="alert"))
        chat.message = ""


@st.dialog("Review a new version, or another draft", width="large")
def _intake_dialog(chat: ChatState) -> None:
    _intake(chat)


def _ask(chat: ChatState, question: str) -> None:
    chat.send(question, ToolCall(name="review_draft", arguments={"question": question}))


def _review(chat: ChatState, reviews: list[Turn]) -> None:
    briefing = reviews[-1].briefing
    review, key = Review.model_validate(briefing.result), briefing.event_id
    text = Drafts.of(chat.conversation).text_of(review.draft.id)
    left, right = st.columns(2)
    with left.container(key="review_side", gap="xsmall"):
        with st.container(key="transcript", gap="xxsmall"):
            _answer(reviews, review)
            entries = scorecard(review)
            chosen = findings_view(entries, opening_entry(review, reviews[-1].question), key)
            scroll_to("#review-answer", key)
        _message(chat)
        st.chat_input(
            "Ask about the draft",
            key="ask_review",
            on_submit=lambda: _ask(chat, st.session_state["ask_review"]),
        )
    with right.container(key="draft_side", gap="xsmall"):
        _toolbar(chat, briefing, review, text)
        occasion = f"{key}_{chosen.key if chosen else ''}"
        manuscript_view(review.draft.id, text, chosen.spots if chosen else [], occasion)


def _answer(reviews: list[Turn], review: Review) -> None:
    *earlier, turn = reviews
    content = turn.briefing.content
    faults = sum(entry.is_fault for entry in scorecard(review))
    passed = sum(point.status == "addressed" for point in review.findings)
    asked = [
        join(tag("p", each.question, style="asked"), tag("p", each.briefing.content.summary))
        for each in earlier
    ]
    mapped = (
        f"checked against the map of {review.draft.site}" if review.draft.site else "no map check"
    )
    mapped += " (sample map)" * bool(review.draft.site and turn.briefing.sample)
    # The chosen finding shows the rest of a topic's detail, and `_changes` the comparison.
    quoted = content.detail.split("\n\n")[0] if content.detail.startswith("- ") else ""
    show(
        tag("details", tag("summary", "Earlier questions"), *asked, style="fold") if asked else "",
        tag("p", turn.question, style="asked", id="review-answer"),
        tag("p", content.summary, style="answer long" if len(content.summary) > 160 else "answer"),
        prose(quoted),
        _changes(review.changes),
        confidence_bar(turn.briefing.proof_layer),
        *(tag("div", each.content.summary, style="notice") for each in turn.briefing.related),
        *(tag("div", notice, style="notice") for notice in content.notices if notice != CAVEAT),
        tag("p", CAVEAT, style="quiet"),
        tag("p", f"{faults} to fix · {passed} addressed · {mapped}", style="kicker tally"),
    )


def _changes(changes: Changes | None) -> str:
    listing = dict(changes) if changes else {}
    facts = [
        join(tag("dt", name.capitalize()), tag("dd", "; ".join(titles)))
        for name, titles in listing.items()
        if titles
    ]
    return tag("dl", *facts, style="facts") if facts else ""


def _toolbar(chat: ChatState, briefing: Briefing, review: Review, text: str | None) -> None:
    stem, original = PurePath(review.draft.name).stem or "draft", original_of(review.draft.id)
    with st.container(horizontal=True, gap="xxsmall"):
        if st.button("New version", icon=":material/upload:", type="primary", size="small"):
            _intake_dialog(chat)
        download(
            "Report", lambda: review_docx(briefing), f"{stem} review.docx", DOCX_TYPE, "report"
        )
        name = f"{stem} with comments.docx"
        if original:
            commented = lambda: with_comments(original, review)  # noqa: E731
            download("Your file with comments", commented, name, DOCX_TYPE, "comments")
        elif text:
            commented = lambda: copy_with_comments(text, review)  # noqa: E731
            download("Text with comments", commented, name, DOCX_TYPE, "comments")
        download("CSV", lambda: review_csv(briefing), f"{stem} review.csv", "text/csv", "csv")
        as_json = briefing.model_dump_json()
        download("JSON", as_json, f"{stem} review.json", "application/json", "json")
        if chat.place != "demo":
            filing_button(briefing)
        site = _site_name(chat)
        if (
            site
            and site != review.draft.site
            and st.button(label(f"Check against {site}"), size="small")
        ):
            _ask(chat, "What does the draft miss on the map?")
            st.rerun()
