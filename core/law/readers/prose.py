"""Gathers paragraphs into passages where the text has no numbering finer than its headings."""

from collections.abc import Iterable, Iterator

from ..passage import Passage
from .blocks import Block, join_lines

COMFORTABLE = 700  # characters; short paragraphs and list items are kept together up to this


def prose_passages(
    blocks: Iterable[Block], citation: str, headings: list[str], edition: str
) -> Iterator[Passage]:
    passage: Passage | None = None
    for block in blocks:
        if passage and not (passage.table or block.table):
            # A sentence runs over the foot of a page.
            if block.page and block.text[0].islower() and passage.text[-1] not in ".:;":
                if len(passage.text) < 6 * COMFORTABLE:
                    passage.text = join_lines([passage.text, block.text])
                    continue
            elif block.page == passage.page and (
                len(passage.text) + len(block.text) < COMFORTABLE or len(passage.text) < 120
            ):
                passage.text += f"\n{block.text}"
                continue
        if passage:
            yield passage
        passage = Passage(
            citation=citation,
            text=block.text,
            headings=headings,
            page=block.page,
            edition=edition,
            table=block.table,
        )
    if passage:
        yield passage
