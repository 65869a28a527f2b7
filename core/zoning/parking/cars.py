"""How many car and bicycle spaces a site needs."""

from fractions import Fraction
from math import ceil

from ...briefing import Finding, Table
from ...law.library import Library
from ..datafiles import read_toml
from ..districts import District
from ..figures import ROUNDING, capitalized, counted, listed, written
from ..requests import ParkingRequest
from ..untabled import explain_untabled
from ..uses.table import use_named, use_status
from ..worksheet import Worksheet
from .bicycles import TERMS, Bicycles, count_bicycles
from .credits import apply_credits
from .ratios import Column, Need, table_rows, work_out

NUMBER_OF_CARS = "295-403-2-a"
NUMBER_OF_BICYCLES = "295-404-1-a"
EXCEEDING_THE_MAXIMUM = "295-403-2-d"
QUANTITIES = {
    "floor_area": "the floor area in square feet",
    "office_area": "the office area in square feet",
    "retail_area": "the restaurant, tavern and shop area in square feet",
    "rooms": "the number of sleeping rooms",
    "car_spaces": "the number of car spaces",
}


def is_exempt(district: District) -> bool:
    """Whether no car spaces are required there, whatever the use."""
    return district.base in read_toml("parking/rules.toml")["exempt"]["districts"]


def calculate_parking(request: ParkingRequest, district: District, library: Library) -> Finding:
    sheet = Worksheet(district, library)
    if not district.has_tables and district.family not in ("planned", "redevelopment"):
        return explain_untabled(sheet)
    about_cars = request.focus == "car"
    if not request.uses and not (about_cars and is_exempt(district)):
        return sheet.asking("What will the property be used for?", "use")
    _name_uses(request, sheet)
    if not request.uses:
        return sheet.finding(_exempt([], sheet))

    cars = [work_out("car", occupancy, district) for occupancy in request.uses]
    if about_cars:
        cite_rows("car", cars, sheet)
        if not is_exempt(district) and any(need.missing for need in cars):
            return _ask(cars, sheet)
        summary = _exempt(cars, sheet) if is_exempt(district) else _count(cars, request, sheet)
    bicycles = count_bicycles(request.uses, sheet)
    for column in TERMS:
        cite_rows(column, bicycles.needs[column], sheet)
    if not about_cars:
        if not bicycles.left_to_board and any(need.missing for need in bicycles.all_needs):
            return _ask(bicycles.all_needs, sheet)
        summary = _bicycle_summary(bicycles, sheet)
    if district.family == "planned":
        summary += " The site's planned development documents may set other numbers."
    return sheet.finding(summary)


def _name_uses(request: ParkingRequest, sheet: Worksheet) -> None:
    uses = [use_named(occupancy.use) for occupancy in request.uses]
    sheet.result |= {"min_spaces": None, "max_spaces": None, "bike_long": None, "bike_short": None}
    sheet.result |= {"credits": [], "uses": [use.id for use in uses]}
    if len(uses) == 1:
        sheet.result["use"] = uses[0].id
    if uses:
        sheet.fact("Use", "; ".join(use.name for use in uses))
    for use in uses:
        status = use_status(use, sheet.district)
        if status == "prohibited":
            sheet.notices.append(
                f"{use.name} is a prohibited use in {sheet.district}, whatever parking it has."
            )
        elif status == "special":
            sheet.notices.append(f"{use.name} needs a special use permit in {sheet.district}.")


def cite_rows(column: Column, needs: list[Need], sheet: Worksheet) -> None:
    term = f", {TERMS[column]}" if column in TERMS else ""
    for use in (use for need in needs for use in need.uses):
        if row := table_rows(column).get(use):
            sheet.cite_row(row, f"{use_named(use).name}{term}: {row[column]}")


