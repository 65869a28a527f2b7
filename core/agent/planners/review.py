"""Telling when a chat message is a draft, or is about one."""

import re

from ...briefing import ToolCall
from ...nepa.review.checking import topics_of
from ...nepa.review.rules import cue, plain
from ..tool import Context
from ..tools.review import KEY

SHORTEST_DRAFT = 25  # words
# A request, then the text: after a line break, a colon or the question mark.
PARTS = re.compile(r"(?P<request>[^\n:?]{3,300}[\n:?])\s*(?P<text>.+)", re.DOTALL)


def review_call(context: Context) -> ToolCall | None:
    """The review that a message asks for, or None when it is about something else."""
    message, conversation = context.question, context.conversation
    if pasted := pasted_draft(message):
        return ToolCall(name="review_draft", arguments=pasted)
    words = plain(message)
    asked = cue("asks_review").search(words)
    if not asked and KEY in conversation.memory:
        last = conversation.turns[-1].briefing.result if conversation.turns else {}
        follows = "findings" in last and not cue("asks_law").search(words)
        on_review = topics_of(message) or cue("asks_follow_up").search(words)
        named = cue("names_draft").search(words) and not cue("asks_writing").search(words)
        if named or (follows and on_review):
            return ToolCall(name="review_draft", arguments={"question": message})
    return ToolCall(name="review_draft", arguments={"question": message}) if asked else None


def pasted_draft(message: str) -> dict[str, str] | None:
    parts = PARTS.fullmatch(message)
    if parts and cue("asks_review_of").search(plain(parts["request"])):
        question, text = parts["request"].strip(":\n "), parts["text"]
    else:
        text, _, question = message.rpartition("\n")
        if not cue("asks_review_of").search(plain(question)):
            return None
    return {"text": text, "question": question} if len(text.split()) >= SHORTEST_DRAFT else None
