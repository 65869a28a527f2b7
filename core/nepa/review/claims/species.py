"""The species that a draft names, and its Endangered Species Act determination for each."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from ....text.tokens import Span
from ..draft import Draft
from ..rules import cue, plain, quantities
from ..sentence import Sentence
from .alternatives import NO_ACTION, Alternatives

Call = Literal["no_effect", "not_likely", "likely", "no_jeopardy"]
CALLS: dict[Call, str] = {  # The order matters: "not likely to…" holds "likely to…".
    "no_jeopardy": "not likely to jeopardize",
    "not_likely": "not likely to adversely affect",
    "likely": "likely to adversely affect",
    "no_effect": "no effect",
}
WORD_BEFORE = re.compile(r"([a-z][a-z'-]*) $")
LATIN = re.compile(r"((?:[A-Za-z][\w'’-]+ ){1,3})\((?:[A-Z][a-z]+ [a-z]{4,}|threatened|endangered)")
LONGEST_NAME = 4  # words
LONGEST_LABEL = 60  # characters: "Gopher tortoise (threatened)."
MOST_SPECIES = 150
CONSULTATION_RULE = "50 CFR 402.14(a)"  # the authority for a defect in a determination


@dataclass(frozen=True)
class SpeciesMention(Span):
    species: str
    habitat: bool  # its critical habitat, which has a determination of its own


@dataclass(frozen=True)
class Determination:
    species: str
    habitat: bool
    call: Call
    sentence: Sentence
    alternative: str


class Species:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        names = sorted(dict.fromkeys(_names(draft)), key=len, reverse=True)[:MOST_SPECIES]
        # "Lynx" is the Canada lynx, but "bat" is neither of two bats.
        full = [n for n in names if not any(each.endswith(f" {n}") for each in names)]
        self._meaning: dict[str, str] = {}
        for name in full:
            words = name.split()
            for short in (" ".join(words[at:]) for at in range(len(words))):
                sharing = [each for each in full if f" {each}".endswith(f" {short}")]
                if len(sharing) == 1:
                    self._meaning[short] = name
                elif short in names and " " in short:
                    self._meaning |= dict.fromkeys([short, *sharing], short)
            self._meaning.setdefault(name, name)
            if len(words) > 2:  # "Karner blue"
                self._meaning.setdefault(" ".join(words[:-1]), name)
        self._meaning |= {_plural(short): name for short, name in self._meaning.items()}
        spelled = "|".join(map(re.escape, sorted(self._meaning, key=len, reverse=True)))
        self._any = re.compile(rf"\b({spelled or '(?!)'})\b")

    def mentions(self, words: str) -> list[SpeciesMention]:
        return [
            SpeciesMention(*found.span(), self._meaning[found[1]], _is_habitat(words, found))
            for found in self._any.finditer(words)
        ]

    def as_written(self, species: str) -> str:
        """With the draft's own capitals, from the middle of a sentence."""
        name = re.compile(rf"(?<=[a-z] ){re.escape(species)}", re.IGNORECASE)
        found = (name.search(each.text) for each in self._draft.statements)
        return next((each[0] for each in found if each), species)

    def _of_a_kind(self, words: str) -> list[SpeciesMention]:
        """Every bat, for "either bat" or "any of the four bats"."""
        return [
            SpeciesMention(*found.span(), name, habitat=False)
            for found in cue("all_of_a_kind").finditer(words)
            for name in set(self._meaning.values())
            if found[0].removesuffix("s").endswith(name.rpartition(" ")[2])
        ]

    def in_view(self, sentence: Sentence) -> list[SpeciesMention]:
        """For a sentence that names none: those last named in its paragraph, or in its heading."""
        around = self._draft.context(sentence)
        opening = self._draft.by_paragraph[sentence.paragraph][0]
        if sentence.has("several_species"):
            around = [". ".join(around)]
        elif opening.has("heading") or len(opening.text) < LONGEST_LABEL:
            around.insert(1, plain(opening.text))
        return next(filter(None, map(self.mentions, around)), [])

    def determinations(self, alternatives: Alternatives) -> Iterator[Determination]:
        for sentence in self._draft.statements:
            words = plain(sentence.text)
            calls = calls_in(words) if sentence.has("any_call") else []
            if not calls or sentence.meets("heritage_name|supposed_call"):
                continue
            named = self.mentions(words) or self._of_a_kind(words)
            for at, (span, call) in enumerate(calls):
                alternative = alternatives.of(sentence, span)
                is_idle = call == "no_effect" and sentence.has("about:no_action")
                if (alternative == NO_ACTION or is_idle) and not sentence.has("row"):
                    continue
                if sentence.has("row"):
                    alternative = _column(self._draft, sentence, span, alternatives) or alternative
                own = _governed(words, calls, at, named)
                around = [] if named or not _is_bare(words, span) else self.in_view(sentence)
                habitat = not own and bool(cue("critical_habitat").search(words))
                for each in own or around:
                    is_habitat = each.habitat if own else habitat
                    yield Determination(each.species, is_habitat, call, sentence, alternative)