def _ask(needs: list[Need], sheet: Worksheet) -> Finding:
    open_needs = [need for need in needs if need.missing]
    wanted = dict.fromkeys(
        QUANTITIES.get(need.missing, f"the number of {need.missing}")
        + (f" of {need.rule.counts}" if need.rule.counts else "")
        + (f" for the {use_named(need.uses[0]).label}" if len(sheet.result["uses"]) > 1 else "")
        for need in open_needs
    )
    for need in open_needs:
        sheet.explain(f"{use_named(need.uses[0]).name} needs {need.rule.ratio}.")
    missing = dict.fromkeys(need.missing for need in open_needs)
    return sheet.asking(f"What is {listed(list(wanted))}?", *missing)


def _exempt(cars: list[Need], sheet: Worksheet) -> str:
    district = sheet.district
    place = (
        "downtown districts other than C9A" if district.family == "downtown" else "RED districts"
    )
    sheet.result["min_spaces"] = 0
    sheet.deciding_text = NUMBER_OF_CARS
    sheet.fact("Car spaces required", "None")
    sheet.steps.append(f"{district} is exempt from the car parking minimums ({NUMBER_OF_CARS}).")
    sheet.cite(
        NUMBER_OF_CARS, focus="no off-street spaces required downtown redevelopment district"
    )
    sheet.explain(f"The ordinance requires no off-street car parking for any use in {place}.")
    for need in cars:
        rule = need.rule
        if rule.max_ratio or rule.max_spaces:
            most = f"{written(rule.max_ratio or 0)} spaces per {rule.per:,} {rule.noun}"
            sheet.explain(
                "If you choose to build parking: the table's maximum for "
                f"{use_named(need.uses[0]).label} is "
                f"{most if need.most is None else counted(need.most, 'space')}. The exemption "
                "speaks only of required spaces and does not say whether maximums still apply."
            )
    sheet.explain("The bicycle parking rules apply in every district.", NUMBER_OF_BICYCLES)
    return f"No car parking spaces are required in {district}."


def _count(cars: list[Need], request: ParkingRequest, sheet: Worksheet) -> str:
    for need in cars:
        _show_working(need, sheet)
    if len(cars) > 1:
        _show_each_use(cars, sheet)
    required = sum(need.least or 0 for need in cars)
    if open_needs := [need for need in cars if need.reason]:
        sheet.fact("Car spaces required", "No set number")
        sheet.cite(NUMBER_OF_CARS, focus="as required by the board for special use approval")
        reasons = [
            f"There is no set number of car spaces for {use_named(need.uses[0]).label} in "
            f"{sheet.district}: {need.reason}."
            for need in open_needs
        ]
        rest = [f"The rest of the site needs {counted(required, 'space')}."] if required else []
        return " ".join(reasons + rest)

    least = apply_credits(required, request, sheet) if required else 0
    most = _maximum(cars, sheet)
    sheet.result |= {"min_spaces": least, "max_spaces": most}
    sheet.fact("Car spaces required", f"At least {least:,}" if least else "None")
    if most is not None or all(need.most is None for need in cars):
        sheet.fact("Car spaces allowed", "No maximum" if most is None else f"At most {most:,}")
    for offer in sheet.result["credits"]:
        if offer.get("eligible") and offer["min_spaces"] < least:
            sheet.fact("With the transit reduction", f"At least {offer['min_spaces']:,}")
    subject = f"In {sheet.district}, {_described(cars)}"
    after = f", after credits ({required:,} before them)" if least != required else ""
    if not least:
        cap = f" It may have up to {most:,}." if most is not None else ""
        return f"{subject} needs no car parking spaces{after}.{cap}"
    if most is None:
        return f"{subject} needs at least {counted(least, 'car parking space')}{after}."
    return f"{subject} needs at least {least:,} and at most {most:,} car parking spaces{after}."


def _described(needs: list[Need]) -> str:
    if len({id(need.occupancy) for need in needs}) > 1:
        return "this mix of uses"
    need = next((each for each in needs if each.rule.of), needs[0])
    name = use_named(need.uses[0]).spoken
    amount = getattr(need.occupancy, need.rule.of) if need.rule.of else None
    size = f" ({written(amount)} {need.rule.noun})" if amount else ""
    return f"this {name}{size}"


