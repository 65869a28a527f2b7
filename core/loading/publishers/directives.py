"""The Forest Service manual and handbooks. With no API, a chapter is found from its page."""

import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

from ...errors import ServiceError
from ..downloads import Download, Downloader
from ..sources import Directive

SIGNATURES = {b"%PDF": ".pdf", b"PK\x03\x04": ".docx", b"\xd0\xcf\x11\xe0": ".doc"}
FILE_ENDING = re.compile(r"\.(pdf|docx?)$", re.IGNORECASE)


def fetch_chapter(downloader: Downloader, chapter: Directive) -> Path:
    for url in chapter.urls[:-1]:
        try:
            return _fetch(downloader, chapter, url)
        except ServiceError:
            continue
    return _fetch(downloader, chapter, chapter.urls[-1])


def _fetch(downloader: Downloader, chapter: Directive, url: str) -> Path:
    download = downloader.get(url, "chapter", site=_site(url))
    if download.is_page:
        download = downloader.file(_file_link(download, chapter), "chapter", site=_site(url))
    # By content, since a link to a .doc may lead on to the .docx or PDF that replaced it.
    start = download.start()
    suffix = next((suffix for mark, suffix in SIGNATURES.items() if start.startswith(mark)), None)
    if not suffix:
        raise ServiceError("The file that came is neither a PDF nor a Word document.")
    return download.path.replace(download.path.with_name(chapter.citation + suffix))


def _file_link(page: Download, chapter: Directive) -> str:
    """The link that names the chapter. A page also links to other files, from its footer."""
    numbers = re.findall(r"\d+", chapter.citation)
    files = [
        (url, re.findall(r"\d+", f"{unquote(urlsplit(url).path.rpartition('/')[2])} {text}"))
        for url, text in page.links()
        if _site(url) == _site(page.url)
        and (FILE_ENDING.search(urlsplit(url).path) or FILE_ENDING.search(text))
    ]
    named = [url for url, found in files if numbers[0] in (number[:4] for number in found)]
    if named:
        return named[0]
    if len({url for url, _ in files}) == 1:
        return files[0][0]
    raise ServiceError("The chapter's page links to no PDF or Word file of it on the same site.")


def _site(url: str) -> str:
    """usda.gov, for www.fs.usda.gov and www.usda.gov alike."""
    return ".".join((urlsplit(url).hostname or "").split(".")[-2:])
