"""Saying which overlays a site lies in, what each means, and which were not checked."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cache

from ..briefing import Fact, Finding, Overlap, Reference, Table
from ..geo.catalogue import catalogue
from ..law.library import Library
from .datafiles import read_toml
from .districts import District
from .site import ZonedParcel

NEIGHBORHOODS = "neighborhoods"  # a place name, which changes no rule
UNVERIFIED = "(General background, not from Chapter 295; unverified.)"
STATUS_WORDS = {"overlap": "Applies", "clear": "Clear", "not_checked": "Not checked"}


@dataclass(frozen=True)
class Overlay:
    layer: str
    label: str
    meaning: str
    named: str = ""
    citation: str = ""
    district: str = ""  # its code, where it has a use table of its own
    restricts: bool = False
    changes_no_rule: bool = False

    @property
    def explained(self) -> str:
        return (
            f"{self.meaning} ({self.citation})" if self.citation else f"{self.meaning} {UNVERIFIED}"
        )


@cache
def _overlays() -> list[Overlay]:
    return [Overlay(**entry) for entry in read_toml("overlays.toml")["overlay"]]


def overlay_for(layer: str, name: str | None = None) -> Overlay:
    listed = (o for o in _overlays() if o.layer == layer and o.named in (name or "").lower())
    return next(listed, Overlay(layer, title_of(layer).lower(), "See the layer's publisher."))


def title_of(layer: str) -> str:
    return catalogue().entry("zoning", layer).title


def applying(site: ZonedParcel) -> list[tuple[Overlap, Overlay]]:
    hits = [c.overlap for c in site.crossings if c.overlap.status == "overlap"]
    return [(hit, overlay_for(hit.layer, hit.name)) for hit in hits if hit.layer != NEIGHBORHOODS]


def use_overlay(site: ZonedParcel) -> District | None:
    """The overlay whose use table replaces the district's, as the lakefront's does."""
    return next(filter(None, (District.parse(each.district) for _, each in applying(site))), None)


def unchecked(site: ZonedParcel) -> list[str]:
    layers = [c.overlap.layer for c in site.crossings if c.overlap.status == "not_checked"]
    return [title_of(layer).lower() for layer in dict.fromkeys(layers) if layer != NEIGHBORHOODS]


def on_site(
    finding: Finding, site: ZonedParcel, *, explain: bool = True, asked: Collection[str] = ()
) -> Finding:
    """The finding with the site's identity, overlays and outline added.

    An overlay that changes no rule is only named, unless its layer was `asked` about.
    """
    finding, hits = finding.model_copy(deep=True), applying(site)
    overlaps = [crossing.overlap.model_dump(mode="json") for crossing in site.crossings]
    finding.result |= {"taxkey": site.parcel.id, "address": site.parcel.name, "overlaps": overlaps}
    if site.outline:
        finding.result["lot"] = site.outline.result
    if site.districts:
        finding.result.setdefault("district", site.districts[0][0].code)
    parts = [c.feature for c in site.crossings if c.feature and c.feature.layer != NEIGHBORHOODS]
    finding.geo_reference = site.drawing(parts)
    finding.facts.insert(0, Fact(label="Site", value=f"{site.address} (tax key {site.parcel.id})"))
    finding.steps.append(f"Screened {site.address} against the overlay layers.")
    if finding.outcome == "needs_input":
        return finding
    told = [(hit, o) for hit, o in hits if not o.changes_no_rule or hit.layer in asked]
    if others := [_named(hit, o) for hit, o in hits if (hit, o) not in told]:
        finding.facts.append(Fact(label="Also in (no effect on zoning)", value="; ".join(others)))
    if told and explain:
        lines = [f"- {_named(hit, overlay)}. {overlay.explained}" for hit, overlay in told]
        finding.detail = f"{finding.detail}\n\nOverlays here:\n".lstrip() + "\n".join(lines)
    if restricting := [overlay.label for _, overlay in hits if overlay.restricts]:
        finding.severity = "warning"
        names = " and ".join(dict.fromkeys(restricting))
        finding.notices.append(
            f"The site is in a {names}, which can change what the district allows."
        )
    recorded = District.parse(site.parcel.properties.get("zoning") or "")
    if recorded and all(recorded.base != district.base for district, _ in site.districts):
        finding.notices.append(
            f"The parcel record says {recorded.code}, which differs from the zoning map. This "
            "answer follows the map: confirm the district with the City."
        )
    if missed := unchecked(site):
        finding.notices.append(f"Not checked: {', '.join(missed)}.")
    return finding


def _named(hit: Overlap, overlay: Overlay) -> str:
    return f"{hit.name} ({overlay.label})" if hit.name else overlay.label


def screen(site: ZonedParcel, layer: str | None, library: Library) -> Finding:
    """Answers "Is it in a TIF district?" for one layer, or for them all."""
    asked = [c.overlap for c in site.crossings if layer in (None, c.overlap.layer)]
    hits = [(hit, overlay) for hit, overlay in applying(site) if layer in (None, hit.layer)]
    known = bool(hits) or any(
        each.status == "clear" for each in asked if each.layer != NEIGHBORHOODS
    )
    names = "; ".join(_named(hit, overlay) for hit, overlay in hits)
    if layer is None:
        none = f"No overlay was found at {site.address} in the layers that could be checked."
        summary = f"{site.address} is in: {names}." if hits else none
    elif hits:
        summary = f"{site.address} is in {names}."
    elif known:
        summary = f"{site.address} is in no mapped {overlay_for(layer).label}."
    else:
        why = " ".join(each.note for each in asked)
        label = overlay_for(layer).label
        summary = f"Whether {site.address} is in a {label} could not be checked. {why}".strip()
    rows = [
        [
            title_of(c.overlap.layer),
            STATUS_WORDS[c.overlap.status],
            c.overlap.name or "",
            c.overlap.note,
        ]
        for c in site.crossings
    ]
    cited = [library.reference(overlay.citation) for _, overlay in hits if overlay.citation]
    finding = Finding(
        summary=summary,
        detail=overlay_for(layer).explained if layer and not hits else "",
        outcome="answered" if known else "not_found",
        tables=[Table(title="Overlays", columns=["Layer", "Result", "Name", "Note"], rows=rows)],
        references=[*_map_references(site, asked), *filter(None, cited)],
        relevance=1.0,
    )
    return on_site(finding, site, asked=[each.layer for each in asked])


def _map_references(site: ZonedParcel, overlaps: list[Overlap]) -> list[Reference]:
    sources = {layer.name: layer.source for layer in site.atlas.layers}
    checked = [o for o in overlaps if o.status != "not_checked" and o.layer != NEIGHBORHOODS]
    return [
        Reference(
            source_type="map_layer",
            id=title_of(each.layer),
            excerpt=f"{each.name or 'No feature meets the lot'}. {each.note}".strip(),
            kind="table",
            status="unverified",  # a map is no law, and no test holds it to an official text
            edition=sources.get(each.layer, ""),
        )
        for each in sorted(checked, key=lambda each: each.status != "overlap")
    ]
