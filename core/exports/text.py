"""A briefing as plain text, for a terminal or a download."""

import re

from ..briefing import Briefing, Content, Reference
from ..text.markdown import apart_from_pictures

# Escape sequences in a document or a feature's name must not reach a terminal.
CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
SAMPLE_NOTE = "Map data is the bundled sample, not a real site."
STATUS_LABELS = {
    "in_force": "in force",
    "removed": "removed: history only",
    "unverified": "unverified",
}


def printable(text: str) -> str:
    return CONTROL_CHARACTERS.sub("", text)


def briefing_text(briefing: Briefing) -> str:
    content, proof = briefing.content, briefing.proof_layer
    blocks = [
        content.summary,
        _read_back(content),
        "\n".join(f"{fact.label}: {fact.value}" for fact in content.facts),
        content.detail,
        *(
            "\n".join([table.title, *map(_line, [table.columns, *table.rows])])
            for table in content.tables
        ),
        *(
            apart_from_pictures(a.body)[0]
            for a in content.attachments
            if a.media_type == "text/markdown"
        ),
        "\n".join(f"{r.severity.capitalize()}: {r.content.summary}" for r in briefing.related),
        "\n".join(f"Note: {note}" for note in content.notices + [SAMPLE_NOTE] * briefing.sample),
        *(_citation_text(reference) for reference in proof.citations),
        f"Confidence: {proof.confidence:.0%}" if briefing.outcome == "answered" else "",
    ]
    return printable("\n\n".join(block for block in blocks if block))


def _line(cells: list[str]) -> str:
    return " | ".join(cells).replace("\n", " — ")


def _read_back(content: Content) -> str:
    facts = [
        f"{fact.label}: {fact.shown} ({fact.source}{'' if fact.sure else ', to confirm'})"
        for fact in content.understood
    ]
    lines = {"Understood": facts, "Set aside": content.set_aside}
    return "\n".join(f"{title}: {'; '.join(items)}" for title, items in lines.items() if items)


def describe(reference: Reference, *, status: bool = True) -> str:
    page = f"p. {reference.page}" if reference.page else ""
    kind = "summary, not the law's words" if reference.kind == "summary" else reference.kind
    parts = (kind, STATUS_LABELS[reference.status] * status, reference.edition, page)
    return " · ".join(part for part in parts if part)


def _citation_text(reference: Reference) -> str:
    excerpt = f"“{reference.excerpt}”" if reference.kind == "quotation" else reference.excerpt
    return f"[{reference.id}] {describe(reference)}\n  {excerpt}"
