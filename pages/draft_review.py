"""A person's drafts, or the review of the one that the address names."""

from pages.parts.frame import draft_privacy
from pages.parts.review.page import review_page

draft_privacy()
review_page()
