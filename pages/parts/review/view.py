"""A review on the page: the answer, the scorecard and the draft."""

from concurrent.futures import wait
from functools import partial
from pathlib import Path

import streamlit as st

from core.agent.conversation import Turn
from core.agent.open_drafts import DraftRecord, OpenDraft, OpenDrafts, version_reviewed
from core.agent.tools.review import opening, review_in_hand
from core.briefing import Briefing, ToolCall
from core.errors import SiteCiteError
from core.nepa.review.draft import parse
from core.nepa.review.report import opening_entry
from core.nepa.review.responses import with_responses
from core.nepa.review.results import Changes, Coverage, Response, Review
from core.nepa.review.scorecard import CAVEAT, scorecard
from core.store.drafts.storage import SavedDraft

from .. import services
from ..card import confidence_bar
from ..chat_state import ChatState
from ..markup import join, prose, scroll_to, show, tag
from .findings import findings_view
from .forms import complain
from .manuscript import manuscript_view
from .records import go_to, keeper
from .toolbar import downloads_view, heading_view


def review_view(
    chat: ChatState, saved: SavedDraft | None = None, answer: str | None = None
) -> None:
    """The version in hand, up to the `answer` with that id. With no record, the turn on show."""
    st.html(Path(__file__).with_name("style.css"))
    wait_for_answers(chat)
    turns, held = chat.conversation.turns, OpenDrafts.of(chat.conversation).in_hand
    ids = [turn.briefing.event_id for turn in turns]
    last = ids.index(answer) if answer in ids else chat.reopened
    turns = turns if last is None else turns[: last + 1]
    if turns and turns[-1].briefing.outcome == "failed":
        chat.message = turns[-1].briefing.content.summary
    reviewed = [version_reviewed(turn.briefing) for turn in turns]
    version_id = held.version.id if saved and held else next(filter(None, reviewed[::-1]), "")
    held = held if held and held.version.id == version_id else None
    reviews = [turn for turn, each in zip(turns, reviewed, strict=True) if each == version_id]
    if reviews:
        _review(chat, saved, held, reviews)
    else:
        _unreviewed(chat, held)


def ask_about_draft(chat: ChatState, question: str) -> None:
    chat.send(question, ToolCall(name="review_draft", arguments={"question": question}))


def wait_for_answers(chat: ChatState | None) -> None:
    slot = st.empty()  # Even with nothing to wait for, so that what follows keeps its place.
    if chat is None:
        return
    for awaited in list(chat.pending):
        while wait([awaited.done], timeout=0.15).not_done:
            share, stage = awaited.progress
            slot.progress(share, f"{stage}: {share:.0%} done")
        slot.empty()
        chat.pending.remove(awaited)
        awaited.done.result()


def _unreviewed(chat: ChatState, held: OpenDraft | None) -> None:
    """Its review failed, or was under way when the page was reloaded."""
    _message(chat)
    show(tag("p", "This version has no finished review yet."))
    with st.container(horizontal=True):
        if held and st.button("Review it", type="primary"):
            chat.send(*review_in_hand(held.version.name))
            st.rerun()
        st.button("All drafts", on_click=go_to)


def _review(
    chat: ChatState, saved: SavedDraft | None, held: OpenDraft | None, reviews: list[Turn]
) -> None:
    briefing = _as_answered(reviews[-1], held)
    review, key = Review.model_validate(briefing.result), briefing.event_id
    left, right = st.columns(2)
    with left.container(key="review_side", gap="xsmall"):
        with st.container(key="transcript", gap="xxsmall"):
            _answer(reviews, briefing, review)
            first = opening_entry(review, reviews[-1].question)
            respond = partial(_respond, chat, saved.id) if saved else None
            chosen, choice = findings_view(scorecard(review), first, key, respond)
            scroll_to("#review-answer", key)
        _message(chat)
        question = st.chat_input("Ask about the draft", key="ask_review", disabled=held is None)
    if question:  # Not in a callback, which would run before the version is taken in hand.
        ask_about_draft(chat, question)
        st.query_params.pop("answer", None)
        st.rerun()
    text = held.version.text if held else None
    with right.container(key="draft_side", gap="xsmall"):
        heading_view(chat, saved, review.draft)
        downloads_view(chat, saved, briefing, review, text)
        spots, occasion = chosen.spots if chosen else [], f"{key}_{choice.clicks}"
        manuscript_view(review.draft.id, text, spots, choice.quotation, occasion)


