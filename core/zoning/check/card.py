"""An analysis as a finding: its result, its tables and the law behind it."""

from collections.abc import Sequence
from typing import cast

from ...briefing import Finding, Mark, Table
from ...law.library import Library
from ...results import Approval, Check, Condition, Result, Standing
from ..figures import capitalized, listed
from ..parking.cars import NUMBER_OF_BICYCLES, NUMBER_OF_CARS, cite_rows, is_exempt
from ..parking.ratios import Column, work_out
from ..uses.outcome import UseVerdict
from ..uses.table import use_cell, use_named
from ..verdicts import Verdict
from ..worksheet import Worksheet
from .analysis import Analysis
from .approvals import approvals_for, other_way
from .wording import approvals_sentence, headline

WORDS: dict[Mark, str] = {
    "pass": "Pass",
    "fail": "Fail",
    "unknown": "Unknown",
    "not_applicable": "N/A",
}
USE_WORDS = {
    "by_right": "By right",
    "special": "Needs the board",
    "prohibited": "Prohibited",
    "depends": "Depends",
}
USE_MARKS: dict[str, Mark] = {
    "by_right": "pass",
    "special": "fail",
    "prohibited": "fail",
    "depends": "unknown",
}
STANDING_MARKS: dict[Standing, Mark] = {
    "by_right": "pass",
    "unknown": "unknown",
    "needs_approval": "fail",
    "not_allowed": "fail",
}
HOLDS: dict[bool | None, Mark] = {False: "fail", None: "unknown", True: "pass"}
COLUMNS = ["Result", "Standard", "Required", "Proposed", "Section"]
SPACES: dict[Column, str] = {
    "car": NUMBER_OF_CARS,
    "long_term": NUMBER_OF_BICYCLES,
    "short_term": NUMBER_OF_BICYCLES,
}
MOST_CITED = 8  # the table names every section, and the card quotes those that decide


def result_of(analysis: Analysis) -> Result:
    result = Result(
        checks=[_check(each) for each in analysis.verdicts], approvals=approvals_for(analysis)
    )
    if analysis.use_outcome:
        result["use_outcome"] = analysis.use_outcome
    duties = dict.fromkeys((d.citation, d.text) for use in analysis.uses for d in use.duties)
    result["duties"] = [Condition(citation=citation, text=text) for citation, text in duties]
    result["not_checked"] = [
        Condition(citation=e.citation, text=e.title) for e in analysis.unchecked
    ]
    return result


def check_finding(
    analysis: Analysis, library: Library, *, on_approvals: bool = False, in_full: bool = False
) -> Finding:
    """`in_full` cites every section, and gives the findings that the approvals need."""
    sheet, result = Worksheet(analysis.district, library), result_of(analysis)
    sheet.result |= result

    sheet.tables = _tables(analysis, result, on_approvals, in_full)
    sheet.steps += [
        f"{v.title}: {v.proposed} against {v.required}: {WORDS[v.status].lower()}."
        for v in analysis.verdicts
        if v.has_a_figure
    ]
    if on_approvals:
        sheet.cite(*(each["citation"] for each in result["approvals"]))
    cite(analysis, sheet, None if in_full else MOST_CITED)
    summary = (
        approvals_sentence(result["approvals"], analysis) if on_approvals else headline(analysis)
    )
    is_barred = analysis.standing in ("needs_approval", "not_allowed")
    finding = sheet.finding(summary, relevance=1.0, severity="warning" if is_barred else "info")
    finding.facts, finding.references = [], sheet.references_as_cited
    return finding


def cite(analysis: Analysis, sheet: Worksheet, most: int | None = MOST_CITED) -> None:
    for citation in deciding_citations(analysis)[:most]:
        rows = [v for v in analysis.verdicts if v.citation == citation]
        uses = [
            (u, cell)
            for u in analysis.uses
            if (cell := use_cell(u.use, analysis.district))
            and u.citation == citation == cell.row["citation"]
        ]
        for use, cell in uses:
            sheet.cite_row(cell.row, f"{use_named(use.use).name}, {cell.column}: {cell.letter}")
        cells = [cell for each in rows for cell in analysis.cells_behind(each)]
        for printed in cells:
            printed.cite(sheet)
        if spaces := [c for c, section in SPACES.items() if section == citation and rows]:
            _cite_parking(analysis, spaces, sheet)
        elif not (uses or cells):
            sheet.cite(citation, focus=" ".join(each.title for each in rows))


