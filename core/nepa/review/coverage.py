"""What a review checked in this draft, and what it did not."""

from ..phrasing import amount, listed
from ..project import Project
from .claims.reading import Claims
from .defects.linked_project import not_stated
from .defects.totals import has_totals
from .results import Coverage, Review

NEVER = (
    "Whether the analysis is sound, or its data are right",
    "Maps, pictures, and documents that the draft only refers to",
    "Plan standards that the draft does not quote with a figure",
)


def coverage_of(review: Review, claims: Claims, project: Project | None) -> Coverage:
    draft, checked, unchecked = claims.draft, list[str](), list[str]()

    def note(count: object, done: str, why_not: str) -> None:
        (checked if count else unchecked).append(done if count else why_not)

    judged = sum(point.status != "not_applicable" for point in review.findings)
    note(
        judged,
        f"{amount(judged, 'requirement')} on its checklist",
        "Required contents: no checklist applies",
    )
    figures = f"{amount(len(claims.figures), 'figure')} and {amount(len(claims.dates), 'date')}"
    note(
        claims.figures or claims.dates,
        f"{figures}, against each other",
        "Figures and dates: none was found",
    )
    summed = sum(map(has_totals, draft.tables))
    note(
        summed,
        f"The totals of {amount(summed, 'table')}",
        "Totals: no table with a total was recognized",
    )
    species = len({each.species for each in claims.determinations})
    note(
        species,
        f"Determinations and consultation for {species} species",
        "Species determinations: none was recognized",
    )
    limits = len(claims.limits)
    note(
        limits,
        f"Predictions against {amount(limits, 'quoted limit')}",
        "Predictions against standards: none is quoted with a figure",
    )
    if draft.kind == "CE":
        used = listed(category.id for category, _ in claims.categories)
        note(
            used,
            f"The amounts of work against {used}",
            "Category limits: no known category is named",
        )
    note(
        draft.is_forest_service,
        "Any comment period, objection period and roadless work that it describes",
        f"The {draft.agency}'s own rules. Forest Service rules were not applied",
    )
    note(
        not review.draft.excerpt,
        "References to tables, appendices and design features",
        "References, and the rest of the document: this is an excerpt",
    )
    if draft.tables_are_apart:
        unchecked.append("References to tables, since most of the tables are not in the text")
    note(review.cited, amount(len(review.cited), "citation"), "Citations: none was found")
    note(review.draft.site, f"The map of {review.draft.site}", "The map: no site is chosen")
    if project:
        checked.append(f"Acres, units and roads against the project “{project.name}”")
        if missing := not_stated(claims, project):
            unchecked.append(
                f"Against the project, since the draft gives no figure: {listed(missing[:12])}"
            )
    return Coverage(checked=checked, not_checked=[*unchecked, *NEVER])
