"""What if: leaving out stream buffers, or cutting a resource out of every unit."""

from ....briefing import Attachment, Finding
from ....nepa.phrasing import amount
from ....nepa.resources import ROADLESS, STATED_AS, WILDERNESS
from ....nepa.screening.comparison import snapshot
from ....nepa.screening.pathway import Screening, screen
from ....nepa.site import AGREEMENT, Site, layer_title
from ....nepa.units.changing import avoiding
from ....nepa.units.export import boundaries_geojson
from ....sheet import Change
from ...tool import Context
from .notes import ProjectNotes
from .screening import after_new_outline, kept, with_usual_work

BUFFER = "stream_buffer_feet"
HOW_WIDE = "How wide is the buffer on each side of a stream, in feet? Your forest plan sets it."
CUT_OUT = (
    "The ground cut out must leave the project, not wait for a later phase. Work beside a "
    "resource can still affect it."
)


def trim_streams(site: Site, feet: float | None, notes: ProjectNotes, context: Context) -> Finding:
    """The width goes on the sheet, and every screening then leaves the buffers out."""
    feet = feet or notes.project.stream_buffer_feet
    if not feet:
        return kept(Finding.asking(HOW_WIDE, BUFFER), notes, context)
    notes.take(context, [Change(field=BUFFER, value=feet)])
    after = with_usual_work(site, notes, context)
    before = screen(notes.project.model_copy(update={BUFFER: None}), site, context.atlas)
    assert before.site is not None and after.site is not None
    stated, is_smaller = notes.project.acres, after.site.acres < before.site.acres
    # Acres stated for the whole outline included the buffers. A larger figure stands.
    is_outdated = (
        is_smaller and stated and after.site.acres < stated <= before.site.acres * (1 + AGREEMENT)
    )
    if is_outdated and not after.layout.unmapped:
        notes.forget({"acres", "harvest_acres"})
    notes.last = snapshot(before)
    finding = _trimmed(site, before, notes, context)
    if stated and not notes.project.acres:
        finding.notices.append(f"The measured area replaces the {amount(stated, 'acre')} stated.")
    return finding


def trim_units(site: Site, layer: str, notes: ProjectNotes, context: Context) -> Finding:
    before = with_usual_work(site, notes, context)
    project, notices = avoiding(notes.project, layer, context.atlas)
    notes.last = snapshot(before)
    notes.take_units(context, project)
    notes.forget({STATED_AS[layer]} if layer in (WILDERNESS, ROADLESS) else set())
    finding = _trimmed(site, before, notes, context)
    if (caveat := before.survey.caveat(layer)) and not context.atlas.is_sample:
        notices.append(f"The cut follows the map of {layer_title(layer).lower()}. {caveat}")
    finding.notices[:0] = notices
    return finding


def _trimmed(site: Site, before: Screening, notes: ProjectNotes, context: Context) -> Finding:
    finding = after_new_outline(site, notes, context)
    after = screen(notes.project, site, context.atlas)
    assert before.site is not None and after.site is not None
    if after.site.acres == before.site.acres:
        finding.summary = f"Nothing was trimmed. {finding.summary}"
        return finding
    finding.summary = f"Trimmed to {amount(after.site.acres, 'acre')}. {finding.summary}"
    finding.detail = f"{CUT_OUT}\n\n{finding.detail}"
    finding.attachments.append(
        Attachment(
            title="Trimmed boundary (GeoJSON)",
            filename="trimmed-boundary.geojson",
            media_type="application/geo+json",
            body=boundaries_geojson(after),
        )
    )
    return finding
