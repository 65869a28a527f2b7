"""Text as words."""

import re
import unicodedata
from dataclasses import dataclass

# A mark stays inside a word only in "don't", "3,000", "1b.4" and "U.S.C".
_JOIN = r"['’]|(?<=\d)[.,](?=\d)|(?<=\d[a-z])\.(?=\d)|(?<=\b[A-Za-z])\.(?=[A-Za-z]\b)"
_WORD = re.compile(rf"[^\W_]+(?:(?:{_JOIN})[^\W_]+)*")
_COMPOUND = re.compile(rf"{_WORD.pattern}(?:-{_WORD.pattern})*")
_LOOK_ALIKES = str.maketrans("⁄‐‑–−ıİ", "/----iI")


@dataclass(frozen=True)
class Span:
    start: int
    end: int

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end

    def gap_to(self, other: "Span") -> int:
        """The characters between the two."""
        return max(other.start - self.end, self.start - other.end, 0)


@dataclass(frozen=True)
class Token(Span):
    text: str


def plain(text: str) -> str:
    """One spelling for what looks alike: "1½" is "1 1/2", and invisible characters are gone."""
    text = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " ", text).replace("″", '"')
    text = unicodedata.normalize("NFKC", text).translate(_LOOK_ALIKES)
    return "".join(c for c in text if unicodedata.category(c) != "Cf")


def tokens(text: str) -> list[Token]:
    return [Token(*word.span(), word[0]) for word in _WORD.finditer(text)]


def compounds(text: str) -> list[Token]:
    """As `tokens`, but "drive-thru" is one."""
    return [Token(*word.span(), word[0]) for word in _COMPOUND.finditer(text)]


def words(text: str) -> list[str]:
    """Each word in lower case, without apostrophes, commas or a possessive ending."""
    return [word if word.isalnum() else bare(word) for word in _WORD.findall(text.lower())]


def bare(word: str) -> str:
    return word.lower().replace("’", "'").removesuffix("'s").replace("'", "").replace(",", "")


def blank(text: str, spans: list[Span]) -> str:
    """`text` with the spans struck out and every other character where it was."""
    characters = list(text)
    for span in spans:
        characters[span.start : span.end] = "_" * (span.end - span.start)
    return "".join(characters)
