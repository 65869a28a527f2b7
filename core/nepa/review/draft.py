"""A draft as sentences that know their place and their subject."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from ...errors import InputError, TooLargeError
from ...text.sentences import printed_sentences
from ...text.tokens import Span
from .draft_files import MAX_PAGES
from .headings import UNNUMBERED, asides, mark_headings, run_in_heading
from .identity import TITLE_LINES, identify
from .layout import Paragraph, paragraphs_of
from .progress import UNWATCHED, Progress
from .results import FOREST_SERVICE, Kind
from .rules import cue, plain, requirements
from .sentence import Sentence, Setting
from .subjects import (
    mark_fonsi,
    mark_no_action,
    mark_opening,
    mark_sections,
    mark_subjects,
    mark_suppositions,
)
from .tables import CAPTION, Table, is_caption, tables_of

MAX_CHARACTERS = 8_000 * MAX_PAGES
LONGEST_SENTENCE = 1200  # characters; text with no full stops is cut into pieces of this size
BRACKETS = re.compile(r"\[[^\[\]]{0,900}\]|<[^<>]{3,400}>|\{[^{}]{2,400}\}")
NOT_A_NOTE = re.compile(
    r"\[(?:[\d, -]+|sic|[A-Z]{2,7}s?|[^\]]{0,40}\b(?:19|20)\d\d\w?|\d+ [CUF].*)\]"
)
ITEMS_TOGETHER = 6
FEW_TABLES = 3
LOOK_BACK = 16  # sentences


@dataclass
class Draft:
    paragraphs: list[Paragraph]
    sentences: list[Sentence]
    pages: int | None  # None when the text has no page breaks
    kind: Kind
    agency: str

    @cached_property
    def words(self) -> int:
        return sum(paragraph.text.count(" ") + 1 for paragraph in self.paragraphs)

    @cached_property
    def opening(self) -> str:
        return plain(" ".join(each.text[:400] for each in self.paragraphs[:TITLE_LINES])[:900])

    @property
    def is_forest_service(self) -> bool:
        return self.agency == FOREST_SERVICE

    @cached_property
    def tables(self) -> list[Table]:
        return tables_of(self.paragraphs)

    @cached_property
    def tables_are_apart(self) -> bool:
        """Most of the tables it refers to are not in the text: they are pictures, or elsewhere."""
        texts = [each.text for each in self.statements]
        named = {found[1] for text in texts for found in CAPTION.finditer(text)}
        return len(named) > FEW_TABLES and sum(map(is_caption, texts)) < len(named) / 2

    @cached_property
    def statements(self) -> list[Sentence]:
        """What the draft asserts: no contents line, glossary entry or cited work."""
        return [each for each in self.sentences if not each.meets("contents|listing")]

    @cached_property
    def by_paragraph(self) -> dict[int, list[Sentence]]:
        return {at: list(run) for at, run in groupby(self.sentences, lambda each: each.paragraph)}

    def before(self, sentence: Sentence) -> list[Sentence]:
        """The few sentences before it in its paragraph, the nearest first."""
        at = self._positions[sentence]
        earlier = self.sentences[max(at - LOOK_BACK, 0) : at]
        return [each for each in reversed(earlier) if each.paragraph == sentence.paragraph]

    def context(self, sentence: Sentence) -> list[str]:
        """Where to look for what a sentence is about: itself, those before it, then its heading."""
        near = (sentence, *self.before(sentence))
        return [*(plain(each.text) for each in near), plain(sentence.section)]

    @cached_property
    def _positions(self) -> dict[Sentence, int]:
        return {sentence: at for at, sentence in enumerate(self.sentences)}

    def place(self, sentence: Sentence) -> str:
        page = self.paragraphs[sentence.paragraph].page
        where = f"page {page}" if page else f"paragraph {sentence.paragraph + 1}"
        return f"{sentence.section[:80]}, {where}" if sentence.section else where


def check_draft(text: str, name: str) -> None:
    """Raises InputError for text that is empty, too long or about something else."""
    if not text.strip():
        raise InputError(f"Cannot review {name}: it has no text.")
    too_long = f"Cannot review {name}: it is longer than the limit of {MAX_PAGES:,} pages."
    if len(text) > MAX_CHARACTERS:
        raise TooLargeError(too_long)
    words = len(text.split())
    if (_pages(text) or words / requirements().words_a_page) > MAX_PAGES:
        raise TooLargeError(too_long)
    middle = len(text) // 2
    sample = plain(" ".join((text[:30_000] + " " + text[max(middle, 30_000) :][:30_000]).split()))
    terms = [found[0] for found in cue("field").finditer(sample)]
    share = len(terms) / (sample.count(" ") + 1)
    if len(set(terms)) < 2 or share < (0.004 if cue("nepa").search(sample) else 0.025):
        raise InputError(
            f"Cannot review {name}: it does not read as a NEPA document or a part of one. It says "
            "next to nothing of a project on public land or its environmental effects."
        )


def laid_out(text: str) -> list[Paragraph]:
    paragraphs = paragraphs_of(text)
    mark_headings(paragraphs)
    return paragraphs


def parse(text: str, progress: Progress = UNWATCHED, kind: Kind | None = None) -> Draft:
    """`kind` is the user's word for the document, which overrules its title."""
    paragraphs = laid_out(text)
    sentences = list(_sentences(paragraphs, progress))
    mark_sections(sentences)
    mark_no_action(sentences)
    mark_suppositions(sentences)
    mark_opening(sentences)
    kind, agency = identify(paragraphs, kind)
    # A decision notice and its FONSI share their reasons, start date and signature.
    announced = any(each.meets("fonsi_name heading") for each in sentences)
    mark_fonsi(sentences, throughout=kind == "FONSI" or (kind == "decision" and announced))
    return Draft(paragraphs, sentences, _pages(text), kind, agency)


