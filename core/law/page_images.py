"""A page as printed, with the quoted words marked."""

from difflib import SequenceMatcher
from io import BytesIO
from pathlib import Path

from PIL import ImageDraw

from .readers.pdfium import open_pdf

LONG_SIDE = 1400  # pixels, whatever size the page claims to be
SHORTEST_RUN = 12  # letters; a shorter run in common is chance
LONGEST_COMPARED = 20_000
MARKER = (255, 214, 0, 90)


def page_image(pdf: Path, number: int, highlight: str) -> bytes | None:
    with open_pdf(pdf) as document:
        if not 1 <= number <= len(document):
            return None
        page = document[number - 1]
        bitmap = page.render(scale=LONG_SIDE / max(page.get_size()))
        image = bitmap.to_pil().convert("RGB")
        to_pixels = bitmap.get_posconv(page).to_bitmap
        text = page.get_textpage()
        draw = ImageDraw.Draw(image, "RGBA")
        for start, end in marked_runs(text.get_text_range(), highlight):
            for line in range(text.count_rects(start, end - start)):
                left, bottom, right, top = text.get_rect(line)
                xs, ys = zip(to_pixels(left, top), to_pixels(right, bottom), strict=True)
                draw.rectangle((min(xs) - 1, min(ys) - 2, max(xs) + 1, max(ys) + 2), fill=MARKER)
        for opened in (text, bitmap, page):
            opened.close()
    png = BytesIO()
    image.save(png, "PNG")
    return png.getvalue()


def marked_runs(printed: str, highlight: str) -> list[tuple[int, int]]:
    """Where the words stand on the page, whatever its line breaks, spacing and hyphens."""
    places = [at for at, char in enumerate(printed[:LONGEST_COMPARED]) if char.isalnum()]
    page = [printed[at].lower() for at in places]
    wanted = [char.lower() for char in highlight[:LONGEST_COMPARED] if char.isalnum()]
    size = min(SHORTEST_RUN, len(wanted))
    if not size:
        return []
    # Comparing runs of letters, and not single ones, keeps the match fast and sure.
    on_page, quoted = [
        ["".join(letters[at : at + size]) for at in range(len(letters) - size + 1)]
        for letters in (page, wanted)
    ]
    blocks = SequenceMatcher(None, on_page, quoted, autojunk=False).get_matching_blocks()
    return [(places[b.a], places[b.a + b.size + size - 2] + 1) for b in blocks if b.size]
