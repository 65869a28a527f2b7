"""What a column's heading says that it holds."""

import re
from typing import Literal

Role = Literal[
    "tax_key", "address", "site", "number", "suffix", "direction", "street", "street_type",
    "unit", "city", "state", "zip", "",
]  # fmt: skip

_OF_THE_SITE = "site|situs|prop(?:erty)?|parcel|project|physical|location|building|full"
_NUMBER = "(?:number|num|nbr|nr|no|#)"
_ADDRESS = "(?:add?ress?(?:es)?|addr)"
# Each is matched against a heading without its spaces: "House No." is houseno.
PATTERNS: dict[Role, str] = {
    "tax_key": f"(?:tax(?:key|parcel)|parcel|apn|pin|key)(?:id|key|{_NUMBER})?s?|taxid",
    "address": f"(?:street)?{_ADDRESS}(?:(?:line)?1)?",
    "site": "sites?|location|property|premises",  # as often a name as an address
    "number": f"(?:house|hse|street|st|{_ADDRESS})?{_NUMBER}(?:lo|low)?|house|streetnumb",
    "suffix": f"(?:house|hse)?{_NUMBER}?(?:suffix|sfx)",
    "direction": "(?:street|st|s|pre)?(?:dir|dire|direction(?:al)?)|prefix",
    "street": "street(?:name)?|stname",
    "street_type": "(?:street|st)?type|(?:street|st)(?:suffix|sfx)",
    "unit": f"(?:unit|apt|apartment|suite){_NUMBER}?|{_ADDRESS}(?:line)?2",
    "city": "(?:city|town|municipality|muni)(?:name)?|citystate(?:zip)?",
    "state": "state|st",
    "zip": "(?:geo)?(?:zip|postal|post)(?:code|5)?",
}
ROLES = {role: re.compile(f"(?:{_OF_THE_SITE})*(?:{it})") for role, it in PATTERNS.items()}
SOMEONE_ELSES = re.compile(
    r"(?:owners?|mail(?:ing)?|bill(?:ing)?|contact|applicant|agent|taxpayer|buyer|seller)+"
)


def role_of(heading: str) -> Role:
    """The same for "Owner city" as for "City": `is_someone_elses` tells them apart."""
    squashed = SOMEONE_ELSES.sub("", _squashed(heading))
    if _squashed(heading).startswith("email"):
        return ""
    return next((role for role, pattern in ROLES.items() if pattern.fullmatch(squashed)), "")


def is_someone_elses(heading: str) -> bool:
    return bool(SOMEONE_ELSES.search(_squashed(heading)))


def is_the_sites(heading: str) -> bool:
    return bool(re.match(_OF_THE_SITE, _squashed(heading)))


def _squashed(heading: str) -> str:
    return re.sub(r"\(.*?\)|[^a-z\d#]", "", heading[:60].lower())