def _pages(text: str) -> int | None:
    return text.count("\f") + bool(text.rpartition("\f")[2].strip()) if "\f" in text else None


def _sentences(paragraphs: list[Paragraph], progress: Progress) -> Iterator[Sentence]:
    open_: list[Paragraph] = []
    lead_in, header, under = "", "", Setting("")
    cover, passages, aside = _cover(paragraphs), _passages(paragraphs), asides(paragraphs)
    for number, paragraph in enumerate(paragraphs):
        progress.at("Reading the draft", number / len(paragraphs))
        text, kind = paragraph.text, paragraph.kind
        if kind == "heading":
            open_ = [each for each in open_ if _holds(each, paragraph)]
            words = plain(text)
            is_title = number < TITLE_LINES and cue("title").search(words) and text[-1] != "?"
            if not (is_title or number < cover) or cue("chapter_heading").search(words):
                open_.append(paragraph)
            under = Setting(plain(" / ".join(each.text for each in open_)))
        header = (header or text) if kind == "row" else ""
        label = run_in_heading(text) if kind in ("prose", "item") else 0
        own = text.partition(" | ")[0][:80] if kind == "row" else text[:label]
        titles = [each.text for each in open_] + [own] * bool(own)
        headings = Setting(plain(f"{under.words} / {own} / {header[:300]}")) if own else under
        section = own.rstrip(".: ") if label else open_[-1].text if open_ else ""
        passage, lower, notes = passages[number], plain(text), _notes(text)
        made = []
        for start, end in [(0, len(text))] if kind == "heading" else _spans(text, kind == "row"):
            words = lower[start:end]
            words = f"{lead_in} {words}" if lead_in and kind == "item" and not start else words
            sentence = Sentence(text[start:end], words, number, section, headings, passage)
            sentence.known[kind] = sentence.known[aside[number]] = True
            if end <= label or (kind == "row" and text == header and not re.search(r"\d\d", text)):
                sentence.known["heading"] = True
            sentence.known["bracketed"] = any(a < end and start < b for a, b in notes)
            made.append(sentence)
        if kind != "item":
            lead_in = made[-1].words[-300:] if text.endswith(":") and made else ""
        mark_subjects(made, titles)
        yield from made


def _passages(paragraphs: list[Paragraph]) -> list[Setting]:
    """What is near each paragraph: itself or, in an outline, the points beside it."""
    passages: list[Setting] = []
    for outlined, run in groupby(
        paragraphs, key=lambda each: each.kind == "item" and not run_in_heading(each.text)
    ):
        points, size = list(run), ITEMS_TOGETHER if outlined else 1
        for group in (points[at : at + size] for at in range(0, len(points), size)):
            passages += [Setting(plain(" ".join(each.text for each in group)))] * len(group)
    return passages


def _cover(paragraphs: list[Paragraph]) -> int:
    """The lines above "Environmental Assessment": "Heron Lake" there is no heading about water."""
    for number, paragraph in enumerate(paragraphs[:TITLE_LINES]):
        if len(paragraph.text) > 200:
            break
        if cue("title").search(words := plain(paragraph.text)) and "project" not in words:
            return number
    return 0


def _holds(outer: Paragraph, inner: Paragraph) -> bool:
    """Unnumbered, "Effects" belongs under "Soils" but follows "Purpose and Need"."""
    if outer.level >= UNNUMBERED and inner.level > UNNUMBERED:
        words = plain(outer.text)
        if cue("need_heading").search(words) or cue("action_name").search(words):
            return False
    return outer.level < inner.level


def _notes(text: str) -> list[tuple[int, int]]:
    """Bracketed notes to the writer, which a footnote mark or "[USFWS]" is not."""
    return [
        found.span()
        for found in list(BRACKETS.finditer(text))[:200]
        if cue("placeholder").search(plain(found[0]))
        or found[0] == text
        or not (NOT_A_NOTE.fullmatch(found[0]) or found[0][1] in " 0123456789" or "@" in found[0])
    ]


def _spans(text: str, whole: bool) -> Iterator[tuple[int, int]]:
    for span in [Span(0, len(text))] if whole else printed_sentences(text):
        start = span.start
        while span.end - start >= LONGEST_SENTENCE:
            cut = text.rfind(" ", start + 1, start + LONGEST_SENTENCE)
            cut = cut if cut > 0 else start + LONGEST_SENTENCE - 1
            yield start, cut
            start = cut + (text[cut] == " ")
        if start < span.end:
            yield start, span.end