def _as_answered(turn: Turn, held: OpenDraft | None) -> Briefing:
    """The turn's briefing, with the responses as they are now."""
    review = Review.model_validate(turn.briefing.result)
    if held is None or held.record.responses == review.responses:
        return turn.briefing
    about, parsed = review.draft, st.session_state.get("review_parsed")
    if not parsed or parsed[0] != about:
        parsed = st.session_state["review_parsed"] = (
            about,
            parse(held.version.text, kind=about.kind),
        )
    question = turn.question.removeprefix(opening(about.name)).strip()
    return with_responses(
        turn.briefing,
        held.record.responses,
        parsed[1],
        question,
        services.workspace().library,
        follow_up=question == turn.question,
    )


def _respond(chat: ChatState, draft_id: str, title: str, response: Response | None) -> None:
    def edit(record: DraftRecord) -> None:
        record.responses.pop(title, None)
        record.responses |= {title: response} if response else {}

    drafts = keeper()
    try:
        drafts.store.change(draft_id, drafts.owner, edit)
    except SiteCiteError as error:
        chat.message = f"Your response was not saved. {error}"


def _message(chat: ChatState) -> None:
    if chat.message:
        complain(chat.message)
        chat.message = ""


def _answer(reviews: list[Turn], briefing: Briefing, review: Review) -> None:
    *earlier, turn = reviews
    content = briefing.content
    asked = [
        join(tag("p", each.question, style="asked"), tag("p", each.briefing.content.summary))
        for each in earlier
    ]
    # The chosen finding shows the rest of a topic's detail, and `_changes` the comparison.
    quoted = content.detail.split("\n\n")[0] if content.detail.startswith("- ") else ""
    show(
        tag("details", tag("summary", "Earlier questions"), *asked, style="fold") if asked else "",
        tag("p", turn.question, style="asked", id="review-answer"),
        tag("p", content.summary, style="answer long" if len(content.summary) > 160 else "answer"),
        prose(quoted),
        _changes(review.changes),
        confidence_bar(briefing.proof_layer),
        *(tag("div", each.content.summary, style="notice") for each in briefing.related),
        *(tag("div", notice, style="notice") for notice in content.notices if notice != CAVEAT),
        _coverage(review.coverage),
        tag("p", CAVEAT, style="quiet"),
        tag("p", _tally(review, is_sample=briefing.sample), style="kicker tally"),
    )


def _tally(review: Review, *, is_sample: bool) -> str:
    faults, site = [entry for entry in scorecard(review) if entry.is_fault], review.draft.site
    dismissed = sum(entry.is_dismissed for entry in faults)
    parts = [
        f"{len(faults) - dismissed} to fix",
        f"{dismissed} dismissed" * bool(dismissed),
        f"{sum(point.status == 'addressed' for point in review.findings)} addressed",
        f"checked against the map of {site}{' (sample map)' * is_sample}"
        if site
        else "no map check",
    ]
    return " · ".join(filter(None, parts))


def _changes(changes: Changes | None) -> str:
    return _lists({name.capitalize(): titles for name, titles in changes or ()})


def _coverage(coverage: Coverage) -> str:
    lists = _lists({"Checked": coverage.checked, "Not checked": coverage.not_checked})
    title = tag("summary", "What was and was not checked")
    return tag("details", title, lists, style="fold coverage") if lists else ""


def _lists(named: dict[str, list[str]]) -> str:
    facts = [
        join(tag("dt", name), tag("dd", *(tag("div", item) for item in items)))
        for name, items in named.items()
        if items
    ]
    return tag("dl", *facts, style="facts") if facts else ""
