"""What follows from a proposal's facts, whatever the district."""

from dataclasses import dataclass
from functools import cached_property
from math import ceil
from typing import Any

from .datafiles import read_toml
from .dimensions.governing import HOUSES
from .dimensions.outbuildings import OUTBUILDINGS
from .proposal import Building, Proposal, Use, Work
from .requests import DimensionRequest
from .uses.names import building_for, is_dwelling
from .uses.table import use_named

ACCESSORY_DWELLING = "accessory-dwelling-unit"
DRAWN = {"height", "stories", "footprint", "floor_area", "setbacks"}


@dataclass(frozen=True)
class Plan:
    proposal: Proposal

    @cached_property
    def uses(self) -> dict[int, Use]:
        """By their place on the sheet."""
        return {place: row for place, row in enumerate(self.proposal.uses) if row.use}

    @cached_property
    def existing_uses(self) -> list[Use]:
        return [row for row in self.proposal.existing.uses if row.use]

    @property
    def is_drawn(self) -> bool:
        """Whether any size of the building itself is given."""
        return bool(self.proposal.building.model_dump(include=DRAWN, exclude_defaults=True))

    @property
    def has_figures(self) -> bool:
        """Whether anything is proposed that a standard can be held to."""
        plan = self.proposal
        spaces = (plan.parking_spaces, plan.bike_long, plan.bike_short)
        return bool(self.is_drawn or plan.signs or plan.fences) or spaces != (None, None, None)

    @cached_property
    def work(self) -> Work | None:
        """As stated, or as the other facts imply. None for a use with no building in mind."""
        plan, existing = self.proposal, self.proposal.existing
        is_fitting = bool(plan.signs or plan.fences) and not (self.is_drawn or self.uses)
        if self.is_accessory_building or (is_fitting and not plan.work):
            return "accessory"
        if plan.work:
            return plan.work
        if _grows(existing.footprint, plan.building.footprint) or _grows(
            existing.floor_area, self.floor_area
        ):
            return "addition"
        stands = existing.year_built or existing.vacant_months is not None
        if stands or (self.existing_uses and not self.is_drawn):
            return "change_of_use"
        return "new" if self.is_drawn else None

    @property
    def is_accessory_building(self) -> bool:
        return (self.kind or "").startswith(("adu", *OUTBUILDINGS))

    @cached_property
    def kind(self) -> str | None:
        """The kind of building, as the dimension tables class it."""
        stated, uses = self.proposal.building.kind, [row.use for row in self.uses.values()]
        main = [use for use in uses if use != ACCESSORY_DWELLING] or uses
        kinds = [kind for use in main if (kind := building_for(use))]
        is_mixed = len(set(kinds)) > 1 and "commercial" in kinds
        if stated and not (stated in HOUSES and is_mixed):
            return stated
        if "industrial" in kinds:  # one industrial use makes an industrial building
            return "industrial"
        if main and all(map(_is_institutional, main)):
            return "institutional"
        if len(set(kinds)) > 1:
            return "apartments" if any(map(is_dwelling, main)) else "commercial"
        return next(iter(kinds), None)

    @property
    def is_wholly_residential(self) -> bool:
        uses = [row.use for row in self.uses.values()]
        return all(map(is_residential, uses)) if uses else self.kind in (*HOUSES, "apartments")

    @property
    def has_homes(self) -> bool:
        uses = [row.use for row in self.uses.values()]
        return any(map(is_residential, uses)) if uses else self.is_wholly_residential

    @property
    def floor_area(self) -> float | None:
        """The building's, or the sum of its uses' if each has one."""
        areas = [row.floor_area or 0 for row in self.proposal.uses]
        return self.proposal.building.floor_area or (sum(areas) if areas and all(areas) else None)

    @property
    def corner(self) -> bool | None:
        lot, setbacks = self.proposal.site, self.proposal.building.setbacks
        if lot.corner is None and (setbacks.side_street is not None or len(setbacks.side) == 2):
            return setbacks.side_street is not None
        return lot.corner

    @property
    def building(self) -> Building:
        return self.proposal.building

    @cached_property
    def request(self) -> DimensionRequest:
        """The plan as the dimension tables are asked about it."""
        lot, building = self.proposal.site, self.building
        return DimensionRequest.model_validate(
            lot.model_dump(include={"lot_width", "neighbor_setbacks", "near_residential"})
            | building.model_dump(
                include={"deck_height", "open_space", "roof_open_space", "atrium_volume"}
            )
            | {"building": self.kind, "corner_lot": self.corner, "lot_area": lot.area}
            | {"stories": ceil(building.stories) if building.stories else None}
        )


def is_residential(use: str) -> bool:
    return use_named(use).group in _classes()["residential_groups"]


def units_of(row: Use) -> int | None:
    """The dwelling units that count toward density. None if they are not stated."""
    counted: dict[str, int] = _classes()["units"]
    if row.use not in _classes()["counted_in_units"]:
        return 0
    return row.units or counted.get(row.use)


def _is_institutional(use: str) -> bool:
    return bool({use, use_named(use).group} & {*_classes()["institutional"]})


def _classes() -> dict[str, Any]:
    return dict(read_toml("check/rules.toml")["classes"])


def _grows(before: float | None, after: float | None) -> bool:
    return bool(before and after and after > before)
