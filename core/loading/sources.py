"""What can be fetched from the publishers: data/sources.toml, and the City's overlay layers."""

import datetime
import re
import tomllib
from collections.abc import Sequence
from functools import cache
from typing import ClassVar, Literal

from pydantic import BaseModel

from ..briefing import Domain
from ..errors import InputError, ServiceError
from ..geo.catalogue import catalogue as layer_catalogue
from ..settings import DATA

GROUPS = {
    "cfr": "Federal regulations",
    "statutes": "Federal statutes",
    "directives": "Forest Service directives",
    "ordinance": "Milwaukee zoning code",
    "maps": "Milwaukee maps",
}


class Item(BaseModel, extra="forbid", frozen=True):
    """One download."""

    group: ClassVar[str]
    domain: ClassVar[Domain] = "nepa"

    @property
    def name(self) -> str:
        raise NotImplementedError

    @property
    def link(self) -> str:
        """Where a person can get it in a browser, as a file the library reads."""
        return ""


class CfrPart(Item, frozen=True):
    group = "cfr"
    title: int
    part: str
    subject: str
    subtitle: str = ""
    date: datetime.date | None = None

    @property
    def name(self) -> str:
        return f"{self.title} CFR {self.part}"


class CodeTitle(Item, frozen=True):
    group = "statutes"
    title: int
    acts: dict[str, tuple[str, ...]]

    @property
    def name(self) -> str:
        return f"{self.title} U.S.C."

    @property
    def sections(self) -> dict[str, str]:
        """Each section's number, and the act it belongs to."""
        return {section: act for act, sections in self.acts.items() for section in sections}


class Directive(Item, frozen=True):
    group = "directives"
    citation: str
    subject: str
    urls: tuple[str, ...]
    withdrawn: bool = False

    @property
    def name(self) -> str:
        return self.citation

    @property
    def link(self) -> str:
        return self.urls[0]


class Subchapter(Item, frozen=True):
    group = "ordinance"
    domain = "zoning"
    number: int
    subject: str
    files: tuple[str, ...]

    @property
    def name(self) -> str:
        return f"Chapter 295 subchapter {self.number}"

    @property
    def urls(self) -> list[str]:
        return [sources().services.ordinance + file for file in self.files]

    @property
    def link(self) -> str:
        return self.urls[0]


class CityLayer(Item, frozen=True):
    """A layer that is downloaded from the City's map server."""

    group = "maps"
    domain = "zoning"
    layer: str
    credit: str

    @property
    def name(self) -> str:
        return self.layer


class Dataset(CityLayer, frozen=True):
    """A layer that the City publishes as one file."""

    subject: str
    url: str
    fields: tuple[str, ...]

    @property
    def link(self) -> str:
        return self.url

    @property
    def file(self) -> str:
        return self.url.rpartition("/")[2]


class Services(BaseModel, extra="forbid", frozen=True):
    ecfr: str
    us_code: str
    ordinance: str


class Sources(BaseModel, extra="forbid", frozen=True):
    format: Literal[1]
    services: Services
    cfr: tuple[CfrPart, ...]
    statute: tuple[CodeTitle, ...]
    directive: tuple[Directive, ...]
    subchapter: tuple[Subchapter, ...]
    dataset: tuple[Dataset, ...]

    @property
    def items(self) -> list[Item]:
        overlays = [
            CityLayer(layer=entry.name, credit=entry.publisher)
            for entry in layer_catalogue().of("zoning")
            if entry.role == "overlay" and entry.services
        ]
        documents = (*self.cfr, *self.statute, *self.directive, *self.subchapter)
        return [*documents, *self.dataset, *overlays]

    def chosen(self, names: Sequence[str]) -> list[Item]:
        """The items that `names` stand for, in the catalogue's order; all of them for none."""
        items = self.items
        for name in names:
            if not any(_answers_to(item, name) for item in items):
                raise InputError(
                    f"Nothing to sync is called “{name}”. Name a group ({', '.join(GROUPS)}), a "
                    "domain (zoning, nepa) or a source, such as “7 CFR 1b”, “FSM 2520” or parcels."
                )
        return [item for item in items if not names or any(_answers_to(item, n) for n in names)]


@cache
def sources() -> Sources:
    return Sources.model_validate(tomllib.loads((DATA / "sources.toml").read_text("utf-8")))


def confirm_identity(wanted: str, read_as: str) -> None:
    """A publisher's address can come to hold another document, or a notice that it has moved."""
    if read_as != wanted:
        raise ServiceError(f"The file that came does not read as {wanted}, but as {read_as}.")


def _answers_to(item: Item, name: str) -> bool:
    wanted = _words(name)
    starts_so = bool(wanted) and _words(item.name)[: len(wanted)] == wanted
    return starts_so or wanted in ([item.group], [item.domain])


def _words(name: str) -> list[str]:
    """Alike for "7 C.F.R. part 1b" and "7-cfr-1b"."""
    words = re.findall(r"[a-z0-9]+", name.lower().replace(".", ""))
    return [word for word in words if word != "part"]
