"""The sentences that open a check, written from its verdicts."""

from collections.abc import Sequence

from ...results import Approval
from ...sheet import slot_name
from ..districts import District
from ..figures import capitalized, counted, listed
from ..slots import slots
from ..uses.outcome import UseVerdict
from ..uses.table import use_named
from ..verdicts import Verdict
from .analysis import Analysis
from .limits import rule_of

BOARD = "a special use permit from the Board of Zoning Appeals"
MOST_NAMED = 3
ASKING = {
    "building.setbacks.side": "What are both side setbacks?",
    "building.kind": "What kind of building is it?",
    "site.corner": "Is it a corner lot?",
    "site.alley": "Is it reached from an alley?",
    "site.district": "Which subdistrict is it in?",
    "site.lot_area": "What is the lot's area?",
    "site.lot_width": "How wide is the lot?",
    "site.neighbor_setbacks": "How far back do the two neighboring buildings stand?",
    "existing.height": "How tall is the main building?",
    "existing.year_built": "In what year was the building put up?",
    "floor_area": "What is its floor area in square feet?",
    "storage_area": "How many square feet are for storage?",
    "existing.vacant_months": "How many months has the building been empty? Say 0 if in use.",
    "people": "How many people will it serve at once?",
    "rooms": "How many guest rooms will it have?",
    "units": "How many dwelling units will the building have?",
    "beds": "How many residents will it have?",
    "seats": "How many people will it seat?",
    "barrels": "How many barrels will it brew a year?",
}


def headline(analysis: Analysis) -> str:
    """Whether the plan complies, and if not, why. It never reads as a full pass."""
    district, failures = analysis.district, analysis.having("fail")
    uses = [use_sentence(each, district) for each in analysis.uses if each.outcome != "by_right"]
    if failures:
        names = list(dict.fromkeys(each.title.lower() for each in failures))
        fails = f"The plan fails {counted(len(names), 'standard')} in {district}: {_some(names)}."
        fails = f"{verdict_sentence(failures[0], district)}" if len(failures) == 1 else fails
        if analysis.use_outcome in ("prohibited", "special"):
            return " ".join([*uses, fails])
        return " ".join([fails, *uses])
    passes, unknown = analysis.having("pass"), analysis.having("unknown")
    if not uses and analysis.uses:
        is_one = len(analysis.uses) == 1
        uses = [
            use_sentence(analysis.uses[0], district)
            if is_one
            else f"Each use is allowed by right in {district}."
        ]
    judged = [each for each in analysis.verdicts if each.has_a_figure]
    if len(judged) == 1:
        others = [each for each in unknown if each not in judged]
        sentences = [verdict_sentence(judged[0], district), _rest(analysis, others)]
        return " ".join(filter(None, [*uses, *sentences]))
    where = "" if uses else f" in {district}"
    met = f"The plan meets {counted(len(passes), 'standard')}{where} and fails none."
    none = "" if uses else f"No standard could be checked{where}."
    return " ".join(filter(None, [*uses, met if passes else none, _rest(analysis, unknown)]))


def _rest(analysis: Analysis, unknown: Sequence[Verdict]) -> str:
    parts = []
    if unknown:
        parts.append(
            f"{_some([e.title.lower() for e in unknown])} cannot be judged from these facts"
        )
    if analysis.unchecked:
        count = len(analysis.unchecked)
        parts.append(
            f"{counted(count, 'other rule')} {'was' if count == 1 else 'were'} not checked"
        )
    return f"This is not a full pass: {', and '.join(parts)}." if parts else ""


def verdict_sentence(verdict: Verdict, district: District) -> str:
    verb = {"pass": "passes", "fail": "fails", "unknown": "cannot be judged"}.get(verdict.status)
    if verb is None:
        return f"The rule on {verdict.title.lower()} does not apply here. {verdict.note}".strip()
    figures = f"{verdict.proposed}, where the rule is {verdict.required}"
    asked = (
        question_for(verdict.missing[0])
        if verdict.missing
        else verdict.note * (verdict.status == "unknown")
    )
    opening = f"In {district} the plan {verb} on {verdict.title.lower()}"
    return f"{opening}: {figures}. {verdict.cure or asked}".strip()


def use_sentence(verdict: UseVerdict, district: District) -> str:
    name, lapse = capitalized(use_named(verdict.use).spoken), rule_of("lapse")
    if verdict.letter is None:
        return f"The use table for {district} has no row for {use_named(verdict.use).label}."
    if verdict.continuing in ("may", "might"):
        verb = "may go on" if verdict.continuing == "may" else "may be able to go on"
        asked = question_for(verdict.ask_first) if verdict.ask_first else ""
        return (
            f"{name} {verb} in {district} as a nonconforming use. {lapse['text']} {asked}".strip()
        )
    if verdict.outcome == "by_right":
        why = ", as it meets the conditions of a limited use" * (verdict.letter == "limited")
        return f"{name} is allowed by right in {district}{why}."
    if verdict.outcome == "depends":
        asked = question_for(verdict.missing[0])
        return f"{name} is a limited use in {district}, so its conditions decide. {asked}"
    sentence = (
        f"{name} is prohibited in {district}"
        if verdict.outcome == "prohibited"
        else f"{name} needs {BOARD} in {district}"
    )
    if unmet := verdict.unmet:
        bar = (
            "the board cannot grant it a permit unless"
            if unmet[0].status == "special"
            else "it misses this condition:"
        )
        sentence += f", because {bar} {_continued(unmet[0].text)}"
    lapsed = f" The old use lapsed after {lapse['months']} months ({verdict.lapsed_under})." * bool(
        verdict.lapsed_under
    )
    still = (
        f" It could still be prohibited. {question_for(verdict.missing[0])}" if verdict.open else ""
    )
    return f"{sentence.removesuffix('.')}.{lapsed}{still}"


def approvals_sentence(approvals: Sequence[Approval], analysis: Analysis) -> str:
    by_whom: dict[str, list[str]] = {}
    for each in approvals:
        name = each["name"].lower()
        by_whom.setdefault(each["granted_by"], []).append(
            name if name.startswith("leave") else f"a {name}"
        )
    parts = [f"{listed(names)} from the {whom}" for whom, names in by_whom.items()]
    needs = (
        f"needs {', and then '.join(parts)}" if parts else "needs no variance or special use permit"
    )
    is_open = analysis.use_outcome == "depends" or analysis.having("unknown")
    more = " Facts still missing could add to that." if is_open else ""
    return f"On these facts the plan {needs}.{more}"


def question_for(path: str) -> str:
    slot = slots().get(slot_name(path))
    if slot is None:
        return "What was the building last used for?"
    asked = ASKING.get(path) or ASKING.get(path.rpartition(".")[2])
    if asked or slot.label.endswith("?"):
        return asked or slot.label
    return f"Give this on the sheet to settle it: {slot.label.lower()}."


def _continued(sentence: str) -> str:
    return sentence[0].lower() + sentence[1:]


def _some(names: Sequence[str]) -> str:
    if len(names) > MOST_NAMED + 1:
        return f"{', '.join(names[:MOST_NAMED])} and {len(names) - MOST_NAMED} more"
    return listed(names)
