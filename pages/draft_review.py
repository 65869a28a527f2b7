"""Paste or upload a draft EA, and see its gaps."""

from pages.parts.chat_state import open_chat
from pages.parts.review.view import review_view, take_site

chat = open_chat("review")
take_site(chat, open_chat("nepa"))
review_view(chat)
