"""What a person plans on a lot. The lot, what stands, what is proposed and the neighbors are
kept apart. Lengths are in feet and areas in square feet. None means unstated.
"""

from difflib import get_close_matches
from math import ceil
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, model_validator

from ..errors import InputError
from .datafiles import read_toml
from .districts import District
from .figures import written
from .requests import Building as BuildingKind
from .requests import Count, CountOrZero, Credits, Occupancy, Size, SizeOrZero
from .uses.names import find_listed
from .uses.table import all_uses

MOST_ROWS = 30
MAX_BYTES = 1_000_000  # of a proposal as a file
OF_ONE_SITE = ("site", "existing", "nearby", "credits", "answers")  # parts of a proposal
Work = Literal["new", "addition", "change_of_use", "accessory"]
SignKind = Literal["wall", "freestanding", "projecting", "awning", "canopy", "roof"]
Yard = Literal["front", "side", "side_street", "rear"]
Material = Literal["wood", "masonry", "chain_link", "ornamental_metal"]
Compass = Literal[
    "north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest"
]
Family = Literal["residential", "commercial", "downtown", "industrial"]


def _known_use(use: str) -> str:
    """A use's id, or a listed name that can mean only one use."""
    ids = [each.id for each in all_uses()]
    if not use or use in ids:
        return use
    whole = [each for each in find_listed(use[:80]) if each.end - each.start >= len(use.strip())]
    if whole and not whole[0].is_vague:
        return whole[0].choices[0]
    close = whole[0].choices if whole else get_close_matches(use[:80], ids, n=1, cutoff=0.7)
    hint = f". Try {' or '.join(close)}" if close else ""
    raise ValueError(f"the ordinance lists no use with the id “{use[:80]}”{hint}")


def _known_district(typed: str) -> str:
    if not (district := District.parse(typed)):
        raise ValueError(f"Milwaukee has no zoning district called {typed[:40].upper()}")
    return district.code


def _known_question(name: str) -> str:
    if not isinstance(read_toml("conditions/questions.toml").get(name), dict):
        raise ValueError(f"no condition turns on “{name[:80]}”")
    return name


Question = Annotated[str, AfterValidator(_known_question)]
UseId = Annotated[str, AfterValidator(_known_use)]
Code = Annotated[str, AfterValidator(_known_district)]
Text = Annotated[str, Field(max_length=300)]
Pair = Annotated[list[SizeOrZero], Field(max_length=2)]


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, given: Any) -> Any:
        """Null and "" are how a form or a spreadsheet says that a fact is not stated."""
        if not isinstance(given, dict):
            return given
        return {name: value for name, value in given.items() if value not in (None, "")}


class Lot(_Part):
    feature: Text | None = None  # a tax key
    address: Text | None = None
    district: Code | None = None  # given by the person, in place of the map's
    compared_with: Annotated[list[Code], Field(max_length=3)] = []
    other_sites: Annotated[list[Text], Field(max_length=3)] = []  # addresses to compare with
    family: Family | None = None  # when no one district is known
    lot_area: Size | None = None
    lot_width: Size | None = None
    lot_depth: Size | None = None
    corner: bool | None = None
    front: Compass | None = None  # which side of a mapped lot is its front, in place of the map's
    alley: bool | None = None
    near_residential: bool | None = None
    street_class: Literal["local", "collector", "arterial"] | None = None
    neighbor_setbacks: Pair = []

    @property
    def area(self) -> float | None:
        width, depth = self.lot_width, self.lot_depth
        return self.lot_area or (width * depth if width and depth else None)

    @property
    def districts(self) -> list[str]:
        return [self.district, *self.compared_with] if self.district else []


class Use(_Part, Occupancy):
    use: UseId = ""  # empty while only a size is known
    could_be: list[UseId] = Field(default=[])  # other uses that its name may mean
    people: Count | None = None  # most at once
    practitioners: Count | None = None
    barrels: Count | None = None
    drive_through: bool | None = None
    at_home: bool | None = None
    owner_occupied: bool | None = None
    hours: Text | None = None

    @property
    def choices(self) -> tuple[str, ...]:
        return (self.use, *self.could_be) if self.use else ()

    def occupancy(self, use: str) -> Occupancy:
        return Occupancy(**self.model_dump(include=set(Occupancy.model_fields)) | {"use": use})


class Setbacks(_Part):
    front: SizeOrZero | None = None
    side: Pair = []
    side_street: SizeOrZero | None = None
    rear: SizeOrZero | None = None


