"""Finding the fires, sectors and units that a message names."""

import re
from dataclasses import dataclass

from ..geo.atlas import Atlas
from ..text.tokens import Span

_ID = re.compile(r"\b(?:[a-z]{1,4}-\d{1,5}|\d{4}-[a-z]{5}-\d{6})\b(?![.,/]\d|-\w)", re.IGNORECASE)
# "The Cedar Creek Fire", or in lower case the few words between "the" and "fire".
_FIRE = re.compile(
    r"\b(?P<name>(?:\d{4} )?(?:(?!The |Post|Prescribed|Wildland)[A-Z]\w{1,20} ){1,3})"
    r"(?:[Ff]ire|[Bb]urn)\b"
    r"|\bthe (?P<typed>(?:\d{4} )?(?:(?!the )[a-z]{2,20} ){1,3}?)fire\b"
)
_SECTOR_PREFIXES = ("NW", "NE", "SW", "SE")


@dataclass(frozen=True)
class SiteName(Span):
    name: str
    is_id: bool = False


def find_site_names(text: str) -> list[SiteName]:
    """Whatever is spelled like an id or a fire's name, whether or not the map holds it."""
    names = [SiteName(*found.span(), found[0].upper(), True) for found in _ID.finditer(text)]
    names += [
        SiteName(*found.span(), (found["name"] or found["typed"]).strip())
        for found in _FIRE.finditer(text)
    ]
    return sorted(names, key=lambda name: name.start)


def held_name(site: SiteName, atlas: Atlas) -> str | None:
    """The name that the loaded map knows it by. NW-44 counts where there is an NW-1."""
    if site.is_id:
        prefix = site.name.partition("-")[0]
        is_like = prefix in _SECTOR_PREFIXES or atlas.feature(f"{prefix}-1") is not None
        return site.name if is_like or atlas.feature(site.name) else None
    fires = atlas.frame("fires")
    held = set(fires["name"].str.lower()) if fires is not None else set()
    words = site.name.lower().split()
    year = [word for word in words[:1] if word.isdecimal()]
    endings = (" ".join(words[at:]) for at in range(len(words)))
    return next((" ".join([name, *year]) for name in endings if name in held), None)
