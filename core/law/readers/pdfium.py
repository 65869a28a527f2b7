"""The one way into PDFium, which crashes if two threads call it at once, even on two files."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ...errors import InputError

PDFIUM_LOCK = threading.RLock()


@contextmanager
def open_pdf(source: Path | bytes) -> Iterator[Any]:
    """A `pypdfium2.PdfDocument`, with the lock held. Let none of its objects outlive the block."""
    import pypdfium2

    with PDFIUM_LOCK:
        try:
            with pypdfium2.PdfDocument(source) as document:
                yield document
        except pypdfium2.PdfiumError as error:
            if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
                raise InputError("it is encrypted; save a copy without a password") from error
            raise InputError("it is damaged or is not a PDF") from error
