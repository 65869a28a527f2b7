"""What a reader makes of a document."""

from pydantic import BaseModel

from ..briefing import Domain


class Passage(BaseModel):
    """The words of one numbered unit, without those of the units under it."""

    citation: str  # as `str(Citation)` spells it; a table or a long unit gives several passages
    text: str
    headings: list[str] = []  # from the outermost down to this unit's own caption
    page: int | None = None  # the PDF page it starts on, from 1
    edition: str = ""
    table: bool = False


class Document(BaseModel):
    # Its identity, whatever the file's name or format: "36 CFR 218", "42 U.S.C. 4336a",
    # "Chapter 295 subchapter 4", "FSH 1909.15 ch. 10", or a user's document's title.
    key: str
    title: str
    domain: Domain | None  # None when the text does not say
    edition: str
    passages: list[Passage]  # in reading order
