"""Whether work may be split or phased to fit under a limit."""

from ..briefing import Finding
from ..law.library import Library
from .citing import cite
from .tables import process


def against_splitting(library: Library) -> Finding:
    rules = process().rules
    splitting, level = rules["splitting"], rules["level"]
    return Finding(
        summary=f"{splitting.text}.",
        detail="Parts of one project are screened together, on their total acres and road miles. "
        "The former NEPA handbook said so, and is cited here as history. Courts are understood to "
        "allow separate review only of parts that would each go ahead without the others; neither "
        f"that case law nor the wording of 7 CFR part 1b was checked.\n\n{level.text}.",
        references=cite(library, [level, "7 CFR 1b.4", splitting]),
        steps=["Read the question as one about dividing a project to fit a limit."],
        severity="warning",
        relevance=0.9,
    )
