"""The requirements and wording under data/nepa/review, typed and read once."""

import re
import tomllib
from functools import cache
from typing import Any, Literal

from pydantic import ValidationError, field_validator

from ...errors import InputError
from ...settings import DATA
from ...text.numbers import WORDS
from ..tables import Row

FOLDER = DATA / "nepa" / "review"
SAMPLE = FOLDER / "cedar-creek-draft.md"
NUMBER = rf"(?:\d[\d,.]{{0,12}}|{'|'.join(WORDS)}|half an?|a quarter|a third|a dozen)"  # a cue's #


class Way(Row):
    """One way to show an element: so many sentences, or different words of a cue, that fit."""

    when: str
    least: int = 1
    counting: str = ""


class Element(Row):
    name: str
    ways: tuple[Way, ...]
    fails: tuple[str, ...] = ()
    only_if: str = ""
    advisory: bool = False
    good_practice: bool = False
    beside_first: bool = False
    home: str = ""
    fix: str

    @field_validator("ways", mode="before")
    @classmethod
    def _plain_ways(cls, ways: list[Any]) -> list[Any]:
        return [{"when": way} if isinstance(way, str) else way for way in ways]


class Requirement(Row):
    title: str
    basis: Literal["required", "good_practice"] = "required"
    only_where_present: bool = False
    authorities: tuple[str, ...]
    eis_authorities: tuple[str, ...] = ()
    applies_to: tuple[Literal["EA", "EIS"], ...] = ("EA", "EIS")
    asked: str
    raised: str  # a sentence or heading that takes the subject up
    mentioned: str = ""
    frame: bool = False
    if_raised: str = ""  # said when a requirement applies only to drafts that raise it
    elements: tuple[Element, ...]


class PageLimit(Row):
    pages: int
    if_complex: int = 0
    authority: str


class MapLayer(Row):
    cue: str
    requirement: str
    by_name: bool = False


class Requirements(Row):
    format: Literal[1]
    words_a_page: int
    page_limit: dict[str, PageLimit]
    map: dict[str, MapLayer]
    requirement: dict[str, Requirement]


class Wording(Row):
    format: Literal[1]
    subjects: tuple[str, ...]
    empty_words: str
    cues: dict[str, str]
    compounds: dict[str, tuple[str, ...]]


class Quantities(Row):
    format: Literal[1]
    part: str
    not_part: str
    whole: str
    grammar: dict[str, str]
    units: dict[str, str]
    counted: dict[str, str]
    things: dict[str, str]
    acts: dict[str, str]
    kinds: dict[str, str]


def _read(name: str, shape: type[Row]) -> Any:
    try:
        return shape.model_validate(tomllib.loads((FOLDER / name).read_text(encoding="utf-8")))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"data/nepa/review/{name}: {error}.") from None
    except ValidationError as error:
        raise InputError.from_validation(error, f"data/nepa/review/{name}") from None


@cache
def requirements() -> Requirements:
    table: Requirements = _read("requirements.toml", Requirements)
    return table


@cache
def wording() -> Wording:
    table: Wording = _read("cues.toml", Wording)
    return table


@cache
def quantities() -> Quantities:
    table: Quantities = _read("quantities.toml", Quantities)
    return table


@cache
def phrases(listing: str) -> re.Pattern[str]:
    """A comma-separated list, in the notation that cues.toml explains, for lower-case text."""
    listed = filter(None, (each.strip() for each in re.split(r"[,\n]", listing)))
    source = "|".join(sorted(listed, key=len, reverse=True))
    source = source.replace(" ~ ", r"(?:\W{1,4}\w{1,30}){0,7}?\W{1,4}").replace("*", r"\w{0,14}")
    source = source.replace(" ", "[ -]").replace("#", NUMBER)
    try:
        return re.compile(rf"(?<!\w)(?:{source})(?!\w)")
    except re.error as error:
        raise InputError(f"The review wording “{listing[:40]}” is not valid: {error}.") from None


@cache
def cue(name: str) -> re.Pattern[str]:
    if name not in wording().cues:
        raise InputError(f"data/nepa/review/cues.toml has no cue called {name}.")
    return phrases(re.sub(r"@(\w+)", _spelled_out, wording().cues[name]))


def _spelled_out(reference: re.Match[str]) -> str:
    cue(reference[1])  # raises if there is none
    listed = filter(None, map(str.strip, re.split(r"[,\n]", wording().cues[reference[1]])))
    return f"(?:{'|'.join(listed)})"


def plain(text: str) -> str:
    """Text as cues are matched against it, each character in its place."""
    return text.replace("İ", "I").lower().replace("’", "'").replace("–", "-")
