"""A defect, with the draft's own words from each place involved."""

from collections.abc import Iterable

from ..confidence import confidence
from ..draft import Draft
from ..results import Defect, DefectKind
from ..sentence import Sentence

FIXES: dict[DefectKind, str] = {
    "figure_conflict": "Use one figure throughout, or say how the two differ.",
    "table_total": "Correct the row or the total, or add a note on why they differ.",
    "date_conflict": "Check the dates against the project record, and correct the wrong one.",
    "determination_conflict": "Use the biological assessment's determination in both places.",
    "no_determination": "State the determination for this species, and the reason for it.",
    "consultation_mismatch": "Complete the consultation before the decision, and say how it ended.",
    "standard_exceeded": "Change the design to meet the standard, or amend the plan.",
    "roadless_exception": "Name the exception and show that it is met, or keep the work outside.",
    "short_period": "Correct the text or, if the period did run short, publish a new notice.",
    "category_limit": "Reduce the work to fit, find another category, or prepare an EA.",
    "dangling_reference": "Correct the reference, or add what is missing.",
}


def defect(
    draft: Draft,
    kind: DefectKind,
    title: str,
    explanation: str,
    sentences: Iterable[Sentence | None],
    authority: str = "",
) -> Defect:
    quoted = [each for each in dict.fromkeys(sentences) if each]
    return Defect(
        kind=kind,
        title=title,
        explanation=explanation,
        quotes=[draft.paragraphs[each.paragraph].typed or each.text for each in quoted],
        places=[draft.place(each) for each in quoted],
        paragraphs=[each.paragraph for each in quoted],
        authority=authority,
        fix=FIXES[kind],
        confidence=confidence(kind),
    )
