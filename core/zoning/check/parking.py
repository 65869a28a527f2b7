"""The car and bicycle spaces provided, against those required."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import inf

from ..districts import District
from ..figures import capitalized, listed
from ..parking.bicycles import SPECIAL_USES, TERMS, hold_to_ceiling
from ..parking.cars import NUMBER_OF_BICYCLES, NUMBER_OF_CARS, is_exempt, most_spaces
from ..parking.credits import after_credits, credits_in_reach
from ..parking.ratios import Column, Need, work_out
from ..plan import Plan
from ..proposal import Use
from ..verdicts import NOT_STATED, Verdict
from .limits import Limit, Measured, either, judge, rule_of, sized

SPACES = " spaces"


def check_cars(plan: Plan, district: District, transit: bool | None) -> Verdict | None:
    """`transit` says whether the site is known to qualify for the transit reduction."""
    proposal, existing = plan.proposal, plan.proposal.existing
    provided = proposal.parking_spaces
    if not plan.uses or (plan.work == "accessory" and provided is None):
        return None
    if provided is None and plan.work in ("addition", "change_of_use"):
        provided = existing.parking_spaces
    measured = Measured("parking", "Car spaces", provided, SPACES, "parking_spaces")
    if is_exempt(district):
        return Verdict("parking", measured.title, "pass", "none", _shown(provided), NUMBER_OF_CARS)
    rows = [*plan.uses.values(), *(plan.existing_uses if plan.work == "accessory" else ())]
    needs = [work_out("car", row.occupancy(row.use), district) for row in _sized(rows, plan)]
    credits, too_far = credits_in_reach(proposal.credits, district, transit)
    table = _sum_of(needs, list(plan.uses), NUMBER_OF_CARS)
    least = _for_a_standing_building(table, plan, district)
    uncredited = least.strict
    least = replace(
        least,
        lenient=after_credits(least.lenient, credits, transit),
        strict=inf if least.strict == inf else after_credits(least.strict, credits, transit),
    )
    least = (
        replace(least, why=f"{uncredited:,.0f} before credits")
        if least.strict < uncredited
        else least
    )
    most = most_spaces(needs)
    if most is not None and plan.work != "new":
        most = max(most, existing.parking_spaces or 0)  # spaces that are there may stay
    verdict = judge(measured, [least, Limit.of("max", most, NUMBER_OF_CARS)])
    if verdict is None or verdict.status != "fail" or provided is None:
        return verdict
    if provided >= least.lenient:
        is_retail = any(need.rule.max_ratio for need in needs)
        return replace(verdict, relief="parking_excess" if is_retail else verdict.relief)
    notes = [verdict.note, *too_far]
    with_transit = after_credits(
        least.lenient, credits.model_copy(update={"transit": True}), transit
    )
    if not credits.transit and with_transit < least.lenient:
        site = "The site qualifies for the" if transit else "Near a bus stop, the"
        link = ", which" if transit else ""
        notes.append(f"{site} transit reduction{link} would make it {with_transit:,}.")
    notes.append("Curb, shared, leased and public spaces nearby can count.")
    return replace(verdict, note=" ".join(filter(None, notes)), relief="parking_reduction")


def check_bicycles(plan: Plan, district: District, special: Sequence[str]) -> Iterator[Verdict]:
    """`special` are the uses that need the board, which then sets their spaces."""
    before = {row.use for row in plan.existing_uses}
    is_unchanged = plan.work == "change_of_use" and {r.use for r in plan.uses.values()} <= before
    if not plan.uses or plan.work == "accessory" or is_unchanged:
        return
    rows = {
        n: row
        for n, row in zip(plan.uses, _sized(list(plan.uses.values()), plan), strict=True)
        if row.use not in special
    }
    paths: dict[Column, str] = {"long_term": "bike_long", "short_term": "bike_short"}
    if not rows:
        given = [
            f"{n:,} {TERMS[c]}"
            for c, p in paths.items()
            if (n := getattr(plan.proposal, p)) is not None
        ]
        yield Verdict(
            "bicycle_parking",
            "Bicycle spaces",
            "not_applicable",
            "as the board decides",
            listed(given) or NOT_STATED,
            SPECIAL_USES,
        )
        return
    for column, path in paths.items():
        needs = [work_out(column, row.occupancy(row.use), district) for row in rows.values()]
        for need in needs:
            hold_to_ceiling(column, need)
        title = f"Bicycle spaces, {TERMS[column]}"
        measured = Measured("bicycle_parking", title, getattr(plan.proposal, path), SPACES, path)
        if verdict := judge(measured, [_sum_of(needs, list(rows), NUMBER_OF_BICYCLES)]):
            yield verdict


def _sized(rows: list[Use], plan: Plan) -> list[Use]:
    """A building's only use fills it."""
    whole = plan.building.floor_area
    if len(rows) == 1 and whole and not rows[0].floor_area:
        return [rows[0].model_copy(update={"floor_area": whole})]
    return rows


