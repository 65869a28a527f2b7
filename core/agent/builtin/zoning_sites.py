"""Which lot or district a zoning message is about."""

from collections.abc import Sequence

from ...briefing import Finding, ToolCall
from ...reader.changes import Changes
from ...reader.labels import STATED
from ...reader.reading import Name, Reading
from ...text.tokens import Span
from ...zoning.places import Address, Code, Point, is_another_town
from ...zoning.proposal import Proposal
from ..tools.zoning.cards import no_such_district
from .advisor import call

FAMILIES = ("residential", "commercial", "downtown", "industrial")
MOST_COMPARED = 3
Mention = tuple[Span, Name]


class SiteMentions:
    def __init__(self, reading: Reading, places: Sequence[Mention], has_a_site: bool) -> None:
        meant = [each for each in places if each[1].is_meant]
        self.chance = 1.0
        if places and not meant and not has_a_site:  # a doubtful site is better than none
            meant = [max(places, key=lambda each: each[1].roles[STATED])]
        self.reading = reading
        self.spots = [(p, name) for p, name in meant if isinstance(p, Address | Point)]
        self.codes = [(p, name) for p, name in meant if isinstance(p, Code)]
        self.compared: list[tuple[str, Name]] = []
        self.towns = [name for name in reading.meant("town") if is_another_town(name.text)]
        passed_over = [name for _, name in places if name not in (n for _, n in meant)]
        for name in passed_over:
            self.chance *= 1 - name.roles[STATED] - name.roles["added"]
        if self.spots:
            self.chance *= _chance_meant(self.spots[0][1])

    @property
    def are_any(self) -> bool:
        return bool(self.spots or self.codes)

    def compare_addresses(self, *, has_a_parcel: bool) -> None:
        """Every address after the first, or added to the selected one, is to compare with."""
        is_added = has_a_parcel and all(name.role == "added" for _, name in self.spots)
        self.spots, others = self.spots[: not is_added], self.spots[not is_added :]
        self.compared = [(p.typed, name) for p, name in others if isinstance(p, Address)]

    def look_up(self) -> ToolCall | None:
        """The call that selects the parcel."""
        match self.spots[0][0] if self.spots else None:
            case Address(typed=typed):
                return call("geocode_address", address=typed)
            case Point(latitude=latitude, longitude=longitude):
                return call("query_zoning_at_point", latitude=latitude, longitude=longitude)
        return None

    def refusal(self) -> Finding | None:
        if self.towns and not any(code.district for code, _ in self.codes):
            summary = (
                f"{self.towns[0].text.title()} is outside the City of Milwaukee, whose zoning "
                "code is the only one held here. Ask that municipality."
            )
            return Finding(summary=summary, outcome="not_found")
        unknown = [code for code, _ in self.codes if not (code.district or code.family)]
        return no_such_district(unknown[0].typed) if unknown else None

    def edit(self, changes: Changes[Proposal], mapped: Sequence[str]) -> None:
        """Puts the districts named on the sheet. `mapped` are those of the selected parcel."""
        lot = changes.plan.site
        if compared_sites := self.compared[:MOST_COMPARED]:
            addresses = [typed for typed, _ in compared_sites]
            changes.put("site.other_sites", addresses, *(name for _, name in compared_sites))
        named = {code.district.code: name for code, name in self.codes if code.district}
        if named and lot.districts and all(name.role == "added" for name in named.values()):
            others = [
                code for code in dict.fromkeys([*lot.compared_with, *named]) if code != lot.district
            ]
            changes.put("site.compared_with", others[-MOST_COMPARED:], *named.values())
        elif named:
            first, *others = named
            is_mapped = [first] == list(mapped) and not others
            changes.put("site.district", None if is_mapped else first, named[first])
            compared = others[:MOST_COMPARED]
            changes.put("site.compared_with", compared, *(named[code] for code in compared))
            changes.put("site.family", None)
        elif (family := self._family()) and (self.codes or not (mapped or lot.district)):
            for field in ("site.district", "site.compared_with"):
                changes.put(field, None)
            changes.put("site.family", *family)

    def _family(self) -> tuple[str, Name] | None:
        coded = [(code.family, name) for code, name in self.codes if code.family]
        worded = [(name.label, name) for name in self.reading.meant(*FAMILIES)]
        return next(iter([*coded, *worded]), None)


def _chance_meant(name: Name) -> float:
    return name.roles[STATED] + name.roles["added"]
