"""A message as the model takes it in. Training and reading both come through here."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from tokenizers import BertWordPieceTokenizer

from ..text.quantities import CALENDAR_YEAR, DATE, Quantity, find_quantities
from ..text.sentences import sentences
from ..text.tokens import Span, blank
from .labels import DOMAINS

# Each word piece carries a mark: nothing, the domain (at either end), or its quantity's dimension.
DIMENSIONS = (
    "",
    "area",
    "length",
    "time",
    "count",
    "factor",
    "money",
    "other",
    DATE,
    CALENDAR_YEAR,
)
MARKS = ("none", *DOMAINS, *DIMENSIONS)


@dataclass(frozen=True)
class Encoded:
    ids: list[int]  # one for each word piece, without the model's opening and closing tokens
    starts: list[int]
    ends: list[int]
    word_numbers: list[int]
    quantities: list[Quantity]
    sentences: list[Span]

    def pieces(self, span: Span) -> slice:
        """The word pieces that overlap a run of the text."""
        return slice(bisect_right(self.ends, span.start), bisect_left(self.starts, span.end))

    @cached_property
    def marks(self) -> list[int]:
        marks = [0] * len(self.ids)
        for quantity in self.quantities:
            held = self.pieces(quantity)
            marks[held] = [MARKS.index(quantity.dimension)] * len(marks[held])
        return marks


class Encoder:
    def __init__(self, vocabulary: Sequence[str]) -> None:
        self._numbers = {piece: number for number, piece in enumerate(vocabulary)}
        self._tokenizer = BertWordPieceTokenizer(self._numbers)

    def encode(self, text: str, not_figures: Sequence[Span]) -> Encoded:
        """`text` is `plain`. Numbers inside `not_figures`, such as addresses, are no quantities."""
        pieces = self._tokenizer.encode(text, add_special_tokens=False)
        starts, ends = [each[0] for each in pieces.offsets], [each[1] for each in pieces.offsets]
        quantities = find_quantities(blank(text, list(not_figures)))
        encoded = Encoded(pieces.ids, starts, ends, pieces.word_ids, quantities, [])
        encoded.sentences.extend(each for each in sentences(text) if starts[encoded.pieces(each)])
        return encoded

    def inputs(self, encoded: Encoded, domain: str, window: slice) -> tuple[list[int], list[int]]:
        """The ids and marks of some of the pieces, between the opening and closing tokens."""
        mark = MARKS.index(domain)
        ids = [self._numbers["[CLS]"], *encoded.ids[window], self._numbers["[SEP]"]]
        return ids, [mark, *encoded.marks[window], mark]
