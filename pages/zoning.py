"""Click a Milwaukee parcel and ask about it."""

from pages.parts.site_view import site_page

site_page("zoning")
