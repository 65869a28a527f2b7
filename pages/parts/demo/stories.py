"""What the presenter says and asks. The answers are not here: the engine gives them each time."""

from dataclasses import dataclass
from datetime import date

from core.briefing import Domain

NEXT_YEAR = date.today().year + 1  # so that a story's dates are still to come


@dataclass(frozen=True)
class Step:
    narration: str
    question: str | None = None
    site: str | None = None  # selected first, as by a click
    submits_draft: bool = False
    shows_calendar: bool = False  # in place of the chat and the map


@dataclass(frozen=True)
class Story:
    title: str
    audience: str
    premise: str
    icon: str
    domain: Domain
    steps: tuple[Step, ...]

    @property
    def is_review(self) -> bool:
        return self.steps[0].submits_draft


STORIES = (
    Story(
        "A restaurant finds its parking",
        "Milwaukee owners and builders",
        "An owner about to sign a lease gets the ordinance's exact number for two sites, "
        "with the arithmetic.",
        ":material/restaurant:",
        "zoning",
        (
            Step(
                "The owner doesn't know their district. SiteCite asks only for what it lacks.",
                "How much parking do I need for my restaurant?",
            ),
            Step(
                "An address is enough. The map goes there and finds the district.",
                "301 E Sample St",
            ),
            Step(
                "The numbers come from the ordinance's table. Open a citation to check it.",
                "About 3,000 square feet",
            ),
            Step(
                "The same restaurant downtown, with nothing asked twice.",
                "What about at 500 N Water St?",
            ),
            Step(
                "Or turn the question round, and let the map answer.", "Where can I open a brewpub?"
            ),
        ),
    ),
    Story(
        "A salvage sale gets its calendar",
        "Forest Service planners",
        "A unit is trimmed to avoid owl habitat, and a second one joins it. Two notice dates then "
        "give the deadlines, each with its rule.",
        ":material/forest:",
        "nepa",
        (
            Step("After the Cedar Creek Fire, a planner picks a salvage unit.", site="SU-2"),
            Step(
                "The unit is measured, laid over every map layer and held to each exclusion.",
                "Can we salvage this unit, with 0.4 miles of temporary road?",
                site="SU-2",
            ),
            Step(
                "What if the habitat is left out for good? The smaller sale is screened again.",
                "Trim the boundary to avoid the critical habitat",
            ),
            Step(
                "A second unit makes it one project, and the limits apply to the whole.",
                "Add SU-1 to the project",
            ),
            Step(
                "The project's facts fill in the paperwork. What they don't say is left blank.",
                f"The comment notice will be published on June 4, {NEXT_YEAR}. "
                "Draft the legal notice for comment.",
            ),
            Step(
                "The two notice dates give the calendar, as the Projects page shows it.",
                f"The objection notice runs November 10, {NEXT_YEAR}. When can we sign?",
                shows_calendar=True,
            ),
        ),
    ),
    Story(
        "A draft EA shows its defects",
        "NEPA teams and district rangers",
        "A draft Environmental Assessment goes in. Out come its slips, stale citations and gaps, "
        "each in the draft's own words.",
        ":material/fact_check:",
        "nepa",
        (
            Step(
                "A fictional draft goes in. Its defects come first, each with its passage.",
                "What should I fix first?",
                submits_draft=True,
            ),
            Step(
                "Tables are added up and figures compared. Choose a finding to see its passages.",
                "Do the figures agree?",
            ),
            Step(
                "The rules changed in 2025. Every citation in the draft has been checked.",
                "Which citations are out of date?",
            ),
            Step(
                "Ask about any requirement, then export the report for the ranger.",
                "Does this adequately address watershed protection requirements?",
            ),
        ),
    ),
)
