"""Paste or upload a draft EA, and see its gaps."""

from pages.parts.desk import open_desk
from pages.parts.review.view import review_view, take_site

desk = open_desk("review")
take_site(desk, open_desk("nepa"))
review_view(desk)
