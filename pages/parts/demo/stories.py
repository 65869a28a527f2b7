"""What the presenter says and asks. The answers are not here: the engine gives them each time."""

from dataclasses import dataclass
from datetime import date

from core.briefing import Domain
from core.zoning.check.supposing import Supposed
from core.zoning.find.search import Filters, WhatIf

from ..chat_state import LotView
from ..explore.exploration import Exploration
from .lots import FOURPLEX

VACANT = Filters(vacant=True)
LESS_LAND = WhatIf(supposed=Supposed(standard="lot_area_per_unit.min", figure=600))
NEXT_YEAR = date.today().year + 1  # so that a story's dates are still to come


@dataclass(frozen=True)
class Step:
    narration: str
    question: str | None = None
    site: str | None = None  # selected first, as by a click
    on_the_lot: bool = False  # the site is a vacant lot of whichever map is in use
    view: LotView = "Map"
    search: Exploration | None = None  # shown as on the Explore page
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
        "A fourplex is drawn on its lot",
        "Milwaukee architects and builders",
        "A vacant lot is measured from the map. A plan is checked against it, drawn in 3D, and "
        "mended until it fits.",
        ":material/deployed_code:",
        "zoning",
        (
            Step(
                "An architect clicks a vacant lot. It is measured, and its setbacks are drawn.",
                on_the_lot=True,
            ),
            Step(
                "The plan is held to every standard. Nobody is asked for the lot's size.",
                "I want to build a fourplex here, 52 feet tall, with a 12 ft front setback and an "
                "8 ft rear setback. The neighbors are set back 10 and 14 feet. Does it work?",
            ),
            Step("In 3D, the building is red where it breaks out of the envelope.", view="3D"),
            Step(
                "Change the plan, and the drawing follows. It downloads as DXF and GeoJSON.",
                "Make it 40 feet tall, with a 30 ft rear setback and side setbacks of 4 and 6 ft.",
                view="3D",
            ),
            Step("The memo has the site diagram in it.", "Write a memo", view="Diagram"),
        ),
    ),
    Story(
        "The lots that take a fourplex",
        "Planners and developers",
        "One plan is tried on every lot at once. Then one standard is changed, to see how many "
        "more lots would take it.",
        ":material/travel_explore:",
        "zoning",
        (
            Step(
                "Every lot is checked. Those whose zoning is not known are counted apart.",
                search=Exploration(plan=FOURPLEX),
            ),
            Step(
                "Only the vacant lots. The chart says which standard rules out the most.",
                search=Exploration(plan=FOURPLEX, filters=VACANT),
            ),
            Step(
                "A click on a lot gives its full check, by the same rules.",
                on_the_lot=True,
                search=Exploration(plan=FOURPLEX, filters=VACANT),
            ),
            Step(
                "What if each home needed only 600 sq ft of land? It is marked as not the law.",
                search=Exploration(plan=FOURPLEX, filters=VACANT, what_if=LESS_LAND),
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
