"""Answering from the use, parking and dimension tables."""

from ....briefing import Finding
from ....zoning.datafiles import read_toml
from ....zoning.dimensions.outbuildings import SIZED
from ....zoning.districts import District, all_districts
from ....zoning.uses.table import use_status
from ....zoning.wording.intent import footprint, is_no_building
from ....zoning.wording.naming import DRIVE_THROUGH
from ....zoning.wording.reading import building_for
from ....zoning.wording.sizes import COUNTS, Fields, credits_claimed
from ...planner import Plan
from ...tools.zoning.cards import which_use
from .errand import Errand, call, call_each, tool_call

SIZES = ("floor_area", *COUNTS, "office_area", "retail_area", "car_spaces")
LOT_SIZES = ("lot_area", "lot_width")
STRICTEST_FIRST = ("prohibited", "special", "limited", "permitted")
VAGUE = ("shop", "studio", "club")
MOST_USES = 6
SMALLEST_AREA = 100  # sq ft; a smaller bare number is not a floor area


def answer_use(errand: Errand) -> Plan:
    notes, unlisted = errand.notes, _unlisted_name(errand)
    if not notes.uses and not unlisted:
        return Finding.asking("Which use do you have in mind?", "use")
    if notes.intent == "where":
        uses = [unlisted] if unlisted else notes.uses[0]
        if len(uses) > 1 and "use" not in notes.asked:
            return which_use(notes.name, uses)
        cases = [("", {"use": use, "units": notes.sizes.get("units")}) for use in uses]
        return (yield from call_each("where_allowed", cases))
    if not unlisted:
        use = notes.uses[0][0]
        if notes.has_window and "drive-through" not in use:
            return (yield from _with_a_drive_through(errand, use))
        if not errand.districts and (districts := _family_alike(errand)):
            return (yield from _in_family(use, districts[0]))
    given = {"lot_area": notes.lot.get("lot_area"), "units": notes.sizes.get("units")}
    return (yield from _for_each_use(errand, "check_use", given))


def answer_parking(errand: Errand) -> Plan:
    notes, bare = errand.notes, errand.bare_number
    wanted = [size for size in (*notes.waiting, *notes.sizes) if size in SIZES]
    if bare and wanted and not errand.is_new and _could_be(wanted[0], bare):
        notes.sizes[wanted[0]], bare = bare, None
    too_far = _drop_distant_credits(errand)
    focus = "bicycle" if notes.intent == "bicycle" else "car"
    rest = {"focus": focus, "other_uses": notes.other_uses, **notes.credits}
    finding = yield from _for_each_use(errand, "calculate_parking", rest | notes.sizes)
    finding.notices += too_far
    missing = finding.result.get("missing", [])
    if bare and missing and missing[0] in SIZES and _could_be(missing[0], bare):
        notes.sizes[missing[0]] = bare
        return (yield from _for_each_use(errand, "calculate_parking", rest | notes.sizes))
    if missing in (["address"], ["district"]) and not notes.uses:
        missing.append("use")
    if bare and finding.outcome == "answered" and not wanted and _could_be("floor_area", bare):
        # No size was needed for cars, as downtown, but the bicycle count can use it.
        notes.sizes["floor_area"] = bare
        return (yield from _for_each_use(errand, "calculate_parking", rest | notes.sizes))
    return finding


def _drop_distant_credits(errand: Errand) -> list[str]:
    """Withdraws a credit that the message itself puts out of reach, and says so."""
    reading, reach = errand.reading, read_toml("wording/answers.toml")["reach"]
    claimed = [
        name
        for name, worth in credits_claimed(reading.message, reading.quantities).items()
        if worth
    ]
    feet = [quantity.value for quantity in reading.quantities if quantity.unit == "feet"]
    if len(claimed) != 1 or len(feet) != 1 or claimed[0] not in reach:
        return []
    rule, words = reach[claimed[0]], {word.form for word in reading.message.words}
    places = words | {district.base for district in errand.districts}
    most = max(
        [rule["feet"], *(n for where, n in rule.get("farther", {}).items() if where in places)]
    )
    if feet[0] <= most:
        return []
    errand.notes.credits.pop(claimed[0], None)  # a question about a patio records no credit
    reason = f"{feet[0]:,.0f} ft is beyond the {most:,} ft that {rule['citation']} allows"
    return [f"That credit was not counted: {reason}."]


