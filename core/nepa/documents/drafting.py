"""First drafts from a screening. What is not known is left as a marked blank."""

from functools import cache
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ...briefing import Attachment, Finding
from ...errors import ServiceError
from ...geo.catalogue import slug
from ...law.library import Library
from ...law.prose_model import ProseModel
from ...text.markdown import escape_markdown
from ..citing import cite, cited
from ..phrasing import amount, capital, work_named
from ..project import ROADS
from ..resources import HABITAT
from ..screening import report
from ..screening.headline import headline
from ..screening.next_steps import DRAFTS, draft
from ..screening.pathway import Screening
from ..site import layer_title
from ..tables import FOLDER, process, read_toml, vocabulary

BLANK = "[To complete:"


class Marked(str):
    """Markdown of our own. Every other value is escaped on its way into a draft."""


def _blank(wanted: str) -> Marked:
    return Marked(f"**{BLANK} {escape_markdown(wanted)}]**")


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(FOLDER / "drafts"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda it: it if isinstance(it, Marked) else escape_markdown(str(it)),
    )
    environment.globals |= {"blank": _blank, "cited": cited, "work_named": work_named}
    environment.filters["capital"] = capital
    return environment


def write_draft(
    kind: str, screening: Screening, library: Library, model: ProseModel | None = None
) -> Finding:
    brief = read_toml("drafts/drafts.toml")[kind]
    evidence = report.report(screening, library)
    if not _suits(kind, screening):
        evidence.summary = f"The {DRAFTS[kind]} is not drafted. {evidence.summary}"
        return evidence
    screened_under = evidence.references if brief["states_the_review"] else []
    references = cite(library, [*brief["citations"], *(each.id for each in screened_under)])
    title, steps = DRAFTS[kind], [*evidence.steps]
    notices = [report.UNVERIFIED] if report.UNVERIFIED in evidence.notices else []
    prose: list[str] = []
    if model:
        evidence.references = references
        evidence.detail += "".join(f"\n- {k}: {v}" for k, v in screening.context.items())
        prose = _model_prose(model, brief["prose"], evidence, notices, steps)
    values: dict[str, Any] = _values(screening) | {"prose": prose, "references": references}
    body = _templates().get_template(f"{kind}.md").render(values, notices=evidence.notices)
    blanks = body.count(BLANK)
    steps.append(f"Filled the {title} template from the project's facts, leaving {blanks} blanks.")
    filename = f"{slug(values['name'])[:60].strip('-')}-{slug(title)}.md"
    return Finding(
        summary=f"The {title} is drafted, with {blanks} marked blanks for you to complete.",
        type="status_update",
        facts=evidence.facts,
        attachments=[
            Attachment(title=title, filename=filename, media_type="text/markdown", body=body)
        ],
        notices=notices,
        references=references[:5],
        result={"draft": kind, "blanks": blanks},
        suggested_actions=[
            action
            for action in evidence.suggested_actions
            if action.action_id.startswith("draft_") and action != draft(kind)
        ],
        geo_reference=evidence.geo_reference,
        steps=steps,
        relevance=1.0,
        specificity=evidence.specificity,
    )


def _suits(kind: str, screening: Screening) -> bool:
    if kind == "fanec":
        return screening.pathway == "CE"
    return kind == "compliance_summary" or screening.pathway != "barred"


def _model_prose(
    model: ProseModel, instructions: str, evidence: Finding, notices: list[str], steps: list[str]
) -> list[str]:
    try:
        prose, withheld = model.write(instructions, evidence)
    except ServiceError as error:
        notices.append(f"{error} The draft uses the template's own wording.")
        return []
    steps += [f"Withheld from the model's prose: {reason}" for reason in withheld]
    if not prose:
        notices.append("The model's prose failed the proof check, so the template's is used.")
    elif withheld:
        notices.append(f"The proof check withheld {len(withheld)} of the model's sentences.")
    return [paragraph for paragraph in prose.splitlines() if paragraph.strip()]


def _values(screening: Screening) -> dict[str, Any]:
    project, site, survey = screening.project, screening.site, screening.survey
    work = work_named(project.proposed_actions)
    return {
        "screening": screening,
        "name": project.name or capital(f"{work} at {site.name}" if site else work),
        "work": work_named(project.actions),
        "area": amount(project.acres, "acre") if project.acres else "",
        "place": site.name if site else "",
        "fire": screening.fire.name if screening.fire else project.location.fire_id or "",
        "forests": survey.names("national_forests"),
        "unstated": _unstated(screening),
        "needs": [each.need for each in project.work if each.need],
        "facts": [fact for fact in report.facts(screening) if fact.label != report.DOCUMENT],
        "answer": headline(screening) if screening.pathway else "",
        "timeline": report.timeline(screening),
        "routes": report.faster_routes(screening),
        "cautions": report.cautions(screening),
        "habitat": survey.hits(HABITAT),
        "habitat_status": _found(screening, HABITAT),
        "resources": {
            resource.name: "; ".join(
                f"{layer_title(layer)}: {_found(screening, layer)}" for layer in resource.layers
            )
            or "Not checked"
            for resource in process().resources
        },
        "rules": process().rules,
        "documents": process().documents,
    }


def _found(screening: Screening, layer: str) -> str:
    unmapped = screening.is_stated(layer) and not screening.survey.hits(layer)
    if unmapped:
        return "present, as the planner states"
    # "Clear" would read as a finding in a signed document, and maps omit most historic sites.
    extent = screening.survey.extent(layer)
    return "none mapped" if extent == "clear" else extent


def _unstated(screening: Screening) -> list[str]:
    """The sizes that a description of this work should give, and the project does not."""
    project = screening.project
    wanted = ["acres"] if any(work.cuts_trees for work in project.work) else []
    wanted += [fact for fact, action in ROADS.items() if action in project.actions]
    return [vocabulary().numbers[fact].label for fact in wanted if getattr(project, fact) is None]
