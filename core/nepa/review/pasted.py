"""Telling a draft pasted into the chat from a question."""

import re

from .rules import cue, plain

SHORTEST_DRAFT = 25  # words
# A request, then the text: after a line break, a colon or the question mark.
PARTS = re.compile(r"(?P<request>[^\n:?]{3,300}[\n:?])\s*(?P<text>.+)", re.DOTALL)


def pasted_draft(message: str) -> dict[str, str] | None:
    parts = PARTS.fullmatch(message)
    if parts and cue("asks_review_of").search(plain(parts["request"])):
        question, text = parts["request"].strip(":\n "), parts["text"]
    else:
        text, _, question = message.rpartition("\n")
        if not cue("asks_review_of").search(plain(question)):
            return None
    return {"text": text, "question": question} if len(text.split()) >= SHORTEST_DRAFT else None