def _show_working(need: Need, sheet: Worksheet) -> None:
    use, rule = use_named(need.uses[0]), need.rule
    if len(need.uses) > 1:
        sheet.steps.append(f"{use.name} takes the rule for {use_named(need.uses[1]).label}.")
    if need.working:
        sheet.steps.append(f"Cars, {use.label}: {'; '.join(need.working)}.")
    if rule.of:
        sheet.explain(f"{use.name}: {'; '.join(need.working)}.", ROUNDING)
    if rule.counts and rule.of == "floor_area":
        sheet.notices.append(f"The area given is taken to be that of {rule.counts}.")
    if rule.less_storage and need.occupancy.storage_area is None:
        sheet.explain("Storage and utility space does not count, so leave it out of the area.")
    if rule.housing:
        sheet.fact("Housing", f"{capitalized(rule.housing)} housing ratio, {rule.ratio}")
    if rule.limited_is_unnamed and use_status(use, sheet.district) == "limited":
        sheet.explain(
            "The table names only permitted and special uses. A limited use that meets its "
            "conditions is treated here as permitted; otherwise the board sets the number."
        )


def _show_each_use(cars: list[Need], sheet: Worksheet) -> None:
    rows = [
        [
            use_named(need.uses[0]).name,
            "No set number" if need.least is None else f"{need.least:,}",
            "No maximum" if need.most is None else f"{need.most:,}",
        ]
        for need in cars
    ]
    columns = ["Use", "At least", "At most"]
    sheet.tables.append(Table(title="Car spaces by use", columns=columns, rows=rows))
    figures = [need.least for need in cars if need.least is not None]
    sheet.steps.append(f"Added the uses: {' + '.join(map(str, figures))} = {sum(figures):,}.")
    rounded_once = ceil(sum((need.unrounded for need in cars), Fraction(0)))
    if rounded_once != sum(figures):
        sheet.explain(
            "Each use is rounded up by itself. The ordinance does not say when to round a mix; "
            f"rounding only the total would give {rounded_once:,}."
        )


def _maximum(cars: list[Need], sheet: Worksheet) -> int | None:
    if any(need.rule.max_ratio for need in cars):
        sheet.explain(
            "The commissioner of neighborhood services can allow more than the maximum, for "
            "instance in a parking structure or after a demand study.",
            EXCEEDING_THE_MAXIMUM,
        )
    most = most_spaces(cars)
    if most is None and all(need.most is not None for need in cars):
        sheet.explain(
            f"At this size the maximum rounds down to {sum(need.most or 0 for need in cars)}, "
            "below the minimum. The ordinance does not say which gives way."
        )
    return most


def most_spaces(cars: list[Need]) -> int | None:
    """The site's, which exists only if every use has one, and is not under the minimum."""
    most = sum(need.most or 0 for need in cars)
    is_real = most >= sum(need.least or 0 for need in cars)
    return most if is_real and all(need.most is not None for need in cars) else None


def _bicycle_summary(bicycles: Bicycles, sheet: Worksheet) -> str:
    needs = bicycles.all_needs
    sheet.cite(NUMBER_OF_BICYCLES, *([ROUNDING] if any(need.rule.of for need in needs) else []))
    for column, term in TERMS.items():
        for need in bicycles.needs[column]:
            if need.rule.of and need.working:
                sheet.explain(f"{capitalized(term)}: {'; '.join(need.working)}.")
    if is_exempt(sheet.district):
        sheet.result["min_spaces"] = 0
        sheet.explain(f"{sheet.district} is exempt from car parking, but not from bicycle parking.")
    by_table = listed([bicycles.in_words(column) for column in TERMS])
    if reason := next((need.reason for need in needs if need.reason), ""):
        return f"There is no set number of bicycle spaces: {reason}."
    if bicycles.left_to_board:
        return (
            f"The Board of Zoning Appeals sets the bicycle spaces, as this is a special use in "
            f"{sheet.district}. The table alone gives {by_table}."
        )
    if not any(need.least for need in needs):
        return f"In {sheet.district}, {_described(needs)} needs no bicycle spaces."
    return f"In {sheet.district}, {_described(needs)} needs {by_table} bicycle spaces."
