"""The questions that come before a design: how much land, which districts, and how many lots."""

from collections import defaultdict
from math import floor

from ...briefing import Finding, Table
from ...law.library import Library
from ...results import Standing
from ..districts import District, base_districts
from ..figures import capitalized, counted, listed, written
from ..plan import Plan, units_of
from ..proposal import Proposal, Use
from ..uses.table import use_named
from ..worksheet import Worksheet
from .analysis import Analysis, analyse
from .card import STANDING_MARKS, USE_MARKS, USE_WORDS, WORDS, cite
from .limits import rule_of
from .lot import land_needed
from .table_limits import Tables
from .wording import use_sentence

SIGNS = {"pass": "✓", "fail": "✕", "unknown": "?", "not_applicable": "–"}
SQUARE_FEET_AN_ACRE = 43_560
STANDINGS: dict[Standing, tuple[str, str]] = {  # its words, and its shade on the map
    "by_right": ("By right", "permitted"),
    "unknown": ("Depends", "limited"),
    "needs_approval": ("Needs approval", "special"),
    "not_allowed": ("Not allowed", "prohibited"),
}


def land_for(proposal: Proposal, district: District, library: Library) -> Finding:
    plan, sheet = Plan(proposal), Worksheet(district, library)
    tables, analysis = Tables(plan, district, plan.kind), analyse(proposal, district)
    units = counted(sum(units_of(row) or 0 for row in plan.uses.values()), "unit")
    limits = [
        e for e in (land_needed(tables), tables.limit("lot_area", "min")) if e and not e.is_none
    ]
    barred = [
        use_sentence(u, district) for u in analysis.uses if u.outcome in ("prohibited", "special")
    ]
    for cell in (*tables.cells("lot_area_per_unit", "min"), *tables.cells("lot_area", "min")):
        cell.cite(sheet)
    sheet.cite(*(each.citation for use in analysis.uses for each in use.unmet))
    sheet.result |= {"measure": "lot_area", "bound": "min", "unit": "sqft"}
    if not limits:
        sheet.result |= {"lot_area_needed": None, "value": None, "no_limit": True}
        sheet.cite(*(c.row["citation"] for c in tables.cells("height", "max")))
        free = f"{district} sets no lot area for {units}. Its other standards limit the building."
        return sheet.finding(" ".join([*barred, free]), relevance=1.0)
    limit = max(limits, key=lambda each: each.strict)
    sheet.result |= {"lot_area_needed": int(limit.strict), "value": int(limit.strict)}
    acres = f"about {limit.strict / SQUARE_FEET_AN_ACRE:.2f} acres"
    sentences = [
        f"For {units} in {district}, the lot must have {limit.in_words(' sq ft')}, {acres}."
    ]
    if area := proposal.site.area:
        short = limit.strict - area
        sentences.append(
            f"This one has {written(area)}"
            + (f", {written(short)} too few." if short > 0 else ", which is enough.")
        )
    sheet.explain("Height, setbacks and parking may call for more.")
    is_barred = analysis.use_outcome == "prohibited"
    return sheet.finding(
        " ".join([*barred, *sentences] if is_barred else [*sentences, *barred]), relevance=1.0
    )


def districts_for(proposal: Proposal, library: Library) -> Finding:
    """Holds the plan, on the lot as described, to every base district."""
    analyses = [analyse(proposal, district) for district in base_districts()]
    groups: dict[tuple[Standing, str], list[str]] = defaultdict(list)
    for each in sorted(analyses, key=lambda each: list(STANDINGS).index(each.standing)):
        groups[each.standing, _obstacles(each)].append(each.district.code)
    rows = [
        [STANDINGS[standing][0], ", ".join(codes), why] for (standing, why), codes in groups.items()
    ]
    marks = [STANDING_MARKS[standing] for standing, _ in groups]
    codes = {s: [a.district.code for a in analyses if a.standing == s] for s in STANDINGS}
    sentences = [
        f"On the facts given, nothing bars this plan in {listed(codes['by_right'])}."
        if codes["by_right"]
        else "No district takes this plan by right on the facts given.",
        f"In {listed(codes['unknown'])} it depends on facts still missing."
        * bool(codes["unknown"]),
        f"It needs a variance or special use permit in {len(codes['needs_approval'])} more."
        * bool(codes["needs_approval"]),
    ]
    sheet = Worksheet(analyses[0].district, library)
    for each in {
        a.district.family: a for a in analyses if a.standing == "by_right"
    }.values() or analyses[:1]:
        cite(each, sheet, 2)
    return Finding(
        summary=" ".join(filter(None, sentences)),
        detail="Standards with no figure proposed are not counted.",
        tables=[
            Table(
                title="This plan by district",
                columns=["Result", "Districts", "What stands in the way"],
                rows=rows,
                marks=marks,
                leads=True,
            )
        ],
        result={
            "outcomes": {each.district.code: each.standing for each in analyses},
            "shading": {each.district.code: STANDINGS[each.standing][1] for each in analyses},
        },
        references=sheet.references_as_cited,
        steps=[f"Checked the plan in each of {len(analyses)} base districts."],
        relevance=1.0,
    )