def _sum_of(needs: list[Need], places: list[int], citation: str) -> Limit:
    known = sum(need.least or 0 for need in needs)
    missing = [
        f"uses.{n}.{need.missing}" for n, need in zip(places, needs, strict=False) if need.missing
    ]
    reason = next((need.reason for need in needs if need.reason), "")
    if not (missing or reason):
        return Limit.of("min", known, citation)
    why = "a number that goes by the use's size" if missing else "what the board sets"
    why = f"more, by {'the size of a use' if missing else 'the board'}" if known else why
    note = f"{capitalized(reason)}." if reason else ""
    return Limit("min", known, inf, citation, tuple(missing), why, note)


def _for_a_standing_building(table: Limit, plan: Plan, district: District) -> Limit:
    """An old shortfall stays, and only the rise in what is needed must be added."""
    existing = plan.proposal.existing
    if plan.work not in ("addition", "change_of_use") or table.is_none or table.strict == inf:
        return table
    rule = rule_of("added_floor_parking" if plan.work == "addition" else "changed_use_parking")
    earlier = _needed_before(plan, district)
    if earlier is None:
        path = (
            "existing.floor_area"
            if plan.existing_uses or plan.work == "addition"
            else "existing.uses"
        )
        return replace(table, lenient=0, missing=(path,), note=rule["text"])
    rise, spaces = max(table.strict - earlier, 0), existing.parking_spaces
    why = f"{table.strict:,.0f} by the table, {earlier:,} before"
    ends = (
        [rise, table.strict if rise else 0]
        if spaces is None
        else [min(spaces + rise, table.strict)] * 2
    )
    kept = Limit(
        "min", ends[0], ends[1], rule["citation"], ("existing.parking_spaces",), why, rule["text"]
    )
    built, cutoff = existing.year_built, rule.get("built_before")
    if not (cutoff and rise) or (built and built < cutoff):
        return kept
    if built and built > cutoff:
        return replace(
            table, note="Spaces that the old use lawfully lacked can be claimed as a credit."
        )
    return either([kept, table], "existing.year_built")


def _needed_before(plan: Plan, district: District) -> int | None:
    existing = plan.proposal.existing
    is_addition = plan.work == "addition"
    rows = plan.existing_uses or [Use(use=row.use) for row in plan.uses.values() if is_addition]
    whole = existing.floor_area or (None if is_addition else plan.floor_area)
    if len(rows) == 1 and not rows[0].floor_area:
        rows = [rows[0].model_copy(update={"floor_area": whole})]
    needs = [work_out("car", row.occupancy(row.use), district) for row in rows]
    is_known = needs and not any(need.missing for need in needs)
    return sum(need.least or 0 for need in needs) if is_known else None


def _shown(spaces: int | None) -> str:
    return NOT_STATED if spaces is None else sized(spaces, SPACES)
