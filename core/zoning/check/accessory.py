"""Garages, sheds, decks and accessory dwellings, some of whose limits are the main house's."""

from collections.abc import Iterator
from dataclasses import replace
from math import inf

from ..datafiles import read_toml
from ..dimensions.outbuildings import by_size
from ..districts import District
from ..plan import Plan, units_of
from ..verdicts import Verdict
from .building import coverage, in_square_feet
from .limits import Limit, Measured, judge, rule_of
from .side_yards import check_side_yards
from .table_limits import Tables

IN_THE_REAR_YARD = "It is taken to stand in the rear yard."
LARGEST_HOME = "It may not be larger than the largest home on the lot."


def check_accessory(plan: Plan, district: District) -> Iterator[Verdict]:
    building, is_a_home = plan.building, (plan.kind or "").startswith("adu")
    area = plan.floor_area if is_a_home else building.footprint or plan.floor_area
    tables = Tables(plan, district, by_size(plan.kind, area))
    size = Measured("floor_area", "Floor area", area, " sq ft", "building.floor_area")
    height = Measured("height", "Height", building.height, " ft", "building.height")
    verdicts = [_home_size(size, tables) if is_a_home else _outbuilding_size(size, tables)]
    verdicts.append(_home_coverage(tables) if is_a_home else _outbuilding_coverage(area, tables))
    if plan.kind != "adu_internal":
        verdicts += [judge(height, _heights(tables)), *_yards(tables)]
    yield from filter(None, verdicts)


def _outbuilding_size(size: Measured, tables: Tables) -> Verdict | None:
    limits = tables.limits("floor_area")
    if tables.is_at_a_house is False:  # the caps are for the lots of houses and duplexes
        limits = [Limit.of("max", None, each.citation) for each in limits]
    return judge(size, limits)


def _outbuilding_coverage(area: float | None, tables: Tables) -> Verdict | None:
    if not (percent := tables.limit("lot_coverage", "max")):
        return None
    limit, small = in_square_feet(percent, tables), _outbuildings("small_lot")
    if tables.kind == "garage" and limit.strict < small["sq_ft"]:
        lenient, why = max(limit.lenient, small["sq_ft"]), "the small lot exception"
        limit = Limit("max", lenient, small["sq_ft"], str(small["citation"]), limit.missing, why)
    verdict = judge(coverage(area), [limit])
    return verdict and replace(verdict, note="Other outbuildings on the lot count too.")


def _home_size(size: Measured, tables: Tables) -> Verdict | None:
    existing, limits = tables.plan.proposal.existing, tables.limits("floor_area")
    rows = tables.plan.existing_uses
    whole = existing.floor_area or sum(row.floor_area or 0 for row in rows)
    if not whole:
        verdict = judge(size, limits)
        return verdict and replace(verdict, note=LARGEST_HOME)
    homes = sum(units_of(row) or 0 for row in rows) or 1
    left = whole - (size.figure or 0) if tables.kind == "adu_internal" else whole
    why, citation = "the largest home", limits[0].citation
    limits.append(Limit("max", whole, max(left, whole / 2) / homes, citation, why=why))
    if tables.kind == "adu_internal" and existing.footprint:
        limits.append(Limit.of("max", existing.footprint, citation, why="the first floor"))
    return judge(size, _tightest(limits))


def _home_coverage(tables: Tables) -> Verdict | None:
    """A second home and its house are held together to the main building's coverage."""
    plan, rule = tables.plan, rule_of("second_home")
    before, added = plan.proposal.existing.footprint, plan.building.footprint
    main = Tables(plan, tables.district, "house")
    percent = main.limit("lot_coverage", "max")
    if not (before and added and percent) or plan.kind == "adu_internal":
        return None
    if main.columns[0] in rule["columns"] + rule["at_a_cost"]:
        sure = rule["percent"] if main.columns[0] in rule["columns"] else 0
        lenient, strict = percent.lenient + rule["percent"], percent.strict * (100 + sure) / 100
        percent = Limit("max", lenient, strict, rule["citation"], note=rule["text"])
    measured = replace(coverage(before + added), title="Lot coverage, with the house")
    return judge(measured, [in_square_feet(percent, tables)])


def _heights(tables: Tables) -> list[Limit]:
    limits, house = tables.limits("height"), tables.plan.proposal.existing.height
    cells = tables.cells("height", "max")
    if held := [cell for cell in cells if cell.rule.like_the_house]:
        why, citation = "the main building's height", held[0].row["citation"]
        lenient = house if house and len(held) == len(cells) else inf
        missing = (tables.choosing if house else "existing.height",)
        limits.append(Limit("max", lenient, house or 0, citation, missing, why))
    return _tightest(limits)


def _yards(tables: Tables) -> Iterator[Verdict | None]:
    """A front or side street setback is judged only if given, as few outbuildings are near one."""
    setbacks, existing = tables.plan.building.setbacks, tables.plan.proposal.existing.setbacks
    for yard in ("front", "side_street", "rear"):
        figure, name = getattr(setbacks, yard), f"{yard}_setback"
        limits = [each for each in tables.limits(name) if each.bound == "min"]
        if any(cell.rule.like_the_house for cell in tables.cells(name, "min")):
            house, path = getattr(existing, yard), f"existing.setbacks.{yard}"
            citation, why = limits[0].citation, "the main building's"
            known = house is not None and Limit.of("min", house, citation, why=why)
            limits = [known or Limit.unknown("min", citation, path, why)]
        title = name.replace("_", " ").capitalize()
        if figure is not None or yard == "rear":
            yield judge(Measured(name, title, figure, " ft", f"building.setbacks.{yard}"), limits)
    if tables.kind == "adu_attached":
        yield check_side_yards(Tables(tables.plan, tables.district, "house"))
    elif limit := tables.limit("side_setback", "min", "rear_yard"):
        nearest = min(setbacks.side, default=None)
        side = Measured("side_setback", "Side setback", nearest, " ft", "building.setbacks.side")
        verdict = judge(side, [limit])
        is_assumed = (
            verdict
            and setbacks.side
            and any(c.variant for c in tables.cells("side_setback", "min"))
        )
        yield replace(verdict, note=IN_THE_REAR_YARD) if verdict and is_assumed else verdict


def _tightest(limits: list[Limit]) -> list[Limit]:
    """Without any maximum that another makes needless, the lowest first."""
    most = sorted(
        (e for e in limits if e.bound == "max"), key=lambda each: (each.lenient, each.strict)
    )
    needed = [each for each in most[1:] if each.strict < most[0].strict]
    return [*(each for each in limits if each.bound == "min"), *most[:1], *needed]


def _outbuildings(name: str) -> dict[str, float]:
    return dict(read_toml("dimensions/outbuildings.toml")[name])
