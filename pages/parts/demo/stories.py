"""What the presenter says and asks. The answers are not here: the engine gives them each time."""

from dataclasses import dataclass

from core.briefing import Domain


@dataclass(frozen=True)
class Step:
    narration: str
    question: str | None = None
    site: str | None = None  # selected first, as by a click
    submits_draft: bool = False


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
        "A salvage sale meets owl habitat",
        "Forest Service planners",
        "A unit is over an acreage limit and inside critical habitat. Redrawn, it is screened "
        "again and compared.",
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
                "A first draft of the paperwork. What only the official can find is left blank.",
                "Draft the exclusion finding",
            ),
        ),
    ),
    Story(
        "A draft EA is checked for watershed protection",
        "NEPA teams and district rangers",
        "A draft Environmental Assessment goes in. Out come its gaps, its own words, and the "
        "authority for each point.",
        ":material/water_drop:",
        "nepa",
        (
            Step(
                "A fictional draft goes in with one question. The answer quotes the draft itself.",
                "Does this adequately address watershed protection requirements?",
                submits_draft=True,
            ),
            Step(
                "The rules changed in 2025. Every citation in the draft has been checked.",
                "Which citations are out of date?",
            ),
            Step(
                "Choose a finding to see its passage, or export the report for the ranger.",
                "What should I fix first?",
            ),
        ),
    ),
)
