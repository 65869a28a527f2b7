"""The proposal under discussion, and the sites that it has been tried on."""

from collections.abc import Mapping
from typing import Any, ClassVar, Self

from pydantic import Field

from ....briefing import ToolCall
from ....sheet import Edit, Origin, Sheet, Slot
from ....zoning.dimensions.outbuildings import OUTBUILDINGS
from ....zoning.plan import Plan
from ....zoning.proposal import OF_ONE_SITE, Lot, Proposal, Setbacks, Use
from ....zoning.site import site_of
from ....zoning.slots import slots
from ...notes import Notes
from ...tool import Context

MOST_VISITED = 20


class ProposalNotes(Notes[Proposal]):
    KEY: ClassVar[str] = "zoning"

    sheet: Sheet[Proposal] = Sheet[Proposal](plan=Proposal())
    visited: list[Lot] = Field(default=[])  # the sites before this one, oldest first
    thing: str = ""  # what the last look-up was about, such as a fence

    @staticmethod
    def slots() -> Mapping[str, Slot]:
        return slots()

    @classmethod
    def on_site(cls, context: Context) -> Self:
        """The notes, brought up to date with the parcel that is selected."""
        notes = cls.of(context.conversation)
        lot, parcel = notes.proposal.site, site_of(context.feature, context.atlas)
        if lot.feature != (parcel.parcel.id if parcel else None):
            # What was said of a lot that had no place yet is said of this parcel.
            is_elsewhere = lot.feature or (lot.district and parcel and parcel.districts)
            kept = Lot() if is_elsewhere else lot.model_copy(update={"family": None})
            named = {"feature": parcel.parcel.id, "address": parcel.address} if parcel else {}
            notes.move_to(kept.model_copy(update=named))
        return notes

    @property
    def proposal(self) -> Proposal:
        return self.sheet.plan

    @property
    def usual_question(self) -> ToolCall:
        building = self.proposal.building
        is_only_sized = not (building.height or building.setbacks != Setbacks())
        if building.kind in OUTBUILDINGS and is_only_sized:
            return ToolCall(name="look_up_dimensions", arguments={"measure": "floor_area"})
        if Plan(self.proposal).has_figures:
            return ToolCall(name="check_proposal")
        return ToolCall(name="check_use" if self.proposal.uses else "query_zoning_at_point")

    def move_to(self, lot: Lot) -> None:
        """Another site: what was said of the old one stays with it, and the project comes along."""
        old = self.proposal.site
        origins = {path: o for path, o in self.sheet.origins.items() if path.startswith("site.")}
        edits = [
            Edit(
                field="site",
                value=lot.model_dump(exclude_defaults=True),
                origin=Origin(source="map"),
            )
        ]
        if old.feature:
            edits += [Edit(op="remove", field=part) for part in OF_ONE_SITE if part != "site"]
        self.leave()
        self.sheet.apply(edits)
        for path, origin in origins.items():
            name = path.removeprefix("site.")
            if getattr(lot, name) == getattr(old, name):
                self.sheet.origins[path] = origin
        for name in lot.model_dump(exclude_defaults=True, exclude={"feature", "address"}):
            if getattr(lot, name) != getattr(old, name):  # given earlier, and not by the map
                self.sheet.origins[f"site.{name}"] = Origin()

    def leave(self) -> None:
        lot, self.asked = self.proposal.site, []
        if lot.feature or lot.district:
            self.visited[1:-MOST_VISITED] = []
            self.visited.append(lot)

    @classmethod
    def upgraded(cls, stored: dict[str, Any]) -> dict[str, Any]:
        lot, dimension = dict(stored.get("lot", {})), dict(stored.get("dimension", {}))
        lot["corner"] = lot.pop("corner_lot", None)
        districts, facts = stored.get("districts", []), lot | dimension
        site = {name: facts[name] for name in Lot.model_fields if facts.get(name) is not None}
        site |= {"feature": stored.get("site"), "family": stored.get("family")}
        site |= {"district": districts[0], "compared_with": districts[1:]} if districts else {}
        named = [{"use": ids[0], "could_be": ids[1:]} for ids in stored.get("uses", []) if ids]
        first = (named[0] if named else {}) | stored.get("sizes", {})
        first |= {"drive_through": True} if stored.get("has_window") else {}
        uses = [row for row in (first, *named[1:], *stored.get("other_uses", [])) if row]
        building = {
            name: facts[name]
            for name in ("stories", "footprint", "deck_height", "open_space", "roof_open_space")
            if name in facts
        }
        plan = {
            "site": site,
            "uses": [{k: v for k, v in row.items() if k in Use.model_fields} for row in uses],
            "building": building | {"kind": dimension.get("building") or None},
            "credits": stored.get("credits", {}),
        }
        return {
            "sheet": {"plan": plan},
            "questions": _released_question(stored),
            "waiting": stored.get("waiting", []),
            "asked": stored.get("asked", []) + ["corner_lot"] * stored.get("asked_corner", False),
            "thing": stored.get("thing", ""),
            "look_up": stored.get("question", "") if stored.get("intent") == "text" else "",
        }


def _released_question(stored: dict[str, Any]) -> list[ToolCall]:
    dimension = stored.get("dimension", {})
    asked = {k: dimension[k] for k in ("measure", "bound", "side", "street") if dimension.get(k)}
    if dimension.get("edge") and asked.get("measure", "all") in ("all", "setbacks"):
        asked["measure"] = dimension["edge"]
    calls: dict[str, tuple[str, dict[str, Any]]] = {
        "use": ("check_use", {}),
        "where": ("where_allowed", {}),
        "parking": ("calculate_parking", {}),
        "extra": ("calculate_parking", {}),
        "bicycle": ("calculate_parking", {"focus": "bicycle"}),
        "dimension": ("look_up_dimensions", asked),
        "overlay": ("check_overlays", {"layer": stored.get("overlay")}),
        "report": ("site_report", {}),
        "zoning": ("query_zoning_at_point", {}),
    }
    call = calls.get(stored.get("intent") or "")
    return [ToolCall(name=call[0], arguments=call[1])] if call else []
