"""How large a document may be. Title 42 of the US Code, the largest real one, is about 110 MB."""

from ...errors import TooLargeError

MEGABYTE = 1024 * 1024
MAX_FILE_BYTES = 200 * MEGABYTE
MAX_TEXT_BYTES = 30 * MEGABYTE  # text and Markdown files, and the text drawn from a PDF
MAX_UNPACKED_BYTES = 200 * MEGABYTE  # a Word file is a zip archive
MAX_PAGES = 3000


def check_size(size: int, limit: int, subject: str = "it is") -> None:
    if size > limit:
        raise TooLargeError(f"{subject} larger than the limit of {limit // MEGABYTE} MB")