class Building(_Part):
    """The building proposed, as it will be."""

    kind: BuildingKind | None = None
    height: Size | None = None
    stories: Size | None = None
    footprint: Size | None = None
    floor_area: Size | None = None
    facade_length: Size | None = None
    setbacks: Setbacks = Setbacks()
    deck_height: SizeOrZero | None = None
    open_space: SizeOrZero | None = None
    roof_open_space: SizeOrZero | None = None
    atrium_volume: SizeOrZero | None = None


class Existing(_Part):
    """The main building as it stands."""

    uses: Annotated[list[Use], Field(max_length=MOST_ROWS)] = []
    height: Size | None = None
    floor_area: Size | None = None
    footprint: Size | None = None
    setbacks: Setbacks = Setbacks()
    year_built: Annotated[int, Field(ge=1700, le=2200)] | None = None
    parking_spaces: CountOrZero | None = None
    vacant_months: SizeOrZero | None = None


class Neighbor(_Part):
    use: UseId = ""
    distance: SizeOrZero | None = None


class Sign(_Part):
    kind: SignKind | None = None
    type: Literal["A", "B"] | None = None
    area: Size | None = None
    height: Size | None = None
    lit: Literal["inside", "outside", "none"] | None = None
    base: Literal["pole", "monument", "masonry"] | None = None  # masonry is a monument base too


class Fence(_Part):
    yard: Yard | None = None
    height: Size | None = None
    material: Material | None = None
    mostly_open: bool | None = None  # at least half open, like lattice; else told by the material
    setback: SizeOrZero | None = None  # from the lot line it runs along


class ParkingCredits(_Part, Credits):
    distance: SizeOrZero | None = None  # to the bus stop or the parking claimed


class Proposal(_Part):
    site: Lot = Lot()
    work: Work | None = None
    uses: Annotated[list[Use], Field(max_length=MOST_ROWS)] = []
    building: Building = Building()
    existing: Existing = Existing()
    nearby: Annotated[list[Neighbor], Field(max_length=MOST_ROWS)] = []
    parking_spaces: CountOrZero | None = None
    bike_long: CountOrZero | None = None
    bike_short: CountOrZero | None = None
    credits: ParkingCredits = ParkingCredits()
    signs: Annotated[list[Sign], Field(max_length=MOST_ROWS)] = []
    fences: Annotated[list[Fence], Field(max_length=MOST_ROWS)] = []
    answers: dict[Question, bool] = {}  # to the questions of data/zoning/conditions/questions.toml

    @property
    def named_uses(self) -> list[Use]:
        return [row for row in self.uses if row.use]


def for_any_lot(proposal: Proposal) -> Proposal:
    """What was said of one lot, its building and its neighbors is not true of another."""
    return Proposal(**proposal.model_dump(exclude=set(OF_ONE_SITE)))


def too_large_for(proposal: Proposal) -> str:
    """Why the building cannot stand on the lot at all, or nothing."""
    lot, lot_area, yards = proposal.site, proposal.site.area, proposal.building.setbacks
    stories, floors = proposal.building.stories, proposal.building.floor_area
    floors = floors or sum(row.floor_area or 0 for row in proposal.uses)
    sizes = [
        (
            "building.floor_area, on each story",
            stories and ceil(floors / ceil(stories)),
            lot_area,
            "sq ft",
        ),
        ("building.footprint", proposal.building.footprint, lot_area, "sq ft"),
        ("existing.footprint", proposal.existing.footprint, lot_area, "sq ft"),
        ("building.setbacks", (yards.front or 0) + (yards.rear or 0), lot.lot_depth, "ft of depth"),
        ("building.setbacks.side", sum(yards.side), lot.lot_width, "ft of width"),
    ]
    for path, size, room, unit in sizes:
        if size and room and size > room:
            return f"{path}: {written(size)} is more than the lot's {written(room)} {unit}"
    return ""


def proposal_from(document: dict[str, Any], subject: str) -> Proposal:
    """One that was handed over whole, and so must name its site."""
    proposal = _validated(document, subject)
    lot = proposal.site
    if not (lot.district or lot.feature or lot.address):
        raise InputError(f"{subject}: site needs a district, an address or a feature.")
    if problem := too_large_for(proposal):
        raise InputError(f"{subject}: {problem}.")
    return proposal


def plan_from(document: dict[str, Any], subject: str) -> Proposal:
    """One to be tried on every lot, and so with a use and no site."""
    proposal = _validated(document, subject)
    if proposal.site != Lot():
        raise InputError(f"{subject}: leave out site, since the plan is tried on every lot.")
    if not proposal.named_uses:
        raise InputError(f"{subject}: uses needs at least one use.")
    return proposal


def _validated(document: dict[str, Any], subject: str) -> Proposal:
    try:
        return Proposal.model_validate(document)
    except ValidationError as error:
        raise InputError.from_validation(error, subject) from None
