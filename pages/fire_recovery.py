"""Click a fire, or something in it, and ask what review the work needs."""

from pages.parts.site_view import site_page

site_page("nepa")
