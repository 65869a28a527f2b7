"""Who may close an area, and what review that takes."""

from ..briefing import Fact, Finding
from ..law.library import Library
from .citing import cite, cited
from .screening.report import UNVERIFIED
from .tables import categories, process


def closure_authority(library: Library) -> Finding:
    rule = process().rules["closure"]
    category = next(each for each in categories() if "closure_order" in each.covers)
    conditions = [condition.text for condition in category.conditions]
    notice = next(step for step in process().timeline if step.pathways == ("CE",))
    return Finding(
        summary=f"Closure authority confirmed: an order under {rule.citation} can close an area, "
        f"road or trail, and {category.title} excludes it from an EA or EIS.",
        facts=[
            Fact(label="Exclusion", value=f"{category.id}, formerly {category.former}"),
            Fact(label="Document", value=process().documents[category.document].text),
            Fact(label="Assumed", value="; ".join(conditions)),
        ],
        detail=f"{cited(rule)}\n\nThe exclusion holds only with no extraordinary circumstance. "
        + cited(notice),
        notices=[] if library.passages(category.citation) else [UNVERIFIED],
        references=cite(library, [rule, category.citation, "42 U.S.C. 4336(a)(2)", notice]),
        result={"pathway": "CE", "categories": [category.id], "assumptions": conditions},
        steps=[f"Matched a closure order to {category.title}."],
        relevance=1.0,
    )
