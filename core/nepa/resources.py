"""What a site overlaps, sorted into the resources of the extraordinary-circumstances review."""

from dataclasses import dataclass

from ..briefing import Overlap, Table
from ..geo.atlas import Crossing
from .phrasing import amount, listed
from .site import layer_title
from .tables import process

HABITAT, WILDERNESS, ROADLESS = "critical_habitat", "wilderness", "roadless_areas"
# The fact by which a user says that the work is in a layer.
STATED_AS = {HABITAT: "listed_species", WILDERNESS: "in_wilderness", ROADLESS: "in_roadless_area"}
# Neither flags a resource nor is worth drawing over the site.
BACKGROUND = ("national_forests", "watersheds", "burn_severity")
MOST_NAMES = 3
SEVERITY, NOT_MAPPED = "burn_severity", "Not mapped"
WORST_FIRST = ("high", "moderate", "low", "unburned")


@dataclass(frozen=True)
class Survey:
    crossings: list[Crossing]

    @property
    def overlaps(self) -> list[Overlap]:
        return [crossing.overlap for crossing in self.crossings]

    def hits(self, layer: str) -> list[Overlap]:
        return [each for each in self.overlaps if each.layer == layer and each.status == "overlap"]

    def layers(self, status: str) -> list[str]:
        return list(dict.fromkeys(each.layer for each in self.overlaps if each.status == status))

    def names(self, layer: str) -> str:
        return listed(hit.name or layer_title(layer) for hit in self.hits(layer))

    def extent(self, layer: str) -> str:
        """What was hit and by how much, or else the layer's status."""
        hits = self.hits(layer)
        if not hits:
            return "clear" if layer in self.layers("clear") else "not checked"
        if len(hits) <= MOST_NAMES:
            return "; ".join(_measured(hit.name or "", hit.acres, hit.miles) for hit in hits)
        miles = round(sum(hit.miles or 0 for hit in hits), 1)
        if miles:
            return _measured(f"{len(hits)} by name", None, miles)
        largest = (_measured(hit.name or "", hit.acres, None) for hit in hits[:MOST_NAMES])
        return f"{'; '.join(largest)}; and {len(hits) - MOST_NAMES} more"

    def severity(self, acres: float) -> dict[str, float]:
        """So many acres by class of burn severity, the worst first. Empty if none was mapped."""
        hits = sorted(self.hits(SEVERITY), key=lambda hit: _mildness(hit.name or ""))
        found = {
            hit.name or "": round(hit.acres, 1)
            for hit in hits
            if (hit.acres or 0) >= 0.05 and hit.acres
        }
        rest = round(acres - sum(found.values()), 1)
        is_rounding = rest <= 0.05 * (len(found) + 1)
        return found if is_rounding or not found else found | {NOT_MAPPED: rest}

    def with_doubt(self, why: str) -> "Survey":
        """For a site that is only part of the ground, so that nothing is known to be clear."""
        doubt = {"status": "not_checked", "note": why}
        return Survey(
            [
                Crossing(c.overlap.model_copy(update=doubt)) if c.overlap.status == "clear" else c
                for c in self.crossings
            ]
        )

    def flagged(self) -> list[str]:
        """The layers hit that stand for a resource to consider."""
        return [layer for layer in self.layers("overlap") if resource_of(layer)]

    def not_checked(self) -> list[str]:
        unmapped = [resource.name for resource in process().resources if not resource.layers]
        return [name.lower() for name in (*map(layer_title, self.layers("not_checked")), *unmapped)]

    def caveat(self, layer: str) -> str:
        return next((hit.note for hit in self.hits(layer) if hit.note), "")

    def table(self, *, with_caveats: bool = False) -> Table:
        hit = sorted(self.layers("overlap"), key=lambda layer: not resource_of(layer))
        rows = [[layer_title(each), self.extent(each), resource_of(each) or "–"] for each in hit]
        table = Table(title="Overlaps", columns=["Layer", "Overlap", "Flags"], rows=rows)
        if with_caveats and any(map(self.caveat, hit)):
            table.columns.append("About the map")
            table.rows = [
                [*row, self.caveat(each) or "–"] for row, each in zip(rows, hit, strict=True)
            ]
        return table

    def coverage(self) -> list[str]:
        clear = [layer_title(layer).lower() for layer in self.layers("clear")]
        return [
            *([f"Clear of: {listed(clear)}."] if clear else []),
            f"Not checked, so unknown: {listed(self.not_checked())}.",
        ]


def resource_of(layer: str) -> str:
    return next((each.name for each in process().resources if layer in each.layers), "")


def _mildness(name: str) -> int:
    ranks = (rank for rank, word in enumerate(WORST_FIRST) if name.lower().startswith(word))
    return next(ranks, len(WORST_FIRST))


def _measured(name: str, acres: float | None, miles: float | None) -> str:
    if acres:
        return f"{name}, {amount(round(acres) if acres >= 100 else acres, 'acre')}"
    return f"{name}, {amount(miles, 'mile')}" if miles else name
