"""Whether words in quotation marks are a source's own."""

import re

from ...text.tokens import plain, tokens

# An apostrophe is not a quotation mark: "the owner's lot", "owners' lots".
QUOTED = re.compile(
    r'"[^"]*"|“[^“”]*”|«[^«»]*»|(?<!\w)[‘\'](?=\w)(?:[^‘’\']|(?<=\w)[’\'](?=\w)){1,2000}[’\'](?!\w)'
)
ELLIPSIS = re.compile(r"\[?(?:…|\. ?\. ?\.)\]?")
MAX_GAP = 40  # words that an ellipsis may stand for
# Leaving one of these out can turn a rule into its opposite.
TURNING = {"no", "not", "never", "nor", "except", "unless", "only", "without"}
# These signs change what a figure means, so they count as words, or as part of one.
SIGN = re.compile(r"[%$]|(?<=\d)/(?=\d)")
SIGN_NAMES = {"%": " percentsign ", "$": " dollarsign ", "/": "over"}


def words_of(text: str) -> list[str]:
    text = SIGN.sub(lambda sign: SIGN_NAMES[sign[0]], plain(text).lower().replace("’", "'"))
    return [token.text for token in tokens(text)]


def is_quoted_from(quotation: str, source: str) -> bool:
    """Word for word and in order. Case, spacing and punctuation may differ."""
    pieces = [words for piece in ELLIPSIS.split(quotation) if (words := words_of(piece))]
    held = words_of(source)
    ends: list[int] | None = None
    for piece in pieces:
        if ends is None:
            starts = {at for at in range(len(held)) if not at or held[at - 1] not in ("no", "not")}
        else:
            starts = {at for end in ends for at in _reach(held, end)}
        ends = [at + len(piece) for at in starts if held[at : at + len(piece)] == piece]
    return bool(ends)


def _reach(held: list[str], end: int) -> range:
    """Where the words after an ellipsis may start."""
    gap = held[end : end + MAX_GAP]
    return range(end, end + 1 + next((n for n, w in enumerate(gap) if w in TURNING), len(gap)))
