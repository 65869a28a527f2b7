"""Which of a plan's components bear on a project, and why."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from ...law.embedding import Vectors
from ...law.library import Library
from ..phrasing import work_named
from ..project import OTHER, Project
from ..resources import STATED_AS
from ..site import layer_title
from .component import CONSTRAINTS, Component
from .plans import of_the_forest
from .prohibitions import prohibitions
from .topics import topics_of, wording

# What each sign adds to a score. Likeness of meaning, from 0 to 1, is added as it is.
FORBIDS, NAMES_WORK, NAMES_OVERLAP, RELATED = 3.0, 2.0, 1.0, 0.75
ONE_AREA = 0.5  # a factor, since the site may not be in that management area
ALIKE = 0.45  # enough to suggest a component that shares no phrase with the work

_vectors: WeakKeyDictionary[Library, dict[str, Vectors]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Suggestion:
    component: Component
    why: tuple[str, ...]
    score: float
    forbids: bool = False


def bearing_on(
    project: Project,
    components: Sequence[Component],
    library: Library,
    overlaps: Collection[str] = (),
) -> list[Suggestion]:
    """The constraints to consider, likeliest first. `overlaps` names the layers the site meets.

    A component with a finding is always listed, so that no finding is lost from view.
    """
    held = [
        each
        for each in of_the_forest(project, components)
        if each.kind in CONSTRAINTS or each.key in project.plan_findings
    ]
    forbidden = {each.component: each.work for each in prohibitions(project, held)}
    stated = (layer for layer, fact in STATED_AS.items() if getattr(project, fact))
    layers = [each for each in dict.fromkeys([*overlaps, *stated]) if each in wording().layers]
    suggestions = []
    for component, likeness in zip(held, _likeness(project, held, library), strict=True):
        signs = _signs(component, project, layers, forbidden.get(component, ""))
        if not signs and likeness >= ALIKE:
            signs = {"Close in meaning to the work": 0.0}
        if not signs and component.key in project.plan_findings:
            signs = {"It has a finding": 0.0}
        if signs:
            score = (sum(signs.values()) + likeness) * (
                ONE_AREA if component.is_for_one_area else 1
            )
            suggestions.append(Suggestion(component, tuple(signs), score, component in forbidden))
    return sorted(suggestions, key=lambda each: -each.score)


def _signs(
    component: Component, project: Project, layers: Sequence[str], forbidden: str
) -> dict[str, float]:
    signs: dict[str, float] = {f"Restricts {forbidden}": FORBIDS} if forbidden else {}
    for topic in topics_of(project):
        if topic.label == forbidden:
            continue
        if topic.names.search(component.text):
            signs[f"Names {topic.label}"] = NAMES_WORK
        elif topic.related and (found := topic.related.search(component.text)):
            signs[f"Mentions “{found[0].lower()}”"] = RELATED
    for layer in layers:
        if wording().layers[layer].search(component.text):
            signs[f"The site meets {layer_title(layer).lower()}"] = NAMES_OVERLAP
    return signs


def _likeness(project: Project, held: Sequence[Component], library: Library) -> list[float]:
    """Each component's likeness to the nearest part of the work; 0 without the sentence model."""
    work = [*(work_named([a]) for a in project.actions if a != OTHER), *project.other_work]
    if not (held and work and (embedder := library.embedder)):
        return [0.0] * len(held)
    known = _vectors.setdefault(library, {})
    new = list({each.text for each in held} - known.keys())
    known.update(zip(new, embedder.embed(new), strict=True))
    asked = embedder.embed(work)
    return [float((asked @ known[each.text]).max()) for each in held]
