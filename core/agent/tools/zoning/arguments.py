"""What the zoning tools are given. Every fact in an argument goes on the sheet first."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field
from pydantic.json_schema import SkipJsonSchema

from ....briefing import Finding
from ....sheet import Change
from ....zoning.districts import District
from ....zoning.proposal import Proposal
from ....zoning.requests import Count, Credits, DimensionRequest, Occupancy, Size
from ....zoning.uses.likeness import uses_called
from .cards import no_such_district, unlisted_use
from .inquiry import Inquiry

USE = (
    "The use in everyday words, such as bar, duplex or coffee shop with a drive-through. "
    "Leave out for the uses on the sheet."
)
FIELDS = {
    "corner_lot": "site.corner",
    "building": "building.kind",
    **{
        name: f"site.{name}"
        for name in ("lot_area", "lot_width", "neighbor_setbacks", "near_residential")
    },
    **{
        name: f"building.{name}"
        for name in (
            *("stories", "footprint", "deck_height"),
            *("open_space", "roof_open_space", "atrium_volume"),
        )
    },
    **{name: f"credits.{name}" for name in Credits.model_fields},
}


class Place(BaseModel):
    model_config = ConfigDict(extra="forbid")
    district: str | None = Field(
        default=None,
        max_length=40,
        description="A district code such as LB2, only if the user named one. "
        "Leave out for the selected site.",
    )


class Address(BaseModel):
    address: str = Field(min_length=1, max_length=300, description="A street address or tax key.")


class Spot(Place):
    longitude: float | None = Field(default=None, ge=-180, le=180)
    latitude: float | None = Field(default=None, ge=-90, le=90)


class NamedUse(BaseModel):
    use: str = Field(default="", max_length=200, description=USE)
    units: Count | None = Field(default=None, description="Dwelling units proposed, if stated.")


class Lot(Place):
    lot_area: Size | None = Field(default=None, description="Sq ft, only if the user gave it.")


class UseHere(NamedUse, Lot):
    pass


class Parking(Occupancy, Credits, Place):
    use: str = Field(default="", max_length=200, description=USE)
    other_uses: list[Occupancy] = Field(
        default=[], max_length=20, description="The rest of a mixed use, each with its own size."
    )
    focus: Literal["car", "bicycle"] = Field(default="car", description="Which was asked about.")


class Dimensions(DimensionRequest, Place):
    pass


class Checking(BaseModel):
    model_config = ConfigDict(extra="forbid")
    proposal: Proposal | None = Field(
        default=None,
        description="The whole plan, in feet and square feet, in place of the sheet. Leave out its "
        "site's district and address for the selected site. Leave it all out to check the sheet.",
    )
    focus: Literal["approvals"] | None = Field(
        default=None, description="Lead with the permits and variances that the plan needs."
    )


class Searching(BaseModel):
    model_config = ConfigDict(extra="forbid")
    proposal: SkipJsonSchema[Proposal | None] = None  # from a file or a request, with its keys


class Fitting(Place):
    fitting: Literal["sign", "fence"]


class Nothing(BaseModel):
    pass


class Layers(BaseModel):
    layer: str | None = Field(
        default=None,
        max_length=60,
        description="One of tax_incremental_districts, historic_districts, floodplains, "
        "overlay_zones, business_improvement_districts, opportunity_zones. Leave out for all.",
    )


def take_facts(inquiry: Inquiry, arguments: BaseModel) -> Finding | None:
    """Puts the arguments' facts on the sheet. Returns what stands in the way, if anything does."""
    given = arguments.model_dump(exclude_unset=True, exclude_none=True)
    changes = [Change(field=FIELDS[name], value=given[name]) for name in given if name in FIELDS]
    if typed := given.get("district"):
        if not (district := District.parse(typed)):
            return no_such_district(typed)
        changes += [Change(field="site.district", value=district.code)]
        changes += [Change(op="remove", field="site.compared_with")]
    elif inquiry.context.editor == "model" and inquiry.site and inquiry.site.districts:
        changes += [Change(op="remove", field=f"site.{n}") for n in ("district", "compared_with")]
    first = {
        name: value
        for name, value in given.items()
        if name in Occupancy.model_fields and value != ""
    }
    rows = [row for row in (first, *given.get("other_uses", [])) if row]
    for row in (row for row in rows if "use" in row):
        match = uses_called(row["use"], inquiry.context.library.embedder)
        if not match.is_listed:
            inquiry.notes.take(inquiry.context, changes)
            return unlisted_use(row["use"], [*match.choices, *match.others], inquiry.proposal)
        row["use"], *row["could_be"] = match.choices
    inquiry.notes.take(inquiry.context, changes + _use_changes(inquiry, rows, given))
    return None


def _use_changes(
    inquiry: Inquiry, rows: list[dict[str, Any]], given: dict[str, Any]
) -> list[Change]:
    """A use that is on the sheet keeps the sizes it has. Any other starts the uses afresh."""
    held = inquiry.proposal.uses
    places = {row.use: place for place, row in enumerate(held)}
    if len(rows) == 1 and "other_uses" not in given and held:
        place = places.get(rows[0].get("use", held[0].use))
        if place is not None:
            inquiry.only = place if "use" in rows[0] else None
            return [Change(field=f"uses.{place}.{name}", value=v) for name, v in rows[0].items()]
    kept = {row.use: row.model_dump(exclude_defaults=True) for row in held}
    whole: list[Any] = [kept.get(row.get("use", ""), {}) | row for row in rows]
    return [Change(field="uses", value=whole)] if rows else []
