"""The Forest plan tab: its components, the suggested first, with the planner's finding on each."""

import streamlit as st

from core.nepa.forest_plan import Component, Suggestion, bearing_on, components
from core.nepa.forest_plan.plans import of_the_forest
from core.nepa.forest_plan.report import plan_report
from core.sheet import Slot

from .. import services
from ..markup import show, tag
from .editing import OpenProject

PER_PAGE = 8
LOST = "Its plan is not in the library."
FINDING = Slot(
    "Finding",
    "choice",
    choices={
        "consistent": "Consistent",
        "inconsistent": "Inconsistent",
        "not_applicable": "Not applicable",
    },
)


def forest_plan_tab(project: OpenProject) -> None:
    library, screening = services.workspace().library, project.assessment.screening
    plan, overlaps = screening.project, screening.survey.layers("overlap")
    report, held = plan_report(plan, library, overlaps), of_the_forest(plan, components(library))
    show(
        tag("p", report.summary),
        tag("p", report.detail, style="quiet"),
        *(tag("div", notice, style="notice") for notice in report.notices),
    )
    # Ranked without the findings, so that making one does not move its row.
    unjudged = plan.model_copy(update={"plan_findings": {}})
    rows = _in_order(bearing_on(unjudged, held, library, overlaps), held, project)
    if not held:
        st.page_link("pages/library.py", label="Open the Library", icon=":material/library_books:")
    words = st.text_input("Search the plan's components", max_chars=200) if held else ""
    wanted = words.casefold().split()
    rows = [row for row in rows if all(word in _searched(row.component) for word in wanted)]
    listing, pages = st.container(gap="xsmall"), -(-len(rows) // PER_PAGE)
    page = st.pagination(pages, key=f"plan_page_{project.id}_{words}") if pages > 1 else 1
    with listing:
        for row in rows[(page - 1) * PER_PAGE : page * PER_PAGE]:
            _row(project, row)
        if wanted and not rows:
            st.info("Nothing matches. Try fewer words.")


def _in_order(
    suggested: list[Suggestion], held: list[Component], project: OpenProject
) -> list[Suggestion]:
    rows: dict[str, Suggestion] = {}
    for each in [*suggested, *(Suggestion(component, (), 0) for component in held)]:
        rows.setdefault(each.component.key, each)
    for key, found in project.plan.plan_findings.items():
        if found.finding or found.note:  # It still counts after its plan has left the library.
            lost = Component(key.upper().replace("_", "-"), "direction", "", "", None, "", LOST)
            rows.setdefault(key, Suggestion(lost, (), 0))
    return list(rows.values())


def _searched(component: Component) -> str:
    return f"{component.id} {component.kind} {component.text}".casefold()


def _row(project: OpenProject, row: Suggestion) -> None:
    component, path = row.component, f"plan_findings.{row.component.key}"
    with st.container(border=True, key=f"component_{component.key}"):
        text, finding = st.columns([3, 2])
        with text:
            why = tag("span", "; ".join(row.why), style="pill critical" if row.forbids else "pill")
            show(
                tag("p", tag("b", component.id), f" · {component.kind} ", why if row.why else ""),
                tag("p", component.text, style="excerpt quotation") if component.text else "",
                tag("p", component.citation, style="quiet"),
            )
        with finding:
            project.input(f"{path}.finding", FINDING)
            project.input(f"{path}.note", Slot("Note", "text"), long=True)
