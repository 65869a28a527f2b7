"""A check as a dated memo, in Markdown that is saved as Word."""

from datetime import date

from ...briefing import Attachment, Finding, Reference
from ...exports.text import describe
from ...geo.catalogue import slug
from ...law.library import Library
from ...text.markdown import escape_markdown as safe
from ...text.markdown import markdown_table, picture_definition
from ..envelope.diagram import diagram_png
from ..envelope.layers import SETBACK_COLUMNS, setback_rows, words_of

CAUTION = (
    "This is not a zoning determination or legal advice. It rests on the facts listed under "
    "“The plan”. Licenses and the building code are outside it. Confirm it with the City."
)
DIAGRAM = "site-diagram"
LONGEST_QUOTATION = 1500  # characters; a longer section is quoted in part


def memo(finding: Finding, library: Library, today: date, *, sample: bool) -> Attachment:
    """All outside text is escaped."""
    result = finding.result
    site = result.get("address") or f"a lot in {result.get('district', 'several districts')}"
    blocks = [f"# Zoning analysis: {safe(site)}", f"{today:%B} {today.day}, {today.year}"]
    if sample and "taxkey" in result:
        blocks.append("**Sample data.** This lot comes from SiteCite's bundled sample.")
    if not all(fact.sure for fact in finding.understood):
        blocks.append(
            "**Provisional.** Some facts were read from a message, and are not confirmed."
        )
    blocks += ["## Conclusion", safe(finding.summary), "## The plan"]
    marks = {"assumed": " (assumed)", "map": " (from the map)"}
    facts = [
        [f.label, f.shown + marks.get(f.source, "" if f.sure else " (to confirm)")]
        for f in finding.understood
    ]
    blocks.append(markdown_table(["Fact", "Value"], facts))
    for table in finding.tables:
        blocks += [f"## {safe(table.title)}", markdown_table(table.columns, table.rows)]
    if drawing := result.get("site_plan"):
        blocks += ["## Site diagram", f"![Site diagram][{DIAGRAM}]"]
        blocks.append(markdown_table(SETBACK_COLUMNS, setback_rows(drawing)))
        blocks.append("\n".join(f"- {safe(each)}" for each in words_of(drawing)))
    notes = [*filter(None, finding.detail.split("\n")), *finding.notices, CAUTION]
    notes = [each for each in notes if not (drawing and each in words_of(drawing))]
    blocks += [
        "## Notes",
        "\n".join(f"- {safe(n.removeprefix('- '))}" for n in dict.fromkeys(notes)),
    ]
    blocks += [
        "## The sections relied on",
        *(b for r in finding.references for b in _quoted(r, library)),
    ]
    blocks += [picture_definition(DIAGRAM, diagram_png(drawing))] if drawing else []
    return Attachment(
        title="Zoning memo",
        filename=f"zoning-memo-{slug(site)}.md",
        media_type="text/markdown",
        body="\n\n".join(blocks) + "\n",
    )


def _quoted(reference: Reference, library: Library) -> list[str]:
    text = reference.excerpt
    if reference.kind == "quotation":
        whole = " ".join(" ".join(p.text for p in library.passages(reference.id)).split())
        text = f"“{whole if 0 < len(whole) <= LONGEST_QUOTATION else text}”"
    lines = "  \n".join(f"> {safe(line)}" for line in text.splitlines())
    return [f"**{safe(reference.id)}** ({safe(describe(reference))})", lines]
