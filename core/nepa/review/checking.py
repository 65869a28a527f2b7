"""All the checks of one draft."""

from ...briefing import Overlap
from ...law.library import Library
from ..project import Project
from .citations import check_citations
from .claims.reading import Claims, read_claims
from .coverage import coverage_of
from .defects import find_defects
from .draft import Draft
from .judging import judge_all
from .map_gaps import check_against_map
from .progress import UNWATCHED, Progress
from .results import STATUS_ORDER, About, Point, Review
from .rules import phrases, plain, requirements

# A question about "watershed protection requirements in the proposed action" is about water.
GENERAL = ("proposed_action", "effects", "other_reviews", "consulted")


def topics_of(question: str) -> list[str]:
    """The requirements that a question asks about, in the order it names them."""
    words = plain(question)
    # The creek in "the Cedar Creek draft" is no question about water.
    words = phrases(r"\w+ (creek|river) (fire|draft|ea|eis|project|salvage)").sub("", words)
    named = [
        (found.start(), name)
        for name, requirement in requirements().requirement.items()
        if (found := phrases(requirement.asked).search(words))
    ]
    topics = [name for _, name in sorted(named)]
    return [name for name in topics if name not in GENERAL] or topics


def review(
    draft: Draft,
    about: tuple[str, str],
    library: Library,
    question: str = "",
    site: tuple[str, list[Overlap]] | None = None,
    progress: Progress = UNWATCHED,
    project: Project | None = None,
) -> tuple[Review, Claims]:
    """`about` is the draft's id and name; `site` is a place's name and what it overlaps."""
    asked = topics_of(question)
    points, excerpt = judge_all(draft, asked, progress)
    if site:
        judged = {point.requirement for point in points if point.status != "not_applicable"}
        layers = requirements().map
        overlaps = [
            each
            for each in site[1]
            if not excerpt or (each.layer in layers and layers[each.layer].requirement in judged)
        ]
        points += check_against_map(draft, site[0], overlaps)
    progress.at("Checking citations")
    cited = check_citations(draft, library)
    progress.at("Comparing claims")
    claims = read_claims(draft)
    defects, contradictions = find_defects(claims, project, excerpt=excerpt)
    found = Review(
        draft=About(
            id=about[0],
            name=about[1],
            kind=draft.kind,
            agency=draft.agency,
            excerpt=excerpt,
            words=draft.words,
            pages=draft.pages,
            site=site[0] if site else None,
            project=project.name if project else None,
        ),
        findings=worst_first(points),
        cited=cited,
        contradictions=contradictions,
        defects=defects,
        asked=[name for name in asked if any(point.requirement == name for point in points)],
    )
    found.coverage = coverage_of(found, claims, project)
    return found, claims


def worst_first(points: list[Point]) -> list[Point]:
    return sorted(points, key=lambda p: (STATUS_ORDER.index(p.status), p.basis != "required"))