def answer_dimension(errand: Errand) -> Plan:
    notes, waiting = errand.notes, next(iter(errand.notes.waiting), "")
    areas = [q.value for q in errand.reading.quantities if q.unit == "area"]
    if waiting in LOT_SIZES and not errand.is_new and (sizes := errand.reading.quantities):
        notes.lot[waiting] = sizes[0].value
    elif areas and notes.dimension.get("measure") == "dwelling_units":
        notes.lot["lot_area"] = areas[0]
    elif notes.dimension.get("building") in SIZED and (size := footprint(errand.reading)):
        notes.dimension["footprint"] = size
        notes.sizes.pop("floor_area", None)
    if areas and notes.lot.get("lot_area") == notes.sizes.get("floor_area"):
        notes.sizes.pop("floor_area", None)
    asked = notes.lot | notes.dimension
    edge, measure = asked.pop("edge", None), asked.get("measure", "all")
    if edge and measure in ("setbacks", "all"):
        asked["measure"] = edge
    if "building" not in asked and notes.uses and not is_no_building(notes.uses[0][0]):
        asked["building"] = building_for(notes.uses[0][0])
    if notes.uses[:1] == [["permanent-supportive-housing"]] and measure == "lot_area_per_unit":
        asked["measure"] = "lot_area_per_supportive_unit"
    finding = yield from call_each("look_up_dimensions", errand.cases(asked))
    if "footprint" in asked:  # a large shed is a garage from now on
        notes.dimension["building"] = finding.result.get("building", asked.get("building"))
    if finding.result.get("missing") == ["corner_lot"]:
        if not notes.asked_corner:
            notes.asked_corner = True
            return finding
        interior = errand.cases(asked | {"corner_lot": False}, "Interior lot")
        corner = errand.cases(asked | {"corner_lot": True}, "Corner lot")
        return (yield from call_each("look_up_dimensions", interior + corner))
    return finding


def _for_each_use(errand: Errand, name: str, arguments: Fields) -> Plan:
    """An ambiguous name is a question only where the choice would change the answer."""
    notes, unlisted = errand.notes, _unlisted_name(errand)
    uses = [unlisted] if unlisted else [use for each in notes.uses for use in each][:MOST_USES]
    cases = [case for use in uses or [""] for case in errand.cases(arguments | {"use": use})]
    finding = yield from call_each(name, cases)
    if unlisted:
        choices = finding.result.get("choices") or [finding.result.get("use")]
        notes.uses, notes.name = [choices] if choices[0] else [], unlisted
    elif len(notes.uses) == 1 and len(uses) > 1:
        settled = finding.outcome == "answered" and not finding.result.get("differs")
        if not settled and "use" not in notes.asked and errand.districts:
            return which_use(notes.name, uses)
        if finding.outcome == "answered":
            finding.summary = f"The ordinance has more than one kind of {notes.name}. " + (
                finding.summary
            )
    return finding


def _family_alike(errand: Errand) -> list[District]:
    """The districts of the family named, if they all give the one use the same plain answer."""
    uses = [use for choices in errand.notes.uses for use in choices]
    districts = [each for each in all_districts() if each.family == errand.notes.family]
    statuses = {use_status(uses[0], each) for each in districts}
    alike = len(uses) == 1 and statuses in ({"prohibited"}, {"permitted"}, {"special"})
    return districts if alike else []


def _in_family(use: str, example: District) -> Plan:
    code, family = example.code, example.family
    finding = yield from call("check_use", use=use, district=code)
    finding.summary = finding.summary.replace(f"in {code}", f"in every {family} district")
    finding.facts = [fact for fact in finding.facts if fact.label != "District"]
    finding.result.pop("district", None)
    finding.steps.append(f"Checked that every {family} district has the same letter.")
    return finding


def _with_a_drive_through(errand: Errand, use: str) -> Plan:
    """A bank's window is a use of its own, and the stricter of the two decides."""
    cases = [errand.cases({"use": each})[0] for each in (DRIVE_THROUGH, use)]
    findings = yield [tool_call("check_use", arguments) for _, arguments in cases]
    if any("use_status" not in finding.result for finding in findings):
        return findings[0]
    strict, other = sorted(findings, key=lambda f: STRICTEST_FIRST.index(f.result["use_status"]))
    strict.detail = f"{other.summary.removeprefix('Yes. ')}\n\n{strict.detail}"
    strict.references += other.references[:1]
    return strict


def _unlisted_name(errand: Errand) -> str:
    """Words that stand where a use should, such as "knife sharpening shop"."""
    reading, notes, message = errand.reading, errand.notes, errand.reading.message
    if reading.subjects:
        subject = reading.subjects[0]
        start = subject.start
        # A "cozy house" is a house and any store is retail, but a shop may be a workshop.
        while subject.typed in VAGUE and start - 1 in message.unexplained:
            start -= 1
        return message.text(start, subject.end)[-200:] if start < subject.start else ""
    if (notes.uses and (errand.is_new or notes.waiting != ["use"])) or reading.says("unsure"):
        return ""
    if not errand.is_new and notes.waiting[:1] != ["use"]:
        return ""
    return " ".join(message.words[place].typed for place in message.unexplained[-3:])[:200]


def _could_be(size: str, number: float) -> bool:
    return number >= SMALLEST_AREA if size.endswith("area") else number == round(number)
