"""One question about the proposal: the districts it is answered in, and the facts it rests on."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from ....briefing import Finding, ToolCall, Understood
from ....sheet import facts_of
from ....zoning.comparing import agree, side_by_side
from ....zoning.districts import District, base_districts
from ....zoning.figures import listed
from ....zoning.measuring.outline import Measuring
from ....zoning.overlays import on_site
from ....zoning.proposal import Proposal, Use
from ....zoning.site import ZonedParcel, left_to_the_map, site_of
from ...tool import Context
from .notes import ProposalNotes

Rule = Callable[[District, ZonedParcel | None], Finding]
WHICH_SITE = "Which property? Type its address, click it on the map, or give its zoning district."
LOT_SIZE = ("site.lot_area", "site.lot_width", "site.lot_depth")
AWAITED = {
    "address": "an address, a click on the map or a district code",
    "district": "the site's zoning district, which the City's zoning map shows",
    "use": "what the property will be used for",
    "floor_area": "the floor area in square feet (an estimate will do)",
    "lot_area": "the lot's area in square feet",
    "lot_width": "the lot's width in feet",
    "building": "the kind of building",
    "corner_lot": "whether the lot is on a corner",
    "near_residential": "whether the lot is near residential zoning",
}


@dataclass
class Inquiry:
    context: Context
    notes: ProposalNotes
    only: int | None = None  # the place of the one use asked about, if not all are
    assumed: dict[str, Any] = field(default_factory=dict)  # by the path that would state it
    awaited: list[str] = field(default_factory=list)  # paths that an answer ends by asking for
    is_citywide: bool = False  # the answer does not rest on the selected site
    _fields: list[str] = field(default_factory=list)
    _sites: dict[Measuring, ZonedParcel | None] = field(default_factory=dict)

    @property
    def proposal(self) -> Proposal:
        return self.notes.proposal

    @property
    def site(self) -> ZonedParcel | None:
        """Measured again if the sheet has since changed its front."""
        measuring = Measuring.of(self.proposal)
        if measuring not in self._sites:
            self._sites[measuring] = site_of(
                self.context.feature, self.context.atlas, self.proposal
            )
        return self._sites[measuring]

    @property
    def uses(self) -> dict[int, Use]:
        """The uses asked about, by their place on the sheet."""
        rows = enumerate(self.proposal.uses)
        return {place: row for place, row in rows if row.use and self.only in (None, place)}

    @property
    def districts(self) -> list[District]:
        typed = [d for code in self.proposal.site.districts if (d := District.parse(code))]
        return typed or [district for district, _ in (self.site.districts if self.site else [])]

    @property
    def is_on_site(self) -> bool:
        """False with no parcel selected, and when the question has moved to another district."""
        if self.site is None:
            return False
        mapped = {code for each, _ in self.site.districts for code in (each.code, each.base)}
        return not mapped or any(each.code in mapped for each in self.districts)

    def rests_on(self, *fields: str) -> None:
        """Names facts, or whole parts of the sheet, for the card to read back."""
        self._fields += fields

    def in_each_district(self, rule: Rule, family: str | None = None) -> Finding:
        """Applies a rule in the districts named, or else in those of the selected site.

        With neither, a rule that is the same throughout a family of districts is still answered.
        """
        site, districts = self.site, self.districts
        self.rests_on("site.district", "site.compared_with")
        if self.proposal.site.district:
            return compared([("", self._in_named(district, rule)) for district in districts])
        if site and districts:
            return _across_the_lot(site, rule)
        if finding := _throughout(self.proposal.site.family or family, rule):
            self.rests_on("site.family")
            return finding
        if site is None:
            return Finding.asking(WHICH_SITE, "address")
        question = (
            f"The zoning of {site.address} is not in the map data held here. If you know its "
            "district, type it (such as RT4 or LB2); the City's zoning map shows it."
        )
        return on_site(Finding.asking(question, "district"), site)

    def close(self, question: ToolCall, finding: Finding) -> Finding:
        """Reads the facts back on the finding, and remembers the question."""
        held = facts_of(self.proposal)
        paths = [p for name in self._fields for p in held if f"{p}.".startswith(f"{name}.")]
        self.notes.read_back(finding, list(dict.fromkeys(paths)), self._from_the_map())
        assumed = {path: value for path, value in self.assumed.items() if path not in paths}
        finding.understood += [self.notes.fact(path, v, "assumed") for path, v in assumed.items()]
        if self.context.editor == "reader":
            self._without_nagging(finding)
        self.notes.note(question, finding, self.context.conversation)
        self.notes.waiting += [
            path if path.startswith("answers.") else path.rpartition(".")[2]
            for path in self.awaited
        ]
        self.notes.keep(self.context.conversation)
        return finding

    def _in_named(self, district: District, rule: Rule) -> Finding:
        site = self.site
        if site is None:
            return rule(district, None)
        mapped = [each for each, _ in site.districts]
        if same := next((d for d in mapped if district.code in (d.code, d.base)), None):
            return on_site(rule(same, site), site)
        if mapped:
            finding = rule(district, None)
            finding.notices.append(
                f"This answer is for {district}, as you asked. The selected site, {site.address}, "
                f"is zoned {listed([each.code for each in mapped])}."
            )
            return finding
        finding = rule(district, site)
        finding.notices.append(
            f"{district} is the district you gave; the map data cannot confirm it."
        )
        return on_site(finding, site)

    def _from_the_map(self) -> list[Understood]:
        site, lot = self.site, self.proposal.site
        if site is None or not self.is_on_site or self.is_citywide:
            return []
        codes = [district.code for district, _ in site.districts]
        outline = None if lot.front else site.outline
        mapped = {
            "site.district": None if lot.district else " and ".join(codes) or None,
            **{f"site.{name}": value for name, value in left_to_the_map(lot, site).items()},
            "site.front": outline.front if outline and outline.other_fronts else None,
        }
        known = {path: v for path, v in mapped.items() if v is not None and path in self._fields}
        known = {"site.address": site.address} | known
        return [self.notes.fact(path, value, "map") for path, value in known.items()]

    def _without_nagging(self, finding: Finding) -> None:
        """A question is put once. After that the card says what the answer is waiting for."""
        missing = finding.result.get("missing")
        if not missing:
            self.notes.asked = [name for name in self.notes.asked if name == "corner_lot"]
        elif missing[0] not in self.notes.asked:
            self.notes.asked.append(missing[0])
        elif "choices" not in finding.result:
            needs = [AWAITED.get(n, f"the number of {n.replace('_', ' ')}") for n in missing]
            finding.summary = f"The answer depends on {listed(needs)}. Send that when you have it."


def compared(cases: list[tuple[str, Finding]], lead: str = "") -> Finding:
    """One card for several cases, or the question that one of them needs answered first."""
    findings = [finding for _, finding in cases]
    if asking := next((each for each in findings if each.outcome == "needs_input"), None):
        return asking
    finding = side_by_side(cases, lead)
    if len(cases) > 1 and not agree(findings):
        finding.specificity, finding.result["differs"] = 1 / len(cases), True
    return finding


def _across_the_lot(site: ZonedParcel, rule: Rule) -> Finding:
    cases = [(f"{d} ({share:.0%} of the lot)", rule(d, site)) for d, share in site.districts]
    finding = compared(cases, "This lot lies in more than one district.")
    if len(cases) > 1 and finding.outcome != "needs_input":
        finding.result["districts"] = {d.code: round(share, 3) for d, share in site.districts}
    return on_site(finding, site)


def _throughout(family: str | None, rule: Rule) -> Finding | None:
    """The answer that every district of the family gives, if they all give the same."""
    first: Finding | None = None
    for district in (each for each in base_districts() if each.family == family):
        finding = rule(replace(district, spoken=f"every {family} district"), None)
        first = first or finding
        if finding.outcome != "answered" or finding.summary != first.summary:
            return None
    if first:
        first.facts = [fact for fact in first.facts if fact.label != "District"]
        first.result.pop("district", None)
        first.steps.append(f"Checked that every {family} district gives this answer.")
    return first
