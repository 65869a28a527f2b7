"""A citation as a value: its one spelling, its place in the hierarchy and its publisher."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from ..briefing import Domain
from .spellings import Code, spot

PREFACE = re.compile(r"(?i)(?:[\s§(.,]|see|former|milwaukee|code|mco|sections?|ss){0,40}")
DIRECTIVES = "https://www.fs.usda.gov/about-agency/regulations-policies/national-directives"
CITY_CLERK = "https://city.milwaukee.gov/ImageLibrary/Groups/ccClerk/Ordinances/Volume-2/"


@dataclass(frozen=True, slots=True)
class Citation:
    """`title` is the number before the code's name, or the ordinance chapter or handbook.

    `path` runs from the widest unit down: ("403", "2", "a"), ("402", "14", "b"), ("4336a", "e").
    A directive's number holds its own hierarchy, so its path has one element: ("2670.31",).
    """

    code: Code
    title: str
    path: tuple[str, ...]
    through: str = ""  # the last of a run of CFR parts, as in 40 CFR 1500-1508

    @staticmethod
    def parse(text: str) -> "Citation | None":
        """The citation that `text` opens with. To look inside a sentence, `find_citations`."""
        first = next(spot(text), None)
        # "Forest Plan, Consultation under 50 CFR 402" cites the plan, not the regulation.
        return Citation(*first.value) if first and PREFACE.fullmatch(text, 0, first.start) else None

    def __str__(self) -> str:
        first = self.path[0] if self.path else ""
        match self.code:
            case "ordinance":
                return "-".join((self.title, *self.path))
            case "usc":
                return f"{self.title} U.S.C. {first}{_bracketed(self.path[1:])}"
            case "cfr" if self.through:
                return f"{self.title} CFR {first}-{self.through}"
            case "cfr":
                return f"{self.title} CFR {'.'.join(self.path[:2])}{_bracketed(self.path[2:])}"
            case "fsm":
                return f"FSM {first}"
            case "fsh" if first:
                return f"FSH {self.title} {_handbook_unit(first)}. {first}"
            case "fsh":
                return f"FSH {self.title}"
            case "fr":
                return f"{self.title} FR {first}"
            case "eo":
                return f"E.O. {first}"

    @property
    def domain(self) -> Domain:
        return "zoning" if self.code == "ordinance" else "nepa"

    @property
    def parent(self) -> "Citation | None":
        if self.code in ("fsm", "fsh") and self.path:
            if wider := _wider_directive(self.path[0], 2 if self.code == "fsm" else 1):
                return replace(self, path=(wider,))
            return replace(self, path=()) if self.code == "fsh" else None
        return replace(self, path=self.path[:-1]) if len(self.path) > 1 else None

    @property
    def lineage(self) -> list["Citation"]:
        """Itself, then each wider unit in turn."""
        parent = self.parent
        return [self, *(parent.lineage if parent else [])]

    def contains(self, other: "Citation") -> bool:
        if self.through and (other.code, other.title) == (self.code, self.title):
            first, last = other.path[0], other.through or other.path[0]
            return first.isdigit() and (
                int(self.path[0]) <= int(first) <= int(last) <= int(self.through)
            )
        return self in other.lineage

    @property
    def section(self) -> "Citation":
        """What a reader takes in at once. Ordinance sections run to 30 pages, so a subsection."""
        return replace(self, path=self.path[: 2 if self.code in ("ordinance", "cfr") else 1])

    @property
    def part(self) -> "Citation":
        """The CFR part, manual chapter, handbook, or ordinance or US Code section."""
        if self.code == "fsm":
            return replace(self, path=(self.path[0][:3] + "0",))
        return replace(self, path=() if self.code == "fsh" else self.path[:1], through="")

    @property
    def url(self) -> str:
        match self.code:
            case "ordinance":
                subchapter = int(self.path[0]) // 100
                # The Clerk's file for subchapter 11 alone is named in capitals.
                return f"{CITY_CLERK}CH295-{'SUB' if subchapter == 11 else 'sub'}{subchapter}.pdf"
            case "usc":
                granule = f"USC-prelim-title{self.title}-section{self.path[0]}"
                return f"https://uscode.house.gov/view.xhtml?req=granuleid:{granule}&edition=prelim"
            case "cfr":
                title = f"https://www.ecfr.gov/current/title-{self.title}"
                if len(self.path) == 1:
                    return f"{title}/part-{self.path[0]}"
                section, paragraph = ".".join(self.path[:2]), _bracketed(self.path[2:])
                anchor = f"#p-{section}{paragraph}" if paragraph else ""
                return f"{title}/section-{section}{anchor}"
            case "fr":
                return f"https://www.federalregister.gov/citation/{self.title}-FR-{self.path[0]}"
            case "eo":
                return f"https://www.federalregister.gov/executive-order/{self.path[0]}"
            case "fsm" | "fsh":
                return DIRECTIVES


@dataclass(frozen=True, slots=True)
class Mention:
    citation: Citation
    start: int
    end: int


def find_citations(text: str) -> list[Mention]:
    """Every citation in `text`, in order. Each member of a list is a mention of its own."""
    return [Mention(Citation(*found.value), found.start, found.end) for found in spot(text)]


def _bracketed(labels: tuple[str, ...]) -> str:
    return "".join(f"({label})" for label in labels)


def _handbook_unit(number: str) -> Literal["ch", "sec"]:
    return "ch" if number.isdigit() and number.endswith("0") else "sec"


def _wider_directive(number: str, places: int) -> str:
    """2523.12a is in 2523.12, 2523.1, 2523, 2520 and 2500: drop a decimal, then zero `places`."""
    if "." in number:
        return number[:-1].removesuffix(".")
    for zeros in range(1, places + 1):
        if number[-zeros] != "0":
            return number[:-zeros] + "0" * zeros
    return ""
