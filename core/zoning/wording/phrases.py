"""Finding the vocabulary's phrases in a message."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import product
from typing import Protocol, TypeVar

from ..datafiles import read_toml
from ..uses.table import all_uses
from .words import DISTRICT_MARK, Word, base_form, mend, split_words

LONGEST = 9  # words in a phrase
OBJECT_REACH = 6  # words from a verb to what it acts on
USE_KINDS = ("use", "general_use", "ambiguous_use")
# The longest phrase takes its words, but these kinds may lie inside another: "senior apartments".
WITH_NUMBERS = ("unit", "part", "credit")
MATCHED_APART = (
    *WITH_NUMBERS,
    "general",
    "link",
    "talk",
    "obliges",
    "bound",
    "figure",
    "share",
    "stories_in",
    "housing",
    "adu_kind",
    "near",
)


@dataclass(frozen=True)
class Phrase:
    kind: str
    value: str
    start: int  # places in the message's words
    end: int


class HasPlace(Protocol):
    @property
    def start(self) -> int: ...


Placed = TypeVar("Placed", bound=HasPlace)


@dataclass(frozen=True)
class Vocabulary:
    # Keyed with the spaces left out, so that "day care" and "daycare" are one entry.
    meanings: dict[str, list[tuple[str, str]]]
    plain: frozenset[str]
    words: frozenset[str]


@dataclass(frozen=True)
class Message:
    words: list[Word]
    phrases: list[Phrase]  # in reading order
    mended: dict[str, str]

    def find(self, kind: str, *values: str) -> list[Phrase]:
        return [p for p in self._by_kind.get(kind, []) if not values or p.value in values]

    def affirmed(self, kind: str, *values: str) -> list[Phrase]:
        return [phrase for phrase in self.find(kind, *values) if not self.is_denied(phrase)]

    def first(self, kind: str) -> str | None:
        return next((phrase.value for phrase in self.affirmed(kind)), None)

    def at(self, place: int, kind: str) -> Phrase | None:
        """The phrase of this kind that covers a word."""
        return self._by_place.get((place, kind))

    def lead_in(self, place: int, reach: int = 3) -> list[str]:
        """The linking words just before a place in its clause, nearest first."""
        links = []
        for before in range(place - 1, max(place - reach, 0) - 1, -1):
            if self.words[before].clause != self.words[place].clause:
                break
            if any(self.at(before, kind) for kind in USE_KINDS):
                break
            links += [p.value for p in self.find("link") if p.end - 1 == before]
        return links

    def is_denied(self, phrase: Phrase) -> bool:
        return "denies" in self.lead_in(phrase.start)

    def spelled(self, place: int) -> str:
        """A word as typed, or as it was meant if it was misspelled."""
        typed = self.words[place].typed
        return self.mended.get(typed, typed)

    def standing(self, said: list[Placed]) -> list[Placed]:
        """Leaves out what is taken back: "a gazebo, sorry, a shed"."""
        for turn in reversed(self.find("talk", "retracts")):
            if later := [each for each in said if each.start >= turn.end]:
                return later
        return said

    def text(self, start: int, end: int) -> str:
        return " ".join(word.typed for word in self.words[start:end])

    @cached_property
    def unexplained(self) -> list[int]:
        """The places of words that the vocabulary does not account for."""
        counting = any(word.number is not None for word in self.words)
        covered = {at for at, kind in self._by_place if counting or kind not in WITH_NUMBERS}
        return [
            place
            for place, word in enumerate(self.words)
            if place not in covered
            and word.form.isalpha()
            and len(word.form) > 2
            and word.form not in vocabulary().plain
        ]

    @cached_property
    def _by_kind(self) -> dict[str, list[Phrase]]:
        grouped = defaultdict(list)
        for phrase in self.phrases:
            grouped[phrase.kind].append(phrase)
        return grouped

    @cached_property
    def _by_place(self) -> dict[tuple[int, str], Phrase]:
        return {(at, p.kind): p for p in reversed(self.phrases) for at in range(p.start, p.end)}


def scan(text: str) -> Message:
    known = vocabulary()
    typed = split_words(text)
    words = [replace(word, form=mend(word, known.words)) for word in typed]
    matches = [
        (start, end, key)
        for start in range(len(words))
        for end in range(start + 1, min(start + LONGEST, len(words)) + 1)
        if words[start].sentence == words[end - 1].sentence
        and (key := "".join(word.form for word in words[start:end])) in known.meanings
        and not _is_an_accident(words[start:end], known.meanings[key])
    ]
    taken: set[tuple[str, int]] = set()
    phrases = []
    for start, end, key in sorted(matches, key=lambda match: match[0] - match[1]):
        claimed = set()
        for kind, value in known.meanings[key]:
            places = {(kind if kind in MATCHED_APART else "", at) for at in range(start, end)}
            if taken.isdisjoint(places):
                phrases.append(Phrase(kind, value, start, end))
                claimed |= places
        taken |= claimed
    phrases += [
        Phrase("code", "", at, at + 1) for at, w in enumerate(words) if w.form == DISTRICT_MARK
    ]
    # In "sell boats from a warehouse" the activity is the use, and the warehouse only its place.
    named = (p.start for p in phrases if p.kind == "use")
    if all("from" in [word.form for word in words[max(at - 2, 0) : at]] for at in named):
        phrases += _activities(words)[:1]
    mended = {was.typed: now.form for was, now in zip(typed, words, strict=True) if was != now}
    return Message(words, sorted(phrases, key=lambda phrase: phrase.start), mended)


def _is_an_accident(words: list[Word], meanings: list[tuple[str, str]]) -> bool:
    """Two plain words that spell a use when run together: "go at" is no goat."""
    is_plain = len(words) == 2 and all(
        w.form in vocabulary().plain and len(w.form) < 4 for w in words
    )
    return is_plain and all(kind in USE_KINDS for kind, _ in meanings)


def _activities(words: list[Word]) -> list[Phrase]:
    """Uses said with a verb, such as "roast coffee" or "rent out power tools"."""
    found = []
    for activity in read_toml("wording/uses.toml")["activity"]:
        verbs = (at for at, word in enumerate(words) if word.form in activity["verbs"])
        for start, reach, noun in product(verbs, range(1, OBJECT_REACH), activity["nouns"]):
            thing = words[start + reach] if start + reach < len(words) else None
            if (
                thing
                and thing.clause == words[start].clause
                and thing.form not in vocabulary().plain
            ):
                is_used = words[start + reach - 1].form == "used"
                for kind, use in vocabulary().meanings.get(thing.form + noun, []):
                    becomes = read_toml("wording/uses.toml")["becomes"]["used"] if is_used else {}
                    if kind == "use":
                        found.append(Phrase(kind, becomes.get(use, use), start, start + reach + 1))
    return found


@cache
def activity_verbs() -> frozenset[str]:
    return frozenset(
        v for each in read_toml("wording/uses.toml")["activity"] for v in each["verbs"]
    )


@cache
def use_names() -> tuple[tuple[str, str, str], ...]:
    """Every (kind, use, name), the ordinance's own names first."""
    listed = read_toml("wording/uses.toml")
    official = [("use", use.id, use.name) for use in all_uses()]
    everyday = [
        (kind, use, name)
        for kind in USE_KINDS
        for use, names in listed[kind].items()
        for name in _split_at_commas(names)
    ]
    return (*official, *everyday)


@cache
def vocabulary() -> Vocabulary:
    cues = read_toml("wording/cues.toml") | {"modifier": read_toml("wording/uses.toml")["modifier"]}
    entries = [
        (kind, value, phrase)
        for kind, values in cues.items()
        if kind not in ("format", "spelling")
        for value, phrases in values.items()
        for phrase in _split_at_commas(phrases)
    ]
    meanings: dict[str, list[tuple[str, str]]] = {}
    plain = frozenset(base_form(word) for word in cues["spelling"]["plain"].split())
    words = set(plain)
    for kind, value, phrase in (*use_names(), *entries):
        forms = [word.form for word in split_words(phrase)]
        key = "".join(forms)
        words.update(forms, [key] if len(forms) == 2 else [])
        if (kind, value) not in meanings.setdefault(key, []):
            meanings[key].append((kind, value))
    questions = read_toml("wording/questions.toml")
    for examples in (questions["intent"] | questions["dimension"]).values():
        words.update(map(base_form, examples.split()))
    return Vocabulary(meanings, plain, frozenset(words))


def _split_at_commas(phrases: str) -> list[str]:
    return [" ".join(phrase.split()) for phrase in phrases.split(",")]
