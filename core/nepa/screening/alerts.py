"""The briefings that a screening raises."""

from ...briefing import BriefingType, Finding, Severity, Target
from ...law.library import Library
from ..citing import advised, cite, cited
from ..phrasing import capital
from ..resources import HABITAT, ROADLESS, WILDERNESS
from ..tables import Rule, process, vocabulary
from .next_steps import draft, refine_boundary, trim
from .pathway import Screening


def badges(finding: Finding) -> list[Finding]:
    """The alerts that stay on the site. Any answer that lists `overlaps` replaces them all."""
    return [alert for alert in finding.related if alert.target == "rail_pulse"]


def alerts(screening: Screening, library: Library) -> list[Finding]:
    rules, raised = process().rules, []

    def warn(
        summary: str,
        rule: Rule,
        severity: Severity = "warning",
        kind: BriefingType = "alert",
        target: Target = "rail_pulse",
    ) -> Finding:
        finding = Finding(summary=summary, type=kind, severity=severity, target=target)
        finding.detail, finding.references = cited(rule), cite(library, [rule])
        raised.append(finding)
        return finding

    if screening.touches(HABITAT):
        # The same words for the same habitat, since they are how a dialog is known to be shown.
        species = screening.survey.names(HABITAT)
        summary = f"Critical habitat in the area: {species}." if species else ""
        summary = summary or "Listed species or their habitat are in the area."
        habitat = warn(summary, rules["consultation"], "critical", target="modal_interrupt")
        habitat.suggested_actions = [*trim(screening, HABITAT), draft("biological_assessment")]
    near = "" if screening.site is None or screening.site.kind != "fire" else "The fire reaches "
    if screening.pathway == "barred":
        warn("Barred in wilderness", rules["wilderness_bar"], "critical")
    elif screening.touches(WILDERNESS) and screening.project.actions:
        place = "In " if screening.is_inside(WILDERNESS) else near or "In "
        warn(f"{place}wilderness: 16 U.S.C. 1133 limits the work", rules["wilderness"])
    if screening.meets_roadless_rule:
        place = "In " if screening.is_inside(ROADLESS) else near or "In "
        warn(f"{place}a roadless area: harvest and roads are restricted", rules["roadless"])
    for verdict in screening.obstacles:
        category = verdict.category
        rule = Rule(text=verdict.explanation.rstrip("."), citation=category.citation)
        for excess in verdict.excesses:
            number = vocabulary().numbers[excess.limit.facts[0]]
            what = "" if number.unit == "acre" else f"{number.label}: "
            summary = capital(f"{what}{excess.over} the {category.name} limit")
            finding = warn(summary, rule, kind="action_required")
            finding.detail += f" {advised(rules['splitting'])}"
            finding.suggested_actions = [refine_boundary(screening)]
    return raised
