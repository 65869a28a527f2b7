"""Screening a saved project, as the chat would, without changing it."""

from dataclasses import dataclass

from ...agent.compose import compose
from ...agent.tools.nepa.screening import kept, what_work, with_usual_work
from ...agent.workspace import Workspace
from ...briefing import Briefing
from ...nepa.screening.pathway import Screening
from ...nepa.screening.report import report
from .record import ProjectRecord


@dataclass(frozen=True)
class Assessment:
    screening: Screening
    briefing: Briefing


def assess(record: ProjectRecord, workspace: Workspace) -> Assessment:
    context = record.context(workspace)
    notes, feature, warnings = record.notes(), context.feature, []
    if record.site.feature_id and feature is None:
        warnings.append(
            f"The project's site, {record.site.feature_id}, is not on this map, so it was not used."
        )
    screening = with_usual_work(notes.site(feature), notes, context)
    if notes.project.has_work:
        finding = report(screening, context.library)
    else:
        finding = what_work(notes.project.other_work)
    finding.notices[:0] = warnings
    briefing = compose(kept(finding, notes, context, screening), context, "built-in")
    return Assessment(screening, briefing)
