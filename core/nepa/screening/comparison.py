"""Two screenings side by side."""

from ...briefing import Table
from ..phrasing import amount, capital, listed, work_named
from ..site import layer_title
from ..tables import vocabulary
from .pathway import Screening

Snapshot = dict[str, str]
REVIEW = "Review"
NO_SITE = "None given"
PATHWAYS = {"CE": "Categorical exclusion", "EA": "EA", "EIS": "EIS", "barred": "Barred"}
ALWAYS = ("Site", "Area", REVIEW)


def snapshot(screening: Screening) -> Snapshot:
    """All that a later comparison needs, as text that a conversation can keep."""
    project, site, survey = screening.project, screening.site, screening.survey
    rows = {"Site": capital(site.name) if site else NO_SITE}
    if project.actions:
        rows["Work"] = capital(work_named(project.actions))
        rows[REVIEW] = PATHWAYS.get(screening.pathway or "", "Needs a fact")
        rows["Exclusion"] = listed(v.category.id for v in screening.relied_on) or "None"
    for name, number in vocabulary().numbers.items():
        if (value := getattr(project, name)) is not None:
            rows[number.label] = amount(value, number.unit)
    if site and site.acres and project.acres is None and site.is_footprint:
        rows["Area"] = amount(site.acres, "acre")
    elif site and site.is_footprint and not screening.layout.site and site.acres != project.acres:
        rows["Within a boundary of"] = amount(site.acres, "acre")
    layers = dict.fromkeys(overlap.layer for overlap in survey.overlaps)
    return rows | {layer_title(layer): capital(survey.extent(layer)) for layer in layers}


def is_decided(taken: Snapshot) -> bool:
    return taken.get(REVIEW) in PATHWAYS.values()


def in_brief(taken: Snapshot) -> str:
    return "; ".join(taken[name] for name in ALWAYS if taken.get(name) not in (None, NO_SITE))


def compare(before: Snapshot, after: Snapshot) -> Table | None:
    rows = [
        [name, before.get(name, "–"), after.get(name, "–")]
        for name in after | before
        if name in ALWAYS or before.get(name) != after.get(name)
    ]
    table = Table(title="Before and after", columns=["", "Before", "After"], rows=rows)
    return table if before != after else None