def lots_from(proposal: Proposal, district: District, library: Library) -> Finding:
    """Side by side along the street, each for the home proposed, or else for one house."""
    lot, sheet, rule = proposal.site, Worksheet(district, library), rule_of("splitting")
    homes = [row for row in proposal.named_uses if units_of(row) != 0] or [Use(use=rule["use"])]
    plan = Plan(
        Proposal(
            site=lot,
            uses=homes if homes[0].use != rule["in_a_row"] else [Use(use=homes[0].use, units=1)],
        )
    )
    tables = Tables(plan, district, plan.kind)
    areas = [e.strict for e in (tables.limit("lot_area", "min"), land_needed(tables)) if e]
    least = {
        "area": max(areas, default=0),
        "width": ((w := tables.limit("lot_width", "min")) and w.strict) or 0,
    }
    for measure in ("lot_area", "lot_width", "lot_area_per_unit"):
        for cell in tables.cells(measure, "min")[:1]:
            cell.cite(sheet)
    sheet.explain(rule["text"], rule["citation"])
    home = use_named(homes[0].use).spoken
    uses = analyse(plan.proposal, district).uses
    sheet.notices += [use_sentence(each, district) for each in uses if each.outcome != "by_right"]
    if not any(least.values()):
        return sheet.finding(
            f"{district} sets no least size for a lot, so zoning does not bar a split.",
            relevance=1.0,
        )
    needs = listed(
        [
            f"{written(n)} {unit}"
            for n, unit in zip(least.values(), ("sq ft", "ft of width"), strict=True)
            if n
        ]
    )
    each = f"In {district}, each lot for a {home} needs {needs}."
    if not lot.area:
        return sheet.asking(f"What are the lot's width and depth? {each}", "lot_area")
    given = {"area": lot.area, "width": lot.lot_width}
    most = (
        min(
            floor(round(size / least[name], 6))
            for name, size in given.items()
            if size and least[name]
        )
        if least["area"] or lot.lot_width
        else 0
    )
    if least["width"] and not lot.lot_width and (most > 1 or not least["area"]):
        return sheet.asking(f"How wide is the lot? {each}", "lot_width")
    sheet.result["most_lots"] = most
    size = f"{written(lot.area)} sq ft" + (
        f" and {written(lot.lot_width)} ft of width" if lot.lot_width else ""
    )
    verdict = (
        f"By size, the lot can be split into {'two' if most == 2 else f'as many as {most:,}'} lots."
        if most > 1
        else "The lot is too small to split."
    )
    return sheet.finding(f"{verdict} {each} This one has {size}.", relevance=1.0)


def comparison(cases: list[tuple[str, Analysis]]) -> Table:
    """One column for each district or site."""
    cells: dict[str, dict[str, str]] = defaultdict(dict)
    for name, analysis in cases:
        for use in analysis.uses:
            cells[use_named(use.use).name][name] = (
                f"{SIGNS[USE_MARKS[use.outcome]]} {USE_WORDS[use.outcome]}"
            )
        for each in analysis.verdicts:
            word = (
                f"{SIGNS[each.status]} {WORDS[each.status]}"
                if each.has_a_figure
                else "No figure given"
            )
            cells[each.title][name] = f"{word}\n{capitalized(each.required)}"
    names = [name for name, _ in cases]
    rows = [
        [title, *(by_case.get(name, "No rule") for name in names)]
        for title, by_case in cells.items()
    ]
    return Table(title="Side by side", columns=["Standard", *names], rows=rows, leads=True)


def in_brief(analysis: Analysis) -> str:
    obstacles = _obstacles(analysis).lower()
    words = {
        "by_right": "nothing checked bars it",
        "unknown": "it depends on",
        "needs_approval": "it needs approval for",
        "not_allowed": "the use is prohibited",
    }
    has_list = analysis.standing in ("unknown", "needs_approval")
    return f"{words[analysis.standing]} {obstacles}" if has_list else words[analysis.standing]


def _obstacles(analysis: Analysis) -> str:
    if analysis.standing == "not_allowed":
        return "The use"
    is_open = analysis.standing == "unknown"
    use = {"special": "the use", "depends": "the use's conditions" * is_open}.get(
        analysis.use_outcome or ""
    )
    verdicts = [v for v in analysis.having("unknown" if is_open else "fail") if v.has_a_figure]
    names = dict.fromkeys(filter(None, [use, *(each.title.lower() for each in verdicts)]))
    return capitalized(listed(list(names)))
