"""What a check comes to on one lot."""

from dataclasses import dataclass, field

from ...results import Standing
from ..check.analysis import Analysis
from ..figures import capitalized, listed
from ..proposal import too_large_for

STANDINGS: dict[Standing, str] = {
    "by_right": "By right",
    "needs_approval": "Needs approval",
    "not_allowed": "Not allowed",
    "unknown": "Unknown",
}
Bar = tuple[str, str]  # a standard's name, and its title
PROHIBITED, SPECIAL = ("use", "Prohibited use"), ("special_use", "Special use")
TOO_SMALL = ("lot_size", "Lot smaller than the building")


@dataclass(frozen=True)
class LotOutcome:
    standing: Standing
    bars: tuple[Bar, ...] = ()
    doubt: str = ""  # why it is unknown
    waits_on: str = ""  # the path of the fact that would next decide its use
    unjudged: tuple[str, ...] = ()  # standards with a figure proposed, that the map cannot settle
    analysis: Analysis | None = field(default=None, compare=False)  # of a lot with this outcome

    @property
    def why(self) -> str:
        titles = [title.lower() for _, title in self.bars]
        reasons = [capitalized(listed(titles)) or self.doubt]
        reasons += [f"Not judged: {listed(self.unjudged).lower()}"] * bool(self.unjudged)
        return ". ".join(filter(None, reasons))


NO_ZONING = LotOutcome("unknown", doubt="Zoning not known")
NO_TABLES = LotOutcome("unknown", doubt="Its district has its own plan, and no table")
SPLIT = LotOutcome("unknown", doubt="It lies in districts that differ")
NO_AREA, CONDITIONS = "Lot area not known", "The use's conditions decide"


def outcome_of(analysis: Analysis) -> LotOutcome:
    """By right means that the use is, and that no standard fails."""
    if analysis.use_outcome == "prohibited":
        return LotOutcome("not_allowed", (PROHIBITED,), analysis=analysis)
    if too_large_for(analysis.plan.proposal):
        return LotOutcome("not_allowed", (TOO_SMALL,), analysis=analysis)
    bars = [SPECIAL] * (analysis.use_outcome == "special")
    bars += {each.standard: each.title for each in analysis.having("fail")}.items()
    if bars:
        return LotOutcome("needs_approval", tuple(bars), analysis=analysis)
    unknown = analysis.having("unknown")
    of_the_use = [path for use in analysis.uses for path in use.missing]
    if "site.lot_area" in (*of_the_use, *(path for each in unknown for path in each.missing)):
        return LotOutcome("unknown", doubt=NO_AREA, analysis=analysis)
    if analysis.use_outcome == "depends":
        path = next(iter(of_the_use), "")
        return LotOutcome("unknown", doubt=CONDITIONS, waits_on=path, analysis=analysis)
    unjudged = tuple(dict.fromkeys(each.title for each in unknown if each.has_a_figure))
    return LotOutcome("by_right", unjudged=unjudged, analysis=analysis)
