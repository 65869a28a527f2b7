"""A screening's opening, when the question is about one part of it."""

from typing import Literal

from ..phrasing import lower
from .pathway import Screening
from .report import faster_routes, timeline

Focus = Literal["assumptions", "document", "speed", "timeline"]
FIRST_STEPS = 3


def lead_for(focus: Focus, screening: Screening) -> str:
    """Empty if the screening has nothing on it."""
    if focus == "assumptions":
        assumed = "; ".join(map(lower, screening.assumptions))
        return f"Assumed: {assumed}." if assumed else "Nothing was assumed."
    if focus == "document":
        return f"{screening.document.text}." if screening.document else ""
    if focus == "speed" and (routes := faster_routes(screening)):
        return " ".join(f"Under {route.citation}: {lower(route.text)}." for route in routes)
    steps = [step for step in timeline(screening)[:FIRST_STEPS] if not step.step.startswith("ESA")]
    lead = " ".join(f"{step.step}: {lower(step.text)}." for step in steps)
    return f"{lead} The timeline adds the consultation periods." if lead else ""
