"""The electronic Code of Federal Regulations."""

from datetime import date
from pathlib import Path
from urllib.parse import urlencode

from pydantic import BaseModel, ValidationError

from ...errors import ServiceError
from ..downloads import Downloader
from ..sources import CfrPart, sources


class Title(BaseModel):
    number: int
    up_to_date_as_of: date | None  # null for title 35, which is reserved


class Titles(BaseModel):
    titles: list[Title]


def current_date(downloader: Downloader, title: int) -> date:
    """The newest date eCFR serves a title for. Today's is often too new, and gives 404."""
    listing = downloader.listing(f"{sources().services.ecfr}/titles.json")
    try:
        titles = Titles.model_validate_json(listing.path.read_bytes()).titles
    except ValidationError as error:
        field = error.errors()[0]["loc"]
        fault = f"has no usable field {field[-1]}" if field else "is not JSON"
        raise ServiceError(f"eCFR's list of titles {fault}.") from None
    dated = next((each.up_to_date_as_of for each in titles if each.number == title), None)
    if not dated:
        raise ServiceError(f"eCFR's list of titles gives no date for title {title}.")
    return dated


def fetch_part(downloader: Downloader, part: CfrPart) -> tuple[Path, str]:
    """The part's XML, and its edition."""
    day = part.date or current_date(downloader, part.title)
    # Without `part`, eCFR sends the whole title.
    query = urlencode(({"subtitle": part.subtitle} if part.subtitle else {}) | {"part": part.part})
    url = f"{sources().services.ecfr}/full/{day}/title-{part.title}.xml?{query}"
    # The reply need not say which title it is from, so the file's name does.
    download = downloader.file(url, f"{part.title}-cfr-{part.part}.xml")
    return download.path, f"eCFR, {day}"