def _cite_parking(analysis: Analysis, columns: list[Column], sheet: Worksheet) -> None:
    if "car" in columns and is_exempt(analysis.district):
        sheet.cite(NUMBER_OF_CARS, focus="no off-street spaces required downtown")
        return
    for column in columns:
        rows = analysis.plan.uses.values()
        cite_rows(
            column, [work_out(column, r.occupancy(r.use), analysis.district) for r in rows], sheet
        )


def deciding_citations(analysis: Analysis) -> list[str]:
    """What bars the plan comes first."""
    unmet = [each.citation for use in analysis.uses for each in use.unmet]
    failed = [each.citation for each in analysis.having("fail")]
    tested = [each.citation for use in analysis.uses for each, _ in use.open[:1] or use.tested]
    judged = [each.citation for each in analysis.verdicts if each.has_a_figure]
    tables = [use.citation for use in analysis.uses]
    every = [*unmet, *failed, *tables, *judged, *tested] or [v.citation for v in analysis.verdicts]
    return list(dict.fromkeys(every))


def _tables(analysis: Analysis, result: Result, on_approvals: bool, in_full: bool) -> list[Table]:
    given = [each for each in analysis.verdicts if each.has_a_figure or each.status != "unknown"]
    unstated = [
        [v.title, capitalized(v.required), v.citation] for v in analysis.verdicts if v not in given
    ]
    approvals = [approvals_table(result["approvals"]), findings_table(result["approvals"])]
    tables = [
        *(approvals if on_approvals else ()),
        verdicts_table("Zoning analysis", analysis.uses, given),
        Table(
            title="No figure given, so not judged",
            columns=["Standard", "Required", "Section"],
            rows=unstated,
        ),
        *conditions_tables(analysis.uses),
        _listed("Duties", "A duty of the use", result["duties"]),
        *(() if on_approvals else approvals[: None if in_full else 1]),
        _listed("Not checked", "Rule", result["not_checked"]),
    ]
    for each in tables:
        each.leads = each in approvals if on_approvals else bool(each.marks)
    return [each for each in tables if each.rows]


def conditions_tables(uses: Sequence[UseVerdict]) -> list[Table]:
    order = list(HOLDS)
    tested = sorted((t for use in uses for t in use.tested), key=lambda t: order.index(t[1].holds))
    words = {False: "Not met", None: "Unknown", True: "Met"}
    rows = {(words[t.holds], r.text, r.citation): HOLDS[t.holds] for r, t in tested}
    conditions = Table(
        title="Conditions of the use",
        columns=["Result", "Condition", "Section"],
        rows=[list(row) for row in rows],
        marks=list(rows.values()),
        leads=True,
    )
    return [conditions] if rows else []


def verdicts_table(title: str, uses: Sequence[UseVerdict], verdicts: Sequence[Verdict]) -> Table:
    rows: list[tuple[Mark, list[str]]] = [
        (
            USE_MARKS[use.outcome],
            [
                USE_WORDS[use.outcome],
                "Use",
                f"{capitalized(use.letter or 'unlisted')} use",
                use_named(use.use).name,
                use.citation,
            ],
        )
        for use in uses
    ]
    for each in verdicts:
        proposed = "\n".join(filter(None, [capitalized(each.proposed), each.cure]))
        required = "\n".join(filter(None, [capitalized(each.required), each.note]))
        rows.append(
            (each.status, [WORDS[each.status], each.title, required, proposed, each.citation])
        )
    rows.sort(key=lambda row: ("fail", "unknown", "pass", "not_applicable").index(row[0]))
    return Table(
        title=title,
        columns=COLUMNS,
        rows=[r for _, r in rows],
        marks=[m for m, _ in rows],
        leads=True,
    )


def approvals_table(approvals: Sequence[Approval]) -> Table:
    rows = [
        [
            f"{each['name']}\n{other_way(each)}".strip(),
            each["granted_by"],
            capitalized(listed([r.lower() for r in each["reasons"]])),
            each["citation"],
        ]
        for each in approvals
    ]
    return Table(title="Approvals", columns=["Approval", "From", "For", "Section"], rows=rows)


def findings_table(approvals: Sequence[Approval]) -> Table:
    rows = [
        [a["name"], each["text"], each["citation"]] for a in approvals for each in a["findings"]
    ]
    return Table(title="What must be found", columns=["Approval", "Finding", "Section"], rows=rows)


def _listed(title: str, heading: str, items: Sequence[Condition]) -> Table:
    return Table(
        title=title, columns=[heading, "Section"], rows=[[e["text"], e["citation"]] for e in items]
    )


def _check(verdict: Verdict) -> Check:
    fields = {name: getattr(verdict, name) for name in Check.__annotations__}
    return cast(Check, fields | {"missing": list(verdict.missing)})
