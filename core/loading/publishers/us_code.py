"""The United States Code, published as one archive a title at each release point."""

import re
import zipfile
import zlib
from pathlib import Path
from urllib.parse import unquote

from ...errors import InputError, ServiceError
from ..downloads import MEGABYTE, Downloader
from ..sources import CodeTitle, sources

MAX_UNPACKED_BYTES = 400 * MEGABYTE  # It is read as a stream. Title 42 is the largest by far.


def current_release(downloader: Downloader, title: int) -> tuple[str, str]:
    """The address of a title's archive, and its release point."""
    # A release point that skips a law not yet classified is named like 119-102not101.
    archive = re.compile(rf"/xml_usc{title:02d}@(\d+-\w+)\.zip$")
    for url, _ in downloader.listing(sources().services.us_code).links():
        if found := archive.search(unquote(url)):
            return url, found[1]
    raise ServiceError(f"The US Code's download page links to no XML archive of title {title}.")


def fetch_sections(downloader: Downloader, title: CodeTitle) -> tuple[dict[str, Path], str]:
    """A file for each wanted section that the title has, and their edition."""
    from ...law.readers import split_title

    url, release = current_release(downloader, title.title)
    download = downloader.file(url, "title.zip")
    subject, name = f"The archive of title {title.title}", f"usc{title.title:02d}.xml"
    files = {}
    try:
        with zipfile.ZipFile(download.path) as archive:
            member = next((m for m in archive.infolist() if m.filename.endswith(name)), None)
            if not member:
                raise ServiceError(f"{subject} holds no {name}.")
            if member.file_size > MAX_UNPACKED_BYTES:
                raise ServiceError(f"{subject} unpacks to far more than any title holds.")
            with archive.open(member) as whole:
                for file_name, xml in split_title(whole, title.sections):
                    path = downloader.folder / file_name
                    path.write_bytes(xml)
                    files[path.stem.partition("-usc-")[2]] = path
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, InputError) as error:
        raise ServiceError(f"{subject} is damaged: {error}.") from None
    return files, f"Release point {release}"