def _names(draft: Draft) -> Iterator[str]:
    """A known kind of creature with the words before it, or a name that its place marks as one."""
    for sentence in draft.statements:
        if not sentence.meets("any_call|listed_word|under:species_name"):
            continue
        words = plain(sentence.text)
        for found in cue("creature").finditer(words):
            # The rattlesnake of "massasauga rattlesnake", or of "this threatened rattlesnake".
            if not cue("before_a_kind").search(words[: found.start()][-40:].rstrip()):
                yield _with_modifiers(words, found.start(), found[0])
        marked = [found[1] for found in LATIN.finditer(sentence.text)]
        if sentence.meets("row any_call"):
            marked.append(re.split(r" \||[(,]", sentence.text)[0])
        for name in map(plain, marked):
            *before, last = name.split() or [""]
            if last.isalpha() and not (_is_no_name(last) or cue("creature").search(name)):
                yield _with_modifiers(name, len(" ".join(before)) + bool(before), last)


def _with_modifiers(words: str, start: int, head: str) -> str:
    name = [
        re.sub(
            r"(?<![sue])s$|(?<!ss[e])(?<=e)s$", "", head.replace("ves", "f").replace("flies", "fly")
        )
    ]
    while len(name) < LONGEST_NAME and (word := WORD_BEFORE.search(words[:start][-30:])):
        if _is_no_name(word[1]):
            break
        name.insert(0, word[1])
        start -= len(word[0])
    return " ".join(name)


def _plural(name: str) -> str:
    return re.sub("fs$", "ves", f"{name}s".replace("flys", "flies"))


def _is_no_name(word: str) -> bool:
    is_verb = word.endswith(("ing", "ed")) and "-" not in word and not cue("marking").match(word)
    return is_verb or quantities().is_empty(word) or bool(cue("not_a_name").fullmatch(word))


def _is_habitat(words: str, found: re.Match[str]) -> bool:
    before, after = words[: found.start()][-40:], words[found.end() :][:40]
    return bool(
        cue("habitat_before").search(before.rstrip())
        or cue("habitat_after").match(after.lstrip(" ,("))
    )


def calls_in(words: str) -> list[tuple[Span, Call]]:
    found: list[tuple[Span, Call]] = []
    for call in CALLS:
        for match in cue(f"{call}_call").finditer(words):
            span = Span(*match.span())
            if not any(span.overlaps(other) for other, _ in found):
                found.append((span, call))
    return sorted(found, key=lambda each: each[0].start)


def _governed(
    words: str, calls: list[tuple[Span, Call]], at: int, named: list[SpeciesMention]
) -> list[SpeciesMention]:
    """The species after "no effect on", or those before ": no effect"."""
    span = calls[at][0]
    start = calls[at - 1][0].end if at else 0
    end = calls[at + 1][0].start if at + 1 < len(calls) else len(words)
    if " | " in words:
        first = [each for each in named if each.end <= words.index(" | ")]
        return first or [each for each in named if each.end <= span.start][-1:]
    if reason := cue("reason_opens").search(words, span.end, end):
        end = reason.start()
    before = [each for each in named if start <= each.start < span.start]
    after = [each for each in named if span.end <= each.start < end]
    if _is_bare(words, span) and not (
        after and cue("object_opens").match(words[span.end :].lstrip(' ,"”'))
    ):
        return before or after
    return after


def _is_bare(words: str, span: Span) -> bool:
    """Whether the call has no object of its own, as "no effect on water quality" has."""
    rest = words[span.end :].lstrip(' ,"”')
    return not cue("object_opens").match(rest) or bool(cue("stands_for_species").match(rest))


def _column(draft: Draft, sentence: Sentence, span: Span, alternatives: Alternatives) -> str:
    """The alternative at the head of the column in which a call stands."""
    column = sentence.text.count("|", 0, span.start)
    for table in draft.tables:
        if table.header.paragraph <= sentence.paragraph <= table.rows[-1].paragraph:
            header = plain(table.header.cell(column))
            if cue("critical_habitat").search(header):
                return "critical habitat"
            return next((name for _, name in alternatives.named(header)), "")
    return ""
