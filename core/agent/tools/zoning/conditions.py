"""Putting a use's conditions, as the sheet's facts settle them, on a card."""

from ....briefing import Action, Finding
from ....sheet import Change
from ....zoning.check.card import conditions_tables
from ....zoning.check.wording import question_for, use_sentence
from ....zoning.datafiles import read_toml
from ....zoning.districts import District
from ....zoning.overlays import use_overlay
from ....zoning.plan import Plan
from ....zoning.proposal import Use
from ....zoning.site import ZonedParcel, on_the_lot
from ....zoning.slots import slots
from ....zoning.uses.outcome import UseVerdict, judge_uses
from ....zoning.uses.requirements import all_questions
from .cards import editing
from .inquiry import Inquiry


def apply_the_facts(
    inquiry: Inquiry,
    finding: Finding,
    chosen: dict[int, Use],
    district: District,
    site: ZonedParcel | None,
) -> None:
    """`finding` has the table's letter for the `chosen` use. Facts that settle it then lead."""
    if "use_status" not in finding.result:
        return
    [(place, row)] = chosen.items()
    rows = [chosen.get(n, each) for n, each in enumerate(inquiry.proposal.uses)]
    plan = Plan(on_the_lot(inquiry.proposal.model_copy(update={"uses": rows}), site))
    governing = (use_overlay(site) if site else None) or district
    verdicts = [v for v in judge_uses(plan, governing) if v.use in (row.use, finding.result["use"])]
    verdict = verdicts[0]
    finding.result["use_outcome"] = verdict.outcome
    if not (verdict.tested or verdict.continuing):
        return
    inquiry.rests_on(f"uses.{place}", "work", "existing", "nearby", "answers", "site.street_class")
    is_settled = any(t.holds is not None and not t.presumed for _, t in verdict.tested)
    is_plain = finding.severity == "info"  # or else it already says that the units are too many
    if is_plain and (is_settled or verdict.continuing):
        finding.detail = f"{finding.summary}\n\n{finding.detail}"
        finding.summary = use_sentence(verdict, governing)
        cited = (inquiry.context.library.reference(each.citation) for each in verdict.unmet)
        finding.references[:0] = [each for each in cited if each and each not in finding.references]
    elif is_plain and verdict.outcome == "depends":
        finding.summary += f" {question_for(verdict.missing[0])}"
    else:
        finding.tables += conditions_tables(verdicts)
        return
    note_assumptions(inquiry, plan, verdicts)
    finding.tables += conditions_tables(verdicts)
    finding.suggested_actions[:0] = answer_buttons(verdicts)


def note_assumptions(inquiry: Inquiry, plan: Plan, uses: list[UseVerdict]) -> None:
    """Reads back what was taken as true, and awaits the fact that would decide the use."""
    if plan.work and plan.work != inquiry.proposal.work and plan.work != "accessory":
        inquiry.assumed["work"] = plan.work
    for name in (name for use in uses for _, truth in use.tested for name in truth.presumed):
        inquiry.assumed[f"answers.{name}"] = all_questions()[name].presumed
    inquiry.awaited += [path for use in uses for path in use.missing][:1]


def answer_buttons(uses: list[UseVerdict]) -> list[Action]:
    """For the question that the card ends on, if it is one of yes or no."""
    path = next((path for use in uses for path in use.missing), "")
    if not path.startswith("answers."):
        return []
    buttons = [editing(word, Change(field=path, value=word == "Yes")) for word in ("Yes", "No")]
    return [each.model_copy(update={"description": slots()[path].label}) for each in buttons]


def open_questions(inquiry: Inquiry) -> list[str]:
    """The paths of the yes-or-no questions that bear on the sheet's uses, for the form."""
    plan = Plan(inquiry.proposal)
    uses = [use for district in inquiry.districts for use in judge_uses(plan, district)]
    tests = [t for use in uses for rule, _ in use.tested for t in (*rule.when, *rule.needs)]
    names = [test.removeprefix("not ") for test in tests]
    names += [w["question"] for w in read_toml("check/rules.toml")["waiver"] if "question" in w]
    paths = [*(f"answers.{name}" for name in names), *(use.ask_first for use in uses)]
    return [path for path in paths if path.startswith("answers.") and path in slots()]
